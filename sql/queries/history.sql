-- name: clock
-- For a transaction that has locked nothing, and so has not been told the time and the schema.
SELECT tailrace.now(), (SELECT max(version) FROM tailrace.migrations);

-- name: write_history
-- The key refuses a second row that ends at the same event.
INSERT INTO tailrace.history (namespace, run_id, first_event_id, last_event_id, events)
SELECT * FROM unnest(
    $1::text::text[], $2::text::text[], $3::text::integer[], $4::text::integer[], $5::bytea[]
) AS new;

-- name: read_history
-- The rows that hold events from $3 up to $4, until $5 bytes are passed. Always the first.
SELECT first_event_id, events FROM (
    SELECT first_event_id, last_event_id, events,
        sum(octet_length(events)) OVER (ORDER BY last_event_id) - octet_length(events) AS before
    FROM tailrace.history
    WHERE namespace = $1 AND run_id = $2 AND last_event_id >= $3
    ORDER BY last_event_id LIMIT $4::integer - $3::integer
) page
WHERE first_event_id < $4 AND before < $5::bigint
ORDER BY last_event_id;

-- name: last_run
-- Null if the chain has only its first run.
SELECT run_id FROM tailrace.runs
WHERE namespace = $1 AND first_run_id = $2 AND run_number > 1
ORDER BY run_number DESC LIMIT 1;

-- name: later_runs
-- A chain's runs from number $3 on, which is never the first.
SELECT run_id FROM tailrace.runs
WHERE namespace = $1 AND first_run_id = $2 AND run_number > 1 AND run_number >= $3
ORDER BY run_number LIMIT $4;

-- name: replace_first_events
-- Replaces the first line of a run's first history row.
UPDATE tailrace.history h
SET events = k.event || substr(h.events, position('\x0a'::bytea IN h.events || '\x0a'::bytea))
FROM unnest($1::text::text[], $2::text::text[], $3::bytea[]) AS k (namespace, run_id, event)
WHERE h.ctid = (
    SELECT ctid FROM tailrace.history WHERE (namespace, run_id) = (k.namespace, k.run_id)
    ORDER BY last_event_id LIMIT 1
);
