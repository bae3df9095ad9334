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

-- name: write_channels
-- A null state deletes. A row that another transaction created first fails the statement.
WITH new AS (
    SELECT * FROM unnest(
        $1::text[], $2::text[], $3::text[], $4::timestamptz[], $5::boolean[], $6::bytea[],
        $7::boolean[]
    ) AS new (namespace, chain, name, idle_time, awaits_stream, state, is_new)
), deleted AS (
    DELETE FROM tailrace.channels t USING new
    WHERE new.state IS NULL
        AND (t.namespace, t.chain, t.name) = (new.namespace, new.chain, new.name)
), updated AS (
    UPDATE tailrace.channels t SET
        version = pg_current_xact_id()::text::bigint, idle_time = new.idle_time,
        awaits_stream = new.awaits_stream, state = new.state
    FROM new
    WHERE new.state IS NOT NULL AND NOT new.is_new
        AND (t.namespace, t.chain, t.name) = (new.namespace, new.chain, new.name)
)
INSERT INTO tailrace.channels (namespace, chain, name, idle_time, awaits_stream, state, version)
SELECT namespace, chain, name, idle_time, awaits_stream, state, pg_current_xact_id()::text::bigint
FROM new WHERE is_new;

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

-- name: write_callbacks
-- A null state deletes. Nobody watches a callback, so it has no version.
WITH new AS (
    SELECT * FROM unnest($1::text[], $2::uuid[], $3::text[], $4::bytea[], $5::boolean[])
        AS new (namespace, incarnation, listener_id, state, is_new)
), deleted AS (
    DELETE FROM tailrace.callbacks t USING new
    WHERE new.state IS NULL
        AND (t.namespace, t.incarnation, t.listener_id)
            = (new.namespace, new.incarnation, new.listener_id)
), updated AS (
    UPDATE tailrace.callbacks t SET state = new.state
    FROM new
    WHERE new.state IS NOT NULL AND NOT new.is_new
        AND (t.namespace, t.incarnation, t.listener_id)
            = (new.namespace, new.incarnation, new.listener_id)
)
INSERT INTO tailrace.callbacks (namespace, incarnation, listener_id, state)
SELECT namespace, incarnation, listener_id, state FROM new WHERE is_new;

-- name: write_ring_pages
-- A null state deletes. A page never changes, and the caller holds its channel's lock.
WITH new AS (
    SELECT * FROM unnest($1::text[], $2::uuid[], $3::bigint[], $4::bigint[], $5::bytea[])
        AS new (namespace, incarnation, number, last_counter, state)
), deleted AS (
    DELETE FROM tailrace.ring_pages t USING new
    WHERE new.state IS NULL
        AND (t.namespace, t.incarnation, t.number) = (new.namespace, new.incarnation, new.number)
)
INSERT INTO tailrace.ring_pages (namespace, incarnation, number, last_counter, state)
SELECT * FROM new WHERE state IS NOT NULL;

-- name: read_subscribers
-- One row for each key, in order, with null for an absent one.
SELECT t.state
FROM unnest($1::text[], $2::uuid[], $3::text[]) WITH ORDINALITY
    AS k (namespace, incarnation, run_id, ordinal)
LEFT JOIN tailrace.subscribers t
    ON (t.namespace, t.incarnation, t.run_id) = (k.namespace, k.incarnation, k.run_id)
ORDER BY ordinal;

-- name: write_subscribers
-- A null state deletes. A row never changes, and the caller holds its channel's lock.
WITH new AS (
    SELECT * FROM unnest($1::text[], $2::uuid[], $3::text[], $4::bytea[])
        AS new (namespace, incarnation, run_id, state)
), deleted AS (
    DELETE FROM tailrace.subscribers t USING new
    WHERE new.state IS NULL
        AND (t.namespace, t.incarnation, t.run_id) = (new.namespace, new.incarnation, new.run_id)
)
INSERT INTO tailrace.subscribers (namespace, incarnation, run_id, state)
SELECT * FROM new WHERE state IS NOT NULL
ON CONFLICT DO NOTHING;
