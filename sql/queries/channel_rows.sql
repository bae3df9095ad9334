-- Rows by key, in batches. `app.store.tables` says what these statements have in common.

-- name: lock_channels
-- Locks the rows in the order given. `busy` marks one that another transaction holds.
SELECT locked.state, locked.state IS NULL AND EXISTS (
    SELECT FROM tailrace.channels t
    WHERE (t.namespace, t.chain, t.name) = (k.namespace, k.chain, k.name)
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
LEFT JOIN tailrace.channels t
    ON (t.namespace, t.chain, t.name) = (k.namespace, k.chain, k.name)
WHERE coalesce(t.version, 0) <> k.version;

-- name: read_channels
-- One row for each key, in order, with null for an absent one.
SELECT t.state
FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY
    AS k (namespace, chain, name, ordinal)
LEFT JOIN tailrace.channels t
    ON (t.namespace, t.chain, t.name) = (k.namespace, k.chain, k.name)
ORDER BY ordinal;

-- name: insert_channels
-- A row that another transaction created first fails the statement.
INSERT INTO tailrace.channels (namespace, chain, name, idle_time, awaits_stream, state, version)
SELECT *, pg_current_xact_id()::text::bigint
FROM unnest($1::text[], $2::text[], $3::text[], $4::timestamptz[], $5::boolean[], $6::bytea[]);

-- name: update_channels
-- The new version is what wakes watchers on other nodes.
UPDATE tailrace.channels t SET
    version = pg_current_xact_id()::text::bigint, idle_time = new.idle_time,
    awaits_stream = new.awaits_stream, state = new.state
FROM unnest($1::text[], $2::text[], $3::text[], $4::timestamptz[], $5::boolean[], $6::bytea[])
    AS new (namespace, chain, name, idle_time, awaits_stream, state)
WHERE (t.namespace, t.chain, t.name) = (new.namespace, new.chain, new.name);

-- name: delete_channels
-- The caller holds the rows' locks.
DELETE FROM tailrace.channels t
USING unnest($1::text[], $2::text[], $3::text[]) AS k (namespace, chain, name)
WHERE (t.namespace, t.chain, t.name) = (k.namespace, k.chain, k.name);

-- name: lock_callbacks
-- Locks the rows in the order given. `busy` marks one that another transaction holds.
SELECT locked.state, locked.state IS NULL AND EXISTS (
    SELECT FROM tailrace.callbacks t
    WHERE (t.namespace, t.incarnation, t.listener_id) = (k.namespace, k.incarnation, k.listener_id)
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
SELECT t.state
FROM unnest($1::text[], $2::uuid[], $3::text[]) WITH ORDINALITY
    AS k (namespace, incarnation, listener_id, ordinal)
LEFT JOIN tailrace.callbacks t
    ON (t.namespace, t.incarnation, t.listener_id) = (k.namespace, k.incarnation, k.listener_id)
ORDER BY ordinal;

-- name: insert_callbacks
-- A row that another transaction created first fails the statement.
INSERT INTO tailrace.callbacks (namespace, incarnation, listener_id, state)
SELECT * FROM unnest($1::text[], $2::uuid[], $3::text[], $4::bytea[]);

-- name: update_callbacks
-- Nobody watches a callback, so it has no version.
UPDATE tailrace.callbacks t SET
    state = new.state
FROM unnest($1::text[], $2::uuid[], $3::text[], $4::bytea[])
    AS new (namespace, incarnation, listener_id, state)
WHERE (t.namespace, t.incarnation, t.listener_id)
    = (new.namespace, new.incarnation, new.listener_id);

-- name: delete_callbacks
-- The caller holds the rows' locks.
DELETE FROM tailrace.callbacks t
USING unnest($1::text[], $2::uuid[], $3::text[]) AS k (namespace, incarnation, listener_id)
WHERE (t.namespace, t.incarnation, t.listener_id) = (k.namespace, k.incarnation, k.listener_id);

-- name: put_ring_pages
-- A page never changes, and the caller holds its channel's lock.
INSERT INTO tailrace.ring_pages (namespace, incarnation, number, last_counter, state)
SELECT * FROM unnest($1::text[], $2::uuid[], $3::bigint[], $4::bigint[], $5::bytea[]);

-- name: delete_ring_pages
-- A row that is not there is no error.
DELETE FROM tailrace.ring_pages t
USING unnest($1::text[], $2::uuid[], $3::bigint[]) AS k (namespace, incarnation, number)
WHERE (t.namespace, t.incarnation, t.number) = (k.namespace, k.incarnation, k.number);

-- name: read_subscribers
-- One row for each key, in order, with null for an absent one.
SELECT t.state
FROM unnest($1::text[], $2::uuid[], $3::text[]) WITH ORDINALITY
    AS k (namespace, incarnation, run_id, ordinal)
LEFT JOIN tailrace.subscribers t
    ON (t.namespace, t.incarnation, t.run_id) = (k.namespace, k.incarnation, k.run_id)
ORDER BY ordinal;

-- name: put_subscribers
-- A row never changes, and the caller holds its channel's lock.
INSERT INTO tailrace.subscribers (namespace, incarnation, run_id, state)
SELECT * FROM unnest($1::text[], $2::uuid[], $3::text[], $4::bytea[])
ON CONFLICT DO NOTHING;

-- name: delete_subscribers
-- A row that is not there is no error.
DELETE FROM tailrace.subscribers t
USING unnest($1::text[], $2::uuid[], $3::text[]) AS k (namespace, incarnation, run_id)
WHERE (t.namespace, t.incarnation, t.run_id) = (k.namespace, k.incarnation, k.run_id);
