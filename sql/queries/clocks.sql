-- name: hold_clock
-- Keeps every operation of the namespace out until this transaction ends.
SELECT FROM tailrace.clocks WHERE namespace = $1 FOR UPDATE;

-- name: clock_outlook
-- The clock, the database's time, when the namespace's next job is due, and whether it has work in
-- hand: a job that is due or running, a task that a worker has or could take, or a workflow task
-- that keeps failing, which skipping time would not fix. The last column says whether the
-- execution $3 of kind $2 is open. The sweep belongs to no one namespace.
SELECT (SELECT state FROM tailrace.clocks WHERE namespace = $1), clock.now, jobs.next_time,
    coalesce(jobs.is_running OR jobs.next_time <= clock.now, false)
        OR EXISTS (SELECT FROM tailrace.pending WHERE namespace = $1 AND blocked_by = '')
        OR EXISTS (
            -- A workflow task that has started may have no pending row.
            SELECT FROM tailrace.runs r, LATERAL (
                SELECT tailrace.readable(state) AS run FROM tailrace.executions
                WHERE (namespace, kind, execution_id) = (r.namespace, r.kind, r.execution_id)
                OFFSET 0
            ) e
            WHERE r.namespace = $1 AND r.kind = 'workflow' AND r.close_time IS NULL AND (
                run->'task'->>'started_event_id' IS NOT NULL
                OR (problem = 'workflow_task_failing' AND NOT paused)
            )
        ),
    EXISTS (
        SELECT FROM tailrace.runs
        WHERE (namespace, kind, execution_id) = ($1, $2, $3) AND close_time IS NULL
    )
FROM (SELECT tailrace.now() AS now) clock, (
    SELECT min(run_time) AS next_time, bool_or(leased) AS is_running
    FROM tailrace.jobs WHERE namespace = $1 AND key <> 'sweep:all'
) jobs;

-- name: skip_time
-- Writes the clock, and brings the namespace's jobs forward by $3. A running job keeps its lease.
WITH clock AS (UPDATE tailrace.clocks SET state = $2 WHERE namespace = $1)
UPDATE tailrace.jobs SET
    due_time = due_time - $3::bigint * interval '1 microsecond',
    run_time = CASE WHEN leased THEN run_time ELSE run_time - $3 * interval '1 microsecond' END
WHERE namespace = $1 AND key <> 'sweep:all';
