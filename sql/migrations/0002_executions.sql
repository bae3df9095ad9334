-- A `state` column is the engine's value as JSON, in bytes so that a NUL survives. The columns
-- beside it repeat what SQL has to search by. A `version` is the transaction that last wrote the row.

-- A state as jsonb, for audits and for people. Null fields are left out, and NULs, which jsonb
-- cannot hold, read as U+FFFD.
CREATE FUNCTION tailrace.readable(state bytea) RETURNS jsonb
    LANGUAGE sql STABLE PARALLEL SAFE
    AS $$
        SELECT jsonb_strip_nulls(replace(convert_from(state, 'UTF8'), E'\\u0000', E'\\ufffd')::jsonb)
    $$;

-- A workflow id or a standalone activity's id, with its current run.
CREATE TABLE tailrace.executions (
    namespace text COLLATE "C" NOT NULL,
    kind text COLLATE "C" NOT NULL,
    execution_id text COLLATE "C" NOT NULL,
    version bigint NOT NULL,
    -- A workflow task is scheduled and has not started, so the run needs no waking.
    task_waiting boolean NOT NULL,
    state bytea NOT NULL,
    PRIMARY KEY (namespace, execution_id, kind)
) WITH (fillfactor = 70, toast_tuple_target = 4000);

-- Every run, open or closed: what lists show, and a closed run's final state and outcome.
CREATE TABLE tailrace.runs (
    namespace text COLLATE "C" NOT NULL,
    run_id text COLLATE "C" NOT NULL,
    kind text COLLATE "C" NOT NULL,
    execution_id text COLLATE "C" NOT NULL,
    first_run_id text COLLATE "C" NOT NULL,
    run_number integer NOT NULL,
    type text COLLATE "C" NOT NULL,
    task_queue text COLLATE "C" NOT NULL,
    status text COLLATE "C" NOT NULL,
    start_time timestamptz NOT NULL,
    close_time timestamptz,
    ended_chain boolean NOT NULL,
    search_attributes jsonb,
    state bytea NOT NULL,
    PRIMARY KEY (namespace, run_id),
    CONSTRAINT runs_close_with_a_time CHECK ((status = 'running') = (close_time IS NULL))
);

-- A chain's first run is found by its id.
CREATE INDEX runs_of_chain ON tailrace.runs (namespace, first_run_id, run_number)
    WHERE run_number > 1;
CREATE INDEX runs_by_close_time ON tailrace.runs (namespace, close_time)
    WHERE close_time IS NOT NULL;

-- For lists. Only they name a kind, so the test of `kind`, which every row passes, keeps a named
-- statement that was planned on an empty table from picking one of these for its `namespace`.
CREATE INDEX runs_by_start_time ON tailrace.runs (namespace, kind, start_time)
    WHERE kind IN ('workflow', 'activity');
CREATE INDEX runs_by_id ON tailrace.runs (namespace, execution_id, start_time)
    WHERE kind IN ('workflow', 'activity');
CREATE INDEX runs_by_type ON tailrace.runs (namespace, type, start_time)
    WHERE kind IN ('workflow', 'activity');
-- Most runs complete, and a page of those is found at once by start time.
CREATE INDEX runs_by_status ON tailrace.runs (namespace, status, start_time)
    WHERE kind IN ('workflow', 'activity') AND status <> 'completed';
-- Every search reads the whole pending list, so it is kept short.
CREATE INDEX runs_by_attribute ON tailrace.runs USING gin (search_attributes jsonb_path_ops)
    WITH (gin_pending_list_limit = 128) WHERE search_attributes IS NOT NULL;

-- Consecutive events, one line of JSON each.
CREATE TABLE tailrace.history (
    namespace text COLLATE "C" NOT NULL,
    run_id text COLLATE "C" NOT NULL,
    first_event_id integer NOT NULL,
    last_event_id integer NOT NULL,
    events bytea NOT NULL,
    PRIMARY KEY (namespace, run_id, last_event_id)
) WITH (toast_tuple_target = 4000);

-- Payloads that are too large for their execution's state.
CREATE TABLE tailrace.stash (
    namespace text COLLATE "C" NOT NULL,
    run_id text COLLATE "C" NOT NULL,
    slot text COLLATE "C" NOT NULL,
    state bytea NOT NULL,
    PRIMARY KEY (namespace, run_id, slot)
);

-- The first answer to each request id and update id.
CREATE TABLE tailrace.requests (
    namespace text COLLATE "C" NOT NULL,
    digest bytea NOT NULL,
    run_id text COLLATE "C" NOT NULL,
    state bytea NOT NULL,
    PRIMARY KEY (namespace, digest)
);

-- Every row passes the test. It keeps a search by digest from picking this for its `namespace`.
CREATE INDEX requests_of_run ON tailrace.requests (namespace, run_id) WHERE run_id IS NOT NULL;

-- Which reply ended each task.
CREATE TABLE tailrace.receipts (
    namespace text COLLATE "C" NOT NULL,
    run_id text COLLATE "C" NOT NULL,
    event_id integer NOT NULL,
    attempt integer NOT NULL,
    state bytea NOT NULL,
    PRIMARY KEY (namespace, run_id, event_id, attempt)
);

-- Tasks that wait for a worker, and running ones under the request id of the poll that took them.
CREATE TABLE tailrace.tasks (
    namespace text COLLATE "C" NOT NULL,
    run_id text COLLATE "C" NOT NULL,
    slot text COLLATE "C" NOT NULL,
    queue_kind text COLLATE "C" NOT NULL,
    task_queue text COLLATE "C" NOT NULL,
    queued_time timestamptz NOT NULL,
    poll_id text COLLATE "C",
    state bytea NOT NULL,
    PRIMARY KEY (namespace, run_id, slot)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000);

CREATE INDEX tasks_waiting ON tailrace.tasks (namespace, task_queue, queue_kind, queued_time)
    WHERE poll_id IS NULL;
CREATE INDEX tasks_of_poll ON tailrace.tasks (namespace, poll_id) WHERE poll_id IS NOT NULL;

-- Who has polled each task queue lately, on any node. `identity` is '' if none was given.
CREATE TABLE tailrace.pollers (
    namespace text COLLATE "C" NOT NULL,
    task_queue text COLLATE "C" NOT NULL,
    queue_kind text COLLATE "C" NOT NULL,
    identity text COLLATE "C" NOT NULL,
    last_poll_time timestamptz NOT NULL,
    PRIMARY KEY (namespace, task_queue, queue_kind, identity)
);

CREATE INDEX pollers_by_time ON tailrace.pollers (last_poll_time);

-- Queries on their way to a worker and back.
CREATE TABLE tailrace.queries (
    namespace text COLLATE "C" NOT NULL,
    query_id text COLLATE "C" NOT NULL,
    version bigint NOT NULL,
    expire_time timestamptz NOT NULL,
    state bytea NOT NULL,
    PRIMARY KEY (namespace, query_id)
);

CREATE INDEX queries_by_expiry ON tailrace.queries (expire_time);

-- ANALYZE need not sort payloads, and should not copy any into pg_statistic.
ALTER TABLE tailrace.executions ALTER state SET STATISTICS 0;
ALTER TABLE tailrace.runs ALTER state SET STATISTICS 0;
ALTER TABLE tailrace.history ALTER events SET STATISTICS 0;
ALTER TABLE tailrace.stash ALTER state SET STATISTICS 0;
ALTER TABLE tailrace.requests ALTER state SET STATISTICS 0;
ALTER TABLE tailrace.receipts ALTER state SET STATISTICS 0;
ALTER TABLE tailrace.tasks ALTER state SET STATISTICS 0;
ALTER TABLE tailrace.queries ALTER state SET STATISTICS 0;
