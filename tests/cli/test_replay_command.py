import json

import pytest

from tailrace import HistoryError, Replayer
from tests.cli.replayed import Naps

MODULE = "tests.cli.replayed"
CHANGED = """
from tailrace import workflow

@workflow.defn
class Naps:
    @workflow.run
    async def run(self, count: int) -> None:
        await workflow.sleep("1ms")
"""


@pytest.fixture
def worker(spawn):
    return spawn("worker", MODULE)


@pytest.fixture
def changed(tmp_path):
    (path := tmp_path / f"changed_{tmp_path.name}.py").write_text(CHANGED)
    return path


def test_saved_and_live_histories_replay_or_are_refused(tailrace, worker, api, tmp_path, changed):
    tailrace("workflow", "start", "Naps", "--id", "w", "--input", 3, "--wait")
    lines, whole = (tailrace("workflow", verb, "w", "--json").out for verb in ("show", "export"))
    pages = [api.get("workflows/w/history", from_event_id=at, page_size=12) for at in (1, 13)]
    saved = tmp_path / "saved"
    saved.mkdir()
    (saved / "lines.jsonl").write_text(lines)
    (saved / "powershell.json").write_text(lines, "utf-16", newline="\r\n")
    (saved / "whole.json").write_text(json.dumps(json.loads(whole), indent=2), "utf-8-sig")
    (saved / "pages.json").write_text("".join(map(json.dumps, pages)))

    def replay(module, *words, status):
        ran = tailrace("workflow", "replay", module, *words, "--json", status=status)
        return [(value["outcome"], value["message"]) for value in ran.values]

    assert replay(MODULE, "--file", saved, status=0) == [("ok", None)] * 4
    assert replay(MODULE, "--query", "WorkflowType = 'Naps'", status=0) == [("ok", None)]
    assert replay(MODULE, "--query", "WorkflowType = 'Nap'", status=3) == []
    for source in (["--file", saved], ["--query", ""]):
        for outcome, message in replay(changed, *source, status=4):
            assert (outcome, "the history has TimerStarted" in message) == ("failed", True)

    old_page = {name: it for name, it in pages[0].items() if name != "has_more"}
    for text, complaint in {
        json.dumps(pages[0]): "a page of a history",
        json.dumps(old_page): "a page of a history",
        json.dumps(pages[1]): "event 13 where 1 belongs",
        lines + lines: "event 1 where",
        whole[:-20]: "not JSON",
        '{"events": [{"eventId": "1"}]}': "not a Tailrace history",
        "": "no events",
    }.items():
        (path := tmp_path / "bad.json").write_text(text)
        with pytest.raises(HistoryError, match=complaint):
            Replayer([Naps]).replay(path)
    assert replay(changed, "--file", path, "none.json", status=2)[1] == (
        "refused",
        "There is no such file.",
    )

    api.post("streams/s")
    api.post("streams/s/records", records=[{"body": 1}])
    tailrace("workflow", "start", "Reader", "--id", "r", "--wait")
    path.write_text(tailrace("workflow", "show", "r", "--json").out)
    assert "lacks the stream records" in replay(MODULE, "--file", path, status=2)[0][1]
    path.write_text(tailrace("workflow", "export", "r").out)
    assert replay(MODULE, "--file", path, status=0) == [("ok", None)]


def test_a_plugins_codec_serves_the_worker_and_every_command(tailrace, spawn, api):
    plugin = ("--plugin", f"{MODULE}:SEALED")
    spawn("worker", MODULE, *plugin)
    start = ("workflow", "start", "Naps", "--id", "w", "--input", 1, "--input", '"hush"', "--wait")
    assert tailrace(*start, *plugin).values == ["hush"]
    assert "hush" not in tailrace("workflow", "export", "w").out
    tailrace("workflow", "replay", MODULE, "--query", "", *plugin)
    assert "aes-gcm" in tailrace("workflow", "replay", MODULE, "--query", "", status=2).out
    assert "MODULE:NAME" in tailrace("workflow", "list", "--plugin", MODULE, status=2).err

    words = (
        "Naps",
        "total",
        "--id",
        "u",
        "--input",
        10**6,
        "--header",
        "tenant=a",
        "--priority",
        1,
    )
    numbers = ("--update-input", 2, "--update-input", 3, "--limit", '{"key":"k","concurrency":1}')
    assert tailrace("workflow", "update-with-start", *words, *numbers, *plugin).values == [5]
    started = api.get("workflows/u/history")["events"][0]
    assert (started["headers"], started["priority"]) == ({"tenant": "a"}, 1)
    assert started["limits"] == [{"key": "k", "concurrency": 1}]
