-- name: plan_for_filter
-- The best index depends on a filter's values, and one that no index helps is given up early.
SET LOCAL plan_cache_mode = force_custom_plan;
SET LOCAL enable_seqscan = on;
SET LOCAL max_parallel_workers_per_gather = 0;
SET LOCAL jit = off;
SET LOCAL timezone = 'UTC';
SET LOCAL statement_timeout = '10s';

-- name: page_of
-- Up to $2 states, within $3 bytes but always one. A row with no state shows that there is more.
SELECT time, key, (SELECT tailrace.now()) AS now, CASE
    WHEN row_number() OVER page = 1
        OR (row_number() OVER page <= $2::integer AND sum(length(state)) OVER page <= $3::integer)
    THEN state
END AS state
FROM ({found} ORDER BY {order} LIMIT $2::integer + 1) found
WINDOW page AS (ORDER BY {order} ROWS UNBOUNDED PRECEDING)
ORDER BY {order};

-- name: list_runs
-- For `page_of`, as are the next three.
SELECT start_time AS time, run_id AS key, state FROM tailrace.runs
WHERE namespace = $1 AND kind = $4 AND {filter};

-- name: list_streams
-- Standalone streams only.
SELECT create_time AS time, name AS key, state FROM tailrace.streams
WHERE namespace = $1 AND chain = '' AND {filter};

-- name: list_batches
-- The filter is only where the last page ended.
SELECT start_time AS time, batch_id AS key, state FROM tailrace.batches
WHERE namespace = $1 AND start_time IS NOT NULL AND {filter};

-- name: list_schedules
-- Those after the id $4.
SELECT NULL::timestamptz AS time, schedule_id AS key, state FROM tailrace.schedules
WHERE namespace = $1 AND schedule_id > $4;

-- name: count_runs
-- Exact, so it costs in proportion to what it counts.
SELECT count(*) FROM tailrace.runs WHERE namespace = $1 AND kind = $2 AND {filter};

-- name: matching_run_ids
-- Up to $3 of them, as one array.
SELECT ARRAY(
    SELECT run_id FROM (
        SELECT run_id, start_time FROM tailrace.runs
        WHERE namespace = $1 AND kind = $2 AND {filter} LIMIT $3
    ) found ORDER BY start_time, run_id
);

-- name: batch_targets
-- What a batch operation needs of each run, without reading its state.
SELECT r.* FROM unnest($2::text[]) AS k (run_id), LATERAL (
    SELECT run_id, execution_id, first_run_id FROM tailrace.runs
    WHERE (namespace, run_id) = ($1, k.run_id) OFFSET 0
) r;

-- name: attributes_in_use
-- Those of the field-like names $2 that some run has. The order keeps the search on its index.
SELECT name FROM unnest($2::text[]) AS name, LATERAL (
    SELECT FROM tailrace.runs
    WHERE namespace = $1 AND tailrace.has_field_like_name(search_attributes)
        AND search_attributes ? name
    ORDER BY start_time LIMIT 1
) found;
