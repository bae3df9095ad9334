-- name: signing_secret
-- The same for every node, and never changed.
SELECT secret FROM tailrace.signing_secret;

-- name: find_namespace
-- One namespace, or no row.
SELECT version, definition FROM tailrace.namespaces WHERE name = $1;

-- name: changed_namespaces
-- Those of the given namespaces whose version is not the given one.
SELECT stored.version, stored.definition
FROM unnest($1::text[], $2::bigint[]) AS known (name, version),
LATERAL (SELECT * FROM tailrace.namespaces WHERE name = known.name OFFSET 0) stored
WHERE stored.version <> known.version;

-- name: list_namespaces
-- A page in name order after $1, of those named in $2, or of all if that is null.
SELECT version, definition
FROM tailrace.namespaces
WHERE name > $1 AND ($2::text[] IS NULL OR name = ANY ($2))
ORDER BY name
LIMIT $3;

-- name: create_namespace
-- Returns no row if the name is taken.
INSERT INTO tailrace.namespaces (name, definition) VALUES ($1, $2)
ON CONFLICT DO NOTHING
RETURNING version, definition;

-- name: lock_namespace
-- Changes to one namespace take turns, so none undoes another.
SELECT version, definition FROM tailrace.namespaces WHERE name = $1 FOR NO KEY UPDATE;

-- name: replace_namespace
-- Raises the version, by which other nodes notice the change.
UPDATE tailrace.namespaces SET version = version + 1, definition = $2 WHERE name = $1
RETURNING version, definition;
