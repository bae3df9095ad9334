"""Ways to make a test's own database slow to write, while it goes on answering."""

from contextlib import contextmanager

from tests.support.postgres import Database

_WAIT_FOR_THE_TEST = """
    CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        WHILE NOT pg_try_advisory_xact_lock_shared(1) LOOP PERFORM pg_sleep(0.01); END LOOP;
        RETURN NULL;
    END $$;
    CREATE CONSTRAINT TRIGGER stall AFTER INSERT OR UPDATE ON tailrace.streams
        INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION stall();
    CREATE CONSTRAINT TRIGGER stall AFTER INSERT OR UPDATE ON tailrace.executions
        INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION stall();
    SELECT pg_advisory_lock(1);
"""
_IS_STALLED = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event = 'PgSleep'
"""


@contextmanager
def stalled_commits(database):
    """A commit hangs, as when a synchronous standby is gone. Yields a test of whether one does."""
    database.execute(_WAIT_FOR_THE_TEST)
    try:
        yield lambda: database.value(_IS_STALLED)
    finally:
        database.execute("SELECT pg_advisory_unlock(1)")


@contextmanager
def open_transaction(database, statements):
    """Another session runs the statements and then says nothing, as a frozen node would."""
    other = Database(database.postgres, database.name)
    other.execute(f"BEGIN; {statements}")
    try:
        yield
    finally:
        other.execute("ROLLBACK")
        other.disconnect()
