-- The checks of a batch that ran on remembered rows. `app.store.optimistic` says why they suffice.

-- name: check_context
-- The schema's version is $1, and the time is just after $2. It also sets the lock timeout to $3.
SELECT (SELECT max(version) FROM tailrace.migrations) = $1
    AND now - $2::timestamptz BETWEEN '0' AND '250 ms'
    AND set_config('lock_timeout', $3, true) IS NOT NULL
FROM (SELECT tailrace.now()) AS clock (now);

-- name: check_snapshot
-- No transaction has ended since this statement took its snapshot.
SELECT tailrace.latest_snapshot() = pg_current_snapshot()::text;
