-- Each statement returns the rows that break an invariant. $1 is a namespace, or null for all.

-- name: audit_offsets_are_dense
-- Every offset from the base to the head has its record, and none lies beyond.
SELECT s.namespace, s.chain, s.name, stored.count, stored.last
FROM tailrace.streams s, tailrace.readable(s.state) AS stream, LATERAL (
    SELECT count(*), max(record_offset) AS last FROM tailrace.records r
    WHERE (r.namespace, r.incarnation) = (s.namespace, s.incarnation)
        AND r.record_offset >= (stream->>'base_offset')::bigint
) stored
WHERE ($1::text IS NULL OR s.namespace = $1) AND (
    stored.count <> (stream->>'head_offset')::bigint - (stream->>'base_offset')::bigint
    OR stored.last >= (stream->>'head_offset')::bigint
);

-- name: audit_byte_counts_agree
-- The counts at a stream's base are its first record's, and each data record adds one item.
SELECT s.namespace, s.chain, s.name
FROM tailrace.streams s, tailrace.readable(s.state) AS stream, LATERAL (
    SELECT count(*) FILTER (WHERE kind = 'data') AS items,
        min(bytes_before) AS first_bytes, max(bytes_before) AS last_bytes
    FROM tailrace.records r
    WHERE (r.namespace, r.incarnation) = (s.namespace, s.incarnation)
        AND r.record_offset >= (stream->>'base_offset')::bigint
) stored
WHERE ($1::text IS NULL OR s.namespace = $1) AND (
    stored.items <> (stream->>'head_items')::bigint - (stream->>'base_items')::bigint
    OR stored.first_bytes <> (stream->>'base_bytes')::bigint
    OR stored.last_bytes > (stream->>'head_bytes')::bigint
    OR s.stored_bytes <> (stream->>'head_bytes')::bigint - (stream->>'base_bytes')::bigint
);

-- name: audit_event_ids_are_dense
-- A run's history rows cover exactly the events that its state counts.
SELECT r.namespace, r.run_id, stored.count, stored.last, run->>'next_event_id' AS next_event_id
FROM tailrace.runs r
LEFT JOIN tailrace.executions e ON r.close_time IS NULL
    AND (e.namespace, e.kind, e.execution_id) = (r.namespace, r.kind, r.execution_id),
coalesce(tailrace.readable(e.state), tailrace.readable(r.state)->'execution') AS run,
LATERAL (
    SELECT coalesce(sum(last_event_id - first_event_id + 1), 0) AS count, max(last_event_id) AS last
    FROM tailrace.history h WHERE (h.namespace, h.run_id) = (r.namespace, r.run_id)
) stored
WHERE ($1::text IS NULL OR r.namespace = $1) AND r.kind = 'workflow'
    AND (stored.count <> (run->>'next_event_id')::bigint - 1 OR stored.last <> stored.count);

-- name: audit_one_open_run_per_id
-- A run is open exactly when it is the open current run of its id.
SELECT namespace, kind, execution_id, run_id
FROM (
    SELECT namespace, kind, execution_id, run_id FROM tailrace.runs
    WHERE ($1::text IS NULL OR namespace = $1) AND close_time IS NULL
    UNION ALL
    SELECT namespace, kind, execution_id, run->>'run_id'
    FROM tailrace.executions, tailrace.readable(state) AS run
    WHERE ($1::text IS NULL OR namespace = $1) AND run->>'status' = 'running'
) sides
GROUP BY namespace, kind, execution_id, run_id HAVING count(*) <> 2;

-- name: audit_floors_have_open_runs
-- A floor goes with its run.
SELECT c.namespace, c.workflow_id, c.run_id FROM tailrace.consumers c
WHERE ($1::text IS NULL OR c.namespace = $1) AND NOT EXISTS (
    SELECT FROM tailrace.runs r
    WHERE (r.namespace, r.run_id) = (c.namespace, c.run_id) AND r.close_time IS NULL
);

-- name: audit_floors_hold
-- A stream counts its consumers, and keeps what they need.
SELECT s.namespace, s.chain, s.name
FROM tailrace.streams s, tailrace.readable(s.state) AS stream, LATERAL (
    SELECT count(*), min((tailrace.readable(c.state)->>'floor')::bigint) AS floor
    FROM tailrace.consumers c WHERE (c.namespace, c.incarnation) = (s.namespace, s.incarnation)
) consumers
WHERE ($1::text IS NULL OR s.namespace = $1) AND (
    consumers.count <> (stream->>'consumer_count')::bigint
    OR consumers.floor < (stream->>'base_offset')::bigint
);

-- name: audit_open_streams_have_open_owners
-- A chain's streams close with it.
SELECT s.namespace, s.chain, s.name FROM tailrace.streams s
WHERE ($1::text IS NULL OR s.namespace = $1) AND s.owner_chain IS NOT NULL AND s.close_time IS NULL
    AND (s.namespace, s.owner_chain) NOT IN (
        SELECT namespace, first_run_id FROM tailrace.runs
        WHERE ($1::text IS NULL OR namespace = $1) AND close_time IS NULL
    );

-- name: audit_waiting_work_is_queued
-- Exactly the workflow tasks and activities that wait for a worker are on a task queue.
SELECT namespace, run_id, slot FROM (
    SELECT e.namespace, run->>'run_id' AS run_id, waiting.slot
    FROM tailrace.executions e, tailrace.readable(e.state) AS run, LATERAL (
        SELECT 'workflow'
        WHERE run ? 'task' AND NOT run->'task' ?| ARRAY['started_event_id', 'due_time']
        UNION ALL
        SELECT key FROM jsonb_each(run->'activities') WHERE value->>'phase' = 'scheduled'
    ) waiting (slot)
    WHERE ($1::text IS NULL OR e.namespace = $1) AND run->>'status' = 'running'
    UNION ALL
    SELECT namespace, run_id, slot FROM tailrace.tasks
    WHERE ($1::text IS NULL OR namespace = $1) AND poll_id IS NULL AND slot NOT LIKE 'query:%'
) sides
GROUP BY namespace, run_id, slot HAVING count(*) <> 2;

-- name: audit_deadlines_have_alarms
-- An open execution with a timer, a backoff or something started has an alarm that is soon enough.
SELECT e.namespace, e.kind, e.execution_id
FROM tailrace.executions e, tailrace.readable(e.state) AS run, LATERAL (
    SELECT min(deadline::timestamptz) AS earliest FROM (
        VALUES (run->>'first_task_time'), (run->>'deadline'), (run->'chain'->>'deadline'),
            (run->'task'->>'due_time'), (run->'task'->>'deadline')
        UNION ALL SELECT value->>'fire_time' FROM jsonb_each(run->'timers')
        UNION ALL SELECT value->>'deadline' FROM jsonb_each(run->'wakes')
        UNION ALL
        SELECT CASE value->>'phase'
            WHEN 'backing_off' THEN value->>'attempt_time' WHEN 'started' THEN 'infinity' END
        FROM jsonb_each(run->'activities')
    ) deadlines (deadline)
) due
WHERE ($1::text IS NULL OR e.namespace = $1) AND run->>'status' = 'running'
    AND due.earliest IS NOT NULL AND NOT EXISTS (
        SELECT FROM tailrace.jobs j
        WHERE (j.namespace, j.key) = (e.namespace, 'alarm:' || (run->>'run_id'))
            AND j.due_time <= due.earliest
    );

-- name: audit_news_has_a_task
-- An open run with unseen events has a task. One behind a stream has a task or a wake-up job.
SELECT e.namespace, e.execution_id
FROM tailrace.executions e, tailrace.readable(e.state) AS run
WHERE ($1::text IS NULL OR e.namespace = $1) AND e.kind = 'workflow'
    AND run->>'status' = 'running' AND NOT run ?| ARRAY['task', 'first_task_time'] AND (
        (run->>'waking_event_id')::bigint > (run->>'completed_started_id')::bigint
        OR EXISTS (
            SELECT FROM jsonb_each(run->'readings') AS reading
            JOIN tailrace.streams s ON (s.namespace, s.incarnation) = (e.namespace, reading.key::uuid)
            WHERE reading.value->'cursor'->>'ended' = 'false'
                AND (reading.value->'cursor'->>'offset')::bigint
                    < (tailrace.readable(s.state)->>'head_offset')::bigint
                AND NOT EXISTS (
                    SELECT FROM tailrace.jobs j
                    WHERE (j.namespace, j.key) = (e.namespace, 'wake_readers:' || reading.key)
                )
        )
    );
