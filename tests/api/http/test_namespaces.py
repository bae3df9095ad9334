from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import Api, eventually, refused
from tests.support.api import answer

NAMESPACES = "/api/v1/namespaces"


def test_a_first_start_has_a_default_namespace_with_streams_on(server):
    described = answer(server.http.get(f"{NAMESPACES}/default"))
    assert (described["retention"], described["active_cluster"]) == ("604800s", None)
    assert described["settings"]["stream.enabled"] is True
    assert described["settings"]["frontend.visibilityRPS"] == 100


def test_a_new_namespace_has_streams_off_and_its_name_to_itself(server):
    created = answer(server.http.post(NAMESPACES, json={"name": "é/1", "retention": "3d"}))
    assert (created["retention"], created["settings"]["stream.enabled"]) == ("259200s", False)
    assert answer(server.http.get(f"{NAMESPACES}/%C3%A9%2F1")) == created
    with refused(409, "already_exists"):
        answer(server.http.post(NAMESPACES, json={"name": "é/1"}))


def test_the_wildcard_of_permissions_is_no_name(server):
    with refused(400, match="every namespace"):
        answer(server.http.post(NAMESPACES, json={"name": "*"}))


def test_an_unknown_namespace_says_how_to_make_it(server):
    with refused(404, "not_found", "create it"):
        answer(server.http.get(f"{NAMESPACES}/absent"))


def test_a_change_keeps_the_rest_and_null_restores_a_default(api):
    api.configure({"stream.maxBatchBytes": 10, "channel.retention": "2m"}, retention="1h")
    changed = api.configure({"stream.maxBatchBytes": None})
    assert changed == api.get("")
    assert changed["retention"] == "3600s"
    assert changed["settings"]["channel.retention"] == "120s"
    assert changed["settings"]["stream.maxBatchBytes"] == 2 * 1024 * 1024
    assert api.configure(retention=None)["retention"] == "604800s"


def test_a_description_can_be_sent_back_as_a_change(api):
    described = api.get("")
    assert api.configure(**described) == described


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"settings": {"stream.enabeld": True}}, 'the nearest is "stream.enabled"'),
        ({"settings": {"stream": {"enabled": True}}}, 'Unknown setting "stream"'),
        ({"settings": {"stream.enabled": "yes"}}, '"stream.enabled" is not valid'),
        ({"settings": {"frontend.namespaceRPS": -1}}, '"frontend.namespaceRPS" is not valid'),
        ({"settings": {"channel.retention": "soon"}}, "not a duration"),
        ({"retention": 0}, "above zero"),
        ({"name": "other"}, "cannot be renamed"),
        ({"active_cluster": "west"}, "--peer"),
    ],
)
def test_a_bad_change_changes_nothing(api, change, cause):
    before = api.get("")
    with refused(400, "invalid_argument", cause):
        api.configure(**{"retention": "1h"} | change)
    assert api.get("") == before


def test_concurrent_changes_all_hold(api):
    numbers = [key for key, value in api.get("")["settings"].items() if type(value) is int]
    changes = {key: 500 + index for index, key in enumerate(numbers)}
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda key: api.configure({key: changes[key]}), changes))
    assert changes.items() <= api.get("")["settings"].items()


def test_pages_list_every_namespace_once_in_order(server):
    made = {server.namespace().namespace for _ in range(3)}
    names, query = [], {"page_size": 2}
    while True:
        page = answer(server.http.get(NAMESPACES, params=query))
        names += [namespace["name"] for namespace in page["namespaces"]]
        if page["next_page_token"] is None:
            break
        query["next_page_token"] = page["next_page_token"]
    assert names == sorted(set(names))
    assert made <= set(names)
    with refused(400, match="next_page_token"):
        answer(server.http.get(NAMESPACES, params={"next_page_token": "AAAA"}))


def test_another_node_sees_a_new_namespace_at_once_and_a_change_soon(server, start_server):
    other = start_server("--database-url", server.database.url)
    there = Api(other.url, "shared")
    with refused(404):
        there.get("")
    here = server.namespace(name="shared")
    assert there.get("") == here.get("")
    changed = here.configure({"stream.enabled": False})
    eventually(lambda: there.get("") == changed)
