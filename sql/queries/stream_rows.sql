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

-- name: write_streams
-- A null state deletes. A row that another transaction created first fails the statement.
WITH new AS (
    SELECT * FROM unnest(
        $1::text[], $2::text[], $3::text[], $4::uuid[], $5::text[], $6::bigint[],
        $7::timestamptz[], $8::timestamptz[], $9::boolean[], $10::timestamptz[], $11::bytea[],
        $12::boolean[]
    ) AS new (
        namespace, chain, name, incarnation, owner_chain, stored_bytes, create_time,
        close_time, expired, due_time, state, is_new
    )
), deleted AS (
    DELETE FROM tailrace.streams t USING new
    WHERE new.state IS NULL
        AND (t.namespace, t.chain, t.name) = (new.namespace, new.chain, new.name)
), updated AS (
    UPDATE tailrace.streams t SET
        version = pg_current_xact_id()::text::bigint, incarnation = new.incarnation,
        owner_chain = new.owner_chain, stored_bytes = new.stored_bytes,
        create_time = new.create_time, close_time = new.close_time, expired = new.expired,
        due_time = new.due_time, state = new.state
    FROM new
    WHERE new.state IS NOT NULL AND NOT new.is_new
        AND (t.namespace, t.chain, t.name) = (new.namespace, new.chain, new.name)
)
INSERT INTO tailrace.streams (
    namespace, chain, name, incarnation, owner_chain, stored_bytes, create_time,
    close_time, expired, due_time, state, version
)
SELECT
    namespace, chain, name, incarnation, owner_chain, stored_bytes, create_time,
    close_time, expired, due_time, state, pg_current_xact_id()::text::bigint
FROM new WHERE is_new;

-- name: read_writers
-- One row for each key, in order, with null for an absent one.
SELECT t.state
FROM unnest($1::text[], $2::uuid[], $3::text[], $4::text[]) WITH ORDINALITY
    AS k (namespace, incarnation, producer_id, turn, ordinal)
LEFT JOIN tailrace.writers t
    ON (t.namespace, t.incarnation, t.producer_id, t.turn)
        = (k.namespace, k.incarnation, k.producer_id, k.turn)
ORDER BY ordinal;

-- name: write_writers
-- A null state deletes. The caller holds the stream's lock.
WITH new AS (
    SELECT * FROM unnest(
        $1::text[], $2::uuid[], $3::text[], $4::text[], $5::integer[], $6::text[],
        $7::bigint[], $8::bytea[]
    ) AS new (
        namespace, incarnation, producer_id, turn, number, run_id, withdrawn_from, state
    )
), deleted AS (
    DELETE FROM tailrace.writers t USING new
    WHERE new.state IS NULL
        AND (t.namespace, t.incarnation, t.producer_id, t.turn)
            = (new.namespace, new.incarnation, new.producer_id, new.turn)
)
INSERT INTO tailrace.writers (
    namespace, incarnation, producer_id, turn, number, run_id, withdrawn_from, state
)
SELECT * FROM new WHERE state IS NOT NULL
ON CONFLICT (namespace, incarnation, producer_id, turn) DO UPDATE SET
    run_id = excluded.run_id,
    withdrawn_from = excluded.withdrawn_from,
    state = excluded.state;

-- name: read_consumers
-- One row for each key, in order, with null for an absent one.
SELECT t.state
FROM unnest($1::text[], $2::uuid[], $3::text[]) WITH ORDINALITY
    AS k (namespace, incarnation, run_id, ordinal)
LEFT JOIN tailrace.consumers t
    ON (t.namespace, t.incarnation, t.run_id) = (k.namespace, k.incarnation, k.run_id)
ORDER BY ordinal;

-- name: write_consumers
-- A null state deletes. The caller holds the stream's lock.
WITH new AS (
    SELECT * FROM unnest($1::text[], $2::uuid[], $3::text[], $4::text[], $5::bytea[]) AS new (namespace, incarnation, run_id, workflow_id, state)
), deleted AS (
    DELETE FROM tailrace.consumers t USING new
    WHERE new.state IS NULL
        AND (t.namespace, t.incarnation, t.run_id)
            = (new.namespace, new.incarnation, new.run_id)
)
INSERT INTO tailrace.consumers (namespace, incarnation, run_id, workflow_id, state)
SELECT * FROM new WHERE state IS NOT NULL
ON CONFLICT (namespace, incarnation, run_id) DO UPDATE SET
    state = excluded.state;
