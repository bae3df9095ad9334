-- The four searches take the same parameters: namespace, incarnation, from and to offset, topics,
-- topic prefixes and a count. Those that go forwards also take whether to skip what is withdrawn.
-- Those that go backwards take an object of further withdrawals: an offset for each writer's number.
-- Each gives one array of offsets.

-- name: write_records
-- $1 to $10 describe each append, whose records are at the places from $9 to $10 of the rest. A
-- record's offset and item count are its place plus its append's $7 and $8. $12 is all the records'
-- data end to end, and $13 says where each begins. $14 and $15 are the same for their topics.
INSERT INTO tailrace.records (
    namespace, incarnation, time, kind, writer, outcome_run_id, record_offset, items_before,
    bytes_before, data, topic
)
SELECT namespace, incarnation, time, kind, writer, outcome_run_id, offsets + place, items + place,
    bytes_before[place],
    substring($12::bytea FROM data_at[place] FOR data_at[place + 1] - data_at[place]),
    nullif(convert_from(
        substring($14::bytea FROM topic_at[place] FOR topic_at[place + 1] - topic_at[place]), 'UTF8'
    ), '')
FROM (
    SELECT *, generate_series(first_place, last_place) AS place,
        -- In a subquery, an array is parsed only once.
        (SELECT $11::text::bigint[]) AS bytes_before, (SELECT $13::text::integer[]) AS data_at,
        (SELECT $15::text::integer[]) AS topic_at
    FROM unnest(
        $1::text::text[], $2::text::uuid[], $3::text::timestamptz[], $4::text::text[],
        $5::text::integer[], $6::text::text[], $7::text::bigint[], $8::text::bigint[],
        $9::text::integer[], $10::text::integer[]
    ) AS appends (
        namespace, incarnation, time, kind, writer, outcome_run_id, offsets, items, first_place,
        last_place
    )
) new;

-- name: read_marks
-- Measures records without reading them.
SELECT record_offset, items_before, bytes_before, time FROM tailrace.records
WHERE namespace = $1 AND incarnation = $2 AND record_offset >= $3 AND record_offset < $4
ORDER BY record_offset;

-- name: marks_around
-- By binary search: the first record with $5 items and $6 bytes before it that was written after
-- $7, and the record before that one.
WITH RECURSIVE search (low, high) AS (
    SELECT (
        SELECT record_offset FROM tailrace.records
        WHERE namespace = $1 AND incarnation = $2 AND record_offset >= $3
        ORDER BY record_offset LIMIT 1
    ), $4::bigint
    UNION ALL
    SELECT CASE WHEN is_reached THEN low ELSE middle + 1 END,
        CASE WHEN is_reached THEN middle ELSE high END
    FROM search, LATERAL (
        SELECT record_offset AS middle,
            items_before >= $5 AND bytes_before >= $6 AND (time > $7) IS NOT false AS is_reached
        FROM tailrace.records
        WHERE namespace = $1 AND incarnation = $2 AND record_offset = (low + high) / 2 LIMIT 1
    ) probe
    WHERE low < high
)
SELECT record_offset, items_before, bytes_before, time FROM tailrace.records
WHERE namespace = $1 AND incarnation = $2
    AND record_offset >= (SELECT greatest(max(low) - 1, $3) FROM search)
    AND record_offset < (SELECT least(max(low) + 1, $4) FROM search)
ORDER BY record_offset;

-- name: record_of_writer
-- The first in a range, if there is one.
SELECT record_offset FROM tailrace.records
WHERE namespace = $1 AND incarnation = $2 AND record_offset >= $3 AND record_offset < $4
    AND writer = $5
ORDER BY record_offset LIMIT 1;

-- name: read_record_range
-- As many as fit in $5 bytes, and always the first.
SELECT record_offset, kind, topic, data, outcome_run_id FROM (
    SELECT *, sum(octet_length(data)) OVER (ORDER BY record_offset) AS bytes FROM tailrace.records
    WHERE namespace = $1 AND incarnation = $2 AND record_offset >= $3 AND record_offset < $4
) page
WHERE bytes <= $5::bigint OR record_offset = $3
ORDER BY record_offset;

-- name: read_records_at
-- The same, for offsets that are not consecutive. The LIMIT keeps it to one probe for each.
SELECT record_offset, kind, topic, data, outcome_run_id FROM (
    SELECT r.*, sum(octet_length(data)) OVER (ORDER BY wanted) AS bytes
    FROM unnest($3::bigint[]) AS wanted, LATERAL (
        SELECT * FROM tailrace.records
        WHERE namespace = $1 AND incarnation = $2 AND record_offset = wanted LIMIT 1
    ) r
) page
WHERE bytes <= $4::bigint OR record_offset = $3[1]
ORDER BY record_offset;

-- name: scan_forwards
-- The first matches, by looking at every record: quick where matches are dense.
SELECT ARRAY(
    SELECT record_offset FROM tailrace.records r
    WHERE namespace = $1 AND incarnation = $2 AND record_offset >= $3 AND record_offset < $4
        AND (
            kind <> 'data'
            OR cardinality($5::text[]) + cardinality($6::text[]) = 0 OR topic = ANY ($5)
            OR EXISTS (SELECT FROM unnest($6) AS prefix WHERE starts_with(topic, prefix))
        )
        AND NOT ($8 AND EXISTS (
            SELECT FROM tailrace.writers w
            WHERE (w.namespace, w.incarnation, w.number) = ($1, $2, r.writer)
                AND w.withdrawn_from <= r.record_offset
        ))
    ORDER BY record_offset LIMIT $7
);

-- name: seek_forwards
-- The first matches, by the topic index: the cost does not grow with what lies between them.
-- Given `topic =`, the planner would walk the primary key wherever most records share one topic.
SELECT ARRAY(
    WITH RECURSIVE under_prefix (prefix, topic) AS (
        -- Steps from each distinct topic to the next, one index probe each.
        SELECT prefix, (
            SELECT min(topic) FROM tailrace.records
            WHERE namespace = $1 AND incarnation = $2 AND topic >= prefix
        ) FROM unnest($6::text[]) AS prefix
        UNION ALL
        SELECT prefix, (
            SELECT min(r.topic) FROM tailrace.records r
            WHERE r.namespace = $1 AND r.incarnation = $2 AND r.topic > under_prefix.topic
        ) FROM under_prefix WHERE starts_with(topic, prefix)
    ), wanted (topic) AS (
        SELECT topic FROM under_prefix WHERE starts_with(topic, prefix)
        UNION SELECT unnest($5::text[]) COLLATE "C"
    )
    (
        SELECT record_offset FROM wanted, LATERAL (
            SELECT record_offset FROM tailrace.records r
            WHERE namespace = $1 AND incarnation = $2 AND r.topic IS NOT NULL
                AND (r.topic, record_offset) >= (wanted.topic, $3)
                AND (r.topic, record_offset) < (wanted.topic, $4)
                AND NOT ($8 AND EXISTS (
                    SELECT FROM tailrace.writers w
                    WHERE (w.namespace, w.incarnation, w.number) = ($1, $2, r.writer)
                        AND w.withdrawn_from <= r.record_offset
                ))
            ORDER BY r.topic, record_offset LIMIT $7
        ) of_topic
    ) UNION ALL (
        SELECT record_offset FROM tailrace.records
        WHERE namespace = $1 AND incarnation = $2 AND kind <> 'data'
            AND record_offset >= $3 AND record_offset < $4
        ORDER BY record_offset LIMIT $7
    )
    ORDER BY record_offset LIMIT $7
);

-- name: scan_backwards
-- The newest data records that match and are not withdrawn, by looking at every record.
SELECT ARRAY(
    SELECT record_offset FROM tailrace.records r
    WHERE namespace = $1 AND incarnation = $2 AND record_offset >= $3 AND record_offset < $4
        AND kind = 'data'
        AND (
            cardinality($5::text[]) + cardinality($6::text[]) = 0 OR topic = ANY ($5)
            OR EXISTS (SELECT FROM unnest($6) AS prefix WHERE starts_with(topic, prefix))
        )
        AND (($8::jsonb ->> r.writer::text)::bigint <= r.record_offset) IS NOT true
        AND NOT (EXISTS (
            SELECT FROM tailrace.writers w
            WHERE (w.namespace, w.incarnation, w.number) = ($1, $2, r.writer)
                AND w.withdrawn_from <= r.record_offset
        ))
    ORDER BY record_offset DESC LIMIT $7
);

-- name: seek_backwards
-- The same, by the topic index.
SELECT ARRAY(
    WITH RECURSIVE under_prefix (prefix, topic) AS (
        -- Steps from each distinct topic to the next, one index probe each.
        SELECT prefix, (
            SELECT min(topic) FROM tailrace.records
            WHERE namespace = $1 AND incarnation = $2 AND topic >= prefix
        ) FROM unnest($6::text[]) AS prefix
        UNION ALL
        SELECT prefix, (
            SELECT min(r.topic) FROM tailrace.records r
            WHERE r.namespace = $1 AND r.incarnation = $2 AND r.topic > under_prefix.topic
        ) FROM under_prefix WHERE starts_with(topic, prefix)
    ), wanted (topic) AS (
        SELECT topic FROM under_prefix WHERE starts_with(topic, prefix)
        UNION SELECT unnest($5::text[]) COLLATE "C"
    )
    SELECT record_offset FROM wanted, LATERAL (
        SELECT record_offset FROM tailrace.records r
        WHERE namespace = $1 AND incarnation = $2 AND r.topic IS NOT NULL
            AND (r.topic, record_offset) >= (wanted.topic, $3)
            AND (r.topic, record_offset) < (wanted.topic, $4)
            AND (($8::jsonb ->> r.writer::text)::bigint <= r.record_offset) IS NOT true
            AND NOT (EXISTS (
                SELECT FROM tailrace.writers w
                WHERE (w.namespace, w.incarnation, w.number) = ($1, $2, r.writer)
                    AND w.withdrawn_from <= r.record_offset
            ))
        ORDER BY r.topic DESC, record_offset DESC LIMIT $7
    ) of_topic
    ORDER BY record_offset DESC LIMIT $7
);
