"""Posterior page: what the fit says, whether it passed its checks, and what to ask next."""

from collections.abc import Callable

import streamlit as st

from gpcore import progress
from gpcore.analysis.answers.headlines import headlines
from gpcore.analysis.checks.findings import findings
from gpcore.analysis.checks.residuals import Residuals
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.views.periods import runs_in_time
from gpcore.errors import InputError
from gpcore.ui import state
from gpcore.ui.paths import SITE
from gpcore.ui.questions.raised import raised_by
from gpcore.ui.text import bullets, literal


class Findings:
    """Its place on the page is taken at once, and filled when the chart and sliders are drawn."""

    def __init__(self, fit: Fit) -> None:
        self.fit = fit
        with st.container(key=f"findings-{_lines_needed(fit)}", gap=None):
            self._sentences = st.container(key="headlines")
            self._next = st.container(horizontal=True, vertical_alignment="center", key="next")
            with self._next:
                self._verdict = st.empty()
                known = state.workspace().scratch("verdict", fit).get("link")
                self._link(*known or ("Checking…", ":material/hourglass_empty:"))

    def fill(self, afterwards: Callable[[Callable[[], None]], None]) -> None:
        """The checks can take long, so they are left to `afterwards`."""
        sentences = state.workspace().memo("headlines", self.fit, lambda: headlines(self.fit))
        self._sentences.markdown(bullets(sentences))
        with self._next:
            _next_questions(self.fit)
        afterwards(self._check)

    def _check(self) -> None:
        known = state.workspace().scratch("verdict", self.fit)
        if not known:
            with progress.watch(lambda *_: state.end_if_stale()):
                known["link"] = _verdict(self.fit)
            self._link(*known["link"])

    def _link(self, label: str, icon: str) -> None:
        self._verdict.page_link(SITE / "pages" / "checks.py", label=label, icon=icon)


def _lines_needed(fit: Fit) -> int:
    """A guess, so that the chart stays where it is when the findings arrive."""
    topics = len(fit.dataset.x) - bool(fit.encoding.coordinates) + len(fit.changes)
    return min(max(2 * topics + len(fit.cycles), 3), 6)


def _verdict(fit: Fit) -> tuple[str, str]:
    try:
        faults = findings(Residuals.of(fit))
    except InputError:
        return "Not checked", ":material/help:"
    if not faults:
        return ":green[Checks passed]", ":material/check_circle:"
    more = f", and {len(faults) - 1} more" * (len(faults) > 1)
    return f":orange[{literal(faults[0].title)}{more}]", ":material/warning:"


def _next_questions(fit: Fit) -> None:
    for title in raised_by(fit)[:2]:
        _link_to_predict(title, {"open.predict": "Ask", "question": title})
    label = "What comes next?" if runs_in_time(fit) else "Predict new values"
    _link_to_predict(label, {"open.predict": "Predictions"})


def _link_to_predict(label: str, settings: dict[str, str]) -> None:
    if st.button(label, type="tertiary", icon=":material/arrow_forward:"):
        state.workspace().view.update(settings)
        st.switch_page(SITE / "pages" / "predict.py")
