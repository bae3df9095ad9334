-- The one clock. Every time that is stored or compared comes from here, so a test can move it.
CREATE FUNCTION tailrace.now() RETURNS timestamptz
    LANGUAGE sql VOLATILE PARALLEL SAFE
    AS 'SELECT clock_timestamp()';

-- The key that signs task tokens and read tokens, shared by every node of this database.
CREATE TABLE tailrace.signing_secret (
    only_row boolean PRIMARY KEY DEFAULT true,
    secret bytea NOT NULL,
    CONSTRAINT signing_secret_has_one_row CHECK (only_row)
);

-- Without an extension, UUIDs are the only source of strong randomness: 122 bits each.
INSERT INTO tailrace.signing_secret (secret)
VALUES (sha256(
    uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid())
));

-- `definition` is JSON with only what was set, so the rest follows the server's defaults.
CREATE TABLE tailrace.namespaces (
    name text COLLATE "C" PRIMARY KEY,
    version bigint NOT NULL DEFAULT 1,
    definition bytea NOT NULL
);

INSERT INTO tailrace.namespaces (name, definition)
VALUES ('default', '{"name":"default","stream":{"enabled":true}}');
