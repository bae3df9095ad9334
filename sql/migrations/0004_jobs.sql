-- Never the same twice, even for a key that was deleted and enqueued again.
CREATE SEQUENCE tailrace.job_generations CACHE 100;

CREATE TABLE tailrace.jobs (
    namespace text COLLATE "C" NOT NULL,
    key text COLLATE "C" NOT NULL,
    generation bigint NOT NULL DEFAULT nextval('tailrace.job_generations'),
    due_time timestamptz NOT NULL,
    -- When a node may claim it: its due time, or the end of a lease or of a backoff.
    run_time timestamptz NOT NULL,
    leased boolean NOT NULL DEFAULT false,
    failures integer NOT NULL DEFAULT 0,
    job bytea NOT NULL,
    PRIMARY KEY (namespace, key)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000);

CREATE INDEX jobs_by_run_time ON tailrace.jobs (run_time);

-- The sweep is never deleted: each run of it sets the next.
INSERT INTO tailrace.jobs (namespace, key, due_time, run_time, job)
VALUES ('default', 'sweep:all', tailrace.now(), tailrace.now(), '{"type":"sweep"}');

-- ANALYZE need not sort payloads, and should not copy any into pg_statistic.
ALTER TABLE tailrace.jobs ALTER job SET STATISTICS 0;
