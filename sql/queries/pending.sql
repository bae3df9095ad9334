-- The caller of each of these holds the run's lock, or reads one snapshot.

-- name: pending_that_matters_at_close
-- The rows that closing a run has to act on. The rest are only deleted.
SELECT kind, name FROM tailrace.pending
WHERE (namespace, run_id) = ($1, $2) AND matters_at_close ORDER BY event_id;

-- name: pending_activities
-- All of a run's, oldest first.
SELECT kind, name FROM tailrace.pending
WHERE (namespace, run_id, kind) = ($1, $2, 'activity') ORDER BY event_id;

-- name: pending_activities_by_id
-- One probe for each id.
SELECT kind, name FROM unnest($3::text[]) AS k (activity_id), LATERAL (
    SELECT kind, name FROM tailrace.pending t
    WHERE (t.namespace, t.run_id, t.activity_id) = ($1, $2, k.activity_id)
    ORDER BY t.activity_id LIMIT 1
) found;

-- name: pending_by_due_time
-- A run's next $3 deadlines.
SELECT kind, name, due_time FROM tailrace.pending
WHERE (namespace, run_id) = ($1, $2) AND due_time IS NOT NULL
ORDER BY due_time, event_id LIMIT $3;

-- name: pending_to_describe
-- Up to $3 rows of each kind: failing activities first, and then the oldest.
SELECT state FROM unnest(ARRAY['task', 'activity', 'timer', 'child', 'update']) AS k (kind), LATERAL (
    SELECT state FROM tailrace.pending t WHERE (t.namespace, t.run_id, t.kind) = ($1, $2, k.kind)
    ORDER BY is_failing IS NULL, event_id LIMIT $3
) listed;

-- name: drop_pending
-- All rows of runs that have closed, but for queries, which a closed run still answers.
DELETE FROM tailrace.pending WHERE ctid = ANY (ARRAY(
    SELECT t.ctid FROM unnest($1::text::text[], $2::text::text[]) AS k (namespace, run_id), LATERAL (
        SELECT ctid FROM tailrace.pending
        WHERE (namespace, run_id) = (k.namespace, k.run_id) AND kind <> 'query' OFFSET 0
    ) t
));
