"""What every framework's agent must do behind `chat_router`. Each test module subclasses it."""

import json
import secrets
import subprocess
import sys

import pytest

from tailrace.contrib.agents.screen import TEXT_ONLY
from tailrace.contrib.chat import provider_error
from tailrace.contrib.chat.failures import REFUSED
from tests.outside.frameworks.apps.shop import INSTRUCTIONS
from tests.outside.frameworks.provider import HALF, RETRY_AFTER_SECONDS, SECRET
from tests.support.chats import Chat, ChatApp, user_message
from tests.support.pages import ROOT
from tests.support.server import clean_environment
from tests.support.waiting import eventually
from tests.support.worker import Worker

LONG_CHAT_TURNS = 200


class Shop:
    """A router, and in another process a worker with the framework's agent."""

    def __init__(self, framework, router, provider):
        self.router, self.api, self.provider = router, router.api, provider
        place = [framework, self.api.server_url, self.api.namespace]
        self._command = [sys.executable, "-m", "tests.outside.frameworks.apps.shop", *place]
        self._environment = clean_environment(
            provider.environment | {"CALLS_FOLDER": str(router.folder)}
        )
        self.start()

    def start(self):
        self._worker = subprocess.Popen(self._command, cwd=ROOT, env=self._environment)

    def kill(self):
        self._worker.kill()
        self._worker.wait()

    def tool_calls(self, key):
        path = self.router.folder / key
        return path.read_text().split() if path.exists() else []

    def events(self, chat):
        workflow_id = chat.workflow.removeprefix("workflows/")
        runs = self.api.get("workflows")["executions"]
        run_ids = [it["run_id"] for it in runs if it["workflow_id"] == workflow_id]
        histories = [Worker(self.api).history(workflow_id, run_id=it) for it in run_ids]
        return [event for history in histories for event in history]

    def scheduled(self, chat):
        return [it for it in self.events(chat) if it["type"] == "ActivityTaskScheduled"]


def tool_parts(chat):
    parts = [part for message in chat.transcript()["messages"] for part in message["parts"]]
    return [(it["type"], it["state"], it.get("output")) for it in parts if "toolCallId" in it]


class WithShop:
    framework: str

    @pytest.fixture(scope="class")
    @classmethod
    def shop(cls, shared_server, provider, tmp_path_factory):
        folder = tmp_path_factory.mktemp("shop")
        with ChatApp(shared_server.namespace(), folder, only="router") as router:
            shop = Shop(cls.framework, router, provider)
            try:
                yield shop
            finally:
                shop.kill()

    @pytest.fixture
    def chat(self, shop):
        return Chat(shop.router)

    @pytest.fixture
    def key(self):
        return secrets.token_hex(4)


class Scenes(WithShop):
    def test_tokens_and_tool_calls_are_streamed_and_remembered(self, shop, chat, key):
        reply = chat.post(f"{key} look_up say")
        assert (reply.text, reply.error) == ("Said 1. for-ann", None)
        assert reply.of_type("tool-input-available")[0]["input"] == {"order": key}
        assert tool_parts(chat) == [("tool-look_up", "output-available", "for-ann")]
        assert chat.post(f"{key}b say").text == "Said 2. for-ann"
        assert json.dumps(shop.provider.requests[f"{key}b"][0]).count(INSTRUCTIONS) == 1
        assert shop.tool_calls(key) == ["look_up"]

    def test_a_worker_is_killed_mid_sentence_and_at_the_approval(self, shop, chat, key):
        waiting = Chat(shop.router)
        asked = waiting.post(f"{key}w look_up+refund say")
        assert len(asked.of_type("tool-approval-request")) == 1
        assert [it["output"] for it in asked.of_type("tool-output-available")] == ["for-ann"]
        assert chat.post(f"{key}a say").text == "Said 1."
        with chat.posting(f"{key} look_up hang say") as reply:
            reply.until(HALF)
            shop.kill()
            shop.start()
            assert reply.rest().text == "Said 2. for-ann"
        assert chat.lines()[-1] == "Said 2. for-ann"
        assert (shop.tool_calls(key), len(shop.provider.requests[key])) == (["look_up"], 3)

        assert shop.tool_calls(f"{key}w") == ["look_up"]
        assert waiting.post(waiting.decided(True)).text == "Said 1. for-ann refunded"
        assert shop.tool_calls(f"{key}w") == ["look_up", "refund"]
        assert len(shop.provider.requests[f"{key}w"]) == 2
        assert ("tool-refund", "output-available", "refunded") in tool_parts(waiting)
        assert chat.post(f"{key}c say").text == "Said 3. for-ann"
        limits = [it["key"] for each in shop.scheduled(waiting) for it in each.get("limits", ())]
        assert (limits.count("model"), "payments" in limits) == (2, True)

    def test_a_denied_call_does_not_run(self, shop, chat, key):
        chat.post(f"{key} refund say")
        reply = chat.post(chat.decided(False))
        assert reply.text.startswith("Said 1.") and len(reply.of_type("tool-output-denied")) == 1
        assert tool_parts(chat) == [("tool-refund", "output-denied", None)]
        assert shop.tool_calls(key) == []

    def test_the_chat_goes_on_after_a_stop_and_an_ignored_approval(self, shop, chat, key):
        with chat.posting(f"{key} look_up hang") as reply:
            reply.until(HALF)
            chat.stop()
            assert "abort" in reply.rest().types
        assert chat.post(f"{key}b refund say").of_type("tool-approval-request")
        last = chat.post(f"{key}c say")
        assert last.text.startswith("Said 3.") and "for-ann" in last.text
        assert shop.tool_calls(f"{key}b") == []

    def test_a_stop_during_a_tool_leaves_no_call_running_on_screen(self, shop, chat, key):
        with chat.posting(f"{key}slow look_up say") as reply:
            eventually(lambda: shop.tool_calls(f"{key}slow"))
            chat.stop()
            assert "abort" in reply.rest().types
        assert tool_parts(chat) == [("tool-look_up", "output-error", None)]
        last = chat.post(f"{key} say")
        assert last.text.startswith("Said 2.") and not any("tool" in it for it in last.types)

    def test_retry_after_sets_the_next_attempt(self, shop, chat, key):
        assert chat.post(f"{key} 429 say").text == "Said 1."
        first, second = shop.provider.requests[key]
        assert second["time"] - first["time"] >= RETRY_AFTER_SECONDS
        started = [it for it in shop.events(chat) if it["type"] == "ActivityTaskStarted"]
        assert max(it["attempt"] for it in started) == 2

    @pytest.mark.parametrize(
        ("step", "attempts", "message"),
        [
            ("500", 3, provider_error(500).message),
            ("break", 3, provider_error(None).message),
            ("401", 1, provider_error(401).message),
            ("400", 1, provider_error(400).message),
            ("refuse", 1, REFUSED),
        ],
    )
    def test_a_failure_is_explained(self, shop, chat, key, step, attempts, message):
        reply = chat.post(f"{key} {step}")
        assert (reply.text, reply.error) == ("", message)
        assert len(shop.provider.requests[key]) == attempts
        assert SECRET not in json.dumps([reply.events, chat.transcript()])
        assert chat.post(f"{key}b break say").text == "Said 2."

    def test_an_endless_agent_fails_only_its_answer(self, shop, chat, key):
        assert chat.post(f"{key} look_up").error
        assert chat.post(f"{key}b say").text.startswith("Said 2.")

    def test_a_file_is_refused_in_words(self, chat, key):
        message = user_message(f"{key} say")
        message["parts"].append({"type": "file", "mediaType": "text/plain", "url": "data:,hello"})
        assert chat.post(message).error == TEXT_ONLY

    @pytest.mark.timeout(600)
    def test_a_long_chat_does_not_store_its_square(self, shop, chat, key):
        for turn in range(LONG_CHAT_TURNS):
            reply = chat.post(f"{key}{turn} say\n{'x' * 1000}")
        assert reply.text == f"Said {LONG_CHAT_TURNS}."
        sizes = [len(json.dumps(it["input"])) for it in shop.scheduled(chat)]
        assert len(sizes) == LONG_CHAT_TURNS and max(sizes) < min(sizes) + 100
        # With the conversation in each input it would be over 20 MB.
        assert len(json.dumps(shop.events(chat))) < 3_000_000
        assert shop.api.get(f"{chat.workflow}/streams/prompts")["head_offset"] < 5 * LONG_CHAT_TURNS
