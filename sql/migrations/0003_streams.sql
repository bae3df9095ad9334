-- `chain` is the first run id of the owner that names the stream, or '' for a standalone stream.
CREATE TABLE tailrace.streams (
    namespace text COLLATE "C" NOT NULL,
    chain text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    version bigint NOT NULL,
    incarnation uuid NOT NULL,
    -- Set for an adopted stream too.
    owner_chain text COLLATE "C",
    stored_bytes bigint NOT NULL,
    create_time timestamptz NOT NULL,
    close_time timestamptz,
    expired boolean NOT NULL,
    due_time timestamptz,
    state bytea NOT NULL,
    PRIMARY KEY (namespace, chain, name),
    CONSTRAINT streams_store_no_negative_bytes CHECK (stored_bytes >= 0)
) WITH (fillfactor = 70);

CREATE INDEX streams_of_owner ON tailrace.streams (namespace, owner_chain, name)
    WHERE owner_chain IS NOT NULL;
CREATE INDEX streams_by_create_time ON tailrace.streams (namespace, create_time) WHERE chain = '';
CREATE INDEX streams_due ON tailrace.streams (due_time) WHERE due_time IS NOT NULL;

-- `data` is the record as readers get it. The two counts are of the data records before it.
CREATE TABLE tailrace.records (
    incarnation uuid NOT NULL,
    record_offset bigint NOT NULL,
    items_before bigint NOT NULL,
    bytes_before bigint NOT NULL,
    time timestamptz NOT NULL,
    writer integer NOT NULL,
    namespace text COLLATE "C" NOT NULL,
    kind text COLLATE "C" NOT NULL,
    topic text COLLATE "C",
    -- On the close at an owner's end: the run that has the result or failure.
    outcome_run_id text COLLATE "C",
    data bytea NOT NULL,
    PRIMARY KEY (namespace, incarnation, record_offset)
);

CREATE INDEX records_by_topic ON tailrace.records (namespace, incarnation, topic, record_offset)
    WHERE topic IS NOT NULL;
CREATE INDEX records_markers ON tailrace.records (namespace, incarnation, record_offset)
    WHERE kind <> 'data';

-- One producer in one attempt, on one stream.
CREATE TABLE tailrace.writers (
    namespace text COLLATE "C" NOT NULL,
    incarnation uuid NOT NULL,
    producer_id text COLLATE "C" NOT NULL,
    turn text COLLATE "C" NOT NULL,
    number integer NOT NULL,
    -- Null for a client.
    run_id text COLLATE "C",
    withdrawn_from bigint,
    state bytea NOT NULL,
    PRIMARY KEY (namespace, incarnation, producer_id, turn)
) WITH (fillfactor = 70);

CREATE INDEX writers_of_run ON tailrace.writers (namespace, run_id, producer_id)
    WHERE run_id IS NOT NULL;
CREATE INDEX writers_withdrawn ON tailrace.writers (namespace, incarnation, number)
    WHERE withdrawn_from IS NOT NULL;

-- Each open run's floor on each stream that it reads.
CREATE TABLE tailrace.consumers (
    namespace text COLLATE "C" NOT NULL,
    incarnation uuid NOT NULL,
    run_id text COLLATE "C" NOT NULL,
    workflow_id text COLLATE "C" NOT NULL,
    state bytea NOT NULL,
    PRIMARY KEY (namespace, incarnation, run_id)
);

-- ANALYZE need not sort payloads, and should not copy any into pg_statistic.
ALTER TABLE tailrace.streams ALTER state SET STATISTICS 0;
ALTER TABLE tailrace.records ALTER data SET STATISTICS 0;
ALTER TABLE tailrace.writers ALTER state SET STATISTICS 0;
ALTER TABLE tailrace.consumers ALTER state SET STATISTICS 0;
