"""Mistakes in definitions and calls are named early: by the decorators or the worker."""

import pytest

from tailrace import Client, Worker, activity, workflow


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
