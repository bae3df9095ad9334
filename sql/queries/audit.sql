-- Each statement returns the rows that break an invariant. $1 is a namespace, or null for all.

-- name: audit_offsets_are_dense
-- Every offset from the base to the head has its record in one row, and none lies beyond.
SELECT s.namespace, s.chain, s.name, stored.count, stored.last
FROM tailrace.streams s, tailrace.readable(s.state) AS stream,
CAST(stream->>'base_offset' AS bigint) AS base, LATERAL (
    SELECT coalesce(sum(count), 0) AS count, max(last_offset) AS last,
        bool_and(last_offset - count = previous) AS is_dense
    FROM (
        SELECT last_offset, least(record_count, last_offset + 1 - base) AS count,
            lag(last_offset, 1, base - 1) OVER (ORDER BY last_offset) AS previous
        FROM tailrace.records r
        WHERE (r.namespace, r.incarnation) = (s.namespace, s.incarnation) AND last_offset >= base
    ) spans
) stored
WHERE ($1::text IS NULL OR s.namespace = $1)
    AND (stored.count <> (stream->>'head_offset')::bigint - base OR NOT stored.is_dense);

-- name: audit_spans_are_whole
-- A span has a size and a line for each record, after the two lines of its envelope.
SELECT namespace, incarnation, last_offset FROM tailrace.records
WHERE ($1::text IS NULL OR namespace = $1) AND CASE
    WHEN sizes IS NULL THEN record_count <> 1
    ELSE cardinality(sizes) <> record_count
        OR cardinality(string_to_array(encode(data, 'escape'), chr(10))) <> record_count + 2
END;

-- name: audit_byte_counts_agree
-- The counts at a stream's base are its first record's, and each data record adds one item.
SELECT s.namespace, s.chain, s.name
FROM tailrace.streams s, tailrace.readable(s.state) AS stream,
CAST(stream->>'base_offset' AS bigint) AS base, LATERAL (
    SELECT coalesce(sum(record_count - gone) FILTER (WHERE kind = 'data'), 0) AS items,
        min(bytes_before + (SELECT coalesce(sum(size), 0) FROM unnest(sizes[:gone]) AS size))
            AS first_bytes,
        max(bytes_before) AS last_bytes
    FROM tailrace.records r,
        CAST(greatest(base - (last_offset - record_count + 1), 0) AS integer) AS gone
    WHERE (r.namespace, r.incarnation) = (s.namespace, s.incarnation) AND last_offset >= base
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
    OR consumers.floor <> (stream#>>'{lowest_floor,offset}')::bigint
);

-- name: audit_open_streams_have_open_owners
-- A chain's streams close with it.
SELECT s.namespace, s.chain, s.name FROM tailrace.streams s
WHERE ($1::text IS NULL OR s.namespace = $1) AND s.owner_chain IS NOT NULL AND s.close_time IS NULL
    AND (s.namespace, s.owner_chain) NOT IN (
        SELECT namespace, first_run_id FROM tailrace.runs
        WHERE ($1::text IS NULL OR namespace = $1) AND close_time IS NULL
    );

-- name: audit_pending_rows_are_counted
-- An open execution counts exactly its rows, and a closed one has none but queries.
SELECT namespace, run_id, kind FROM (
    SELECT e.namespace, run->>'run_id' AS run_id, counted.kind, (run->'counts'->>field)::bigint AS count
    FROM tailrace.executions e, tailrace.readable(e.state) AS run, (
        VALUES ('activity', 'activities'), ('failing', 'failing_activities'), ('timer', 'timers'),
            ('child', 'children'), ('message', 'messages'), ('update', 'updates')
    ) counted (kind, field)
    WHERE ($1::text IS NULL OR e.namespace = $1) AND run->>'status' = 'running'
    UNION ALL
    SELECT namespace, run_id, kind, -1 FROM tailrace.pending
    WHERE ($1::text IS NULL OR namespace = $1) AND kind NOT IN ('task', 'query')
    UNION ALL
    SELECT namespace, run_id, 'failing', -1 FROM tailrace.pending
    WHERE ($1::text IS NULL OR namespace = $1) AND is_failing
) sides
GROUP BY namespace, run_id, kind HAVING sum(count) <> 0;

-- name: audit_waiting_work_is_queued
-- Exactly the workflow tasks and activities that wait for a worker, unpaused, are on a task queue.
SELECT namespace, run_id, kind, name FROM (
    SELECT e.namespace, run->>'run_id' AS run_id, waiting.*
    FROM tailrace.executions e, tailrace.readable(e.state) AS run, LATERAL (
        SELECT 'task', '' WHERE run ? 'task' AND NOT run->'task' ?| ARRAY['deadline', 'due_time']
        UNION ALL
        SELECT p.kind, p.name FROM tailrace.pending p
        WHERE (p.namespace, p.run_id, p.kind) = (e.namespace, run->>'run_id', 'activity')
            AND coalesce(tailrace.readable(p.state)->>'phase', 'scheduled') = 'scheduled'
    ) waiting (kind, name)
    WHERE ($1::text IS NULL OR e.namespace = $1) AND run->>'status' = 'running'
        AND run->'chain'->>'paused' IS DISTINCT FROM 'true'
    UNION ALL
    SELECT namespace, run_id, kind, name FROM tailrace.pending
    WHERE ($1::text IS NULL OR namespace = $1) AND queued_time IS NOT NULL AND kind <> 'query'
) sides
GROUP BY namespace, run_id, kind, name HAVING count(*) <> 2;

-- name: audit_deadlines_have_alarms
-- An open execution with a timer, a backoff or something started has an alarm that is soon enough.
SELECT e.namespace, e.kind, e.execution_id
FROM tailrace.executions e, tailrace.readable(e.state) AS run, LATERAL (
    SELECT min(deadline::timestamptz) AS earliest FROM (
        VALUES (run->>'first_task_time'), (run->>'deadline'), (run->'chain'->>'deadline'),
            (run->'task'->>'due_time'), (run->'task'->>'deadline')
        UNION ALL SELECT value->>'deadline' FROM jsonb_each(run->'wakes')
        UNION ALL
        SELECT min(due_time)::text FROM tailrace.pending p
        WHERE (p.namespace, p.run_id) = (e.namespace, run->>'run_id')
    ) deadlines (deadline)
) due
WHERE ($1::text IS NULL OR e.namespace = $1) AND run->>'status' = 'running'
    AND due.earliest IS NOT NULL AND NOT EXISTS (
        SELECT FROM tailrace.jobs j
        WHERE (j.namespace, j.key) = (e.namespace, 'alarm:' || (run->>'run_id'))
            AND j.due_time <= due.earliest
    );

-- name: audit_limits_count_their_work
-- A key counts exactly the attempts and chains that hold it, and the tickets that wait for it.
SELECT namespace, key, sum(running) AS running, sum(waiting) AS waiting, sum(blocked) AS blocked FROM (
    SELECT namespace, key, coalesce((it->>'running')::bigint, 0) AS running,
        coalesce((it->>'waiting')::bigint, 0) AS waiting, blocked
    FROM tailrace.limits, tailrace.readable(state) AS it
    UNION ALL
    SELECT namespace, named->>'key', -(queued_time IS NULL AND kind = 'activity')::integer,
        -(queued_time IS NOT NULL)::integer, -(blocked_by = named->>'key')::integer
    FROM tailrace.pending, jsonb_array_elements(tailrace.readable(state)->'ticket'->'limits') AS named
    WHERE $1::text IS NULL OR namespace = $1
    UNION ALL
    SELECT namespace, held, -1, 0, 0
    FROM tailrace.executions,
        jsonb_array_elements_text(tailrace.readable(state)->'chain'->'held_limits') AS held
    WHERE $1::text IS NULL OR namespace = $1
) sides
WHERE $1::text IS NULL OR namespace = $1
GROUP BY namespace, key HAVING (sum(running), sum(waiting), sum(blocked)) <> (0, 0, 0);

-- name: audit_blocked_work_will_be_admitted
-- A key that blocks work has a job, or work that is running or ready and will make room, or it
-- waits for a ticket that another key blocks.
SELECT namespace, key FROM tailrace.limits l, tailrace.readable(state) AS it
WHERE ($1::text IS NULL OR namespace = $1) AND blocked > 0 AND NOT it ? 'running'
    AND NOT EXISTS (SELECT FROM jsonb_each(it->'lines') WHERE (value->>'ready')::bigint > 0)
    AND EXISTS (
        SELECT FROM jsonb_each(it->'lines') WHERE (value->>'blocked')::bigint > 0 AND NOT EXISTS (
            SELECT FROM tailrace.limits other
            WHERE (other.namespace, other.key) = (l.namespace, value->>'stopped_by')
                AND other.blocked > 0
        )
    )
    AND NOT EXISTS (
        SELECT FROM tailrace.jobs j WHERE (j.namespace, j.key) = (l.namespace, 'admit:' || l.key)
    );

-- name: audit_lists_show_problems
-- An open run's entry has the problem, the pause and the build that the run has.
SELECT e.namespace, e.kind, e.execution_id
FROM tailrace.executions e, tailrace.readable(e.state) AS run, tailrace.runs r
WHERE ($1::text IS NULL OR e.namespace = $1) AND run->>'status' = 'running'
    AND (r.namespace, r.run_id) = (e.namespace, run->>'run_id')
    AND (r.problem IS NOT NULL, r.paused, r.build_id) IS DISTINCT FROM (
        coalesce((run->>'task_failures')::bigint, 0) > 0
            OR coalesce((run->'counts'->>'failing_activities')::bigint, 0) > 0,
        coalesce((run->'chain'->>'paused')::boolean, false), run->>'build_id'
    );

-- name: audit_news_has_a_task
-- An open run with unseen events has a task. One behind a stream has a task or a wake-up job.
SELECT e.namespace, e.execution_id
FROM tailrace.executions e, tailrace.readable(e.state) AS run
WHERE ($1::text IS NULL OR e.namespace = $1) AND e.kind = 'workflow'
    AND run->>'status' = 'running' AND NOT run ?| ARRAY['task', 'first_task_time'] AND (
        (run->>'waking_event_id')::bigint > coalesce((run->>'completed_started_id')::bigint, 0)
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
