"""Holds what clients were told against the promises. It uses nothing of the server or the SDK.

Each check yields a line for every broken promise, which starts with the kind of the breach.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby, pairwise


@dataclass
class Append:
    """One request of a producer, and the first offset that each answer to it gave."""

    bodies: list
    """Each is [producer, sequence, index]."""
    answers: list = field(default_factory=list)


@dataclass
class Letter:
    """An acknowledged signal, or an update with the position that it was told."""

    sender: str
    number: int
    position: int | None = None


@dataclass
class Hold:
    """A time, by the client's clock, during which a task surely held its permit."""

    began: float
    ended: float


@dataclass(frozen=True)
class Turn:
    """A task on a queue. `number` is its place in the order in which they were queued."""

    priority: int
    key: str
    number: int


def standing(log):
    """The bodies that a reader is left with."""
    kept = []
    for record in log:
        if record["kind"] == "data":
            kept.append(record)
        for cut in record.get("withdrawn", ()):
            writer, start = cut["writer"], cut["from_offset"]
            kept = [it for it in kept if it["writer"] != writer or it["offset"] < start]
    return [record["body"] for record in kept]


def check_readers(logs, status, result=None):
    """All saw one dense log, which ends with this close and holds no other."""
    for log in logs:
        if [record["offset"] for record in log] != list(range(len(log))):
            yield "gap: a reader's offsets skip or repeat"
        if log != logs[0]:
            yield "disagreement: two readers saw different records"
        closes = [(it["status"], it.get("result")) for it in log if it["kind"] == "close"]
        if closes != [(status, result)] or log[-1]["kind"] != "close":
            yield f"wrong close: {closes} in place of {(status, result)}"


def check_appends(appends, log):
    places = defaultdict(list)
    for record in log:
        if record["kind"] == "data":
            places[tuple(record["body"])].append(record["offset"])
    for producer in {body[0] for body in places}:
        if (own := [body for body in places if body[0] == producer]) != sorted(own):
            yield f"out of order: the records of {producer}"
    for append in appends:
        yield from _check_append(append, [places.pop(tuple(it), []) for it in append.bodies])
    if places:
        yield f"invented: nobody sent {next(iter(places))}"


def _check_append(append, places):
    name, offsets = append.bodies[0][:2], [offset for each in places for offset in each]
    if any(len(each) > 1 for each in places):
        yield f"repeated: {name} is at {offsets}"
    elif append.answers and not all(places):
        yield f"lost: {name} was acknowledged at {append.answers[0]}"
    elif offsets and offsets != list(range(offsets[0], offsets[0] + len(places))):
        yield f"torn: {name} has {len(places)} records, and is at {offsets}"
    elif any(answer != offsets[0] for answer in append.answers):
        yield f"moved: {name} was acknowledged at {append.answers}, and is at {offsets[0]}"


def check_output(log, expected):
    if (left := standing(log)) != expected:
        yield f"wrong output: a reader is left with {left} in place of {expected}"


def check_result(result, expected):
    if result != expected:
        yield f"wrong result: {result} in place of {expected}"


def check_once(found, expected, what):
    counts = Counter(found)
    for item in expected:
        if (count := counts.pop(item, 0)) != 1:
            yield f"{'repeated' if count else 'lost'}: {item} {what} {count} times"
    if counts:
        yield f"invented: {next(iter(counts))} {what}"


def check_fence(refusals):
    """`refusals` are the reasons that overtaken attempts got, with None if one got through."""
    if set(refusals) != {"stream_fenced"}:
        yield f"not fenced: overtaken attempts were told {refusals}"


def check_letters(letters, handled):
    counts = Counter(map(tuple, handled))
    for letter in letters:
        name = [letter.sender, letter.number]
        if (count := counts[tuple(name)]) != 1:
            yield f"{'repeated' if count else 'lost'}: {name} was handled {count} times"
        elif letter.position not in (None, handled.index(name)):
            yield f"moved: {name} was told {letter.position}, and is at {handled.index(name)}"
    for sender in {letter.sender for letter in letters}:
        if (own := [it for it in handled if it[0] == sender]) != sorted(own):
            yield f"out of order: the letters of {sender}"


def check_history(events):
    """Ids are dense, time runs forwards, and nothing ends twice or, for a timer, early."""
    if [event["event_id"] for event in events] != list(range(1, len(events) + 1)):
        yield "gap: a history's event ids skip or repeat"
        return
    times = [datetime.fromisoformat(event["event_time"]) for event in events]
    if any(later < earlier for earlier, later in pairwise(times)):
        yield "out of order: a history's time runs backwards"
    kinds = Counter(event["type"] for event in events)
    for beginning, ending in (
        ("TimerStarted", "TimerFired"),
        ("ActivityTaskScheduled", "ActivityTaskCompleted"),
        ("StartChildWorkflowExecutionInitiated", "ChildWorkflowExecutionCompleted"),
    ):
        if kinds[beginning] != kinds[ending]:
            yield f"unmatched: {kinds[beginning]} {beginning} and {kinds[ending]} {ending}"
    for fired in (event for event in events if event["type"] == "TimerFired"):
        start = fired["started_event_id"] - 1
        waited = times[fired["event_id"] - 1] - times[start]
        if waited.total_seconds() < float(events[start]["duration"].removesuffix("s")):
            yield f"early: a timer of {events[start]['duration']} fired after {waited}"


def check_concurrency(holds, concurrency):
    for hold in holds:
        if (count := sum(it.began <= hold.began <= it.ended for it in holds)) > concurrency:
            yield f"too many at once: {count} held a limit of {concurrency}"
            return


def check_rate(start_times, rate, period_seconds):
    times = sorted(start_times)
    if any(last - first < period_seconds for first, last in zip(times, times[rate:], strict=False)):
        yield f"too fast: more than {rate} started within {period_seconds} s"


def check_no_leak(limit):
    """`limit` is described after all of its work has ended."""
    if limit["running"] or limit["waiting"]:
        yield f"leaked: {limit['running']} running and {limit['waiting']} waiting"


def check_order(turns, mishaps):
    """Priority is strict, and a key keeps its order. Each mishap may have held one task back."""
    overtaken = [
        late
        for place, late in enumerate(turns)
        if any(_must_precede(late, early) for early in turns[:place])
    ]
    if len(overtaken) > mishaps:
        yield f"overtaken: {overtaken} in {turns}"


def _must_precede(one, other):
    if one.priority != other.priority:
        return one.priority < other.priority
    return one.key == other.key and one.number < other.number


def check_fairness(turns, max_streak):
    """While another key of its priority waits, no key gets more than that many turns in a row."""
    for priority in {turn.priority for turn in turns}:
        keys = [turn.key for turn in turns if turn.priority == priority]
        streaks = [len(list(streak)) for _, streak in groupby(keys)]
        if max(streaks[:-1], default=0) > max_streak:
            yield f"unfair: the keys were served as {keys}"


def check_paused(bodies, sent_while_paused):
    if early := [body for body in bodies if body in sent_while_paused]:
        yield f"not paused: {early} was handled before the resume"


def check_builds(builds, allowed):
    """`builds` served one run's tasks, which may have begun on any of `allowed`."""
    if len(set(builds)) > 1:
        yield f"not pinned: a run was served by {builds}"
    elif builds[0] not in allowed:
        yield f"wrong build: a run began on {builds[0]} in place of {allowed}"
