"""A callback that was failing in release 0.1 is listed as failing after the upgrade."""

from datetime import timedelta

from tests.support import eventually, release
from tests.support.server import free_port


def test_a_callback_that_was_given_up_is_listed(postgres, start_server):
    nobody = f"http://127.0.0.1:{free_port()}"
    database = postgres.create_database(migrated=False)
    old = start_server("--callback-allow", nobody, database=database, **release.server())
    api = old.namespace()
    for channel in ("failing", "quiet"):
        api.post(f"channels/{channel}/listeners", callback={"url": nobody})
    api.post("channels/failing/notify")
    eventually(lambda: api.get("channels/failing")["listeners"][0]["last_error"])
    # Once it is given up, nothing writes its row again.
    database.advance_clock(timedelta(hours=25))
    eventually(lambda: not api.get("channels/failing")["listeners"][0]["in_flight_counter"])
    old.stop()

    api = api.on(start_server(database=database))

    assert [it["channel"] for it in api.get("failing-callbacks")["callbacks"]] == ["failing"]
