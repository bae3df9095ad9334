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

-- name: write_executions
-- A null state deletes. A row that another transaction created first fails the statement.
WITH new AS (
    SELECT * FROM unnest(
        $1::text[], $2::text[], $3::text[], $4::boolean[], $5::bytea[], $6::boolean[]
    ) AS new (namespace, kind, execution_id, task_waiting, state, is_new)
), deleted AS (
    DELETE FROM tailrace.executions t USING new
    WHERE new.state IS NULL
        AND (t.namespace, t.kind, t.execution_id)
            = (new.namespace, new.kind, new.execution_id)
), updated AS (
    UPDATE tailrace.executions t SET
        version = pg_current_xact_id()::text::bigint, task_waiting = new.task_waiting,
        state = new.state
    FROM new
    WHERE new.state IS NOT NULL AND NOT new.is_new
        AND (t.namespace, t.kind, t.execution_id)
            = (new.namespace, new.kind, new.execution_id)
)
INSERT INTO tailrace.executions (namespace, kind, execution_id, task_waiting, state, version)
SELECT
    namespace, kind, execution_id, task_waiting, state, pg_current_xact_id()::text::bigint
FROM new WHERE is_new;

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

-- name: write_queries
-- A null state deletes. A row that another transaction created first fails the statement.
WITH new AS (
    SELECT * FROM unnest(
        $1::text[], $2::text[], $3::timestamptz[], $4::bytea[], $5::boolean[]
    ) AS new (namespace, query_id, expire_time, state, is_new)
), deleted AS (
    DELETE FROM tailrace.queries t USING new
    WHERE new.state IS NULL
        AND (t.namespace, t.query_id) = (new.namespace, new.query_id)
), updated AS (
    UPDATE tailrace.queries t SET
        version = pg_current_xact_id()::text::bigint, expire_time = new.expire_time,
        state = new.state
    FROM new
    WHERE new.state IS NOT NULL AND NOT new.is_new
        AND (t.namespace, t.query_id) = (new.namespace, new.query_id)
)
INSERT INTO tailrace.queries (namespace, query_id, expire_time, state, version)
SELECT
    namespace, query_id, expire_time, state, pg_current_xact_id()::text::bigint
FROM new WHERE is_new;

-- name: read_runs
-- One row for each key, in order, with null for an absent one.
SELECT t.state
FROM unnest($1::text[], $2::text[]) WITH ORDINALITY
    AS k (namespace, run_id, ordinal)
LEFT JOIN tailrace.runs t
    ON (t.namespace, t.run_id) = (k.namespace, k.run_id)
ORDER BY ordinal;

-- name: write_runs
-- A null state deletes. The caller holds the execution's lock.
WITH new AS (
    SELECT * FROM unnest(
        $1::text[], $2::text[], $3::text[], $4::text[], $5::text[], $6::integer[], $7::text[],
        $8::text[], $9::text[], $10::timestamptz[], $11::timestamptz[], $12::boolean[],
        $13::jsonb[], $14::bytea[]
    ) AS new (
        namespace, run_id, kind, execution_id, first_run_id, run_number, type, task_queue,
        status, start_time, close_time, ended_chain, search_attributes, state
    )
), deleted AS (
    DELETE FROM tailrace.runs t USING new
    WHERE new.state IS NULL
        AND (t.namespace, t.run_id) = (new.namespace, new.run_id)
)
INSERT INTO tailrace.runs (
    namespace, run_id, kind, execution_id, first_run_id, run_number, type, task_queue,
    status, start_time, close_time, ended_chain, search_attributes, state
)
SELECT * FROM new WHERE state IS NOT NULL
ON CONFLICT (namespace, run_id) DO UPDATE SET
    task_queue = excluded.task_queue,
    status = excluded.status,
    close_time = excluded.close_time,
    ended_chain = excluded.ended_chain,
    search_attributes = excluded.search_attributes,
    state = excluded.state;

-- name: read_stash
-- One row for each key, in order, with null for an absent one.
SELECT t.state
FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY
    AS k (namespace, run_id, slot, ordinal)
LEFT JOIN tailrace.stash t
    ON (t.namespace, t.run_id, t.slot) = (k.namespace, k.run_id, k.slot)
ORDER BY ordinal;

-- name: write_stash
-- A null state deletes. The caller holds the execution's lock.
WITH new AS (
    SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::bytea[]) AS new (namespace, run_id, slot, state)
), deleted AS (
    DELETE FROM tailrace.stash t USING new
    WHERE new.state IS NULL
        AND (t.namespace, t.run_id, t.slot) = (new.namespace, new.run_id, new.slot)
)
INSERT INTO tailrace.stash (namespace, run_id, slot, state)
SELECT * FROM new WHERE state IS NOT NULL
ON CONFLICT (namespace, run_id, slot) DO UPDATE SET
    state = excluded.state;

-- name: read_requests
-- One row for each key, in order, with null for an absent one.
SELECT t.state
FROM unnest($1::text[], $2::bytea[]) WITH ORDINALITY
    AS k (namespace, digest, ordinal)
LEFT JOIN tailrace.requests t
    ON (t.namespace, t.digest) = (k.namespace, k.digest)
ORDER BY ordinal;

-- name: write_requests
-- A null state deletes. The caller holds the execution's lock.
WITH new AS (
    SELECT * FROM unnest($1::text[], $2::bytea[], $3::text[], $4::bytea[]) AS new (namespace, digest, run_id, state)
), deleted AS (
    DELETE FROM tailrace.requests t USING new
    WHERE new.state IS NULL
        AND (t.namespace, t.digest) = (new.namespace, new.digest)
)
INSERT INTO tailrace.requests (namespace, digest, run_id, state)
SELECT * FROM new WHERE state IS NOT NULL
ON CONFLICT (namespace, digest) DO UPDATE SET
    run_id = excluded.run_id,
    state = excluded.state;

-- name: read_receipts
-- One row for each key, in order, with null for an absent one.
SELECT t.state
FROM unnest($1::text[], $2::text[], $3::integer[], $4::integer[]) WITH ORDINALITY
    AS k (namespace, run_id, event_id, attempt, ordinal)
LEFT JOIN tailrace.receipts t
    ON (t.namespace, t.run_id, t.event_id, t.attempt)
        = (k.namespace, k.run_id, k.event_id, k.attempt)
ORDER BY ordinal;

-- name: write_receipts
-- A null state deletes. The caller holds the execution's lock.
WITH new AS (
    SELECT * FROM unnest($1::text[], $2::text[], $3::integer[], $4::integer[], $5::bytea[]) AS new (namespace, run_id, event_id, attempt, state)
), deleted AS (
    DELETE FROM tailrace.receipts t USING new
    WHERE new.state IS NULL
        AND (t.namespace, t.run_id, t.event_id, t.attempt)
            = (new.namespace, new.run_id, new.event_id, new.attempt)
)
INSERT INTO tailrace.receipts (namespace, run_id, event_id, attempt, state)
SELECT * FROM new WHERE state IS NOT NULL
ON CONFLICT (namespace, run_id, event_id, attempt) DO UPDATE SET
    state = excluded.state;

-- name: read_tasks
-- One row for each key, in order, with null for an absent one.
SELECT t.state
FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY
    AS k (namespace, run_id, slot, ordinal)
LEFT JOIN tailrace.tasks t
    ON (t.namespace, t.run_id, t.slot) = (k.namespace, k.run_id, k.slot)
ORDER BY ordinal;

-- name: write_tasks
-- A null state deletes. The caller holds the execution's lock.
WITH new AS (
    SELECT * FROM unnest(
        $1::text[], $2::text[], $3::text[], $4::text[], $5::text[], $6::timestamptz[],
        $7::text[], $8::bytea[]
    ) AS new (
        namespace, run_id, slot, queue_kind, task_queue, queued_time, poll_id, state
    )
), deleted AS (
    DELETE FROM tailrace.tasks t USING new
    WHERE new.state IS NULL
        AND (t.namespace, t.run_id, t.slot) = (new.namespace, new.run_id, new.slot)
)
INSERT INTO tailrace.tasks (
    namespace, run_id, slot, queue_kind, task_queue, queued_time, poll_id, state
)
SELECT * FROM new WHERE state IS NOT NULL
ON CONFLICT (namespace, run_id, slot) DO UPDATE SET
    task_queue = excluded.task_queue,
    queued_time = excluded.queued_time,
    poll_id = excluded.poll_id,
    state = excluded.state;
