-- name: describe_session
-- The pid differs from the one given at login exactly when a pooler stands in between.
SELECT pg_backend_pid(), current_setting('transaction_read_only') = 'off',
    current_setting('default_transaction_isolation');

-- name: limit_session
-- One frozen node or runaway query cannot stall the rest, and no commit is acknowledged early.
SET lock_timeout = '3s';
SET idle_in_transaction_session_timeout = '5s';
SET statement_timeout = '30s';
SET jit = off;
-- Row locks keep writes in order. A stricter default would only make them fail when they meet.
SET default_transaction_isolation = 'read committed';
-- Named statements find their rows by key. Planning them once, and only with indexes, keeps a plan
-- that was made while a table was small from scanning it when it is large. For the same reason a
-- key is looked up by a subquery, since a join may be planned as a walk over a whole index.
-- OFFSET 0 keeps the planner from turning the subquery into one.
SET plan_cache_mode = force_generic_plan;
SET enable_seqscan = off;
SET enable_hashjoin = off;
SET enable_mergejoin = off;
SELECT set_config('synchronous_commit', 'on', false)
WHERE current_setting('synchronous_commit') = 'off';

-- name: limit_transaction
-- The same limits, leaving nothing behind on a session that a pooler shares.
SET LOCAL lock_timeout = '3s';
SET LOCAL idle_in_transaction_session_timeout = '5s';
SET LOCAL statement_timeout = '30s';
SET LOCAL jit = off;
SET LOCAL enable_seqscan = off;
SELECT set_config('synchronous_commit', 'on', true)
WHERE current_setting('synchronous_commit') = 'off';

-- name: lift_transaction_limits
-- Upkeep may take as long as the data needs.
SET LOCAL lock_timeout = 0;
SET LOCAL statement_timeout = 0;
SET LOCAL plan_cache_mode = force_custom_plan;
SET LOCAL enable_seqscan = on;
SET LOCAL enable_hashjoin = on;
SET LOCAL enable_mergejoin = on;

-- name: readiness
-- Whether it takes writes, unlike a standby or a primary that was fenced off, and its schema.
SELECT current_setting('transaction_read_only') = 'off',
    (SELECT max(version) FROM tailrace.migrations);

-- name: node_sessions
-- The nodes' sessions: whether each has long been waiting for its client, or long been working.
SELECT pid, state_change,
    is_old AND (state LIKE 'idle%' OR wait_event_type IS NOT DISTINCT FROM 'Client') AS is_waiting,
    is_old AND state = 'active' AND wait_event_type IS DISTINCT FROM 'Client' AS is_working
FROM pg_stat_activity, LATERAL (SELECT state_change < clock_timestamp() - $1::interval AS is_old) age
WHERE datname = current_database() AND usename = session_user;

-- name: send_hints
-- Every listener on this database gets each payload, unless it is disconnected.
SELECT pg_notify($1, payload) FROM unnest($2::text[]) AS payload;
