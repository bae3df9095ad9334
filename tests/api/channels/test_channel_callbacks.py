import asyncio
from base64 import b64encode
from datetime import timedelta

import pytest
from standardwebhooks import Webhook

from app.config import Config
from app.engine.channel.callbacks import Attempt
from app.engine.channel.calls import Endpoint
from app.engine.channel.notification import Notification
from app.engine.errors import Invalid
from app.services.callbacks import Poster
from app.services.outbound import Outbound
from tests.support import eventually, refused
from tests.support.channels import LOOPBACK, Hook
from tests.support.worker import continue_as_new


def listener(api, channel):
    return api.get(channel)["listeners"][-1]


def test_a_stalled_callback_gets_the_newest_next_and_delays_no_other(api, channel, hook):
    hook.register(api, channel)
    api.post(f"{channel}/notify")
    assert hook.next().answer() == 1
    api.post(f"{channel}/notify")
    stalled = hook.next()
    api.post(f"{channel}/notify")
    api.post(f"{channel}/notify")
    eventually(lambda: listener(api, channel)["pending_counter"] == 4)
    before = api.get("workflows/w")["channels"]
    with Hook() as late:
        late.register(api, channel, "late")
        assert late.next().answer() == 4
    assert api.get("workflows/w")["channels"] == before
    assert [stalled.answer(), hook.next().answer()] == [2, 4]


def test_posts_are_signed_and_secrets_are_never_shown(api, channel, hook):
    secret = "whsec_" + b64encode(b"k" * 32).decode()
    for _ in range(2):
        hook.register(api, channel, secret=secret, headers={"X-Key": "hidden"})
    with refused(409):
        hook.register(api, channel)
    api.post(f"{channel}/notify")
    post = hook.next()
    assert Webhook(secret).verify(post.body, post.headers)["counter"] == post.answer()
    assert post.headers["x-key"] == "hidden"
    assert not any(it in str(api.get(channel)) for it in (secret, "hidden"))
    api.delete(f"{channel}/listeners/l")
    assert all(it["kind"] == "workflow" for it in api.get(channel)["listeners"])


def test_posts_outlive_their_run(api, worker, hook):
    hook.register(api, "workflows/w/channels/c")
    api.post("workflows/w/channels/c/notify")
    api.post("workflows/w/channels/c/notify")
    api.post("workflows/w/terminate")
    assert [hook.next().answer(), hook.next().answer()] == [1, 2]


def test_retries_survive_a_restart_and_end_after_a_day_or_a_410(start_server, database, hook):
    server = start_server("--callback-allow", LOOPBACK)
    api, channel = server.namespace(), "channels/c"
    hook.register(api, channel)
    api.post(f"{channel}/notify")
    hook.next().answer(503, {"Retry-After": "600"})
    eventually(lambda: listener(api, channel)["attempts"] == 1)
    api.post(f"{channel}/notify")
    eventually(lambda: listener(api, channel)["pending_counter"] == 2)
    server.restart()
    database.advance_clock(timedelta(minutes=10))
    assert hook.next().answer() == 2
    api.post(f"{channel}/notify")
    hook.next().answer(307, {"Location": hook.url})
    retry = hook.next()
    database.advance_clock(timedelta(days=1))
    retry.answer(500)
    eventually(lambda: listener(api, channel)["in_flight_counter"] is None)
    assert listener(api, channel)["delivered_counter"] == 2
    api.post(f"{channel}/listeners/l/retry-now")
    assert listener(api, channel)["in_flight_counter"] == 3
    api.post(f"{channel}/notify")
    while (post := hook.next()).notification["counter"] != 4:
        post.answer()
    post.answer(410)
    eventually(lambda: api.get(channel)["listeners"] == [])


@pytest.mark.parametrize("exists_first", [True, False])
def test_a_stream_notifies_each_change_once(api, hook, exists_first):
    if exists_first:
        api.post("streams/s")
    hook.register(api, "channels/stream%2Fs")
    api.post("streams/s")
    for sequence in (1, 2, 3, 3):
        api.post("streams/s/records", records=[{"body": 1}], producer_id="p", sequence=sequence)
    api.post("streams/s/close")
    api.post("streams/s/close")
    while (post := hook.next()).answer() < 4:
        pass
    assert post.notification["metadata"] == {"closed": True}
    assert api.get("channels/stream%2Fs")["latest"] == post.notification
    api.delete("streams/s")


def test_an_owned_streams_callback_follows_the_chain_and_wakes_nobody(api, worker, hook):
    hook.register(api, "workflows/w/channels/stream%2Fo")
    api.post("workflows/w/signal/go")
    worker.run(continue_as_new())
    worker.run()
    with api.sse("workflows/w/channels/stream%2Fo/notifications/sse") as reader:
        api.post("workflows/w/streams/o/records", records=[{"body": 1}])
        assert hook.next().answer() == reader.next().data["counter"] == 1
        assert worker.tasks() == []
        api.post("workflows/w/terminate")
        assert reader.until_end()[-1]["metadata"] == {"closed": True}
    assert hook.next().answer() == 2


def test_a_stream_that_is_deleted_as_it_closes_still_posts_the_close(api, worker, hook):
    hook.register(api, "workflows/w/channels/stream%2Fo")
    api.delete("workflows/w")
    post = hook.next()
    assert (post.answer(), post.notification["metadata"]) == (1, {"closed": True})


def test_a_bad_callback_changes_nothing(api, hook):
    with refused(400, match="--callback-allow"):
        api.post("channels/c/listeners", callback={"url": hook.url.replace("http", "https")})
    for bad in ({"headers": {"Host": "a"}}, {"headers": {"A": "b\r\nC: d"}}, {"secret": "whsec_!"}):
        with refused(400, match=next(iter(bad))):
            hook.register(api, "channels/c", **bad)
    assert api.get("channels")["channels"] == []


async def test_only_a_named_host_may_resolve_to_loopback(hook):
    asked = []

    async def resolver(host):
        asked.append(host)
        return ["127.0.0.1"]

    poster = Poster(
        ["http://*.example.test:*", "http://named.test:*"], Outbound(Config()), resolver
    )

    def attempt(host):
        endpoint = Endpoint(url=hook.url.replace("127.0.0.1", host))
        return Attempt(endpoint, Notification(channel="c", counter=1), "msg")

    for host, why in [("a.example.test", "not public"), ("a.b.example.test", "does not post")]:
        with pytest.raises(Invalid, match=why):
            await poster.check(attempt(host).endpoint.url)
        assert why in (await poster.post(attempt(host))).error
    assert hook.posts.empty()
    posting = asyncio.create_task(poster.post(attempt("named.test")))
    (post := await asyncio.to_thread(hook.next)).answer()
    assert (await posting).outcome == "delivered"
    assert post.headers["host"] == f"named.test:{hook.server_port}"
    assert asked.count("named.test") == 1


def test_a_failing_callback_can_be_retried_now(api, channel, hook):
    hook.register(api, channel)
    assert api.post(f"{channel}/listeners/l/retry-now") == {"retried": False}
    api.post(f"{channel}/notify")
    hook.next().answer(503, {"Retry-After": "3600"})
    eventually(lambda: listener(api, channel)["attempts"] == 1)
    assert api.post(f"{channel}/listeners/l/retry-now") == {"retried": True}
    assert hook.next().answer() == 1
    with refused(404):
        api.post(f"{channel}/listeners/other/retry-now")
