import pytest

from gpcore import InputError
from gpcore.ui import actions
from gpcore.ui.actions import Action


class NewRun(BaseException):
    pass


def test_actions_run_in_order_and_once_and_a_failure_becomes_a_message():
    def fail():
        raise InputError("No.")

    queue, done = actions.Actions(), []
    for work in lambda: done.append(1), lambda: done.append(2), fail:
        queue.add(Action(work))
    queue.run(first=lambda: done.append(0))
    queue.run(first=list)
    assert (done, queue.message) == ([0, 1, 2], "No.")


@pytest.mark.parametrize(
    ("patience", "old", "expected"),
    [
        (60, {"gives_way": True}, ["old", "old", "new"]),
        (-1, {"gives_way": True}, ["old", "new"]),
        (-1, {"topic": "another slider"}, ["old", "old", "new"]),
        (60, {"topic": "slider"}, ["old", "new"]),
    ],
)
def test_a_newer_request_ends_only_long_fitting_or_its_own_like(
    monkeypatch, patience, old, expected
):
    def interrupted_once():
        done.append("old")
        if len(done) == 1:
            raise NewRun

    monkeypatch.setattr(actions, "PATIENCE", patience)
    queue, done = actions.Actions(), []
    queue.add(Action(interrupted_once, **old))
    with pytest.raises(NewRun):
        queue.run(first=list)
    queue.add(Action(lambda: done.append("new"), "slider"))
    queue.run(first=list)
    assert done == expected
