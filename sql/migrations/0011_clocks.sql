-- One row for each namespace that skips time: how far it is ahead of the database.
CREATE TABLE tailrace.clocks (
    namespace text COLLATE "C" PRIMARY KEY,
    state bytea NOT NULL
) WITH (fillfactor = 50);
