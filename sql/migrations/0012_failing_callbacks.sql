-- True from a callback's failed post until one is delivered, and otherwise null.
ALTER TABLE tailrace.callbacks ADD COLUMN is_failing boolean;

UPDATE tailrace.callbacks SET is_failing = true
WHERE tailrace.readable(state)->>'last_error' IS NOT NULL;

CREATE INDEX callbacks_failing ON tailrace.callbacks (namespace, incarnation, listener_id)
    WHERE is_failing;
