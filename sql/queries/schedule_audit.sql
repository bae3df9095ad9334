-- The invariants of schedules, batch operations and the columns that filters test, as in audit.sql.

-- name: audit_nominal_times_fire_once
-- Since a schedule was created, no two chains were started for one of its times, and each of the
-- spec's times that has a chain is marked as fired.
SELECT started.namespace, started.schedule_id, nominal_time, chains
FROM (
    SELECT s.namespace, s.schedule_id, (schedule->>'incarnation')::uuid AS incarnation,
        (entry#>>'{execution,schedule,nominal_time}')::timestamptz AS nominal_time, count(*) AS chains
    FROM tailrace.schedules s, tailrace.readable(s.state) AS schedule,
        tailrace.runs r, tailrace.readable(r.state) AS entry
    WHERE ($1::text IS NULL OR s.namespace = $1)
        AND (r.namespace, r.schedule_id) = (s.namespace, s.schedule_id) AND r.run_number = 1
        AND r.start_time > (schedule->>'create_time')::timestamptz
    GROUP BY 1, 2, 3, 4
) started, CAST(extract(epoch FROM nominal_time) AS numeric) AS second
WHERE chains > 1 OR second % 1 = 0 AND NOT EXISTS (
    SELECT FROM tailrace.fired_hours f
    WHERE (f.namespace, f.incarnation, f.hour)
            = (started.namespace, started.incarnation, floor(second / 3600)::bigint)
        AND tailrace.readable(f.state)->'seconds' @> to_jsonb(second % 3600)
);

-- name: audit_schedules_have_their_jobs
-- A schedule that has a time ahead and is not paused will be woken for it.
SELECT s.namespace, s.schedule_id
FROM tailrace.schedules s, tailrace.readable(s.state) AS schedule
WHERE ($1::text IS NULL OR s.namespace = $1)
    AND schedule ? 'next_time' AND schedule#>'{definition,paused}' = 'false'
    AND NOT EXISTS (
        SELECT FROM tailrace.jobs j
        WHERE (j.namespace, j.key) = (s.namespace, 'fire_schedule:' || s.schedule_id)
    );

-- name: audit_fired_hours_have_a_schedule
-- Or a job that is deleting them.
SELECT namespace, incarnation FROM tailrace.fired_hours WHERE $1::text IS NULL OR namespace = $1
EXCEPT
SELECT namespace, (tailrace.readable(state)->>'incarnation')::uuid FROM tailrace.schedules
WHERE $1::text IS NULL OR namespace = $1
EXCEPT
SELECT namespace, (tailrace.readable(job)->>'incarnation')::uuid FROM tailrace.jobs
WHERE ($1::text IS NULL OR namespace = $1) AND key LIKE 'purge\_schedule:%';

-- name: audit_batches_account_for_each_run
-- Each run is counted once or is still ahead. A batch has its job, and pages only while it runs.
SELECT b.namespace, b.batch_id
FROM tailrace.batches b, tailrace.readable(b.state) AS batch, LATERAL (
    SELECT (batch->>'done')::bigint + (batch->>'failed')::bigint + (batch->>'skipped')::bigint
        AS counted, (batch->>'count')::bigint AS total, (batch->>'taken_count')::bigint AS taken
) runs, LATERAL (
    SELECT coalesce(sum(jsonb_array_length(tailrace.readable(p.state)->'run_ids')), 0) AS paged
    FROM tailrace.batch_pages p
    WHERE (p.namespace, p.incarnation) = (b.namespace, (batch->>'incarnation')::uuid)
) pages
WHERE ($1::text IS NULL OR b.namespace = $1) AND NOT (
    CASE batch->>'status'
        WHEN 'running' THEN counted + jsonb_array_length(batch->'in_hand') = taken
            AND paged >= total - taken
        WHEN 'completed' THEN counted = total AND paged = 0
        ELSE counted <= taken AND paged = 0
    END AND EXISTS (
        SELECT FROM tailrace.jobs j
        WHERE (j.namespace, j.key) = (b.namespace, 'advance_batch:' || b.batch_id)
    )
);
