"""Large notifications wait outside their run's header, and reach its task whole."""

from functools import partial

from app.engine.channel import notifying, places
from app.engine.channel.calls import NotifyRequest
from app.engine.channel.notification import Notification, RunAddress
from app.engine.workflow.stash import StashKey
from tests.support.runs import Runs
from tests.support.worker import command

NAMES = [f"c{number:02}" for number in range(32)]
LARGE = {"position": "p" * 1000, "metadata": {"pad": "\0" + "x" * 1900}}


def notify_all(runs, counter, **content):
    run = RunAddress("w", runs.get(runs.key()).run_id)
    for name in NAMES:
        address, request = places.Address(name, runs.key()), NotifyRequest(**content)
        runs.run(partial(notifying.notify, address=address, request=request))
        sent = Notification(channel=name, counter=counter, position="q" * 1000)
        runs.run(partial(notifying.hand_to_run, subscriber=run, notification=sent))


def test_large_notifications_stay_out_of_the_header_and_arrive_whole():
    runs = Runs()
    runs.start()
    runs.complete_task(*(command("SubscribeNotificationChannel", channel=it) for it in NAMES))
    notify_all(runs, 1)
    small = len(runs.rows[runs.key()])
    notify_all(runs, 2, **LARGE)
    assert len(runs.rows[runs.key()]) <= 1.1 * small
    runs.complete_task()
    carried = runs.history()[-1].notifications
    assert [(it.channel, it.counter, it.position, it.metadata) for it in carried] == [
        *((name, 2, "q" * 1000, {}) for name in NAMES),
        *((name, 2, *LARGE.values()) for name in NAMES),
    ]
    assert runs.all(StashKey) == {}


def test_a_small_notification_replaces_a_large_one():
    runs = Runs()
    runs.start()
    notify_all(runs, 1, **LARGE)
    notify_all(runs, 2, position="small")
    assert runs.all(StashKey) == {}
    runs.complete_task()
    assert {it.position for it in runs.history()[-1].notifications} == {"small"}
