import signal

import pytest

HOSTILE = "\x1b]0;title\x07\x9b2J\u202e\nnext"


@pytest.fixture(autouse=True)
def stream(tailrace):
    assert tailrace("stream", "create", "s", "--json").values[0]["created"]


def bodies(tailrace, *flags):
    records = tailrace("stream", "tail", "s", "--no-follow", "--json", *flags).values
    return [record["body"] for record in records]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_line_becomes_a_record(tailrace, encoding):
    ran = tailrace("stream", "append", "s", "--json", stdin="é\r\n\n1\nlast".encode(encoding))
    assert ran.values == [{"count": 4, "next_offset": 4}]
    assert bodies(tailrace) == ["é", "", "1", "last"]


@pytest.mark.parametrize(("bad", "complaint"), [(b"{", "not JSON"), (b'"\xff"', "not UTF-8")])
def test_a_bad_line_is_named_and_those_before_it_are_kept(tailrace, bad, complaint):
    lines = b'{"a": 1}\n\n%b\n2\n' % bad
    ran = tailrace("stream", "append", "s", "--format", "json", stdin=lines, status=2)
    assert f"line 3 is {complaint}" in ran.err
    assert bodies(tailrace) == [{"a": 1}]


def test_tail_takes_the_read_options(tailrace):
    assert bodies(tailrace) == []
    tailrace("stream", "append", "s", "--topic", "a", stdin=b"0\n1\n")
    tailrace("stream", "append", "s", "--topic", "b", stdin=b"2\n")
    assert bodies(tailrace, "--topic", "a", "--last", 1) == ["1"]
    assert bodies(tailrace, "--from-offset", 1, "--to-offset", 2) == ["1"]
    assert bodies(tailrace, "--new") == []


def test_a_stream_that_failed_fails_its_tail(tailrace):
    tailrace("stream", "close", "s", "--failure", "out of ink")
    ran = tailrace("stream", "tail", "s", status=4)
    assert ran.out == "   0  -- failed: out of ink\n" and "out of ink" in ran.err
    assert "stream_closed" in tailrace("stream", "append", "s", stdin=b"late", status=1).err


def test_a_stream_is_truncated_described_listed_and_deleted(tailrace):
    tailrace("stream", "append", "s", stdin=b"a\nb\n")
    tailrace("stream", "truncate", "s", 1)
    assert tailrace("stream", "describe", "s", "--json").values[0]["base_offset"] == 1
    assert tailrace("stream", "list").out.splitlines()[1].split()[:4] == ["s", "open", "1", "2"]
    tailrace("stream", "delete", "s")
    tailrace("stream", "tail", "s", status=3)
    assert "--workflow" in tailrace("stream", "tail", status=2).err


def test_users_text_cannot_drive_the_terminal(tailrace, api):
    api.post("streams/s/records", records=[{"body": HOSTILE}, {"body": {HOSTILE: 1}}])
    api.post("streams/s/close", failure={"message": HOSTILE})
    api.post("workflows/w", workflow_type="T", task_queue="q", memo={HOSTILE: HOSTILE})
    tail, as_json = [tailrace("stream", "tail", "s", *it, status=4) for it in ([], ["--json"])]
    others = [tailrace("workflow", verb, "w") for verb in ("describe", "show")]
    for ran in (tail, as_json, *others):
        assert (ran.out + ran.err).replace("\n", "").isprintable() and "\nnext" not in ran.out
    assert as_json.values[0]["body"] == HOSTILE


def test_lines_reach_a_follower_as_they_are_typed(spawn):
    appending, tailing = spawn("stream", "append", "s"), spawn("stream", "tail", "s")
    print("first", file=appending.stdin, flush=True)
    assert tailing.stdout.readline() == "   0  first\n"

    tailing.stdout.close()
    print("to a closed pipe", file=appending.stdin, flush=True)
    assert (tailing.wait(30), tailing.stderr.read()) == (141, "")
    appending.send_signal(signal.SIGINT)
    assert (appending.wait(30), appending.stderr.read()) == (130, "")


def test_append_stops_at_a_refusal_without_waiting_for_more_input(tailrace, spawn):
    tailrace("stream", "close", "s")
    appending = spawn("stream", "append", "s")
    print("late", file=appending.stdin, flush=True)
    assert appending.wait(30) == 1 and "stream_closed" in appending.stderr.read()
