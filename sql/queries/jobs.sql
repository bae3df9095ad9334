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
    SELECT j.ctid FROM unnest($1::text[], $2::text[]) AS k (namespace, key), LATERAL (
        SELECT ctid FROM tailrace.jobs WHERE (namespace, key) = (k.namespace, k.key)
        FOR UPDATE SKIP LOCKED
    ) j
));

-- name: claim_jobs
-- Leases up to $1 due jobs for $2. A lease is only a courtesy, so it need not wait for the disk.
WITH clock AS (
    SELECT tailrace.now() AS now, set_config('synchronous_commit', 'off', true)
), due AS (
    SELECT ctid, run_time FROM tailrace.jobs
    WHERE run_time <= (SELECT now FROM clock)
    ORDER BY run_time LIMIT $1 FOR UPDATE SKIP LOCKED
)
UPDATE tailrace.jobs j SET leased = true, run_time = clock.now + $2::interval
FROM due, clock WHERE j.ctid = due.ctid
RETURNING j.namespace, j.key, j.generation, j.failures, j.job, clock.now - due.run_time AS lag;

-- name: time_to_next_job
-- Negative if one is due, and null if there is none.
SELECT (SELECT min(run_time) FROM tailrace.jobs) - tailrace.now();

-- name: renew_jobs
-- Skips what it cannot lock: the next renewal comes well before the lease ends.
UPDATE tailrace.jobs SET run_time = tailrace.now() + $3::interval WHERE ctid = ANY (ARRAY(
    SELECT j.ctid FROM unnest($1::text[], $2::text[]) AS k (namespace, key), LATERAL (
        SELECT ctid FROM tailrace.jobs WHERE (namespace, key) = (k.namespace, k.key) AND leased
        FOR UPDATE SKIP LOCKED
    ) j
));

-- name: finish_jobs
-- A job is deleted only at the generation that was claimed. One with a delay runs again after it.
WITH clock AS (
    SELECT tailrace.now() AS now, set_config('synchronous_commit', 'off', true)
), ran AS (
    SELECT j.*, delay, failed, j.generation <> k.generation AS is_replaced
    FROM (
        SELECT DISTINCT ON (namespace COLLATE "C", key COLLATE "C") *
        FROM unnest($1::text[], $2::text[], $3::bigint[], $4::interval[], $5::boolean[])
            AS k (namespace, key, generation, delay, failed)
        ORDER BY namespace COLLATE "C", key COLLATE "C", generation DESC
    ) k, LATERAL (
        SELECT ctid, * FROM tailrace.jobs WHERE (namespace, key) = (k.namespace, k.key) FOR UPDATE
    ) j
), deleted AS (
    DELETE FROM tailrace.jobs
    WHERE ctid = ANY (ARRAY(SELECT ctid FROM ran, clock WHERE delay IS NULL AND NOT is_replaced))
    RETURNING generation
)
-- Always an update. Unlike the DELETE, it reaches a job that was changed after this statement
-- began, so one whose lease was just then renewed runs once more instead of waiting that out.
INSERT INTO tailrace.jobs (namespace, key, generation, due_time, job, failures, run_time)
SELECT namespace, key, generation, due_time, job,
    CASE WHEN failed THEN failures + 1 ELSE 0 END,
    CASE WHEN is_replaced AND NOT failed THEN due_time ELSE clock.now + coalesce(delay, '0') END
FROM ran, clock WHERE generation NOT IN (SELECT generation FROM deleted)
ON CONFLICT (namespace, key) DO UPDATE SET
    leased = false, failures = excluded.failures, run_time = excluded.run_time;
