import pytest


def test_a_limit_is_overridden_paused_and_let_go(tailrace):
    (paused,) = tailrace("limit", "override", "a/b", "--pause-for", "1h", "--json").values
    assert paused["full"] and paused["key"] == "a/b"
    flags = "--rate", "5", "--period", "1m", "--pause-for", "0", "--json"
    (rated,) = tailrace("limit", "override", "a/b", *flags).values
    assert (rated["rate"], rated["period"], rated["paused_until"]) == (5, "60s", None)
    assert tailrace("limit", "describe", "a/b", "--json").values == [rated]
    tailrace("limit", "remove-override", "a/b")
    assert tailrace("limit", "list", "--json").values == []
    assert "--pause-for" in tailrace("limit", "override", "a/b", status=2).err
    assert "period" in tailrace("limit", "override", "a/b", "--rate", "5", status=1).err


@pytest.mark.parametrize("ramp", ["v=2=10", "v=2=10%"])
def test_builds_are_set_and_cleared(tailrace, ramp):
    command = "task-queue", "set-builds", "q", "--json"
    (queue,) = tailrace(*command, "--current", "v1", "--ramp", ramp).values
    assert (queue["current"], queue["ramp"]) == ("v1", {"build_id": "v=2", "percent": 10})
    assert "--current" in tailrace(*command, "--ramp", ramp, status=2).err
    assert tailrace(*command, "--any").values[0]["builds"] == []


def test_a_run_is_moved_to_another_build(tailrace):
    tailrace("workflow", "start", "T", "--id", "w")
    tailrace("workflow", "move-build", "w", "--build-id", "v2")
    (described,) = tailrace("workflow", "describe", "w", "--json").values
    assert (described["build_id"], described["waiting_for"]) == ("v2", "build")
