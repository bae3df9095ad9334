-- Rows by key, in batches. `app.store.tables` says what these statements have in common.

-- name: lock_channels
-- Locks the rows in the order given. `busy` marks one that another transaction holds.
SELECT locked.state, locked.state IS NULL AND EXISTS (
    SELECT FROM tailrace.channels t
    WHERE (t.namespace, t.chain, t.name) = (k.namespace, k.chain, k.name)
    OFFSET 0
) AS busy, tailrace.now()
FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY
    AS k (namespace, chain, name, ordinal)
LEFT JOIN LATERAL (
    SELECT state FROM tailrace.channels t
    WHERE (t.namespace, t.chain, t.name) = (k.namespace, k.chain, k.name)
    FOR UPDATE SKIP LOCKED
) locked ON true
ORDER BY ordinal;

-- name: changed_channels
-- The rows whose version is not the one given. An absent row has version 0.
SELECT ordinal, coalesce(t.version, 0)
FROM unnest($1::text[], $2::text[], $3::text[], $4::bigint[]) WITH ORDINALITY
    AS k (namespace, chain, name, version, ordinal)
LEFT JOIN LATERAL (
    SELECT version FROM tailrace.channels t
    WHERE (t.namespace, t.chain, t.name) = (k.namespace, k.chain, k.name)
    OFFSET 0
) t ON true
WHERE coalesce(t.version, 0) <> k.version;

-- name: read_channels
-- One row for each key, in order, with null for an absent one.
SELECT (
    SELECT state FROM tailrace.channels t
    WHERE (t.namespace, t.chain, t.name) = (k.namespace, k.chain, k.name)
)
FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY
    AS k (namespace, chain, name, ordinal)
ORDER BY ordinal;

-- name: insert_channels
-- A row that another transaction created first fails the statement.
INSERT INTO tailrace.channels (namespace, chain, name, idle_time, awaits_stream, state, version)
SELECT *, pg_current_xact_id()::text::bigint
FROM unnest($1::text[], $2::text[], $3::text[], $4::timestamptz[], $5::boolean[], $6::bytea[]);

-- name: put_channels
-- The new version is what wakes watchers on other nodes.
INSERT INTO tailrace.channels (namespace, chain, name, idle_time, awaits_stream, state, version)
SELECT *, pg_current_xact_id()::text::bigint
FROM unnest($1::text[], $2::text[], $3::text[], $4::timestamptz[], $5::boolean[], $6::bytea[])
ON CONFLICT (namespace, chain, name) DO UPDATE SET
    idle_time = excluded.idle_time, awaits_stream = excluded.awaits_stream, state = excluded.state,
    version = excluded.version;

-- name: delete_channels
-- The caller holds the lock that guards each row. One that is not there is no error.
DELETE FROM tailrace.channels WHERE ctid = ANY (ARRAY(
    SELECT (
        SELECT ctid FROM tailrace.channels t
        WHERE (t.namespace, t.chain, t.name) = (k.namespace, k.chain, k.name)
    )
    FROM unnest($1::text[], $2::text[], $3::text[]) AS k (namespace, chain, name)
));

-- name: lock_callbacks
-- Locks the rows in the order given. `busy` marks one that another transaction holds.
SELECT locked.state, locked.state IS NULL AND EXISTS (
    SELECT FROM tailrace.callbacks t
    WHERE (t.namespace, t.incarnation, t.listener_id) = (k.namespace, k.incarnation, k.listener_id)
    OFFSET 0
) AS busy, tailrace.now()
FROM unnest($1::text[], $2::uuid[], $3::text[]) WITH ORDINALITY
    AS k (namespace, incarnation, listener_id, ordinal)
LEFT JOIN LATERAL (
    SELECT state FROM tailrace.callbacks t
    WHERE (t.namespace, t.incarnation, t.listener_id) = (k.namespace, k.incarnation, k.listener_id)
    FOR UPDATE SKIP LOCKED
) locked ON true
ORDER BY ordinal;

-- name: read_callbacks
-- One row for each key, in order, with null for an absent one.
SELECT (
    SELECT state FROM tailrace.callbacks t
    WHERE (t.namespace, t.incarnation, t.listener_id) = (k.namespace, k.incarnation, k.listener_id)
)
FROM unnest($1::text[], $2::uuid[], $3::text[]) WITH ORDINALITY
    AS k (namespace, incarnation, listener_id, ordinal)
ORDER BY ordinal;

-- name: insert_callbacks
-- A row that another transaction created first fails the statement.
INSERT INTO tailrace.callbacks (namespace, incarnation, listener_id, state)
SELECT * FROM unnest($1::text[], $2::uuid[], $3::text[], $4::bytea[]);

-- name: put_callbacks
-- Nobody watches a callback, so it has no version.
INSERT INTO tailrace.callbacks (namespace, incarnation, listener_id, state)
SELECT * FROM unnest($1::text[], $2::uuid[], $3::text[], $4::bytea[])
ON CONFLICT (namespace, incarnation, listener_id) DO UPDATE SET
    state = excluded.state;

-- name: delete_callbacks
-- The caller holds the lock that guards each row. One that is not there is no error.
DELETE FROM tailrace.callbacks WHERE ctid = ANY (ARRAY(
    SELECT (
        SELECT ctid FROM tailrace.callbacks t
        WHERE (t.namespace, t.incarnation, t.listener_id)
            = (k.namespace, k.incarnation, k.listener_id)
    )
    FROM unnest($1::text[], $2::uuid[], $3::text[]) AS k (namespace, incarnation, listener_id)
));

-- name: put_ring_pages
-- A page never changes, and the caller holds its channel's lock.
INSERT INTO tailrace.ring_pages (namespace, incarnation, number, last_counter, state)
SELECT * FROM unnest($1::text[], $2::uuid[], $3::bigint[], $4::bigint[], $5::bytea[]);

-- name: delete_ring_pages
-- The caller holds the lock that guards each row. One that is not there is no error.
DELETE FROM tailrace.ring_pages WHERE ctid = ANY (ARRAY(
    SELECT (
        SELECT ctid FROM tailrace.ring_pages t
        WHERE (t.namespace, t.incarnation, t.number) = (k.namespace, k.incarnation, k.number)
    )
    FROM unnest($1::text[], $2::uuid[], $3::bigint[]) AS k (namespace, incarnation, number)
));

-- name: read_subscribers
-- One row for each key, in order, with null for an absent one.
SELECT (
    SELECT state FROM tailrace.subscribers t
    WHERE (t.namespace, t.incarnation, t.run_id) = (k.namespace, k.incarnation, k.run_id)
)
FROM unnest($1::text[], $2::uuid[], $3::text[]) WITH ORDINALITY
    AS k (namespace, incarnation, run_id, ordinal)
ORDER BY ordinal;

-- name: put_subscribers
-- A row never changes, and the caller holds its channel's lock.
INSERT INTO tailrace.subscribers (namespace, incarnation, run_id, state)
SELECT * FROM unnest($1::text[], $2::uuid[], $3::text[], $4::bytea[])
ON CONFLICT DO NOTHING;

-- name: delete_subscribers
-- The caller holds the lock that guards each row. One that is not there is no error.
DELETE FROM tailrace.subscribers WHERE ctid = ANY (ARRAY(
    SELECT (
        SELECT ctid FROM tailrace.subscribers t
        WHERE (t.namespace, t.incarnation, t.run_id) = (k.namespace, k.incarnation, k.run_id)
    )
    FROM unnest($1::text[], $2::uuid[], $3::text[]) AS k (namespace, incarnation, run_id)
));
