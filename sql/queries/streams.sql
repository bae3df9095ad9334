-- name: writers_of_producer
-- Every attempt of one producer on a stream. No search for writers gives the spent ones.
SELECT incarnation, producer_id, turn FROM tailrace.writers
WHERE namespace = $1 AND incarnation = $2 AND producer_id = $3 AND NOT is_spent;

-- name: writers_of_run
-- A run's writers whose producer ids are from $3 to $4.
SELECT incarnation, producer_id, turn FROM tailrace.writers
WHERE run_id = $2 AND producer_id >= $3 AND producer_id <= $4 AND namespace = $1 AND NOT is_spent;

-- name: writers_of_task
-- A run's local activities whose turn starts with $3, which names one workflow task.
SELECT incarnation, producer_id, turn FROM tailrace.writers
WHERE run_id = $2 AND producer_id >= 'la:' AND producer_id < 'la;' AND namespace = $1
    AND starts_with(turn, $3) AND NOT is_spent;

-- name: idle_clients
-- The client producers of which no attempt has appended after $3.
SELECT producer_id FROM tailrace.writers
WHERE namespace = $1 AND incarnation = $2 AND run_id IS NULL
GROUP BY producer_id HAVING max((tailrace.readable(state) ->> 'last_time')::timestamptz) <= $3;

-- name: consumers_of
-- Bounded by the limit on consumers.
SELECT run_id FROM tailrace.consumers WHERE namespace = $1 AND incarnation = $2;

-- name: readings_of_run
-- Bounded by the limit on the streams that a run reads.
SELECT incarnation FROM tailrace.readings WHERE namespace = $1 AND run_id = $2;

-- name: consumers_to_wake
-- A run whose task has not started yet will look at the stream when it does, so it is left out.
SELECT c.run_id, c.workflow_id FROM tailrace.consumers c
WHERE c.namespace = $1 AND c.incarnation = $2 AND NOT EXISTS (
    SELECT FROM tailrace.executions e
    WHERE (e.namespace, e.execution_id, e.kind) = ($1, c.workflow_id, 'workflow') AND e.task_waiting
    OFFSET 0
);

-- name: closed_streams_of
-- A chain's streams that closed at or after $3.
SELECT chain, name FROM tailrace.streams
WHERE owner_chain = $2 AND namespace = $1 AND close_time >= $3 LIMIT $4;

-- name: bytes_of_chain
-- Streams that hold nothing are left out.
SELECT incarnation, stored_bytes FROM tailrace.streams
WHERE owner_chain = $2 AND namespace = $1 AND stored_bytes > 0;

-- name: newest_writers
-- At most $3 of a stream's writers, the last to join first.
SELECT state FROM tailrace.writers
WHERE namespace = $1 AND incarnation = $2 AND number > 0 ORDER BY number DESC LIMIT $3;

-- name: streams_of_owner
-- By name, and of two with one name, the adopted stream first.
SELECT state FROM tailrace.streams
WHERE owner_chain = $2 AND namespace = $1 AND name >= $3 AND (name, chain <> '') > ($3, $4)
ORDER BY name, chain LIMIT $5;

-- name: purge_writers_of_run
-- Settles up to $3 writers of a deleted run, and counts them. One stays for as long as its last
-- record does, if readers need it to skip withdrawn records or a reset's run may withdraw them.
WITH batch AS (
    SELECT ctid, incarnation, withdrawn_from, tailrace.readable(state) AS fields
    FROM tailrace.writers WHERE run_id = $2 AND namespace = $1 AND kept_for_offset IS NULL
    LIMIT $3 FOR UPDATE
), judged AS (
    SELECT ctid, (
        SELECT last_offset FROM tailrace.records
        WHERE (withdrawn_from IS NOT NULL OR (fields ->> 'is_inherited')::boolean)
            AND (namespace, incarnation) = ($1, batch.incarnation)
            AND last_offset = (fields ->> 'last_offset')::bigint
    ) AS last_offset FROM batch
), deleted AS (
    DELETE FROM tailrace.writers
    WHERE ctid = ANY (ARRAY(SELECT ctid FROM judged WHERE last_offset IS NULL))
), kept AS (
    UPDATE tailrace.writers SET kept_for_offset = (tailrace.readable(state) ->> 'last_offset')::bigint
    WHERE ctid = ANY (ARRAY(SELECT ctid FROM judged WHERE last_offset IS NOT NULL))
)
SELECT count(*) FROM batch;
