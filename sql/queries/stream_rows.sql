-- Rows by key, in batches. `app.store.tables` says what these statements have in common.

-- name: lock_streams
-- Locks the rows in the order given. `busy` marks one that another transaction holds.
SELECT locked.state, locked.state IS NULL AND EXISTS (
    SELECT FROM tailrace.streams t
    WHERE (t.namespace, t.chain, t.name) = (k.namespace, k.chain, k.name)
    OFFSET 0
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
LEFT JOIN LATERAL (
    SELECT version FROM tailrace.streams t
    WHERE (t.namespace, t.chain, t.name) = (k.namespace, k.chain, k.name)
    OFFSET 0
) t ON true
WHERE coalesce(t.version, 0) <> k.version;

-- name: read_streams
-- One row for each key, in order, with null for an absent one.
SELECT (
    SELECT state FROM tailrace.streams t
    WHERE (t.namespace, t.chain, t.name) = (k.namespace, k.chain, k.name)
)
FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY
    AS k (namespace, chain, name, ordinal)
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

-- name: put_streams
-- The new version is what wakes watchers on other nodes.
INSERT INTO tailrace.streams (
    namespace, chain, name, incarnation, owner_chain, stored_bytes, create_time, close_time,
    expired, due_time, state, version
)
SELECT *, pg_current_xact_id()::text::bigint
FROM unnest(
    $1::text[], $2::text[], $3::text[], $4::uuid[], $5::text[], $6::bigint[], $7::timestamptz[],
    $8::timestamptz[], $9::boolean[], $10::timestamptz[], $11::bytea[]
)
ON CONFLICT (namespace, chain, name) DO UPDATE SET
    incarnation = excluded.incarnation, owner_chain = excluded.owner_chain,
    stored_bytes = excluded.stored_bytes, create_time = excluded.create_time,
    close_time = excluded.close_time, expired = excluded.expired, due_time = excluded.due_time,
    state = excluded.state, version = excluded.version;

-- name: delete_streams
-- The caller holds the lock that guards each row. One that is not there is no error.
DELETE FROM tailrace.streams WHERE ctid = ANY (ARRAY(
    SELECT (
        SELECT ctid FROM tailrace.streams t
        WHERE (t.namespace, t.chain, t.name) = (k.namespace, k.chain, k.name)
    )
    FROM unnest($1::text[], $2::text[], $3::text[]) AS k (namespace, chain, name)
));

-- name: read_writers
-- One row for each key, in order, with null for an absent one.
SELECT (
    SELECT state FROM tailrace.writers t
    WHERE (t.namespace, t.incarnation, t.producer_id, t.turn)
        = (k.namespace, k.incarnation, k.producer_id, k.turn)
)
FROM unnest($1::text[], $2::uuid[], $3::text[], $4::text[]) WITH ORDINALITY
    AS k (namespace, incarnation, producer_id, turn, ordinal)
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
-- The caller holds the lock that guards each row. One that is not there is no error.
DELETE FROM tailrace.writers WHERE ctid = ANY (ARRAY(
    SELECT (
        SELECT ctid FROM tailrace.writers t
        WHERE (t.namespace, t.incarnation, t.producer_id, t.turn)
            = (k.namespace, k.incarnation, k.producer_id, k.turn)
    )
    FROM unnest($1::text[], $2::uuid[], $3::text[], $4::text[])
        AS k (namespace, incarnation, producer_id, turn)
));

-- name: read_consumers
-- One row for each key, in order, with null for an absent one.
SELECT (
    SELECT state FROM tailrace.consumers t
    WHERE (t.namespace, t.incarnation, t.run_id) = (k.namespace, k.incarnation, k.run_id)
)
FROM unnest($1::text[], $2::uuid[], $3::text[]) WITH ORDINALITY
    AS k (namespace, incarnation, run_id, ordinal)
ORDER BY ordinal;

-- name: put_consumers
-- The caller holds the stream's lock.
INSERT INTO tailrace.consumers (namespace, incarnation, run_id, workflow_id, state)
SELECT * FROM unnest($1::text[], $2::uuid[], $3::text[], $4::text[], $5::bytea[])
ON CONFLICT (namespace, incarnation, run_id) DO UPDATE SET
    state = excluded.state;

-- name: delete_consumers
-- The caller holds the lock that guards each row. One that is not there is no error.
DELETE FROM tailrace.consumers WHERE ctid = ANY (ARRAY(
    SELECT (
        SELECT ctid FROM tailrace.consumers t
        WHERE (t.namespace, t.incarnation, t.run_id) = (k.namespace, k.incarnation, k.run_id)
    )
    FROM unnest($1::text[], $2::uuid[], $3::text[]) AS k (namespace, incarnation, run_id)
));
