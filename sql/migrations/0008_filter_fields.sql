-- More of a run's state that filters test. Each is null for most runs, and its index leaves those out.
ALTER TABLE tailrace.runs
    ADD COLUMN schedule_id text COLLATE "C",
    ADD COLUMN parent_workflow_id text COLLATE "C",
    -- Null if the run is its own root.
    ADD COLUMN root_workflow_id text COLLATE "C",
    -- Null if the run had no delay, so that it began at its start_time.
    ADD COLUMN execution_time timestamptz,
    -- Null until the run closes.
    ADD COLUMN history_length integer;

-- Release 0.1 kept no root or execution time. They are worked out from parents and first events.
CREATE TEMPORARY TABLE old_runs ON COMMIT DROP AS
SELECT r.namespace, r.run_id, r.execution_id,
    CASE WHEN r.close_time IS NOT NULL THEN (run->>'next_event_id')::integer - 1 END AS history_length,
    (run->'parent') - 'initiated_event_id' AS parent,
    -- A reset copies the first event, but does not wait out its delay again.
    CASE WHEN coalesce(run->'copied_from', '[]') = '[]' THEN r.start_time + nullif((
        SELECT make_interval(secs => rtrim(tailrace.readable(
            substring(events FOR position('\x0a'::bytea IN events || '\x0a'::bytea))
        )->>'start_delay', 's')::float8)
        FROM tailrace.history h WHERE (h.namespace, h.run_id) = (r.namespace, r.run_id)
        ORDER BY last_event_id LIMIT 1
    ), '0') END AS execution_time,
    NULL::jsonb AS root
FROM tailrace.runs r, jsonb_extract_path(tailrace.readable(r.state), 'execution') AS run
WHERE r.kind = 'workflow';

ANALYZE old_runs;

-- Where an ancestor has been deleted, the last one that is known stands for the root.
WITH RECURSIVE descent AS (
    SELECT namespace, run_id, parent AS root FROM old_runs child
    WHERE parent IS NOT NULL AND NOT EXISTS (
        SELECT FROM old_runs p WHERE (p.namespace, p.run_id) = (child.namespace, child.parent->>'run_id')
            AND p.parent IS NOT NULL
    )
    UNION ALL
    SELECT child.namespace, child.run_id, descent.root FROM descent JOIN old_runs child
        ON (child.namespace, child.parent->>'run_id') = (descent.namespace, descent.run_id)
)
UPDATE old_runs o SET root = descent.root FROM descent
WHERE (o.namespace, o.run_id) = (descent.namespace, descent.run_id);

-- The states get them too, or a run's next change would empty the columns again. They are spliced
-- in as bytes, because jsonb would change payloads.
CREATE FUNCTION pg_temp.with_fields(state bytea, opening bytea, old old_runs) RETURNS bytea
    LANGUAGE sql AS $$
        SELECT CASE WHEN fields = '{}' OR position(opening IN state) <> 1 THEN state
            ELSE opening || convert_to(substr(left(fields, -1), 2) || ',', 'UTF8')
                || substring(state FROM length(opening) + 1) END
        FROM CAST(jsonb_strip_nulls(jsonb_build_object(
            'root', old.root,
            'execution_time', to_char(old.execution_time AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"')
        )) AS text) AS fields
    $$;

UPDATE tailrace.runs r SET
    parent_workflow_id = o.parent->>'workflow_id',
    root_workflow_id = o.root->>'workflow_id',
    execution_time = o.execution_time,
    history_length = o.history_length,
    state = pg_temp.with_fields(r.state, '{"execution":{', o)
FROM old_runs o WHERE (r.namespace, r.run_id) = (o.namespace, o.run_id);

UPDATE tailrace.executions e SET state = pg_temp.with_fields(e.state, '{', o)
FROM old_runs o
WHERE (o.root IS NOT NULL OR o.execution_time IS NOT NULL)
    AND (e.namespace, e.execution_id, e.kind) = (o.namespace, o.execution_id, 'workflow')
    AND tailrace.readable(e.state)->>'run_id' = o.run_id;

DROP FUNCTION pg_temp.with_fields;

-- A rare problem is found at once among many runs with the other.
CREATE INDEX runs_by_problem_name ON tailrace.runs (namespace, problem, start_time)
    WHERE problem IS NOT NULL;
CREATE INDEX runs_by_schedule ON tailrace.runs (namespace, schedule_id, start_time)
    WHERE schedule_id IS NOT NULL;
CREATE INDEX runs_by_parent ON tailrace.runs (namespace, parent_workflow_id, start_time)
    WHERE parent_workflow_id IS NOT NULL;
CREATE INDEX runs_by_root ON tailrace.runs (namespace, root_workflow_id, start_time)
    WHERE root_workflow_id IS NOT NULL;
CREATE INDEX runs_by_execution_time ON tailrace.runs (namespace, execution_time)
    WHERE execution_time IS NOT NULL;

-- Whether a run has an attribute that is named like a field of filters, here or in Temporal.
-- An index tests it, so as plain SQL its body would be parsed by every statement that writes a run.
CREATE FUNCTION tailrace.has_field_like_name(attributes jsonb) RETURNS boolean
    LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE
    AS $$ BEGIN
        RETURN replace(jsonb_path_query_array(attributes, '$.keyvalue().key')::text, '_', '') COLLATE "C"
            ~* ('"(tailrace|temporal|batcher|binarychecksums|buildids|namespaceid|statetransitioncount'
                '|execution(time|duration)|history(length|sizebytes)|(parent|root)(workflow|run)id)');
    END $$;

CREATE INDEX runs_with_field_like_attributes ON tailrace.runs (namespace, start_time)
    WHERE tailrace.has_field_like_name(search_attributes);

CREATE FUNCTION tailrace.open_history_length(namespace text, workflow_id text) RETURNS integer
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
        SELECT (tailrace.readable(e.state)->>'next_event_id')::integer - 1 FROM tailrace.executions e
        WHERE (e.namespace, e.execution_id, e.kind) = ($1, $2, 'workflow')
    $$;

-- An attribute as a number or a time, or null if it spells none. Neither can fail on any value.
CREATE FUNCTION tailrace.as_number(attribute jsonb) RETURNS numeric
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    AS $$
        SELECT CASE WHEN jsonb_typeof(attribute) = 'number'
            OR attribute #>> '{}' ~ '^-?(0|[1-9][0-9]*)([.][0-9]+)?([eE][-+]?[0-9]{1,3})?$'
        THEN (attribute #>> '{}')::numeric END
    $$;

-- A cast would fail on 30 February, so the day is added apart. Lists run with the zone set to UTC.
CREATE FUNCTION tailrace.as_time(attribute jsonb) RETURNS timestamptz
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
        SELECT CASE WHEN attribute #>> '{}' ~ (
            '^[1-9][0-9]{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12][0-9]|3[01])'
            '(?:[Tt ](?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:[.][0-9]{1,9})?)?'
            '(?: ?(?:[Zz]|UTC|[-+](?:0[0-9]|1[0-5])(?::?[0-5][0-9])?))?)?$'
        ) THEN overlay(attribute #>> '{}' PLACING '01' FROM 9)::timestamptz
            + (substr(attribute #>> '{}', 9, 2)::integer - 1) * interval '24 hours' END
    $$;
