-- A row now holds a span: consecutive records of one append and one topic. No row is rewritten,
-- since each of release 0.1's is a span of one. `items_before` and `bytes_before` are those of the
-- first record.
ALTER TABLE tailrace.records RENAME record_offset TO last_offset;

ALTER TABLE tailrace.records
    ADD record_count integer NOT NULL DEFAULT 1,
    -- What each record counts against the limits. Null where `data` is one whole record.
    ADD sizes integer[],
    -- Always null. A 0.1 node that still runs would take a span for one record: with this type its
    -- reads fail, and its appends still get as far as the refusal that its clients retry.
    ADD record_offset text,
    ALTER sizes SET STATISTICS 0,
    -- A span fits in a page, and compressing it would cost more than all the rest of its write.
    SET (toast_tuple_target = 8160);
