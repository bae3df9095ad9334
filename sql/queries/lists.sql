-- name: plan_for_filter
-- The best index depends on a filter's values, and one that no index helps is given up early.
SET LOCAL plan_cache_mode = force_custom_plan;
SET LOCAL enable_seqscan = on;
SET LOCAL max_parallel_workers_per_gather = 0;
SET LOCAL statement_timeout = '10s';

-- name: list_runs
-- Up to $2 states, within $3 bytes but always one. A row with no state shows that there is more.
SELECT start_time, run_id, CASE
    WHEN row_number() OVER page = 1
        OR (row_number() OVER page <= $2::integer AND sum(length(state)) OVER page <= $3::integer)
    THEN state
END AS state
FROM (
    SELECT start_time, run_id, state FROM tailrace.runs
    WHERE namespace = $1 AND kind = $4 AND {filter}
    ORDER BY start_time DESC, run_id DESC LIMIT $2::integer + 1
) found
WINDOW page AS (ORDER BY start_time DESC, run_id DESC ROWS UNBOUNDED PRECEDING)
ORDER BY start_time DESC, run_id DESC;

-- name: count_runs
-- Exact, so it costs in proportion to what it counts.
SELECT count(*) FROM tailrace.runs WHERE namespace = $1 AND kind = $2 AND {filter};

-- name: list_streams
-- Standalone streams, paged as runs are.
SELECT create_time, name, CASE
    WHEN row_number() OVER page = 1
        OR (row_number() OVER page <= $2::integer AND sum(length(state)) OVER page <= $3::integer)
    THEN state
END AS state
FROM (
    SELECT create_time, name, state FROM tailrace.streams
    WHERE namespace = $1 AND chain = '' AND {filter}
    ORDER BY create_time DESC, name DESC LIMIT $2::integer + 1
) found
WINDOW page AS (ORDER BY create_time DESC, name DESC ROWS UNBOUNDED PRECEDING)
ORDER BY create_time DESC, name DESC;
