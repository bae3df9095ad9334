-- name: next_tickets
-- The next $11 tickets of a queue, among the builds $4, that are blocked by $5 ('' for ready ones).
-- It goes by priority ($6), then takes one of each fairness hash in turn, starting after the last
-- one served ($7), and each hash's oldest first. It steps from hash to hash through the index, so
-- its cost does not depend on the backlog. It takes no lock: starting a task checks its row.
WITH RECURSIVE groups (build_id, priority, lap, fairness, last_fairness, number) AS (
    SELECT build_id, priority, lap, after, last_fairness, 0
    FROM unnest($4::text[]) AS b (build_id),
        unnest($6::smallint[], $7::bigint[]) AS p (priority, served),
        LATERAL (VALUES (0, served, 9223372036854775807), (1, -1, served))
            AS laps (lap, after, last_fairness)
    WHERE after < last_fairness
    UNION ALL
    SELECT build_id, priority, lap, following.fairness, last_fairness, number + 1
    FROM groups g, LATERAL (
        SELECT fairness FROM tailrace.pending t
        WHERE (t.namespace, t.task_queue, t.queue_kind, t.blocked_by, t.build_id, t.priority)
                = ($1, $3, $2, $5, g.build_id, g.priority)
            AND t.fairness > g.fairness AND t.fairness <= g.last_fairness
            AND t.queued_time IS NOT NULL
            AND (t.ramp_bucket IS NULL OR t.ramp_bucket >= $8 AND t.ramp_bucket < $9)
            AND t.run_id <> ALL ($10::text[])
        ORDER BY fairness LIMIT 1
    ) following
    WHERE number < $11::integer
), sized AS (
    -- The other hashes that were found get a turn each before any gets a second.
    SELECT *, greatest(1, $11 + 1 - max(number) OVER (PARTITION BY priority)) AS most
    FROM groups WHERE number > 0
)
SELECT run_id, kind, name, state FROM (
    SELECT t.*, priority, lap, fairness,
        row_number() OVER (PARTITION BY priority, fairness ORDER BY queued_time, event_id) AS turn
    FROM sized g, LATERAL (
        SELECT run_id, kind, name, state, queued_time, event_id FROM tailrace.pending t
        WHERE (t.namespace, t.task_queue, t.queue_kind, t.blocked_by, t.build_id, t.priority)
                = ($1, $3, $2, $5, g.build_id, g.priority)
            AND t.fairness = g.fairness AND t.queued_time IS NOT NULL
            AND (t.ramp_bucket IS NULL OR t.ramp_bucket >= $8 AND t.ramp_bucket < $9)
            AND t.run_id <> ALL ($10::text[])
        ORDER BY queued_time, event_id LIMIT g.most
    ) t
) found
ORDER BY priority, turn, lap, fairness LIMIT $11;

-- name: lines_with_backlog
-- Which of the given queues have a ready task for the given build and ramp buckets.
SELECT DISTINCT ordinal
FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::smallint[], $6::smallint[])
    WITH ORDINALITY AS k (namespace, queue_kind, task_queue, build_id, low, high, ordinal),
unnest(ARRAY['', k.build_id]) AS b (build_id),
LATERAL (
    SELECT FROM tailrace.pending t
    WHERE (t.namespace, t.task_queue, t.queue_kind, t.blocked_by, t.build_id)
            = (k.namespace, k.task_queue, k.queue_kind, '', b.build_id)
        AND t.queued_time IS NOT NULL
        AND (t.ramp_bucket IS NULL OR t.ramp_bucket >= low AND t.ramp_bucket < high)
    ORDER BY t.priority, t.fairness LIMIT 1
) first;

-- name: tasks_of_poll
-- What a poll was given that is still running.
SELECT run_id, kind, name FROM tailrace.pending
WHERE namespace = $1 AND poll_id = $4 AND queue_kind = $2 AND task_queue = $3
ORDER BY event_id, run_id, name LIMIT $5;

-- name: builds_of_queue
-- No row if new runs may go to any worker.
SELECT state FROM tailrace.builds WHERE (namespace, task_queue) = ($1, $2);

-- name: open_runs_by_build
-- The first $3 builds of each queue that open runs are pinned to, with their runs counted up to $4.
WITH RECURSIVE pinned (task_queue, build_id, number) AS (
    SELECT task_queue, '' COLLATE "C", 0 FROM unnest($2::text[]) AS q (task_queue)
    UNION ALL
    SELECT task_queue, following.build_id, number + 1 FROM pinned p, LATERAL (
        SELECT build_id FROM tailrace.runs r
        WHERE (r.namespace, r.task_queue) = ($1, p.task_queue) AND r.build_id > p.build_id
            AND r.close_time IS NULL
        ORDER BY build_id LIMIT 1
    ) following
    WHERE number < $3::integer
)
SELECT task_queue, build_id, (
    SELECT count(*) FROM (
        SELECT FROM tailrace.runs r
        WHERE (r.namespace, r.task_queue, r.build_id) = ($1, p.task_queue, p.build_id)
            AND r.close_time IS NULL
        LIMIT $4
    ) counted
)
FROM pinned p WHERE number > 0;

-- name: builds_of_queues
-- The routing of those that have one.
SELECT task_queue, state FROM tailrace.builds WHERE namespace = $1 AND task_queue = ANY ($2::text[]);

-- name: limits_after
-- A page of the limits that are in use.
SELECT key, state FROM tailrace.limits WHERE namespace = $1 AND key > $2 ORDER BY key LIMIT $3;
