"""Whatever writers do, the real clients accept the responses and keep exactly what stands."""

import json
import random
import subprocess

import pytest

from tailrace.contrib.ui.ag_ui import AgUiTranslation
from tailrace.contrib.ui.ai_sdk import AiSdkTranslation
from tailrace.contrib.ui.translation import REPLAY
from tests.support.pages import ROOT

STREAMS = 400


def body_of(chance, word):
    part, call = {"id": chance.choice("ab")}, {"toolCallId": chance.choice("xy")}
    kind = chance.choice(["text", "text", "reasoning"])
    return chance.choice(
        [
            *[word] * 3,
            *[{"type": f"{kind}-delta", **part, "delta": word}] * 4,
            {"type": f"{kind}-start", **part, "providerMetadata": None},
            {"type": f"{kind}-end", **part},
            {"type": "start-step"},
            {"type": "finish-step"},
            {"type": "tool-input-start", **call, "toolName": "t"},
            {"type": "tool-input-delta", **call, "inputTextDelta": " "},
            {"type": "tool-input-available", **call, "toolName": "t", "input": {"of": word}},
            {"type": "tool-output-available", **call, "output": word},
            {"type": "tool-output-error", **call, "errorText": word},
            {"type": "tool-approval-request", **call, "approvalId": call["toolCallId"]},
            {"type": "tool-approval-response", "approvalId": call["toolCallId"], "approved": False},
            {"type": "data-note", **part, "data": word},
            {"type": "custom", "kind": "a.b"},
            {"type": "source-url", "sourceId": word, "url": "u", "title": None},
            chance.choice([None, 7, [word], {"type": "text-delta"}, {"type": 1}, {"type": "new"}]),
        ]
    )


def stream_of(seed):
    """Its records, and those that stand at the end."""
    chance, records, standing = random.Random(seed), [], []
    writers = {producer: number for number, producer in enumerate(["wf:r", "act:r:5", "act:r:6"])}
    for offset in range(chance.randrange(5, 50)):
        producer = chance.choice(list(writers))
        writer = writers[producer]
        if chance.random() < 0.1:
            start = chance.choice([0, 0, chance.randrange(offset + 1)])
            withdrawn = [{"writer": writer, "from_offset": start}]
            records.append({"kind": "superseded", "offset": offset, "withdrawn": withdrawn})
            standing = [it for it in standing if it["writer"] != writer or it["offset"] < start]
            writers[producer] = max(writers.values()) + 1
        else:
            record = {"kind": "data", "offset": offset, "writer": writer, "producer_id": producer}
            records.append(record | {"body": body_of(chance, f"w{offset} ")})
            standing.append(records[-1])
    return records, standing


def translation_for(client):
    return AgUiTranslation("m", "t", "r") if client == "ag-ui" else AiSdkTranslation("m", client)


def responses_of(client, records):
    """What a client is sent that reads record by record, and again whenever it is told to."""
    records = [*records, {"kind": "close", "status": "completed"}]
    translation, responses = translation_for(client), [b""]
    for count, record in enumerate(records, 1):
        translation.add([record])
        responses[-1] += translation.flush()
        if REPLAY.encode() in responses[-1]:
            translation = translation_for(client)
            translation.add(records[:count])
            responses.append(translation.flush())
    return [response.decode() for response in responses]


def words_of(standing):
    bodies = [record["body"] for record in standing]
    deltas = [it.get("delta") if isinstance(it, dict) else it for it in bodies]
    return sorted(it.strip() for it in deltas if isinstance(it, str))


def said(texts):
    return sorted(word for text in texts for word in text.split())


def tools_of(parts):
    return {it["toolCallId"]: (it["state"], it.get("output")) for it in parts if "toolCallId" in it}


def data_of(parts):
    return sorted(json.dumps(it["data"]) for it in parts if "data" in it)


@pytest.mark.parametrize("client", [7, 6, "ag-ui"])
def test_a_client_that_read_live_has_what_a_later_reader_gets(packages, client):
    streams = [stream_of(seed) for seed in range(STREAMS)]
    cases = [{"client": client, "responses": responses_of(client, it)} for it, _ in streams]
    printed = subprocess.check_output(
        ["node", "read.js"], cwd=packages, input=json.dumps(cases).encode()
    )
    results = json.loads(printed)
    for seed, ((_, standing), result) in enumerate(zip(streams, results, strict=True)):
        assert result["errors"] == [], seed
        later = translation_for(client)
        later.add(standing)
        if client == "ag-ui":
            messages = result["messages"]
            texts = [it.get("content", "") for it in messages if it["role"] != "tool"]
            live = {it["id"]: it for it in messages if it.get("content") != ""}
            assert live == {it["id"]: it for it in later.messages() if it.get("content") != ""}, (
                seed
            )
        else:
            parts, expected = result["message"]["parts"], later.message()["parts"]
            texts = [part.get("text", "") for part in parts]
            assert (tools_of(parts), data_of(parts)) == (tools_of(expected), data_of(expected)), (
                seed
            )
        assert said(texts) == words_of(standing), seed
    corrected = [it for it in cases if len(it["responses"]) > 1 or "SNAPSHOT" in it["responses"][0]]
    assert len(corrected) > STREAMS / 4


def test_the_packages_types_fit_both_versions_of_use_chat(packages):
    options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "types.ts"]
    subprocess.run([ROOT / "sdk/js/node_modules/.bin/tsc", *options], cwd=packages, check=True)


def test_follow_works_in_node(packages, api):
    api.post("streams/s")
    api.post("streams/s/records", records=[{"body": "Hi"}])
    api.post("streams/s/close")
    script = """
        import { follow } from "tailrace";
        const stream = follow("streams/s", { server: process.argv[1], namespace: process.argv[2] });
        console.log((await stream.done).status, stream.records[0].body);
    """
    command = ["node", "--input-type=module", "-e", script, api.server_url, api.namespace]
    assert subprocess.check_output(command, cwd=packages, text=True) == "completed Hi\n"
