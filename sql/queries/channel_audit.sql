-- Each statement returns the rows that break an invariant. $1 is a namespace, or null for all.

-- name: audit_channels_count_their_rows
-- A channel of either kind has the listeners and ring pages that it counts, and no others are left.
WITH channels AS (
    SELECT namespace, tailrace.readable(state) AS channel FROM tailrace.channels
    WHERE $1::text IS NULL OR namespace = $1
    UNION ALL
    SELECT namespace, linked.value->'channel'
    FROM tailrace.executions, jsonb_each(tailrace.readable(state)->'channels'->'linked') AS linked
    WHERE $1::text IS NULL OR namespace = $1
)
SELECT namespace, incarnation, what, sum(count) AS surplus FROM (
    SELECT namespace, (channel->>'incarnation')::uuid AS incarnation, what, -count AS count
    FROM channels, LATERAL (VALUES
        ('subscribers', (channel->>'subscriber_count')::bigint),
        ('callbacks', (channel->>'callback_count')::bigint),
        -- Eight entries make a page.
        ('pages', (channel->'newest'->>'number')::bigint - (channel->>'dropped_count')::bigint / 8
            + coalesce(sign((channel->'newest'->>'moved_count')::bigint)::bigint, 0))
    ) counted (what, count)
    UNION ALL
    SELECT namespace, incarnation, 'subscribers', 1 FROM tailrace.subscribers
    UNION ALL
    SELECT namespace, incarnation, 'callbacks', 1 FROM tailrace.callbacks
    WHERE tailrace.readable(state) ? 'home'
    UNION ALL
    SELECT namespace, incarnation, 'pages', 1 FROM tailrace.ring_pages p WHERE NOT EXISTS (
        SELECT FROM tailrace.jobs j
        WHERE (j.namespace, j.key) = (p.namespace, 'purge_ring:' || replace(p.incarnation::text, '-', ''))
    )
) sides
WHERE $1::text IS NULL OR namespace = $1
GROUP BY namespace, incarnation, what HAVING sum(count) <> 0;

-- name: audit_subscribers_are_open_runs
-- A channel lists exactly the open runs whose state says that they subscribe to it.
SELECT namespace, name, run_id FROM (
    SELECT c.namespace, c.name, s.run_id FROM tailrace.channels c
    JOIN tailrace.subscribers s
        ON (s.namespace, s.incarnation) = (c.namespace, (tailrace.readable(c.state)->>'incarnation')::uuid)
    WHERE $1::text IS NULL OR c.namespace = $1
    UNION ALL
    SELECT namespace, name, run->>'run_id'
    FROM tailrace.executions, tailrace.readable(state) AS run,
        jsonb_object_keys(run->'channels'->'subscribed') AS name
    WHERE ($1::text IS NULL OR namespace = $1) AND run->>'status' = 'running'
) sides
GROUP BY namespace, name, run_id HAVING count(*) <> 2;

-- name: audit_pending_notifications_have_a_task
-- A run that holds a notification has a task, or a start delay that will end in one.
SELECT namespace, execution_id FROM tailrace.executions, tailrace.readable(state) AS run
WHERE ($1::text IS NULL OR namespace = $1) AND NOT run ?| ARRAY['task', 'first_task_time'] AND (
    run @? '$.channels.subscribed.*.pending' OR run @? '$.channels.linked.*.inbox.pending'
);

-- name: audit_held_posts_have_jobs
-- A callback that holds a notification has a job. One that holds none has a channel.
SELECT c.namespace, c.incarnation, c.listener_id
FROM tailrace.callbacks c, tailrace.readable(c.state) AS callback
WHERE ($1::text IS NULL OR c.namespace = $1) AND CASE
    WHEN callback->'held' = '[]' THEN NOT callback ? 'home'
    ELSE NOT EXISTS (
        SELECT FROM tailrace.jobs j
        WHERE (j.namespace, j.key) = (c.namespace, 'post:' || (callback->>'registration'))
    )
END;

-- name: audit_streams_know_their_listeners
-- A stream names its channel exactly while that has listeners, unless the sweep is yet to tell it.
SELECT namespace, chain, name FROM (
    SELECT namespace, chain, name, tailrace.readable(state)->>'incarnation' AS incarnation
    FROM tailrace.channels
    WHERE ($1::text IS NULL OR namespace = $1) AND name LIKE 'stream/%' AND NOT awaits_stream
    UNION ALL
    SELECT namespace, chain, 'stream/' || name, stream->>'listened_channel'
    FROM tailrace.streams, tailrace.readable(state) AS stream
    WHERE ($1::text IS NULL OR namespace = $1) AND stream ? 'listened_channel'
) sides
GROUP BY namespace, chain, name, incarnation HAVING count(*) <> 2;
