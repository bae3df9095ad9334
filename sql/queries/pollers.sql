-- name: record_pollers
-- In key order, so that two nodes that saw the same pollers cannot deadlock.
INSERT INTO tailrace.pollers (namespace, queue_kind, task_queue, identity, build_id, last_poll_time)
SELECT namespace, queue_kind, task_queue, identity, build_id, (SELECT tailrace.now())
FROM unnest($1::text[], $2::text[], $3::text[], $4::text[], $5::text[])
    AS seen (namespace, queue_kind, task_queue, identity, build_id)
ORDER BY 1, 2, 3, 4, 5
ON CONFLICT (namespace, task_queue, queue_kind, identity, build_id)
DO UPDATE SET last_poll_time = excluded.last_poll_time;

-- name: forget_pollers
-- Deletes up to $2 that have not polled for $1, and waits for no other node.
DELETE FROM tailrace.pollers WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM tailrace.pollers WHERE last_poll_time < (SELECT tailrace.now()) - $1::interval
    ORDER BY last_poll_time LIMIT $2 FOR UPDATE SKIP LOCKED
));

-- name: task_queues_in_use
-- The first $3 names after $2 with a backlog or a poller within $4. It skips over each backlog.
WITH RECURSIVE backlogged (task_queue, number) AS (
    SELECT $2::text COLLATE "C", 0
    UNION ALL
    SELECT following.task_queue, number + 1 FROM backlogged b, LATERAL (
        SELECT task_queue FROM tailrace.pending
        WHERE namespace = $1 AND task_queue > b.task_queue AND queued_time IS NOT NULL
        ORDER BY task_queue LIMIT 1
    ) following
    WHERE number < $3::integer
)
SELECT task_queue FROM backlogged WHERE number > 0
UNION (
    SELECT DISTINCT task_queue FROM tailrace.pollers
    WHERE namespace = $1 AND task_queue > $2
        AND last_poll_time >= (SELECT tailrace.now()) - $4::interval
    ORDER BY task_queue LIMIT $3::integer
)
ORDER BY task_queue LIMIT $3::integer;

-- name: backlogs_of
-- Each kind's waiting tasks, counted up to $3, and the age of the oldest of those.
SELECT q.task_queue, k.kind, waiting.count, greatest(tailrace.now() - waiting.oldest, '0') AS age
FROM unnest($2::text[]) AS q (task_queue), unnest(ARRAY['workflow', 'activity']) AS k (kind),
LATERAL (
    SELECT count(*), min(queued_time) AS oldest FROM (
        SELECT queued_time FROM tailrace.pending t
        WHERE (t.namespace, t.task_queue, t.queue_kind) = ($1, q.task_queue, k.kind)
            AND t.queued_time IS NOT NULL
        ORDER BY blocked_by, build_id, priority, fairness, queued_time LIMIT $3
    ) counted
) waiting
WHERE waiting.count > 0;

-- name: pollers_of
-- The latest $3 pollers of each queue within $4. One within $5 is active.
SELECT q.task_queue, p.queue_kind AS kind, nullif(p.identity, '') AS identity, p.last_poll_time,
    p.last_poll_time >= tailrace.now() - $5::interval AS active, nullif(p.build_id, '')
FROM unnest($2::text[]) AS q (task_queue), LATERAL (
    SELECT * FROM tailrace.pollers
    WHERE namespace = $1 AND task_queue = q.task_queue
        AND last_poll_time + $4::interval >= (SELECT tailrace.now())
    ORDER BY last_poll_time DESC, identity, queue_kind LIMIT $3
) p;

-- name: active_builds
-- The builds that have polled each of the queues $2 within $3.
SELECT DISTINCT queue_kind, task_queue, build_id FROM tailrace.pollers
WHERE namespace = $1 AND task_queue = ANY ($2::text[])
    AND last_poll_time + $3::interval >= (SELECT tailrace.now());
