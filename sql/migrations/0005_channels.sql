-- Independent channels have '' for `chain`. An owned stream's channel has its stream's.
CREATE TABLE tailrace.channels (
    namespace text COLLATE "C" NOT NULL,
    chain text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    version bigint NOT NULL,
    -- Its last use. Null while it has listeners.
    idle_time timestamptz,
    awaits_stream boolean NOT NULL,
    state bytea NOT NULL,
    PRIMARY KEY (namespace, chain, name)
) WITH (fillfactor = 70);

CREATE INDEX channels_idle ON tailrace.channels (namespace, idle_time) WHERE idle_time IS NOT NULL;
CREATE INDEX channels_awaiting ON tailrace.channels (namespace, name) WHERE awaits_stream;

-- The older notifications of a channel of either kind, a few to a row.
CREATE TABLE tailrace.ring_pages (
    namespace text COLLATE "C" NOT NULL,
    incarnation uuid NOT NULL,
    number bigint NOT NULL,
    last_counter bigint NOT NULL,
    state bytea NOT NULL,
    PRIMARY KEY (namespace, incarnation, number)
);

-- Each open run's subscription to an independent channel.
CREATE TABLE tailrace.subscribers (
    namespace text COLLATE "C" NOT NULL,
    incarnation uuid NOT NULL,
    run_id text COLLATE "C" NOT NULL,
    state bytea NOT NULL,
    PRIMARY KEY (namespace, incarnation, run_id)
);

CREATE TABLE tailrace.callbacks (
    namespace text COLLATE "C" NOT NULL,
    incarnation uuid NOT NULL,
    listener_id text COLLATE "C" NOT NULL,
    state bytea NOT NULL,
    PRIMARY KEY (namespace, incarnation, listener_id)
) WITH (fillfactor = 70);

-- ANALYZE need not sort payloads, and should not copy any into pg_statistic.
ALTER TABLE tailrace.channels ALTER state SET STATISTICS 0;
ALTER TABLE tailrace.ring_pages ALTER state SET STATISTICS 0;
ALTER TABLE tailrace.subscribers ALTER state SET STATISTICS 0;
ALTER TABLE tailrace.callbacks ALTER state SET STATISTICS 0;
