from functools import partial

import pytest
from streamlit.testing.v1 import AppTest

from gpcore.ui import live, state
from gpcore.ui.actions import Action
from gpcore.ui.paths import SITE
from gpcore.ui.server import SHELL


class App:
    """The dashboard without a browser."""

    def __init__(self, **query):
        self.test = AppTest.from_file(SHELL, default_timeout=120)
        self.test.query_params.update(query)
        self.run()

    @property
    def library(self):
        return self.test.session_state["library"]

    @property
    def workspace(self):
        return self.library.workspace

    @property
    def text(self):
        kinds = "markdown", "caption", "warning", "error"
        texts = (each.value for kind in kinds for each in getattr(self.test, kind))
        return " ".join(texts).replace("\\", "").replace("\u2060", "")

    def do(self, work, *arguments):
        """As a widget would."""
        self.test.session_state["actions"].add(Action(partial(work, *arguments)))
        self.run()

    @property
    def errors(self):
        return [each.value.replace("\\", "").replace("\u2060", "") for each in self.test.error]

    def run(self):
        self.test.run()
        self.remarks = [each.value.replace("\\", "") for each in self.test.toast]
        if (search := self.workspace.search) and search.is_running:
            search.wait(120)
            self.test.run()
        assert not self.test.exception
        self.library.shelf.wait(120)

    def go(self, page):
        self.test.switch_page(str(SITE / "pages" / f"{page}.py"))
        self.run()

    def upload(self, content, name="table.csv"):
        self.test.sidebar.file_uploader[0].set_value((name, content, "text/csv"))
        self.run()

    def choose(self, label, option):
        fields = *self.test.selectbox, *self.test.multiselect, *self.test.number_input
        next(each for each in fields if each.label == label).set_value(option)
        self.run()

    def press(self, label):
        next(each for each in self.test.button if each.label.replace("\\", "") == label).click()
        self.run()


@pytest.fixture
def open_app(monkeypatch):
    monkeypatch.setattr(live, "_PAGE_BUDGET", 0.0)  # Only a browser uses sweeps.
    monkeypatch.setattr(live, "_HEAD_START", 0.0)
    monkeypatch.setattr(state, "visitor", lambda: "secret")  # Only a browser has cookies.
    return App
