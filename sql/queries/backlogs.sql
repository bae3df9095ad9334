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
