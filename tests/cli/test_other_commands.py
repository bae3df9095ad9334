import socket
from importlib.metadata import version


def test_a_channel_is_notified_read_and_listed(tailrace):
    tailrace("channel", "notify", "c", "--position", "p", "--metadata", "k=1")
    tailrace("channel", "notify", "c", "--counter", 5)
    assert tailrace("channel", "tail", "c", "--no-follow").out == '   1  p  {"k": 1}\n   5\n'
    assert tailrace("channel", "describe", "c", "--json").values[0]["retained_count"] == 2
    assert tailrace("channel", "list").out.splitlines()[1].split()[:2] == ["c", "5"]


def test_a_linked_channel_is_followed_until_its_run_closes(tailrace, spawn):
    tailrace("workflow", "start", "T", "--id", "w")
    tailrace("channel", "notify", "c", "--workflow", "w")
    tailing = spawn("channel", "tail", "c", "--workflow", "w")
    assert tailing.stdout.readline() == "   1\n"
    tailrace("workflow", "terminate", "w")
    assert tailing.wait(30) == 0


def test_a_callback_that_is_not_allowed_names_the_flag(tailrace, server):
    assert "--callback-allow" in tailrace("channel", "register", "c", server.url, status=1).err
    tailrace("channel", "unregister", "c", "absent")


def test_a_namespace_is_created_changed_and_listed(tailrace, api):
    name = f"{api.namespace}-2"
    tailrace("namespace", "create", name, "--retention", "1h", "--set", "stream.enabled=true")
    tailrace("namespace", "update", name, "--set", "stream.enabled=null")
    (described,) = tailrace("namespace", "describe", "--namespace", name, "--json").values
    assert (described["retention"], described["settings"]["stream.enabled"]) == ("3600s", False)
    assert name in tailrace("namespace", "list", "--limit", 0).out
    misspelt = tailrace("namespace", "update", name, "--set", "stream.enabld=true", status=1)
    assert "stream.enabled" in misspelt.err


def test_a_server_that_is_away_has_its_own_status_and_advice(tailrace):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        flags = ["--url", f"http://127.0.0.1:{reserved.getsockname()[1]}", "--retry-timeout", 0]
        for words in (["workflow", "list"], ["stream", "tail", "s"]):
            assert "tailrace-server start" in tailrace(*words, *flags, status=5).err


def test_the_version_and_the_usage_need_no_server(tailrace):
    assert tailrace("--version").out.strip() == version("tailrace")
    assert "usage: tailrace stream" in tailrace("stream", status=2).err
