-- Rows by key, in batches. `app.store.tables` says what these statements have in common.

-- name: lock_executions
-- Locks the rows in the order given. `busy` marks one that another transaction holds.
SELECT locked.state, locked.state IS NULL AND EXISTS (
    SELECT FROM tailrace.executions t
    WHERE (t.namespace, t.kind, t.execution_id) = (k.namespace, k.kind, k.execution_id)
) AS busy, tailrace.now()
FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY
    AS k (namespace, kind, execution_id, ordinal)
LEFT JOIN LATERAL (
    SELECT state FROM tailrace.executions t
    WHERE (t.namespace, t.kind, t.execution_id) = (k.namespace, k.kind, k.execution_id)
    FOR UPDATE SKIP LOCKED
) locked ON true
ORDER BY ordinal;

-- name: changed_executions
-- The rows whose version is not the one given. An absent row has version 0.
SELECT ordinal, coalesce(t.version, 0)
FROM unnest($1::text[], $2::text[], $3::text[], $4::bigint[]) WITH ORDINALITY
    AS k (namespace, kind, execution_id, version, ordinal)
LEFT JOIN tailrace.executions t
    ON (t.namespace, t.kind, t.execution_id) = (k.namespace, k.kind, k.execution_id)
WHERE coalesce(t.version, 0) <> k.version;

-- name: read_executions
-- One row for each key, in order, with null for an absent one.
SELECT t.state
FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY
    AS k (namespace, kind, execution_id, ordinal)
LEFT JOIN tailrace.executions t
    ON (t.namespace, t.kind, t.execution_id) = (k.namespace, k.kind, k.execution_id)
ORDER BY ordinal;

-- name: insert_executions
-- A row that another transaction created first fails the statement.
INSERT INTO tailrace.executions (namespace, kind, execution_id, task_waiting, state, version)
SELECT *, pg_current_xact_id()::text::bigint
FROM unnest($1::text[], $2::text[], $3::text[], $4::boolean[], $5::bytea[]);

-- name: update_executions
-- The new version is what wakes watchers on other nodes.
UPDATE tailrace.executions t SET
    version = pg_current_xact_id()::text::bigint, task_waiting = new.task_waiting, state = new.state
FROM unnest($1::text[], $2::text[], $3::text[], $4::boolean[], $5::bytea[])
    AS new (namespace, kind, execution_id, task_waiting, state)
WHERE (t.namespace, t.kind, t.execution_id) = (new.namespace, new.kind, new.execution_id);

-- name: delete_executions
-- The caller holds the rows' locks.
DELETE FROM tailrace.executions t
USING unnest($1::text[], $2::text[], $3::text[]) AS k (namespace, kind, execution_id)
WHERE (t.namespace, t.kind, t.execution_id) = (k.namespace, k.kind, k.execution_id);

-- name: lock_queries
-- Locks the rows in the order given. `busy` marks one that another transaction holds.
SELECT locked.state, locked.state IS NULL AND EXISTS (
    SELECT FROM tailrace.queries t
    WHERE (t.namespace, t.query_id) = (k.namespace, k.query_id)
) AS busy, tailrace.now()
FROM unnest($1::text[], $2::text[]) WITH ORDINALITY
    AS k (namespace, query_id, ordinal)
LEFT JOIN LATERAL (
    SELECT state FROM tailrace.queries t
    WHERE (t.namespace, t.query_id) = (k.namespace, k.query_id)
    FOR UPDATE SKIP LOCKED
) locked ON true
ORDER BY ordinal;

-- name: changed_queries
-- The rows whose version is not the one given. An absent row has version 0.
SELECT ordinal, coalesce(t.version, 0)
FROM unnest($1::text[], $2::text[], $3::bigint[]) WITH ORDINALITY
    AS k (namespace, query_id, version, ordinal)
LEFT JOIN tailrace.queries t
    ON (t.namespace, t.query_id) = (k.namespace, k.query_id)
WHERE coalesce(t.version, 0) <> k.version;

-- name: read_queries
-- One row for each key, in order, with null for an absent one.
SELECT t.state
FROM unnest($1::text[], $2::text[]) WITH ORDINALITY
    AS k (namespace, query_id, ordinal)
LEFT JOIN tailrace.queries t
    ON (t.namespace, t.query_id) = (k.namespace, k.query_id)
ORDER BY ordinal;

-- name: insert_queries
-- A row that another transaction created first fails the statement.
INSERT INTO tailrace.queries (namespace, query_id, expire_time, state, version)
SELECT *, pg_current_xact_id()::text::bigint
FROM unnest($1::text[], $2::text[], $3::timestamptz[], $4::bytea[]);

-- name: update_queries
-- The new version is what wakes watchers on other nodes.
UPDATE tailrace.queries t SET
    version = pg_current_xact_id()::text::bigint, expire_time = new.expire_time, state = new.state
FROM unnest($1::text[], $2::text[], $3::timestamptz[], $4::bytea[])
    AS new (namespace, query_id, expire_time, state)
WHERE (t.namespace, t.query_id) = (new.namespace, new.query_id);

-- name: delete_queries
-- The caller holds the rows' locks.
DELETE FROM tailrace.queries t
USING unnest($1::text[], $2::text[]) AS k (namespace, query_id)
WHERE (t.namespace, t.query_id) = (k.namespace, k.query_id);

-- name: read_runs
-- One row for each key, in order, with null for an absent one.
SELECT t.state
FROM unnest($1::text[], $2::text[]) WITH ORDINALITY
    AS k (namespace, run_id, ordinal)
LEFT JOIN tailrace.runs t
    ON (t.namespace, t.run_id) = (k.namespace, k.run_id)
ORDER BY ordinal;

-- name: put_runs
-- The caller holds the execution's lock.
INSERT INTO tailrace.runs (
    namespace, run_id, kind, execution_id, first_run_id, run_number, type, task_queue, status,
    start_time, close_time, ended_chain, search_attributes, state
)
SELECT * FROM unnest(
    $1::text[], $2::text[], $3::text[], $4::text[], $5::text[], $6::integer[], $7::text[],
    $8::text[], $9::text[], $10::timestamptz[], $11::timestamptz[], $12::boolean[], $13::jsonb[],
    $14::bytea[]
)
ON CONFLICT (namespace, run_id) DO UPDATE SET
    task_queue = excluded.task_queue,
    status = excluded.status,
    close_time = excluded.close_time,
    ended_chain = excluded.ended_chain,
    search_attributes = excluded.search_attributes,
    state = excluded.state;

-- name: delete_runs
-- A row that is not there is no error.
DELETE FROM tailrace.runs t
USING unnest($1::text[], $2::text[]) AS k (namespace, run_id)
WHERE (t.namespace, t.run_id) = (k.namespace, k.run_id);

-- name: read_stash
-- One row for each key, in order, with null for an absent one.
SELECT t.state
FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY
    AS k (namespace, run_id, slot, ordinal)
LEFT JOIN tailrace.stash t
    ON (t.namespace, t.run_id, t.slot) = (k.namespace, k.run_id, k.slot)
ORDER BY ordinal;

-- name: put_stash
-- The caller holds the execution's lock.
INSERT INTO tailrace.stash (namespace, run_id, slot, state)
SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::bytea[])
ON CONFLICT (namespace, run_id, slot) DO UPDATE SET
    state = excluded.state;

-- name: delete_stash
-- A row that is not there is no error.
DELETE FROM tailrace.stash t
USING unnest($1::text[], $2::text[], $3::text[]) AS k (namespace, run_id, slot)
WHERE (t.namespace, t.run_id, t.slot) = (k.namespace, k.run_id, k.slot);

-- name: read_requests
-- One row for each key, in order, with null for an absent one.
SELECT t.state
FROM unnest($1::text[], $2::bytea[]) WITH ORDINALITY
    AS k (namespace, digest, ordinal)
LEFT JOIN tailrace.requests t
    ON (t.namespace, t.digest) = (k.namespace, k.digest)
ORDER BY ordinal;

-- name: put_requests
-- The caller holds the execution's lock.
INSERT INTO tailrace.requests (namespace, digest, run_id, state)
SELECT * FROM unnest($1::text[], $2::bytea[], $3::text[], $4::bytea[])
ON CONFLICT (namespace, digest) DO UPDATE SET
    run_id = excluded.run_id,
    state = excluded.state;

-- name: delete_requests
-- A row that is not there is no error.
DELETE FROM tailrace.requests t
USING unnest($1::text[], $2::bytea[]) AS k (namespace, digest)
WHERE (t.namespace, t.digest) = (k.namespace, k.digest);

-- name: read_receipts
-- One row for each key, in order, with null for an absent one.
SELECT t.state
FROM unnest($1::text[], $2::text[], $3::integer[], $4::integer[]) WITH ORDINALITY
    AS k (namespace, run_id, event_id, attempt, ordinal)
LEFT JOIN tailrace.receipts t
    ON (t.namespace, t.run_id, t.event_id, t.attempt)
        = (k.namespace, k.run_id, k.event_id, k.attempt)
ORDER BY ordinal;

-- name: put_receipts
-- The caller holds the execution's lock.
INSERT INTO tailrace.receipts (namespace, run_id, event_id, attempt, state)
SELECT * FROM unnest($1::text[], $2::text[], $3::integer[], $4::integer[], $5::bytea[])
ON CONFLICT (namespace, run_id, event_id, attempt) DO UPDATE SET
    state = excluded.state;

-- name: delete_receipts
-- A row that is not there is no error.
DELETE FROM tailrace.receipts t
USING unnest($1::text[], $2::text[], $3::integer[], $4::integer[])
    AS k (namespace, run_id, event_id, attempt)
WHERE (t.namespace, t.run_id, t.event_id, t.attempt)
    = (k.namespace, k.run_id, k.event_id, k.attempt);

-- name: read_tasks
-- One row for each key, in order, with null for an absent one.
SELECT t.state
FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY
    AS k (namespace, run_id, slot, ordinal)
LEFT JOIN tailrace.tasks t
    ON (t.namespace, t.run_id, t.slot) = (k.namespace, k.run_id, k.slot)
ORDER BY ordinal;

-- name: put_tasks
-- The caller holds the execution's lock.
INSERT INTO tailrace.tasks (
    namespace, run_id, slot, queue_kind, task_queue, queued_time, poll_id, state
)
SELECT * FROM unnest(
    $1::text[], $2::text[], $3::text[], $4::text[], $5::text[], $6::timestamptz[], $7::text[],
    $8::bytea[]
)
ON CONFLICT (namespace, run_id, slot) DO UPDATE SET
    task_queue = excluded.task_queue,
    queued_time = excluded.queued_time,
    poll_id = excluded.poll_id,
    state = excluded.state;

-- name: delete_tasks
-- A row that is not there is no error.
DELETE FROM tailrace.tasks t
USING unnest($1::text[], $2::text[], $3::text[]) AS k (namespace, run_id, slot)
WHERE (t.namespace, t.run_id, t.slot) = (k.namespace, k.run_id, k.slot);
