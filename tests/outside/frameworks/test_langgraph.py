from tests.outside.frameworks import scenes


class TestScenes(scenes.Scenes):
    framework = "langgraph"


class TestCreateAgent(scenes.WithShop):
    framework = "langchain"

    def test_its_middleware_asks_and_its_calls_survive_a_kill(self, shop, chat, key):
        assert chat.post(f"{key} look_up+refund say").of_type("tool-approval-request")
        shop.kill()
        shop.start()
        assert chat.post(chat.decided(True)).text == "Said 1. for-ann refunded"
        assert sorted(shop.tool_calls(key)) == ["look_up", "refund"]
        assert len(shop.provider.requests[key]) == 2
        chat.post(f"{key}b refund say")
        assert chat.post(chat.decided(False)).text.startswith("Said 2.")
        assert shop.tool_calls(f"{key}b") == []
        states = [state for _, state, _ in scenes.tool_parts(chat)]
        assert states == ["output-available", "output-available", "output-denied"]
