import shutil
import signal

import pytest

from tests.sdk.client import shop

TEA = '{"name": "tea", "cents": 300}'


@pytest.fixture
def worker(spawn, tmp_path):
    """Its project has a package `app`, as the server has."""
    (tmp_path / "app").mkdir()
    (tmp_path / "app" / "__init__.py").touch()
    shutil.copy(shop.__file__, tmp_path / "app")
    return spawn("worker", "app.shop", cwd=tmp_path)


def test_a_projects_worker_runs_what_the_commands_ask_for(tailrace, worker):
    (started,) = tailrace("workflow", "start", "Cart", "--id", "a/b", "--json").values
    assert started["workflow_id"] == "a/b" and started["started"]
    tailrace("workflow", "signal", "a/b", "add", "--input", TEA)
    assert "250" in tailrace("workflow", "update", "a/b", "discount", "--input", 50).out
    assert "tea" in tailrace("workflow", "query", "a/b", "item", "--input", 0).out
    assert (
        "positive" in tailrace("workflow", "update", "a/b", "discount", "--input=-1", status=4).err
    )
    tailrace("workflow", "signal", "a/b", "pay")
    assert tailrace("workflow", "result", "a/b").values == [[{"name": "tea", "cents": 250}]]
    assert "WorkflowExecutionCompleted" in tailrace("workflow", "show", "a/b", "--follow").out

    declined = '{"name": "tea", "cents": -1}'
    failed = tailrace("workflow", "start", "Buy", "--input", declined, "--wait", status=4)
    assert "Card: declined" in failed.err and not failed.out

    tailrace("workflow", "start", "Dictation", "--id", "d", "--input", '"a b"')
    assert tailrace("stream", "tail", "--workflow", "d").out.split("\n") == [
        "   0  a",
        "   1  -- superseded (activity_retry): writer 1 from 0",
        "   2  a",
        "   3  b",
        "   4  -- completed: 2",
        "",
    ]
    tailrace("workflow", "reset", "d", "--event-id", 4)
    assert tailrace("workflow", "result", "d").values == [2]

    tailrace("workflow", "start", "Sleeper", "--id", "s")
    tailrace("workflow", "cancel", "s")
    assert "canceled" in tailrace("workflow", "result", "s", status=4).err
    worker.send_signal(signal.SIGTERM)
    assert worker.wait(30) == 0


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        (None, "orders"),
        ("", "no @workflow"),
        ("import absent_library", "absent_library"),
        ("def (", "line 1"),
    ],
)
def test_a_module_that_cannot_be_served_is_explained(spawn, tmp_path, source, complaint):
    if source is not None:
        (tmp_path / "orders.py").write_text(source)
    process = spawn("worker", "orders", cwd=tmp_path)
    _, err = process.communicate(timeout=30)
    assert process.returncode == 2 and complaint in err and "tailrace/" not in err


def test_runs_are_listed_in_columns_or_as_json(tailrace):
    for number, name in enumerate(["注文", "plain"]):
        tailrace("workflow", "start", "T", "--id", name, "--search-attribute", f"N={number}")
    head, plain, wide = tailrace("workflow", "list").out.splitlines()
    assert head.index("STATUS") == plain.index("running") == wide.index("running") + 2
    listed = tailrace("workflow", "list", "--query", "N = 1", "--json").values
    assert [run["workflow_id"] for run in listed] == ["plain"]
    limited = tailrace("workflow", "list", "--limit", 1, "--json")
    assert len(limited.values) == 1 and "--limit 0" in limited.err
    assert tailrace("workflow", "count").values == [2]


def test_a_run_is_described_terminated_and_deleted(tailrace):
    tailrace("workflow", "start", "T", "--id", "w", "--memo", "by=me", "--run-timeout", "1h")
    rows = [line.split() for line in tailrace("workflow", "describe", "w").out.splitlines()]
    assert ["status", "running"] in rows and ["memo.by", "me"] in rows
    assert "already_started" in tailrace("workflow", "start", "T", "--id", "w", status=1).err
    tailrace("workflow", "terminate", "w", "--reason", "enough")
    assert "enough" in tailrace("workflow", "result", "w", status=4).err
    tailrace("workflow", "delete", "w")
    tailrace("workflow", "describe", "w", status=3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_input_is_read_from_a_file_or_a_pipe_as_people_save_it(tailrace, tmp_path, encoding):
    saved = '{"name": "é"}\r\n'.encode(encoding)
    (tmp_path / "input.json").write_bytes(saved)
    for name, source in (("file", f"@{tmp_path}/input.json"), ("pipe", "@-")):
        tailrace("workflow", "start", "T", "--id", name, "--input", source, stdin=saved)
        assert tailrace("workflow", "show", name, "--json").values[0]["input"] == {"name": "é"}


@pytest.mark.parametrize(
    ("words", "status", "complaint"),
    [
        (["--input", "hello"], 2, "its own quotes"),
        (["--input", "NaN"], 2, "JSON has no NaN"),
        (["--input", "@absent.json"], 2, "cannot read 'absent.json'"),
        (["--memo", "loose"], 2, "KEY=VALUE"),
        (["--id", ""], 2, "empty"),
        (["--url", "ftp://127.0.0.1"], 2, "not a server's address"),
        (["--run-timeout", "soon"], 1, "run_timeout"),
        (["--namespace", "absent"], 3, "absent"),
    ],
)
def test_a_bad_start_says_why_and_starts_nothing(tailrace, words, status, complaint):
    assert complaint in tailrace("workflow", "start", "T", *words, status=status).err
    assert tailrace("workflow", "count").values == [0]
