-- A task's writer rows now go with their run, unless a stored record still depends on them.
ALTER TABLE tailrace.writers
    -- It can write no more and has nothing left to withdraw, so searches pass over it.
    ADD is_spent boolean NOT NULL DEFAULT false,
    -- Set on a row that outlives its run: it goes when the record at this offset does.
    ADD kept_for_offset bigint;

-- Release 0.1 did not note whose records a reset had kept, and left the rows of deleted runs.
WITH copied AS (
    SELECT namespace, jsonb_array_elements_text(
        tailrace.readable(state) #> '{execution,copied_from}'
    ) AS run_id
    FROM tailrace.runs WHERE position('"copied_from":["' IN state) > 0
)
UPDATE tailrace.writers w
SET kept_for_offset = (tailrace.readable(state) ->> 'last_offset')::bigint
FROM (SELECT DISTINCT * FROM copied) c WHERE (w.namespace, w.run_id) = (c.namespace, c.run_id);

INSERT INTO tailrace.jobs (namespace, key, due_time, run_time, job)
SELECT namespace, 'purge_run:' || run_id, tailrace.now(), tailrace.now(),
    convert_to(json_build_object('type', 'purge_run', 'run_id', run_id)::text, 'UTF8')
FROM (SELECT DISTINCT namespace, run_id FROM tailrace.writers WHERE run_id IS NOT NULL) w
WHERE NOT EXISTS (SELECT FROM tailrace.runs r WHERE (r.namespace, r.run_id) = (w.namespace, w.run_id))
ON CONFLICT DO NOTHING;

CREATE INDEX writers_kept ON tailrace.writers (namespace, incarnation, kept_for_offset)
    WHERE kept_for_offset IS NOT NULL;
-- Every row passes the test, which keeps a search by key from picking this index.
CREATE INDEX writers_by_number ON tailrace.writers (namespace, incarnation, number)
    WHERE number > 0;

-- What an open run knows of a stream that it has read, and is not waiting on.
CREATE TABLE tailrace.readings (
    namespace text COLLATE "C" NOT NULL,
    run_id text COLLATE "C" NOT NULL,
    incarnation uuid NOT NULL,
    state bytea NOT NULL,
    PRIMARY KEY (namespace, run_id, incarnation)
);
