-- name: writers_of_producer
-- Every attempt of one producer on a stream.
SELECT incarnation, producer_id, turn FROM tailrace.writers
WHERE namespace = $1 AND incarnation = $2 AND producer_id = $3;

-- name: writers_of_clients
-- Bounded by the limit on client producers.
SELECT incarnation, producer_id, turn FROM tailrace.writers
WHERE namespace = $1 AND incarnation = $2 AND run_id IS NULL;

-- name: writers_of_run
-- A run's writers whose producer id starts with $3. No producer id reaches the upper bound.
SELECT incarnation, producer_id, turn FROM tailrace.writers
WHERE run_id = $2 AND producer_id >= $3 AND producer_id < $3 || '~' AND namespace = $1;

-- name: consumers_of
-- Bounded by the limit on consumers.
SELECT run_id FROM tailrace.consumers WHERE namespace = $1 AND incarnation = $2;

-- name: consumers_to_wake
-- A run whose task has not started yet will look at the stream when it does, so it is left out.
SELECT c.run_id, c.workflow_id FROM tailrace.consumers c
WHERE c.namespace = $1 AND c.incarnation = $2 AND NOT EXISTS (
    SELECT FROM tailrace.executions e
    WHERE (e.namespace, e.execution_id, e.kind) = ($1, c.workflow_id, 'workflow') AND e.task_waiting
    OFFSET 0
);

-- name: closed_streams_of
-- A chain's streams that closed at or after $3.
SELECT chain, name FROM tailrace.streams
WHERE owner_chain = $2 AND namespace = $1 AND close_time >= $3 LIMIT $4;

-- name: bytes_of_chain
-- Streams that hold nothing are left out.
SELECT incarnation, stored_bytes FROM tailrace.streams
WHERE owner_chain = $2 AND namespace = $1 AND stored_bytes > 0;

-- name: newest_writers
-- At most $3 of a stream's writers, the last to join first.
SELECT state FROM tailrace.writers
WHERE namespace = $1 AND incarnation = $2 ORDER BY number DESC LIMIT $3;

-- name: streams_of_owner
-- By name, and of two with one name, the adopted stream first.
SELECT state FROM tailrace.streams
WHERE owner_chain = $2 AND namespace = $1 AND name >= $3 AND (name, chain <> '') > ($3, $4)
ORDER BY name, chain LIMIT $5;
