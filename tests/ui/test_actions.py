import pytest

from gpcore import InputError
from gpcore.ui import actions


class NewRun(BaseException):
    pass


def test_actions_run_in_order_and_once_and_a_failure_becomes_a_message():
    def fail():
        raise InputError("No.")

    queue, done = actions.Actions(), []
    for action in lambda: done.append(1), lambda: done.append(2), fail:
        queue.add(action)
    queue.run()
    queue.run()
    assert (done, queue.message) == ([1, 2], "No.")


@pytest.mark.parametrize(
    ("patience", "expected"), [(60, ["old", "old", "new"]), (-1, ["old", "new"])]
)
def test_a_newer_request_ends_long_work_only(monkeypatch, patience, expected):
    def interrupted_once():
        done.append("old")
        if len(done) == 1:
            raise NewRun

    monkeypatch.setattr(actions, "PATIENCE", patience)
    queue, done = actions.Actions(), []
    queue.add(interrupted_once)
    with pytest.raises(NewRun):
        queue.run()
    queue.add(lambda: done.append("new"))
    queue.run()
    assert done == expected
