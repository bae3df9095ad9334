import json

from tests.outside.frameworks import scenes


class TestScenes(scenes.Scenes):
    framework = "openai_agents"

    def test_the_agent_that_took_over_answers_the_next_turn_too(self, shop, chat, key):
        assert chat.post(f"{key} transfer_to_post weigh say").text.startswith("Said 1. weight=3")
        assert scenes.tool_parts(chat) == [("tool-weigh", "output-available", {"weight": 3})]
        assert chat.post(f"{key}b say").text.startswith("Said 2.")
        assert "You know parcels." in json.dumps(shop.provider.requests[f"{key}b"])

    def test_an_agent_as_a_tool_is_durable_and_can_ask_for_approval(self, shop, chat, key):
        assert chat.post(f"{key} ask_refund say").of_type("tool-approval-request")
        assert chat.post(chat.decided(True)).text == "Said 1. Said 1. refunded"
        assert shop.tool_calls(f"{key}-inner") == ["refund"]
        assert [it["activity_type"] for it in shop.scheduled(chat)] == [
            *("shop.model", "clerk.model", "clerk.tools.refund", "clerk.model", "shop.model")
        ]
        assert {state for _, state, _ in scenes.tool_parts(chat)} == {"output-available"}

    def test_what_a_tool_changes_in_the_context_reaches_the_workflow(self, chat, key):
        assert chat.post(f"{key} look_up say").of_type("data-order")[0]["data"] == key
