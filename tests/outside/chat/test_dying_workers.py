"""A router whose workers come and go."""

from tailrace.contrib.chat.failures import UNEXPLAINED
from tailrace.contrib.ui.translation import REPLAY
from tests.support.chats import Chat, ChatApp


def test_messages_wait_for_a_worker_and_a_killed_one_leaves_no_half_sentence(api, tmp_path):
    with ChatApp(api, tmp_path, only="router") as router:
        retried, lost = Chat(router), Chat(router)
        with retried.posting("killed") as one, lost.posting("lost") as other:
            assert retried.lines() == ["killed", ""]
            with ChatApp(api, tmp_path):
                one.until("Dead")
                other.until("Dead")
            with ChatApp(api, tmp_path) as worker:
                assert one.rest().text == "Intro Live words"
                assert (other.rest().text, other.error) == ("Intro", UNEXPLAINED)
                with Chat(router).posting("once") as cut_off:
                    cut_off.until("Dead")
                    worker.stop()
                    worker.start()
                    assert (cut_off.rest().text, cut_off.error) == ("", UNEXPLAINED)
        assert (retried.lines()[1], lost.lines()[1]) == ("Intro Live words", "Intro")
        with retried.posting("slow") as reply:
            router.stop()
            assert reply.rest().error == REPLAY
