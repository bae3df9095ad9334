-- What an execution waits for moves out of its state, into one row each. The rows replace `tasks`.

-- The columns from `queue_kind` on repeat the row's ticket. `queued_time` is set while it waits.
CREATE TABLE tailrace.pending (
    namespace text COLLATE "C" NOT NULL,
    run_id text COLLATE "C" NOT NULL,
    kind text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    event_id integer NOT NULL,
    activity_id text COLLATE "C",
    due_time timestamptz,
    is_failing boolean,
    matters_at_close boolean,
    queue_kind text COLLATE "C",
    task_queue text COLLATE "C",
    blocked_by text COLLATE "C",
    build_id text COLLATE "C",
    priority smallint,
    fairness bigint,
    queued_time timestamptz,
    ramp_bucket smallint,
    poll_id text COLLATE "C",
    state bytea NOT NULL,
    PRIMARY KEY (namespace, run_id, kind, name)
) WITH (autovacuum_vacuum_scale_factor = 0.02, autovacuum_vacuum_threshold = 2000);

-- `json` keeps payloads byte for byte, but cannot be taken apart with a NUL in it. So for the move,
-- NULs are spelled in a way that no payload holds.
CREATE TEMPORARY TABLE moving ON COMMIT DROP AS
SELECT e.namespace, e.kind, e.execution_id, nul, run, run->>'run_id' AS run_id
FROM tailrace.executions e
JOIN tailrace.runs r ON (r.namespace, r.execution_id, r.kind) = (e.namespace, e.execution_id, e.kind)
    AND r.close_time IS NULL,
(SELECT E'\\u0020' || gen_random_uuid() AS nul) spelling,
CAST(replace(convert_from(e.state, 'UTF8'), E'\\u0000', nul) AS json) AS run;

CREATE TEMPORARY TABLE moved ON COMMIT DROP AS
SELECT namespace, run_id, nul, found.* FROM moving, LATERAL (
    SELECT 'activity', key, key::integer, key, value::text, value->>'activity_id',
        least(
            (value->>'scheduled_time')::timestamptz + schedule_to_close,
            (value->>'attempt_time')::timestamptz + CASE value->>'phase'
                WHEN 'backing_off' THEN '0'
                WHEN 'scheduled' THEN schedule_to_start END,
            (value->>'started_time')::timestamptz + start_to_close,
            CASE value->>'phase' WHEN 'started' THEN
                coalesce(value->>'heartbeat_time', value->>'started_time')::timestamptz
                    + heartbeat END
        ),
        (value->>'attempt')::integer > 1
    FROM json_each(run->'activities'), json_extract_path(value, 'timeouts') AS timeouts, LATERAL (
        -- PostgreSQL 14 cannot read more than 68 years of seconds as an interval.
        SELECT make_interval(secs => rtrim(timeouts->>'schedule_to_close_timeout', 's')::float8),
            make_interval(secs => rtrim(timeouts->>'schedule_to_start_timeout', 's')::float8),
            make_interval(secs => rtrim(timeouts->>'start_to_close_timeout', 's')::float8),
            make_interval(secs => rtrim(timeouts->>'heartbeat_timeout', 's')::float8)
    ) intervals (schedule_to_close, schedule_to_start, start_to_close, heartbeat)
    UNION ALL
    SELECT 'timer', key, (value->>'started_event_id')::integer, NULL,
        format('{"timer_id":%s,%s', to_json(key), substr(value::text, 2)), NULL,
        (value->>'fire_time')::timestamptz, false
    FROM json_each(run->'timers')
    UNION ALL
    SELECT 'child', key, key::integer, NULL,
        format('{"initiated_event_id":%s,%s', key, substr(value::text, 2)), NULL, NULL, false
    FROM json_each(run->'children')
    UNION ALL
    SELECT 'message', value, value::integer, NULL,
        format('{"initiated_event_id":%s}', value), NULL, NULL, false
    FROM json_array_elements_text(run->'outgoing')
    UNION ALL
    SELECT 'update', key, value::integer, NULL,
        format('{"initiated_event_id":%s,"update_id":%s}', value, to_json(key)), NULL, NULL, false
    FROM json_each_text(run->'updates')
    UNION ALL
    SELECT 'task', '', 0, 'workflow', '{}', NULL, NULL, false
    FROM tailrace.tasks t
    WHERE (t.namespace, t.run_id, t.slot) = (moving.namespace, moving.run_id, 'workflow')
) found (kind, name, event_id, slot, fields, activity_id, due_time, is_failing);

-- Queries are not moved: their callers were waiting on the nodes that have stopped.
INSERT INTO tailrace.pending
SELECT m.namespace, m.run_id, kind, replace(name, nul, E'\\u0000'), event_id,
    replace(activity_id, nul, E'\\u0000'), due_time, nullif(is_failing, false),
    nullif(is_failing OR kind IN ('child', 'update'), false),
    queue_kind, task_queue, '', '', 3, 0, CASE WHEN poll_id IS NULL THEN queued_time END, NULL, poll_id,
    convert_to(concat(
        '{"kind":', to_json(kind),
        ',"ticket":{"is_taken":' || (poll_id IS NOT NULL) || ',' || substr(convert_from(t.state, 'UTF8'), 2),
        CASE fields WHEN '{}' THEN '' ELSE ',' END, replace(substr(fields, 2), nul, E'\\u0000')
    ), 'UTF8')
FROM moved m
LEFT JOIN tailrace.tasks t ON (t.namespace, t.run_id, t.slot) = (m.namespace, m.run_id, m.slot);

ALTER TABLE tailrace.runs
    ADD COLUMN problem text COLLATE "C",
    ADD COLUMN paused boolean NOT NULL DEFAULT false,
    ADD COLUMN build_id text COLLATE "C";

-- A standalone activity keeps its copy of the activity, which is what lists show of it.
WITH counted AS (
    SELECT m.*, counts, CASE
        WHEN (run->>'task_failures')::integer > 0 THEN 'workflow_task_failing'
        WHEN (counts->>'failing_activities')::integer > 0 THEN 'activity_failing' END AS problem
    FROM moving m, LATERAL (
        SELECT json_build_object(
            'activities', count(*) FILTER (WHERE p.kind = 'activity'),
            'failing_activities', count(is_failing),
            'timers', count(*) FILTER (WHERE p.kind = 'timer'),
            'children', count(*) FILTER (WHERE p.kind = 'child'),
            'messages', count(*) FILTER (WHERE p.kind = 'message'),
            'updates', count(*) FILTER (WHERE p.kind = 'update')
        ) AS counts
        FROM tailrace.pending p WHERE (p.namespace, p.run_id) = (m.namespace, m.run_id)
    ) of_run
), headers AS (
    UPDATE tailrace.executions e SET state = convert_to(replace(format(
        '{%s,"counts":%s,"listed":%s}',
        (
            SELECT string_agg(format('%s:%s', to_json(key), value), ',') FROM json_each(run)
            WHERE c.kind = 'activity'
                OR key NOT IN ('activities', 'timers', 'children', 'outgoing', 'updates')
        ),
        counts, json_build_array(problem, false, NULL)
    ), nul, E'\\u0000'), 'UTF8')
    FROM counted c
    WHERE (e.namespace, e.execution_id, e.kind) = (c.namespace, c.execution_id, c.kind)
    RETURNING e.namespace, c.run_id, c.problem
)
UPDATE tailrace.runs r SET problem = h.problem, state = overlay(r.state
    PLACING convert_to(format('"listed":["%s",false,null],', h.problem), 'UTF8')
    FROM length('{"execution":{') + 1 FOR 0)
FROM headers h WHERE (r.namespace, r.run_id) = (h.namespace, h.run_id) AND h.problem IS NOT NULL;

DROP TABLE tailrace.tasks;

CREATE INDEX pending_waiting ON tailrace.pending (
    namespace, task_queue, queue_kind, blocked_by, build_id, priority, fairness, queued_time, event_id
) WHERE queued_time IS NOT NULL;
CREATE INDEX pending_of_poll ON tailrace.pending (namespace, poll_id) WHERE poll_id IS NOT NULL;
CREATE INDEX pending_by_due_time ON tailrace.pending (namespace, run_id, due_time, event_id)
    WHERE due_time IS NOT NULL;
CREATE INDEX pending_by_activity_id ON tailrace.pending (namespace, run_id, activity_id)
    WHERE activity_id IS NOT NULL;

CREATE INDEX runs_by_problem ON tailrace.runs (namespace, kind, start_time)
    WHERE problem IS NOT NULL;
CREATE INDEX runs_paused ON tailrace.runs (namespace, kind, start_time) WHERE paused;
CREATE INDEX runs_by_build ON tailrace.runs (namespace, build_id, start_time)
    WHERE build_id IS NOT NULL;
CREATE INDEX runs_open_on_build ON tailrace.runs (namespace, task_queue, build_id)
    WHERE build_id IS NOT NULL AND close_time IS NULL;

-- A concurrency or rate limit that has work, recent starts or an override.
CREATE TABLE tailrace.limits (
    namespace text COLLATE "C" NOT NULL,
    key text COLLATE "C" NOT NULL,
    version bigint NOT NULL,
    blocked integer NOT NULL,
    state bytea NOT NULL,
    PRIMARY KEY (namespace, key)
) WITH (fillfactor = 50);

-- Which builds a task queue sends new runs to.
CREATE TABLE tailrace.builds (
    namespace text COLLATE "C" NOT NULL,
    task_queue text COLLATE "C" NOT NULL,
    version bigint NOT NULL,
    state bytea NOT NULL,
    PRIMARY KEY (namespace, task_queue)
);

-- `build_id` is '' if none was given.
ALTER TABLE tailrace.pollers
    ADD COLUMN build_id text COLLATE "C" NOT NULL DEFAULT '',
    DROP CONSTRAINT pollers_pkey,
    ADD PRIMARY KEY (namespace, task_queue, queue_kind, identity, build_id);

ALTER TABLE tailrace.pending ALTER state SET STATISTICS 0;
ALTER TABLE tailrace.limits ALTER state SET STATISTICS 0;
