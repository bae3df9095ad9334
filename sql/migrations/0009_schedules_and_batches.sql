CREATE TABLE tailrace.schedules (
    namespace text COLLATE "C" NOT NULL,
    schedule_id text COLLATE "C" NOT NULL,
    state bytea NOT NULL,
    PRIMARY KEY (namespace, schedule_id)
) WITH (fillfactor = 70, toast_tuple_target = 4000);

-- The nominal times that have fired, with one row for each hour that has any.
CREATE TABLE tailrace.fired_hours (
    namespace text COLLATE "C" NOT NULL,
    incarnation uuid NOT NULL,
    hour bigint NOT NULL,
    state bytea NOT NULL,
    PRIMARY KEY (namespace, incarnation, hour)
);

CREATE TABLE tailrace.batches (
    namespace text COLLATE "C" NOT NULL,
    batch_id text COLLATE "C" NOT NULL,
    version bigint NOT NULL,
    start_time timestamptz NOT NULL,
    state bytea NOT NULL,
    PRIMARY KEY (namespace, batch_id)
) WITH (fillfactor = 70, toast_tuple_target = 4000);

-- Every row passes the test. It keeps a search by id from picking this for its `namespace`.
CREATE INDEX batches_by_start_time ON tailrace.batches (namespace, start_time)
    WHERE start_time IS NOT NULL;

-- The runs that a batch has still to act on.
CREATE TABLE tailrace.batch_pages (
    namespace text COLLATE "C" NOT NULL,
    incarnation uuid NOT NULL,
    number bigint NOT NULL,
    state bytea NOT NULL,
    PRIMARY KEY (namespace, incarnation, number)
);

-- ANALYZE need not sort payloads, and should not copy any into pg_statistic.
ALTER TABLE tailrace.schedules ALTER state SET STATISTICS 0;
ALTER TABLE tailrace.fired_hours ALTER state SET STATISTICS 0;
ALTER TABLE tailrace.batches ALTER state SET STATISTICS 0;
ALTER TABLE tailrace.batch_pages ALTER state SET STATISTICS 0;
