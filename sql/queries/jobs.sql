-- name: enqueue_jobs
-- A job that is running keeps its lease, and its new generation has it run again afterwards.
INSERT INTO tailrace.jobs AS j (namespace, key, due_time, run_time, job, set_time)
SELECT namespace, key, due_time, due_time, job, set_time
FROM unnest(
    $1::text::text[], $2::text::text[], $3::text::timestamptz[], $4::bytea[], $5::text::timestamptz[]
) AS new (namespace, key, due_time, job, set_time)
ON CONFLICT (namespace, key) DO UPDATE SET
    generation = excluded.generation,
    due_time = excluded.due_time,
    run_time = CASE WHEN j.leased THEN j.run_time ELSE excluded.due_time END,
    set_time = excluded.set_time,
    job = excluded.job;

-- name: dequeue_jobs
-- Never waits: a job that is left behind finds nothing to do.
DELETE FROM tailrace.jobs WHERE ctid = ANY (ARRAY(
    SELECT (
        SELECT ctid FROM tailrace.jobs WHERE (namespace, key) = (k.namespace, k.key)
        FOR UPDATE SKIP LOCKED
    ) FROM unnest($1::text::text[], $2::text::text[]) AS k (namespace, key)
));

-- name: claim_jobs
-- Leases up to $1 due jobs for $2, if the schema's version is $3. A lease is only a courtesy, so it
-- need not wait for the disk.
WITH clock AS (
    SELECT tailrace.now() AS now, set_config('synchronous_commit', 'off', true)
    WHERE (SELECT max(version) FROM tailrace.migrations) = $3
), due AS (
    SELECT ctid FROM tailrace.jobs
    WHERE run_time <= (SELECT now FROM clock)
    ORDER BY run_time LIMIT $1 FOR UPDATE SKIP LOCKED
)
UPDATE tailrace.jobs j SET leased = true, run_time = clock.now + $2::interval, set_time = clock.now
FROM due, clock WHERE j.ctid = due.ctid
RETURNING j.namespace, j.key, j.generation, j.failures, j.job;

-- name: claim_jobs_evenly
-- The same, with an equal part for each namespace that has a due job and is not in $4. It skips
-- from one namespace to the next, so a backlog's length costs nothing.
WITH RECURSIVE clock AS (
    SELECT tailrace.now() AS now, set_config('synchronous_commit', 'off', true)
    WHERE (SELECT max(version) FROM tailrace.migrations) = $3
), earliest (namespace, run_time) AS (
    SELECT ''::text COLLATE "C", null::timestamptz
    UNION ALL
    SELECT following.* FROM earliest e, LATERAL (
        SELECT namespace, run_time FROM tailrace.jobs
        WHERE namespace > e.namespace AND run_time IS NOT NULL
        ORDER BY namespace, run_time LIMIT 1
    ) following
), waiting AS (
    SELECT namespace FROM earliest
    WHERE run_time <= (SELECT now FROM clock) AND namespace <> ALL ($4::text[])
    ORDER BY random() LIMIT $1
), firsts AS (
    SELECT j.ctid FROM waiting w, LATERAL (
        -- With = for the namespace, this could be planned on the index of times alone.
        SELECT ctid, namespace, run_time FROM tailrace.jobs
        WHERE namespace >= w.namespace AND run_time IS NOT NULL
        ORDER BY namespace, run_time LIMIT $1 / (SELECT greatest(count(*), 1) FROM waiting)
    ) j
    WHERE j.namespace = w.namespace AND j.run_time <= (SELECT now FROM clock)
), due AS (
    -- OFFSET 0 keeps the test of the time from bringing that index in.
    SELECT j.ctid FROM firsts f, LATERAL (
        SELECT ctid, run_time FROM tailrace.jobs WHERE ctid = f.ctid
        OFFSET 0 FOR UPDATE SKIP LOCKED
    ) j
    WHERE j.run_time <= (SELECT now FROM clock)
)
UPDATE tailrace.jobs j SET leased = true, run_time = clock.now + $2::interval, set_time = clock.now
FROM clock WHERE j.ctid = ANY (ARRAY(SELECT ctid FROM due))
RETURNING j.namespace, j.key, j.generation, j.failures, j.job;

-- name: next_job_time
-- The time, the first job's if there is one, and the schema's version.
SELECT tailrace.now(), (SELECT min(run_time) FROM tailrace.jobs),
    (SELECT max(version) FROM tailrace.migrations);

-- name: follow_clock_back
-- Moves back each lease, backoff, interval and job due at once that was counted from a time which
-- has not come yet, and each poll seen then. A job that is due at a given time keeps that time,
-- but those of schedules and batches run now, to work their times out again.
WITH clock AS (
    SELECT tailrace.now() AS now WHERE (SELECT max(version) FROM tailrace.migrations) = $1
), moved AS (
    UPDATE tailrace.jobs SET
        run_time = CASE WHEN key ~ '^(fire_schedule|advance_batch):' THEN now
            ELSE run_time - (set_time - now) END,
        due_time = CASE WHEN due_time <= set_time THEN least(due_time, now) ELSE due_time END,
        set_time = now
    FROM clock WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM tailrace.jobs
        WHERE set_time > (SELECT now FROM clock) AND (
            run_time <> due_time OR due_time <= set_time OR key ~ '^(fire_schedule|advance_batch):'
        )
        FOR UPDATE SKIP LOCKED
    )) RETURNING 1
), polls AS (
    UPDATE tailrace.pollers SET last_poll_time = now FROM clock WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM tailrace.pollers WHERE last_poll_time > (SELECT now FROM clock)
        FOR UPDATE SKIP LOCKED
    ))
)
SELECT count(*) FROM moved;

-- name: unlocked_jobs
-- The places, in the arrays, of the jobs that no transaction holds.
SELECT ordinal FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS k (namespace, key, ordinal),
LATERAL (
    SELECT FROM tailrace.jobs WHERE (namespace, key) = (k.namespace, k.key) FOR UPDATE SKIP LOCKED
) j;

-- name: renew_jobs
-- Skips what it cannot lock: the next renewal comes well before the lease ends.
UPDATE tailrace.jobs SET run_time = tailrace.now() + $3::interval, set_time = tailrace.now()
WHERE ctid = ANY (ARRAY(
    SELECT j.ctid FROM unnest($1::text[], $2::text[]) AS k (namespace, key), LATERAL (
        SELECT ctid FROM tailrace.jobs WHERE (namespace, key) = (k.namespace, k.key) AND leased
        FOR UPDATE SKIP LOCKED
    ) j
));

-- name: finish_jobs
-- A job is deleted only at the generation that was claimed. One with a delay runs again after it.
-- It waits only briefly for a job's row, since all the others wait with it.
WITH clock AS (
    SELECT tailrace.now() AS now, set_config('synchronous_commit', 'off', true),
        set_config('lock_timeout', '250ms', true)
), ran AS (
    SELECT j.*, delay, failed, j.generation <> k.generation AS is_replaced
    FROM (
        SELECT DISTINCT ON (namespace COLLATE "C", key COLLATE "C") *
        FROM unnest($1::text[], $2::text[], $3::bigint[], $4::interval[], $5::boolean[])
            AS k (namespace, key, generation, delay, failed)
        WHERE EXISTS (SELECT FROM clock)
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
INSERT INTO tailrace.jobs (namespace, key, generation, due_time, job, set_time, failures, run_time)
SELECT namespace, key, generation, due_time, job,
    CASE WHEN is_replaced AND NOT failed THEN set_time ELSE clock.now END,
    CASE WHEN failed THEN failures + 1 ELSE 0 END,
    CASE WHEN is_replaced AND NOT failed THEN due_time ELSE clock.now + coalesce(delay, '0') END
FROM ran, clock WHERE generation NOT IN (SELECT generation FROM deleted)
ON CONFLICT (namespace, key) DO UPDATE SET
    leased = false, failures = excluded.failures, run_time = excluded.run_time,
    set_time = excluded.set_time;
