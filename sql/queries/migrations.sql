-- name: lock_migrations
-- One migrator at a time. The lock ends with the transaction, so it works through a pooler.
SELECT pg_advisory_xact_lock(hashtextextended('tailrace.migrations', 0));

-- name: migration_objects
-- Looking first lets a role without CREATE on the database use a schema made for it.
SELECT to_regnamespace('tailrace') IS NOT NULL AS has_schema,
       EXISTS (SELECT FROM pg_tables WHERE schemaname = 'tailrace' AND tablename = 'migrations')
           AS has_table;

-- name: create_schema
-- Everything of ours lives in one schema.
CREATE SCHEMA tailrace;

-- name: create_migrations_table
-- One row for each migration that was applied.
CREATE TABLE tailrace.migrations (
    version integer PRIMARY KEY,
    name text NOT NULL,
    apply_time timestamptz NOT NULL DEFAULT now()
);

-- name: schema_version
-- Migrations apply in order, so the highest number says it all.
SELECT coalesce(max(version), 0) FROM tailrace.migrations;

-- name: record_migration
-- Commits with the migration itself.
INSERT INTO tailrace.migrations (version, name) VALUES ($1, $2);

-- name: tables_in_lock_order
-- As a list for LOCK TABLE, with those that a transaction touches first at its head.
SELECT string_agg(format('tailrace.%I', tablename), ', ' ORDER BY array_position(
    ARRAY['executions', 'streams', 'channels', 'migrations'], tablename::text
), tablename)
FROM pg_tables WHERE schemaname = 'tailrace';
