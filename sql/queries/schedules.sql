-- name: purge_schedule
-- Deletes up to $3 fired hours of a schedule that has been deleted, and counts them.
WITH deleted AS (
    DELETE FROM tailrace.fired_hours WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM tailrace.fired_hours WHERE namespace = $1 AND incarnation = $2 LIMIT $3
    )) RETURNING 1
)
SELECT count(*) FROM deleted;
