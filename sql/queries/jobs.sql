-- name: enqueue_jobs
-- A job that is running keeps its lease, and its new generation has it run again afterwards.
INSERT INTO tailrace.jobs AS j (namespace, key, due_time, run_time, job)
SELECT namespace, key, due_time, due_time, job
FROM unnest($1::text[], $2::text[], $3::timestamptz[], $4::bytea[])
    AS new (namespace, key, due_time, job)
ON CONFLICT (namespace, key) DO UPDATE SET
    generation = excluded.generation,
    due_time = excluded.due_time,
    run_time = CASE WHEN j.leased THEN j.run_time ELSE excluded.due_time END,
    job = excluded.job;

-- name: dequeue_jobs
-- Never waits: a job that is left behind finds nothing to do.
DELETE FROM tailrace.jobs WHERE ctid = ANY (ARRAY(
    SELECT j.ctid FROM unnest($1::text[], $2::text[]) AS k (namespace, key)
    JOIN tailrace.jobs j USING (namespace, key)
    FOR UPDATE OF j SKIP LOCKED
));

-- name: claim_jobs
-- Leases up to $1 due jobs for $2. A lease is only a courtesy, so it need not wait for the disk.
WITH clock AS (
    SELECT tailrace.now() AS now, set_config('synchronous_commit', 'off', true)
), due AS (
    SELECT namespace, key, run_time FROM tailrace.jobs
    WHERE run_time <= (SELECT now FROM clock)
    ORDER BY run_time LIMIT $1 FOR UPDATE SKIP LOCKED
)
UPDATE tailrace.jobs j SET leased = true, run_time = clock.now + $2::interval
FROM due, clock WHERE (j.namespace, j.key) = (due.namespace, due.key)
RETURNING j.namespace, j.key, j.generation, j.failures, j.job, clock.now - due.run_time AS lag;

-- name: time_to_next_job
-- Negative if one is due, and null if there is none.
SELECT (SELECT min(run_time) FROM tailrace.jobs) - tailrace.now();

-- name: renew_jobs
-- Skips what it cannot lock: the next renewal comes well before the lease ends.
UPDATE tailrace.jobs SET run_time = tailrace.now() + $3::interval WHERE ctid = ANY (ARRAY(
    SELECT j.ctid FROM unnest($1::text[], $2::text[]) AS k (namespace, key)
    JOIN tailrace.jobs j USING (namespace, key)
    WHERE j.leased FOR UPDATE OF j SKIP LOCKED
));

-- name: finish_jobs
-- A job is deleted only at the generation that was claimed. One with a delay runs again after it.
WITH clock AS (
    SELECT tailrace.now() AS now, set_config('synchronous_commit', 'off', true)
), ran AS (
    SELECT k.*, j.generation <> k.generation AS is_replaced
    FROM unnest($1::text[], $2::text[], $3::bigint[], $4::interval[], $5::boolean[])
        AS k (namespace, key, generation, delay, failed)
    JOIN tailrace.jobs j USING (namespace, key)
    ORDER BY namespace COLLATE "C", key COLLATE "C"
    FOR UPDATE OF j
), deleted AS (
    DELETE FROM tailrace.jobs j USING ran, clock
    WHERE (j.namespace, j.key) = (ran.namespace, ran.key) AND delay IS NULL AND NOT is_replaced
)
UPDATE tailrace.jobs j SET
    leased = false,
    failures = CASE WHEN failed THEN j.failures + 1 ELSE 0 END,
    run_time = CASE WHEN is_replaced AND NOT failed THEN j.due_time ELSE clock.now + delay END
FROM ran, clock
WHERE (j.namespace, j.key) = (ran.namespace, ran.key) AND (delay IS NOT NULL OR is_replaced);
