-- name: waiting_tasks
-- The oldest first. It takes no lock: starting a task checks its execution.
SELECT run_id, slot, state FROM tailrace.tasks
WHERE namespace = $1 AND queue_kind = $2 AND task_queue = $3 AND poll_id IS NULL
ORDER BY queued_time LIMIT $4;

-- name: queues_with_backlog
-- Which of the given queues have a task waiting.
SELECT ordinal
FROM unnest($1::text[], $2::text[], $3::text[]) WITH ORDINALITY
    AS k (namespace, queue_kind, task_queue, ordinal),
LATERAL (
    SELECT FROM tailrace.tasks t
    WHERE (t.namespace, t.queue_kind, t.task_queue) = (k.namespace, k.queue_kind, k.task_queue)
        AND t.poll_id IS NULL
    ORDER BY t.queued_time LIMIT 1
) oldest;

-- name: tasks_of_poll
-- What a poll was given that is still running.
SELECT run_id, slot FROM tailrace.tasks
WHERE namespace = $1 AND poll_id = $4 AND queue_kind = $2 AND task_queue = $3
ORDER BY queued_time, run_id, slot LIMIT $5;
