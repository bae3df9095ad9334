"""Short ways to write, read and command streams in tests."""

from tests.support.worker import command

OUTPUT = "workflows/w/streams/output"


def sized(size):
    """A body that counts as `size` bytes."""
    return "x" * (size - 2)


def append(api, stream, *bodies, topic=None, **fields):
    records = [{"body": body, "topic": topic} for body in bodies]
    return api.post(f"{stream}/records", records=records, **fields)


def read(api, stream, **query):
    return api.get(f"{stream}/records", **query)["records"]


def outline(records):
    """Each data record's body, and the kind of each other record."""
    return [it["body"] if it["kind"] == "data" else it["kind"] for it in records]


def log(api, stream, **query):
    return outline(read(api, stream, **query))


def standing(api, stream):
    """The bodies left to a reader that applies the markers. The server must agree."""
    kept = []
    for record in read(api, stream):
        if record["kind"] == "data":
            kept.append(record)
        elif record["kind"] == "superseded":
            cuts = {it["writer"]: it["from_offset"] for it in record["withdrawn"]}
            kept = [it for it in kept if it["offset"] < cuts.get(it["writer"], record["offset"])]
    assert kept == [it for it in read(api, stream, skip_withdrawn=True) if it["kind"] == "data"]
    return outline(kept)


def delivered(task):
    """The outline of each slice that a task is to consume."""
    return [outline(it["records"]) for it in task["stream_slices"] if it["event_id"] is None]


def signal(api, workflow_id="w"):
    api.post(f"workflows/{workflow_id}/signal/go")


def has_task(api, workflow_id="w"):
    return api.get(f"workflows/{workflow_id}")["pending_workflow_task"] is not None


def refusals(task):
    return [(it["command"], it["reason"]) for it in task.of_type("WorkflowStreamCommandFailed")]


def create_stream(**fields):
    return command("CreateStream", **fields)


def close_stream(**fields):
    return command("CloseStream", **fields)


def subscribe(**fields):
    return command("SubscribeStream", **fields)


def read_page(**fields):
    return command("ReadStream", **fields)


def park(**fields):
    return command("ReadStream", wake_only=True, **fields)
