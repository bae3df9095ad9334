-- Rows by key, in batches. `app.store.tables` says what these statements have in common.

-- name: lock_streams
-- Locks the rows in the order given. `busy` marks one that another transaction holds.
SELECT locked.state, locked.state IS NULL AND EXISTS (
    SELECT FROM tailrace.streams t
    WHERE (t.namespace, t.chain, t.name) = (k.namespace, k.chain, k.name)
) AS busy, tailrace.now()
FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY
    AS k (namespace, chain, name, ordinal)
LEFT JOIN LATERAL (
    SELECT state FROM tailrace.streams t
    WHERE (t.namespace, t.chain, t.name) = (k.namespace, k.chain, k.name)
    FOR UPDATE SKIP LOCKED
) locked ON true
ORDER BY ordinal;

-- name: changed_streams
-- The rows whose version is not the one given. An absent row has version 0.
SELECT ordinal, coalesce(t.version, 0)
FROM unnest($1::text[], $2::text[], $3::text[], $4::bigint[]) WITH ORDINALITY
    AS k (namespace, chain, name, version, ordinal)
LEFT JOIN tailrace.streams t
    ON (t.namespace, t.chain, t.name) = (k.namespace, k.chain, k.name)
WHERE coalesce(t.version, 0) <> k.version;

-- name: read_streams
-- One row for each key, in order, with null for an absent one.
SELECT t.state
FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY
    AS k (namespace, chain, name, ordinal)
LEFT JOIN tailrace.streams t
    ON (t.namespace, t.chain, t.name) = (k.namespace, k.chain, k.name)
ORDER BY ordinal;

-- name: insert_streams
-- A row that another transaction created first fails the statement.
INSERT INTO tailrace.streams (
    namespace, chain, name, incarnation, owner_chain, stored_bytes, create_time, close_time,
    expired, due_time, state, version
)
SELECT *, pg_current_xact_id()::text::bigint
FROM unnest(
    $1::text[], $2::text[], $3::text[], $4::uuid[], $5::text[], $6::bigint[], $7::timestamptz[],
    $8::timestamptz[], $9::boolean[], $10::timestamptz[], $11::bytea[]
);

-- name: update_streams
-- The new version is what wakes watchers on other nodes.
UPDATE tailrace.streams t SET
    version = pg_current_xact_id()::text::bigint, incarnation = new.incarnation,
    owner_chain = new.owner_chain, stored_bytes = new.stored_bytes, create_time = new.create_time,
    close_time = new.close_time, expired = new.expired, due_time = new.due_time, state = new.state
FROM unnest(
    $1::text[], $2::text[], $3::text[], $4::uuid[], $5::text[], $6::bigint[], $7::timestamptz[],
    $8::timestamptz[], $9::boolean[], $10::timestamptz[], $11::bytea[]
) AS new (
    namespace, chain, name, incarnation, owner_chain, stored_bytes, create_time, close_time,
    expired, due_time, state
)
WHERE (t.namespace, t.chain, t.name) = (new.namespace, new.chain, new.name);

-- name: delete_streams
-- The caller holds the rows' locks.
DELETE FROM tailrace.streams t
USING unnest($1::text[], $2::text[], $3::text[]) AS k (namespace, chain, name)
WHERE (t.namespace, t.chain, t.name) = (k.namespace, k.chain, k.name);

-- name: read_writers
-- One row for each key, in order, with null for an absent one.
SELECT t.state
FROM unnest($1::text[], $2::uuid[], $3::text[], $4::text[]) WITH ORDINALITY
    AS k (namespace, incarnation, producer_id, turn, ordinal)
LEFT JOIN tailrace.writers t
    ON (t.namespace, t.incarnation, t.producer_id, t.turn)
        = (k.namespace, k.incarnation, k.producer_id, k.turn)
ORDER BY ordinal;

-- name: put_writers
-- The caller holds the stream's lock.
INSERT INTO tailrace.writers (
    namespace, incarnation, producer_id, turn, number, run_id, withdrawn_from, state
)
SELECT * FROM unnest(
    $1::text[], $2::uuid[], $3::text[], $4::text[], $5::integer[], $6::text[], $7::bigint[],
    $8::bytea[]
)
ON CONFLICT (namespace, incarnation, producer_id, turn) DO UPDATE SET
    run_id = excluded.run_id,
    withdrawn_from = excluded.withdrawn_from,
    state = excluded.state;

-- name: delete_writers
-- A row that is not there is no error.
DELETE FROM tailrace.writers t
USING unnest($1::text[], $2::uuid[], $3::text[], $4::text[])
    AS k (namespace, incarnation, producer_id, turn)
WHERE (t.namespace, t.incarnation, t.producer_id, t.turn)
    = (k.namespace, k.incarnation, k.producer_id, k.turn);

-- name: read_consumers
-- One row for each key, in order, with null for an absent one.
SELECT t.state
FROM unnest($1::text[], $2::uuid[], $3::text[]) WITH ORDINALITY
    AS k (namespace, incarnation, run_id, ordinal)
LEFT JOIN tailrace.consumers t
    ON (t.namespace, t.incarnation, t.run_id) = (k.namespace, k.incarnation, k.run_id)
ORDER BY ordinal;

-- name: put_consumers
-- The caller holds the stream's lock.
INSERT INTO tailrace.consumers (namespace, incarnation, run_id, workflow_id, state)
SELECT * FROM unnest($1::text[], $2::uuid[], $3::text[], $4::text[], $5::bytea[])
ON CONFLICT (namespace, incarnation, run_id) DO UPDATE SET
    state = excluded.state;

-- name: delete_consumers
-- A row that is not there is no error.
DELETE FROM tailrace.consumers t
USING unnest($1::text[], $2::uuid[], $3::text[]) AS k (namespace, incarnation, run_id)
WHERE (t.namespace, t.incarnation, t.run_id) = (k.namespace, k.incarnation, k.run_id);
