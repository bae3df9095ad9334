"""What a real `chat_router` and `ChatWorkflow` write reads as a conversation."""

from playwright.sync_api import expect

from tests.support.chats import Chat, ChatApp


def test_a_chat_shows_each_question_and_its_answer_live(page, visit, api, tmp_path):
    with ChatApp(api, tmp_path) as app:
        chat = Chat(app)
        chat.post("Hello")
        visit(api, f"{chat.workflow}?as=conversation")
        expect(page.locator(".turn")).to_have_count(2)
        chat.post("And again")
        expect(page.locator(".turn > p")).to_have_text(chat.lines())
        expect(page.locator(".turn.user > p")).to_have_text(["Hello", "And again"])
