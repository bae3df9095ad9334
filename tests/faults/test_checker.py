"""The checker can fail: against a server that is broken on purpose, and on doctored records."""

import sys
from pathlib import Path
from random import Random

import pytest

from tailrace import Client, Worker
from tests.faults import checker, episodes, programs
from tests.faults.checker import Append, Hold, Letter, Turn
from tests.faults.episodes import Episode, Ledger
from tests.faults.limited import limited
from tests.support import Server


def kinds(breaches):
    return {breach.partition(":")[0] for breach in breaches}


@pytest.mark.parametrize(
    ("safeguard", "act", "expected"),
    [
        ("deduplication", episodes.lone_producer, {"repeated"}),
        ("fencing", episodes.takeover, {"not fenced", "wrong output"}),
        ("limits", limited, {"too many at once", "too fast"}),
    ],
)
async def test_it_catches_a_server_without(safeguard, act, expected, postgres, tmp_path):
    command = [sys.executable, Path(__file__).with_name("broken_server.py"), safeguard, "start"]
    ledger = Ledger()
    with (
        postgres.create_database() as database,
        Server(tmp_path, database=database, command=command) as server,
    ):
        async with (
            Client(server.url) as client,
            Worker(client, task_queue=episodes.TASK_QUEUE, workflows=[programs.Sentry]),
        ):
            # On a busy machine, one episode's short tasks may happen not to overlap.
            for seed in range(1, 6):
                await act(Episode(f"e{seed}", client, client, Random(seed), ledger))
                if kinds(ledger.breaches) >= expected:
                    break
    assert kinds(ledger.breaches) == expected


def log_of(*bodies):
    data = [{"kind": "data", "body": body, "writer": 1} for body in bodies]
    records = [*data, {"kind": "close", "status": "completed"}]
    return [record | {"offset": offset} for offset, record in enumerate(records)]


A, B, C, D = ["p", 1, 0], ["p", 1, 1], ["p", 2, 0], ["p", 2, 1]


@pytest.mark.parametrize(
    ("bodies", "expected"),
    [
        ([A, B, C, D], set()),
        ([A, B], set()),
        ([A], {"lost"}),
        ([A, B, C], {"torn"}),
        ([A, B, C, D, C, D], {"repeated"}),
        ([C, D, A, B], {"out of order", "moved"}),
        ([A, B, ["q", 1, 0]], {"invented"}),
    ],
)
def test_it_holds_a_log_against_one_answered_append_and_one_in_doubt(bodies, expected):
    appends = [Append([A, B], answers=[0]), Append([C, D])]
    assert kinds(checker.check_appends(appends, log_of(*bodies))) == expected


def test_it_catches_readers_that_differ_skip_or_end_wrongly():
    log = log_of(A, B)
    assert kinds(checker.check_readers([log, log], "completed")) == set()
    assert kinds(checker.check_readers([log, log_of(B, A)], "completed")) == {"disagreement"}
    assert kinds(checker.check_readers([log[1:]], "completed")) == {"gap"}
    assert kinds(checker.check_readers([log], "failed")) == {"wrong close"}


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        ([0, 1], set()),
        ([0], {"lost"}),
        ([0, 1, 1], {"repeated"}),
        ([1, 0], {"moved", "out of order"}),
    ],
)
def test_it_holds_what_a_workflow_handled_against_a_signal_and_an_update(numbers, expected):
    letters = [Letter("a", 0), Letter("a", 1, position=1)]
    assert kinds(checker.check_letters(letters, [["a", it] for it in numbers])) == expected


def test_it_holds_a_limit_against_its_holders_its_starts_and_what_is_left():
    holds = [Hold(0, 2), Hold(1, 4), Hold(3, 5)]
    assert kinds(checker.check_concurrency(holds, 2)) == set()
    assert kinds(checker.check_concurrency([*holds, Hold(1.5, 1.6)], 2)) == {"too many at once"}
    assert kinds(checker.check_rate([0, 0.1, 1, 1.1], 2, 1)) == set()
    assert kinds(checker.check_rate([0, 0.5, 1, 1.1], 2, 1)) == {"too fast"}
    assert kinds(checker.check_no_leak({"running": 1, "waiting": 0})) == {"leaked"}


def test_a_time_that_fired_twice_never_or_uncalled_for_is_reported():
    breaches = checker.check_once(["a", "b", "b", "d"], ["a", "b", "c"], "fired")
    assert [it.partition(":")[0] for it in breaches] == ["repeated", "lost", "invented"]


def test_it_holds_the_order_of_tasks_against_priorities_and_keys():
    urgent, first, second, other = (
        Turn(1, "a", 9),
        Turn(3, "a", 0),
        Turn(3, "a", 1),
        Turn(3, "b", 2),
    )
    assert kinds(checker.check_order([urgent, other, first, second], mishaps=0)) == set()
    assert kinds(checker.check_order([first, urgent], mishaps=0)) == {"overtaken"}
    assert kinds(checker.check_order([second, first, urgent], mishaps=1)) == {"overtaken"}
    assert kinds(checker.check_order([second, first], mishaps=1)) == set()
    assert kinds(checker.check_fairness([other, first, second], max_streak=1)) == set()
    assert kinds(checker.check_fairness([first, second, other], max_streak=1)) == {"unfair"}


def test_it_catches_work_during_a_pause_and_a_run_on_the_wrong_build():
    assert kinds(checker.check_paused([0, 1], range(2, 5))) == set()
    assert kinds(checker.check_paused([0, 1, 2], range(2, 5))) == {"not paused"}
    assert kinds(checker.check_builds(["v2", "v2"], ["v1", "v2"])) == set()
    assert kinds(checker.check_builds(["v1", "v2"], ["v1", "v2"])) == {"not pinned"}
    assert kinds(checker.check_builds(["v1", "v1"], ["v2"])) == {"wrong build"}
