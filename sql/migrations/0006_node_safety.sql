-- A node now checks the schema's version in each transaction, and tags its statements. Release 0.1
-- does neither, so one that is still running would write rows in the old format. Its writes are
-- refused here, with an error that it answers with 503. People and their tools are not affected.
CREATE FUNCTION tailrace.refuse_old_nodes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- PgBouncer may add the client's address to the name.
    IF split_part(current_setting('application_name'), ' ', 1) = 'tailrace' THEN
        RAISE read_only_sql_transaction
            USING MESSAGE = 'this database has been upgraded: stop the Tailrace 0.1 servers';
    END IF;
    RETURN NULL;
END $$;

-- Rows are changed by INSERT ... ON CONFLICT, which fires as an insert. Events and records are only
-- ever added along with a change to their execution or stream. The tag is tested in WHEN, which
-- costs less than calling the function.
DO $$
DECLARE
    name text;
    events text;
BEGIN
    FOR name, events IN
        SELECT unnest(ARRAY[
            'executions', 'runs', 'stash', 'requests', 'receipts', 'pollers', 'queries', 'streams',
            'writers', 'consumers', 'channels', 'ring_pages', 'subscribers', 'callbacks'
        ]), 'INSERT OR DELETE'
        UNION ALL SELECT unnest(ARRAY['history', 'records']), 'DELETE'
        UNION ALL SELECT unnest(ARRAY['namespaces', 'jobs']), 'INSERT OR UPDATE OR DELETE'
    LOOP
        EXECUTE format(
            'CREATE TRIGGER refuse_old_nodes BEFORE %s ON tailrace.%I '
            'FOR EACH STATEMENT WHEN (strpos(current_query(), ''/* tailrace */'') = 0) '
            'EXECUTE FUNCTION tailrace.refuse_old_nodes()', events, name
        );
    END LOOP;
END $$;

-- When `run_time` was set. One in the future shows that the clock has since been put back.
ALTER TABLE tailrace.jobs ADD set_time timestamptz NOT NULL DEFAULT now();
UPDATE tailrace.jobs SET run_time = tailrace.now() WHERE key = 'sweep:all';

-- For claiming by namespace. Every row passes the test, which keeps a search by key from picking
-- this index for its `namespace`.
CREATE INDEX jobs_of_namespace ON tailrace.jobs (namespace, run_time) WHERE run_time IS NOT NULL;

-- A volatile function takes a snapshot of its own, and not that of the statement that calls it.
CREATE FUNCTION tailrace.latest_snapshot() RETURNS text LANGUAGE plpgsql VOLATILE AS $$
BEGIN
    RETURN pg_current_snapshot()::text;
END $$;
