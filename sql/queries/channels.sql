-- name: channel_names
-- Up to $3 independent channels after $2, in the order of their names' bytes.
SELECT name FROM tailrace.channels
WHERE namespace = $1 AND chain = '' AND name > $2 ORDER BY name LIMIT $3;

-- name: ring_pages_above
-- Up to $5 pages from number $3 on with a counter above $4, in order: about $6 bytes, and always two.
SELECT state FROM (
    SELECT number, state, row_number() OVER earlier AS ordinal,
        sum(octet_length(state)) OVER earlier AS bytes
    FROM tailrace.ring_pages
    WHERE namespace = $1 AND incarnation = $2 AND number >= $3 AND last_counter > $4
    WINDOW earlier AS (ORDER BY number)
    ORDER BY number LIMIT $5
) pages
WHERE ordinal <= 2 OR bytes <= $6::bigint ORDER BY number;

-- name: subscribers_of
-- Every run that subscribes to a channel, which channel.maxListeners bounds.
SELECT run_id FROM tailrace.subscribers WHERE namespace = $1 AND incarnation = $2 ORDER BY run_id;

-- name: callbacks_of
-- Every callback of a channel, which channel.maxListeners bounds.
SELECT listener_id FROM tailrace.callbacks
WHERE namespace = $1 AND incarnation = $2 ORDER BY listener_id;

-- name: failing_callbacks
-- Up to $4 callbacks whose last post failed, after the one that $2 and $3 name.
SELECT incarnation::text, listener_id, state FROM tailrace.callbacks c
WHERE namespace = $1 AND is_failing AND (c.incarnation::text COLLATE "C", listener_id) > ($2, $3)
ORDER BY c.incarnation, listener_id LIMIT $4;

-- name: failing_counts
-- How many failing callbacks each of the channels $2 has.
SELECT wanted, (
    SELECT count(*) FROM tailrace.callbacks
    WHERE namespace = $1 AND is_failing AND incarnation = wanted::uuid
) FROM unnest($2::text[]) AS wanted;

-- name: due_channels
-- Up to $3 channels whose stream has appeared, or that have been idle for their retention.
(
    SELECT c.namespace, c.chain, c.name FROM tailrace.channels c
    WHERE c.awaits_stream AND EXISTS (
        SELECT FROM tailrace.streams s
        WHERE (s.namespace, s.chain, s.name)
            = (c.namespace, c.chain, substr(c.name, length('stream/') + 1))
        OFFSET 0
    )
    LIMIT $3
)
UNION ALL
SELECT n.namespace, c.chain, c.name
FROM unnest($1::text[], $2::interval[]) AS n (namespace, retention),
LATERAL (
    SELECT chain, name FROM tailrace.channels c
    WHERE c.namespace = n.namespace AND c.idle_time <= (SELECT tailrace.now()) - n.retention
    ORDER BY c.idle_time LIMIT $3
) c
LIMIT $3;

-- name: purge_ring
-- Deletes up to $3 pages of a channel that has ended, and counts them.
WITH deleted AS (
    DELETE FROM tailrace.ring_pages WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM tailrace.ring_pages WHERE namespace = $1 AND incarnation = $2 LIMIT $3
    )) RETURNING 1
)
SELECT count(*) FROM deleted;
