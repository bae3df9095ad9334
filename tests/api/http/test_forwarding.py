from contextlib import ExitStack

import pytest

from tests.support import Server, eventually, free_port, refused
from tests.support.api import answer
from tests.support.probe import COMMAND
from tests.support.tokens import SECRET, bearer, token


@pytest.fixture(scope="module")
def clusters(postgres, tmp_path_factory):
    ports = {"east": free_port(), "west": free_port(), "down": free_port()}
    peers = [f"--peer={name}=http://127.0.0.1:{port}" for name, port in ports.items()]
    with ExitStack() as stack:

        def start(name):
            database = stack.enter_context(postgres.create_database())
            flags = ["--cluster-name", name, "--auth-secret", SECRET, *peers]
            folder = tmp_path_factory.mktemp(name)
            return stack.enter_context(
                Server(folder, flags, database, port=ports[name], command=COMMAND)
            )

        yield start("east"), start("west")


@pytest.fixture
def west(clusters):
    """A namespace on the cluster where it is active."""
    api = clusters[1].namespace(token=token("*:admin"))
    api.configure(active_cluster="west")
    return api


@pytest.fixture
def east(clusters, west):
    """The same namespace on the other cluster."""
    api = clusters[0].namespace(name=west.namespace, token=token("*:admin"))
    api.configure(active_cluster="west")
    return api


def test_a_call_runs_on_the_active_cluster_only(east, west):
    assert east.get("probes/a%2Fb%20%25", topic=["x", "y z"])["query"]["topic"] == ["x", "y z"]
    assert west.get("probes/a%2Fb%20%25/tally")["count"] == 2
    assert east.get("probes/a%2Fb%20%25/tally")["count"] == 0
    assert east.post("probes/p", input={"é": 2**70})["body"]["input"] == {"é": 2**70}


@pytest.mark.parametrize("error", ["WrongState", "Exhausted", "Unavailable"])
def test_errors_come_back_as_the_active_cluster_gave_them(east, west, error):
    direct, relayed = (api.http.post(f"probes/p?refuse={error}") for api in (west, east))
    assert (relayed.status_code, relayed.json()) == (direct.status_code, direct.json())
    assert relayed.headers.get("retry-after") == direct.headers.get("retry-after")


def test_an_event_stream_is_relayed_and_resumes(east):
    with east.sse("probes/p/sse", items=3, last_event_id="1") as reader:
        assert [item["number"] for item in reader.until_end()] == [2, 3]
    with east.sse("probes/p/sse", items=3, last_event_id="3") as reader:
        assert reader.response.status_code == 204


def test_events_are_relayed_live_and_a_hangup_travels_back(east, west):
    with east.sse("probes/live/sse", items=1, then="wait") as reader:
        assert reader.next().data["number"] == 1
    eventually(lambda: west.get("probes/live/tally")["count"] == 1)


@pytest.mark.parametrize("when", ["refuse", "then"])
def test_a_passing_error_still_breaks_the_reader(east, when):
    with east.sse("probes/p/sse", **{when: "Unavailable"}) as reader:
        (problem,) = reader
    assert (problem.data["code"], reader.broken) == ("unavailable", True)


def test_clusters_that_disagree_do_not_loop(east, west):
    west.configure(active_cluster="east")
    with refused(503, match="disagree"):
        east.post("probes/p")


def test_an_unreachable_cluster_is_named_and_can_be_left(east):
    east.configure(active_cluster="down")
    with refused(503, match="'down'"):
        east.post("probes/p")
    east.configure(active_cluster="east")
    assert east.post("probes/p")["id"] == "p"


def test_a_read_token_is_checked_by_the_cluster_that_made_it(east):
    made = east.post("read-tokens", sources=["streams/s"])["token"]
    with refused(403, match="read token only reads"):
        answer(east.http.get("probes/p", headers=bearer(made)))
    with refused(401):
        answer(east.http.get("probes/p", headers=bearer(made + "A")))
