-- A row is a span of records, and its key is the offset of the last. So the row that holds an offset
-- is the first at or after it, and a range's rows end with the one that holds its last offset.
--
-- The four searches take the same parameters: namespace, incarnation, from and to offset, topics,
-- topic prefixes and a count. Those that go forwards also take whether to skip what is withdrawn.
-- Those that go backwards take an object of further withdrawals: an offset for each writer's number.
-- Each gives one array of offsets, and reads only as many rows as it takes to fill it.

-- name: write_records
INSERT INTO tailrace.records (
    namespace, incarnation, time, kind, writer, outcome_run_id, last_offset, record_count,
    items_before, bytes_before, topic, sizes, data
)
SELECT namespace, incarnation, time, kind, writer, outcome_run_id, last_offset, record_count,
    items_before, bytes_before, topic, sizes::integer[], data
FROM unnest(
    $1::text::text[], $2::text::uuid[], $3::text::timestamptz[], $4::text::text[],
    $5::text::integer[], $6::text::text[], $7::text::bigint[], $8::text::integer[],
    $9::text::bigint[], $10::text::bigint[], $11::text::text[], $12::text::text[], $13::bytea[]
) AS new (
    namespace, incarnation, time, kind, writer, outcome_run_id, last_offset, record_count,
    items_before, bytes_before, topic, sizes, data
);

-- name: read_marks
-- Measures the rows of a range without reading their records. The sizes are JSON, since the driver
-- cannot decode an array inside the rows of a repeated query.
SELECT last_offset - record_count + 1, items_before, bytes_before, time, to_json(sizes)::text
FROM tailrace.records
WHERE namespace = $1 AND incarnation = $2 AND last_offset >= $3 AND last_offset <= (
    SELECT last_offset FROM tailrace.records
    WHERE namespace = $1 AND incarnation = $2 AND last_offset >= $4::bigint - 1
    ORDER BY last_offset LIMIT 1
)
ORDER BY last_offset;

-- name: marks_around
-- By binary search: the first row with $5 items and $6 bytes before it that was written after $7,
-- and the row before that one. At either end of the range, one of the two may lie outside it.
WITH RECURSIVE search (low, high) AS (
    SELECT (
        SELECT greatest(last_offset - record_count + 1, $3) FROM tailrace.records
        WHERE namespace = $1 AND incarnation = $2 AND last_offset >= $3
        ORDER BY last_offset LIMIT 1
    ), $4::bigint
    UNION ALL
    SELECT CASE WHEN is_reached THEN low ELSE least(last_offset + 1, high) END,
        CASE WHEN is_reached THEN last_offset - record_count + 1 ELSE high END
    FROM search, LATERAL (
        SELECT last_offset, record_count,
            items_before >= $5 AND bytes_before >= $6 AND (time > $7) IS NOT false AS is_reached
        FROM tailrace.records
        WHERE namespace = $1 AND incarnation = $2 AND last_offset >= (low + high) / 2
        ORDER BY last_offset LIMIT 1
    ) probe
    WHERE low < high
)
SELECT last_offset - record_count + 1, items_before, bytes_before, time, to_json(sizes)::text
FROM tailrace.records
WHERE namespace = $1 AND incarnation = $2
    AND last_offset >= (SELECT greatest(max(low) - 1, $3) FROM search)
ORDER BY last_offset LIMIT 2;

-- name: record_of_writer
-- The first row in a range, if there is one.
SELECT last_offset FROM tailrace.records
WHERE namespace = $1 AND incarnation = $2 AND writer = $5 AND last_offset >= $3 AND last_offset <= (
    SELECT last_offset FROM tailrace.records
    WHERE namespace = $1 AND incarnation = $2 AND last_offset >= $4::bigint - 1
    ORDER BY last_offset LIMIT 1
)
ORDER BY last_offset LIMIT 1;

-- name: read_record_range
-- As many rows as fit in $5 bytes, and always the first.
SELECT first_offset, kind, topic, data, outcome_run_id, sizes IS NULL FROM (
    SELECT *, last_offset - record_count + 1 AS first_offset,
        sum(octet_length(data)) OVER (ORDER BY last_offset) AS bytes
    FROM tailrace.records
    WHERE namespace = $1 AND incarnation = $2 AND last_offset >= $3 AND last_offset <= (
        SELECT last_offset FROM tailrace.records
        WHERE namespace = $1 AND incarnation = $2 AND last_offset >= $4::bigint - 1
        ORDER BY last_offset LIMIT 1
    )
) page
WHERE bytes <= $5::bigint OR first_offset <= $3
ORDER BY last_offset;

-- name: read_records_at
-- The same, for offsets that are not consecutive. Each row is given once, for the first of them
-- that it holds. One that holds other records too counts for no bytes.
SELECT first_offset, kind, topic, data, outcome_run_id, is_whole FROM (
    SELECT r.*, place, sum(octet_length(data)) FILTER (
        WHERE (wanted, $3[place + record_count - 1]) = (first_offset, last_offset)
    ) OVER (ORDER BY place) AS bytes
    FROM unnest($3::bigint[]) WITH ORDINALITY AS asked (wanted, place), LATERAL (
        SELECT last_offset - record_count + 1 AS first_offset, last_offset, record_count, kind,
            topic, data, outcome_run_id, sizes IS NULL AS is_whole
        FROM tailrace.records
        WHERE namespace = $1 AND incarnation = $2 AND last_offset >= wanted
        ORDER BY last_offset LIMIT 1
    ) r
    WHERE first_offset <= wanted AND (place = 1 OR $3[place - 1] < first_offset)
) page
WHERE place = 1 OR coalesce(bytes, 0) <= $4::bigint
ORDER BY place;

-- name: scan_forwards
-- The first matches, by looking at every row: quick where matches are dense.
SELECT ARRAY(
    SELECT generate_series(greatest(last_offset - record_count + 1, $3), least(
        last_offset + 1, $4, (
            SELECT withdrawn_from FROM tailrace.writers w
            WHERE $8 AND (w.namespace, w.incarnation, w.number) = ($1, $2, r.writer)
                AND withdrawn_from IS NOT NULL
        )
    ) - 1)
    FROM tailrace.records r
    WHERE namespace = $1 AND incarnation = $2 AND last_offset >= $3 AND last_offset <= (
            SELECT last_offset FROM tailrace.records
            WHERE namespace = $1 AND incarnation = $2 AND last_offset >= $4::bigint - 1
            ORDER BY last_offset LIMIT 1
        )
        AND (
            kind <> 'data'
            OR cardinality($5::text[]) + cardinality($6::text[]) = 0 OR topic = ANY ($5)
            OR EXISTS (SELECT FROM unnest($6) AS prefix WHERE starts_with(topic, prefix))
        )
    ORDER BY last_offset LIMIT $7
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
        SELECT found FROM wanted, LATERAL (
            SELECT generate_series(greatest(last_offset - record_count + 1, $3), least(
                last_offset + 1, $4, (
                    SELECT withdrawn_from FROM tailrace.writers w
                    WHERE $8 AND (w.namespace, w.incarnation, w.number) = ($1, $2, r.writer)
                        AND withdrawn_from IS NOT NULL
                )
            ) - 1) AS found
            FROM tailrace.records r
            WHERE namespace = $1 AND incarnation = $2 AND r.topic IS NOT NULL
                AND (r.topic, last_offset) >= (wanted.topic, $3)
                AND (r.topic, last_offset) <= (wanted.topic, (
                    SELECT last_offset FROM tailrace.records
                    WHERE namespace = $1 AND incarnation = $2 AND last_offset >= $4::bigint - 1
                    ORDER BY last_offset LIMIT 1
                ))
            ORDER BY r.topic, last_offset LIMIT $7
        ) of_topic
    ) UNION ALL (
        SELECT last_offset FROM tailrace.records
        WHERE namespace = $1 AND incarnation = $2 AND kind <> 'data'
            AND last_offset >= $3 AND last_offset < $4
        ORDER BY last_offset LIMIT $7
    )
    ORDER BY found LIMIT $7
);

-- name: scan_backwards
-- The newest data records that match and are not withdrawn, by looking at every row.
SELECT ARRAY(
    SELECT generate_series(least(
        last_offset + 1, $4, ($8::jsonb ->> r.writer::text)::bigint, (
            SELECT withdrawn_from FROM tailrace.writers w
            WHERE (w.namespace, w.incarnation, w.number) = ($1, $2, r.writer)
                AND withdrawn_from IS NOT NULL
        )
    ) - 1, greatest(last_offset - record_count + 1, $3), -1)
    FROM tailrace.records r
    WHERE namespace = $1 AND incarnation = $2 AND last_offset >= $3 AND last_offset <= (
            SELECT last_offset FROM tailrace.records
            WHERE namespace = $1 AND incarnation = $2 AND last_offset >= $4::bigint - 1
            ORDER BY last_offset LIMIT 1
        )
        AND kind = 'data'
        AND (
            cardinality($5::text[]) + cardinality($6::text[]) = 0 OR topic = ANY ($5)
            OR EXISTS (SELECT FROM unnest($6) AS prefix WHERE starts_with(topic, prefix))
        )
    ORDER BY last_offset DESC LIMIT $7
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
    SELECT found FROM wanted, LATERAL (
        SELECT generate_series(least(
            last_offset + 1, $4, ($8::jsonb ->> r.writer::text)::bigint, (
                SELECT withdrawn_from FROM tailrace.writers w
                WHERE (w.namespace, w.incarnation, w.number) = ($1, $2, r.writer)
                    AND withdrawn_from IS NOT NULL
            )
        ) - 1, greatest(last_offset - record_count + 1, $3), -1) AS found
        FROM tailrace.records r
        WHERE namespace = $1 AND incarnation = $2 AND r.topic IS NOT NULL
            AND (r.topic, last_offset) >= (wanted.topic, $3)
            AND (r.topic, last_offset) <= (wanted.topic, (
                SELECT last_offset FROM tailrace.records
                WHERE namespace = $1 AND incarnation = $2 AND last_offset >= $4::bigint - 1
                ORDER BY last_offset LIMIT 1
            ))
        ORDER BY r.topic DESC, last_offset DESC LIMIT $7
    ) of_topic
    ORDER BY found DESC LIMIT $7
);
