from functools import partial

import pytest

from app.engine.errors import NotFound
from app.engine.workflow import activities, messages
from app.engine.workflow.calls import StopRequest
from tests.support.runs import Runs
from tests.support.worker import schedule_activity


def test_every_reply_can_be_repeated_even_after_the_id_is_used_again_but_no_other_can():
    runs = Runs()
    runs.start()
    runs.complete_task(*(schedule_activity(str(number)) for number in range(20)))
    tokens = [runs.take(task) for task in runs.ready("activity")]
    for token in tokens[1:]:
        runs.run(partial(activities.complete, token=token, result=1))
    runs.run(lambda tx: messages.terminate(tx, runs.key(), None, StopRequest()))
    runs.start()
    for token in tokens[1:]:
        runs.run(partial(activities.complete, token=token, result=1))
        assert runs.written == {}
        with pytest.raises(NotFound):
            runs.run(partial(activities.confirm_cancel, token=token, details=None))
    with pytest.raises(NotFound):
        runs.run(partial(activities.complete, token=tokens[0], result=1))
