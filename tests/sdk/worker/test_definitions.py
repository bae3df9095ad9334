"""Mistakes in definitions and calls are named early: by the decorators or the worker."""

import inspect
from dataclasses import dataclass

import pytest

from tailrace import Client, Interceptor, Worker, activity, workflow


def test_a_function_that_needs_a_keyword_is_refused():
    with pytest.raises(TypeError, match="make second one, or give it a default"):
        activity.defn(lambda first, *, second: None)


def test_a_workflow_needs_one_async_run_method_and_plain_validators():
    async def asynchronous(self):
        pass

    with pytest.raises(TypeError, match=r"exactly one @workflow\.run"):
        workflow.defn(type("Empty", (), {}))
    with pytest.raises(TypeError, match="must be an async def"):
        workflow.run(lambda self: None)
    with pytest.raises(TypeError, match="make it a plain def"):
        workflow.update(lambda self: None).validator(asynchronous)


def test_a_worker_refuses_what_it_could_not_run():
    class Till:
        @activity.defn
        def charge(self):
            pass

    for options, message in [
        ({}, "at least one workflow or activity"),
        ({"workflows": [Till]}, "not decorated with @workflow.defn"),
        ({"activities": [print]}, "not decorated with @activity.defn"),
        ({"activities": [Till.charge]}, "method of an instance"),
        ({"activities": [Till().charge, Till().charge]}, "two activities are named"),
        ({"activities": [Till().charge], "max_concurrent_activities": 0}, "at least 1"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            Worker(Client(), task_queue="q", **options)


def test_the_functions_say_where_they_work():
    with pytest.raises(RuntimeError, match="only in workflow code"):
        workflow.now()
    with pytest.raises(RuntimeError, match="only in an activity"):
        activity.info()


def test_what_could_not_work_is_refused_before_any_task():
    async def hinted(order: "Absent") -> None:  # noqa: F821
        pass

    @dataclass
    class Order:
        price: "Absent"  # noqa: F821

    async def nested(orders: list[Order]):
        pass

    async def generates():
        yield

    @activity.defn
    class Callable:
        def __call__(self):
            pass

    @workflow.defn
    class Needy:
        def __init__(self, database, cache):
            pass

        @workflow.run
        async def run(self, order):
            pass

    @workflow.defn
    class Hinted:
        @workflow.run
        async def run(self):
            pass

        @workflow.update
        def add(self) -> "Absent":  # noqa: F821
            pass

    def worker(**options):
        return lambda: Worker(Client(), task_queue="q", **options)

    for attempt, message in [
        (worker(activities=[activity.defn(hinted)]), "Absent.*not under TYPE_CHECKING"),
        (worker(activities=[activity.defn(nested)]), "Order.* has an undefined type"),
        (worker(workflows=[Hinted]), "Hinted.add cannot be resolved"),
        (worker(workflows=[Needy]), "__init__ must take no arguments, or the same"),
        (worker(activities=[Callable]), "an instance of"),
        (worker(workflows=Needy), "workflows must be a list"),
        (worker(activities=[Callable()], interceptors=[Interceptor]), "not an instance"),
        (worker(activities=[Callable()], failure_exception_types="KeyError"), "exception classes"),
        (worker(activities=[Callable()], max_cached_workflows=-1), "at least 0"),
        (lambda: activity.defn(generates), "cannot yield"),
        (lambda: activity.defn("charge"), 'write name="..."'),
        (lambda: workflow.signal(lambda: None), "must first take self"),
        (lambda: workflow.query(dynamic=True)(lambda self: None), "the message's name"),
        (lambda: workflow.signal(name="a", dynamic=True)(hinted), "only one of name and dynamic"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            attempt()


@pytest.mark.parametrize("module", [activity, workflow], ids=["activity", "workflow"])
def test_every_public_function_explains_its_arguments(module):
    for name in module.__all__:
        thing = getattr(module, name)
        if inspect.isfunction(thing) or inspect.isclass(thing):
            assert thing.__doc__, name
        if inspect.isfunction(thing):
            for parameter in inspect.signature(thing).parameters:
                assert parameter in thing.__doc__, (name, parameter)
