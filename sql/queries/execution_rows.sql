-- Rows by key, in batches. `app.store.tables` says what these statements have in common.

-- name: lock_executions
-- Locks the rows in the order given. `busy` marks one that another transaction holds.
SELECT locked.state, locked.state IS NULL AND EXISTS (
    SELECT FROM tailrace.executions t
    WHERE (t.namespace, t.kind, t.execution_id) = (k.namespace, k.kind, k.execution_id)
    OFFSET 0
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
LEFT JOIN LATERAL (
    SELECT version FROM tailrace.executions t
    WHERE (t.namespace, t.kind, t.execution_id) = (k.namespace, k.kind, k.execution_id)
    OFFSET 0
) t ON true
WHERE coalesce(t.version, 0) <> k.version;

-- name: read_executions
-- One row for each key, in order, with null for an absent one.
SELECT (
    SELECT state FROM tailrace.executions t
    WHERE (t.namespace, t.kind, t.execution_id) = (k.namespace, k.kind, k.execution_id)
)
FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY
    AS k (namespace, kind, execution_id, ordinal)
ORDER BY ordinal;

-- name: insert_executions
-- A row that another transaction created first fails the statement.
INSERT INTO tailrace.executions (namespace, kind, execution_id, task_waiting, state, version)
SELECT *, pg_current_xact_id()::text::bigint
FROM unnest($1::text[], $2::text[], $3::text[], $4::boolean[], $5::bytea[]);

-- name: put_executions
-- The new version is what wakes watchers on other nodes.
INSERT INTO tailrace.executions (namespace, kind, execution_id, task_waiting, state, version)
SELECT *, pg_current_xact_id()::text::bigint
FROM unnest($1::text[], $2::text[], $3::text[], $4::boolean[], $5::bytea[])
ON CONFLICT (namespace, kind, execution_id) DO UPDATE SET
    task_waiting = excluded.task_waiting, state = excluded.state, version = excluded.version;

-- name: delete_executions
-- The caller holds the lock that guards each row. One that is not there is no error.
DELETE FROM tailrace.executions WHERE ctid = ANY (ARRAY(
    SELECT (
        SELECT ctid FROM tailrace.executions t
        WHERE (t.namespace, t.kind, t.execution_id) = (k.namespace, k.kind, k.execution_id)
    )
    FROM unnest($1::text[], $2::text[], $3::text[]) AS k (namespace, kind, execution_id)
));

-- name: lock_queries
-- Locks the rows in the order given. `busy` marks one that another transaction holds.
SELECT locked.state, locked.state IS NULL AND EXISTS (
    SELECT FROM tailrace.queries t
    WHERE (t.namespace, t.query_id) = (k.namespace, k.query_id)
    OFFSET 0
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
LEFT JOIN LATERAL (
    SELECT version FROM tailrace.queries t
    WHERE (t.namespace, t.query_id) = (k.namespace, k.query_id)
    OFFSET 0
) t ON true
WHERE coalesce(t.version, 0) <> k.version;

-- name: read_queries
-- One row for each key, in order, with null for an absent one.
SELECT (
    SELECT state FROM tailrace.queries t
    WHERE (t.namespace, t.query_id) = (k.namespace, k.query_id)
)
FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS k (namespace, query_id, ordinal)
ORDER BY ordinal;

-- name: insert_queries
-- A row that another transaction created first fails the statement.
INSERT INTO tailrace.queries (namespace, query_id, expire_time, state, version)
SELECT *, pg_current_xact_id()::text::bigint
FROM unnest($1::text[], $2::text[], $3::timestamptz[], $4::bytea[]);

-- name: put_queries
-- The new version is what wakes watchers on other nodes.
INSERT INTO tailrace.queries (namespace, query_id, expire_time, state, version)
SELECT *, pg_current_xact_id()::text::bigint
FROM unnest($1::text[], $2::text[], $3::timestamptz[], $4::bytea[])
ON CONFLICT (namespace, query_id) DO UPDATE SET
    expire_time = excluded.expire_time, state = excluded.state, version = excluded.version;

-- name: delete_queries
-- The caller holds the lock that guards each row. One that is not there is no error.
DELETE FROM tailrace.queries WHERE ctid = ANY (ARRAY(
    SELECT (
        SELECT ctid FROM tailrace.queries t
        WHERE (t.namespace, t.query_id) = (k.namespace, k.query_id)
    )
    FROM unnest($1::text[], $2::text[]) AS k (namespace, query_id)
));

-- name: read_runs
-- One row for each key, in order, with null for an absent one.
SELECT (
    SELECT state FROM tailrace.runs t
    WHERE (t.namespace, t.run_id) = (k.namespace, k.run_id)
)
FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS k (namespace, run_id, ordinal)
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
-- The caller holds the lock that guards each row. One that is not there is no error.
DELETE FROM tailrace.runs WHERE ctid = ANY (ARRAY(
    SELECT (
        SELECT ctid FROM tailrace.runs t
        WHERE (t.namespace, t.run_id) = (k.namespace, k.run_id)
    )
    FROM unnest($1::text[], $2::text[]) AS k (namespace, run_id)
));

-- name: read_stash
-- One row for each key, in order, with null for an absent one.
SELECT (
    SELECT state FROM tailrace.stash t
    WHERE (t.namespace, t.run_id, t.slot) = (k.namespace, k.run_id, k.slot)
)
FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY
    AS k (namespace, run_id, slot, ordinal)
ORDER BY ordinal;

-- name: put_stash
-- The caller holds the execution's lock.
INSERT INTO tailrace.stash (namespace, run_id, slot, state)
SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::bytea[])
ON CONFLICT (namespace, run_id, slot) DO UPDATE SET
    state = excluded.state;

-- name: delete_stash
-- The caller holds the lock that guards each row. One that is not there is no error.
DELETE FROM tailrace.stash WHERE ctid = ANY (ARRAY(
    SELECT (
        SELECT ctid FROM tailrace.stash t
        WHERE (t.namespace, t.run_id, t.slot) = (k.namespace, k.run_id, k.slot)
    )
    FROM unnest($1::text[], $2::text[], $3::text[]) AS k (namespace, run_id, slot)
));

-- name: read_requests
-- One row for each key, in order, with null for an absent one.
SELECT (
    SELECT state FROM tailrace.requests t
    WHERE (t.namespace, t.digest) = (k.namespace, k.digest)
)
FROM unnest($1::text[], $2::bytea[]) WITH ORDINALITY AS k (namespace, digest, ordinal)
ORDER BY ordinal;

-- name: put_requests
-- The caller holds the execution's lock.
INSERT INTO tailrace.requests (namespace, digest, run_id, state)
SELECT * FROM unnest($1::text[], $2::bytea[], $3::text[], $4::bytea[])
ON CONFLICT (namespace, digest) DO UPDATE SET
    run_id = excluded.run_id,
    state = excluded.state;

-- name: delete_requests
-- The caller holds the lock that guards each row. One that is not there is no error.
DELETE FROM tailrace.requests WHERE ctid = ANY (ARRAY(
    SELECT (
        SELECT ctid FROM tailrace.requests t
        WHERE (t.namespace, t.digest) = (k.namespace, k.digest)
    )
    FROM unnest($1::text[], $2::bytea[]) AS k (namespace, digest)
));

-- name: read_receipts
-- One row for each key, in order, with null for an absent one.
SELECT (
    SELECT state FROM tailrace.receipts t
    WHERE (t.namespace, t.run_id, t.event_id, t.attempt)
        = (k.namespace, k.run_id, k.event_id, k.attempt)
)
FROM unnest($1::text[], $2::text[], $3::integer[], $4::integer[]) WITH ORDINALITY
    AS k (namespace, run_id, event_id, attempt, ordinal)
ORDER BY ordinal;

-- name: put_receipts
-- The caller holds the execution's lock.
INSERT INTO tailrace.receipts (namespace, run_id, event_id, attempt, state)
SELECT * FROM unnest($1::text[], $2::text[], $3::integer[], $4::integer[], $5::bytea[])
ON CONFLICT (namespace, run_id, event_id, attempt) DO UPDATE SET
    state = excluded.state;

-- name: delete_receipts
-- The caller holds the lock that guards each row. One that is not there is no error.
DELETE FROM tailrace.receipts WHERE ctid = ANY (ARRAY(
    SELECT (
        SELECT ctid FROM tailrace.receipts t
        WHERE (t.namespace, t.run_id, t.event_id, t.attempt)
            = (k.namespace, k.run_id, k.event_id, k.attempt)
    )
    FROM unnest($1::text[], $2::text[], $3::integer[], $4::integer[])
        AS k (namespace, run_id, event_id, attempt)
));

-- name: read_tasks
-- One row for each key, in order, with null for an absent one.
SELECT (
    SELECT state FROM tailrace.tasks t
    WHERE (t.namespace, t.run_id, t.slot) = (k.namespace, k.run_id, k.slot)
)
FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY
    AS k (namespace, run_id, slot, ordinal)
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
-- The caller holds the lock that guards each row. One that is not there is no error.
DELETE FROM tailrace.tasks WHERE ctid = ANY (ARRAY(
    SELECT (
        SELECT ctid FROM tailrace.tasks t
        WHERE (t.namespace, t.run_id, t.slot) = (k.namespace, k.run_id, k.slot)
    )
    FROM unnest($1::text[], $2::text[], $3::text[]) AS k (namespace, run_id, slot)
));
