-- name: measure_backlogs
-- What waits for a worker or a node, over all namespaces. Counts only the oldest $1 of each table.
SELECT 'job' AS kind, count(*),
    coalesce(extract(epoch FROM (SELECT tailrace.now()) - min(run_time)), 0)::float8 AS age_seconds
FROM (
    SELECT run_time FROM tailrace.jobs WHERE run_time <= (SELECT tailrace.now())
    ORDER BY run_time LIMIT $1
) AS due
UNION ALL
SELECT queue_kind || '_task', count(*),
    extract(epoch FROM (SELECT tailrace.now()) - min(queued_time))::float8
FROM (
    SELECT queue_kind, queued_time FROM tailrace.pending WHERE queued_time IS NOT NULL
    ORDER BY queued_time LIMIT $1
) AS waiting
GROUP BY queue_kind;

-- name: count_problem_runs
-- Over all namespaces, up to $1 in all, the largest groups first. Names are given only with $2.
SELECT problem, CASE WHEN $2 THEN ARRAY[namespace, type, task_queue] END AS names, count(*)
FROM (
    SELECT problem, namespace, type, task_queue FROM tailrace.runs WHERE problem IS NOT NULL
    ORDER BY namespace, kind, start_time LIMIT $1
) AS sick
GROUP BY 1, 2 ORDER BY 3 DESC;

-- name: count_blocked_tasks
-- The largest groups first. Names are given only with $1.
SELECT CASE WHEN $1 THEN ARRAY[namespace] END AS names, sum(blocked) FROM tailrace.limits
WHERE blocked > 0 GROUP BY 1 ORDER BY 2 DESC;
