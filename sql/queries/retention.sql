-- name: due_streams
-- Streams that may have expired, or have records past their max_age.
SELECT namespace, chain, name FROM tailrace.streams
WHERE due_time <= (SELECT tailrace.now()) ORDER BY due_time LIMIT $1;

-- name: expired_runs
-- Closed runs past their namespace's retention, but not one whose outcome a stream still shows.
SELECT n.namespace, r.kind, r.execution_id, r.run_id
FROM unnest($1::text[], $2::interval[]) AS n (namespace, retention),
LATERAL (
    SELECT kind, execution_id, run_id FROM tailrace.runs r
    WHERE r.namespace = n.namespace AND r.close_time <= (SELECT tailrace.now()) - n.retention
        AND NOT (r.ended_chain AND EXISTS (
            SELECT FROM tailrace.streams s
            WHERE s.namespace = r.namespace AND s.owner_chain = r.first_run_id AND NOT s.expired
            OFFSET 0
        ))
    ORDER BY r.close_time LIMIT $3
) r
LIMIT $3;

-- name: abandoned_queries
-- Queries whose asker went away without deleting them.
SELECT namespace, query_id FROM tailrace.queries
WHERE expire_time <= (SELECT tailrace.now()) ORDER BY expire_time LIMIT $1;

-- name: floors_of_closed_runs
-- There should be none: a floor goes in the transaction that closes its run.
SELECT c.namespace, c.incarnation, c.run_id, c.workflow_id FROM tailrace.consumers c
WHERE NOT EXISTS (
    SELECT FROM tailrace.runs r
    WHERE (r.namespace, r.run_id) = (c.namespace, c.run_id) AND r.close_time IS NULL
    OFFSET 0
)
LIMIT $1;

-- name: purge_records
-- Deletes up to $4 rows of records below $3, the oldest first, and as many writers that were kept
-- only for such records. Gives the larger count. A span that begins below $3 loses those records:
-- their lines follow the two of its envelope.
WITH records AS (
    DELETE FROM tailrace.records WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM tailrace.records
        WHERE namespace = $1 AND incarnation = $2 AND last_offset < $3
        ORDER BY last_offset LIMIT $4
    )) RETURNING 1
), cut AS (
    UPDATE tailrace.records SET (record_count, items_before, bytes_before, sizes, data) = (
        SELECT record_count - gone, items_before + gone,
            bytes_before + (SELECT sum(size) FROM unnest(sizes[:gone]) AS size), sizes[gone + 1:],
            decode(array_to_string(lines[:2] || lines[gone + 3:], chr(10)), 'escape')
        FROM CAST($3 - (last_offset - record_count + 1) AS integer) AS gone,
            string_to_array(encode(data, 'escape'), chr(10)) AS lines
    )
    WHERE last_offset - record_count + 1 < $3 AND ctid = (
        SELECT ctid FROM tailrace.records
        WHERE namespace = $1 AND incarnation = $2 AND last_offset >= $3
        ORDER BY last_offset LIMIT 1
    )
), writers AS (
    DELETE FROM tailrace.writers WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM tailrace.writers
        WHERE namespace = $1 AND incarnation = $2 AND kept_for_offset < $3
        ORDER BY kept_for_offset LIMIT $4
    )) RETURNING 1
)
SELECT greatest((SELECT count(*) FROM records), (SELECT count(*) FROM writers));

-- name: purge_writers
-- Deletes up to $3 writers of a stream that is gone, and counts them.
WITH deleted AS (
    DELETE FROM tailrace.writers WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM tailrace.writers WHERE namespace = $1 AND incarnation = $2 LIMIT $3
    )) RETURNING 1
)
SELECT count(*) FROM deleted;

-- name: purge_run
-- Deletes up to $3 rows of each kind that a deleted run left, and gives the largest count.
WITH history AS (
    DELETE FROM tailrace.history WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM tailrace.history WHERE namespace = $1 AND run_id = $2 LIMIT $3
    )) RETURNING 1
), stash AS (
    DELETE FROM tailrace.stash WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM tailrace.stash WHERE namespace = $1 AND run_id = $2 LIMIT $3
    )) RETURNING 1
), requests AS (
    DELETE FROM tailrace.requests WHERE run_id = $2 AND ctid = ANY (ARRAY(
        SELECT ctid FROM tailrace.requests WHERE namespace = $1 AND run_id = $2 LIMIT $3
    )) RETURNING 1
), receipts AS (
    DELETE FROM tailrace.receipts WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM tailrace.receipts WHERE namespace = $1 AND run_id = $2 LIMIT $3
    )) RETURNING 1
)
SELECT greatest(
    (SELECT count(*) FROM history), (SELECT count(*) FROM stash),
    (SELECT count(*) FROM requests), (SELECT count(*) FROM receipts)
);
