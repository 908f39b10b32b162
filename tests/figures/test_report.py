"""The report from Python, and the questions that it keeps."""

import json
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import gpcore as gp
from gpcore.analysis.answers.kept import as_setting, kept_in
from gpcore.analysis.files.migrations import _ASKED


def fitted(slope=1.0):
    x, arm = np.linspace(0, 5, 60), np.resize(["a", "b", "c"], 60)
    y = slope * x + (arm == "b") + np.random.default_rng(0).normal(0, 0.1, 60)
    return gp.fit(pd.DataFrame({"x": x, "arm": arm, "y": y}), ["x", "arm"], "y")


@pytest.fixture(scope="module")
def fit():
    return fitted()


def headings(fit, path, **contents):
    gp.report(fit, path, **contents)
    return re.findall(r"<h[12]>(.*?)</h", path.read_text("utf-8").partition("<section>")[2])


def test_it_holds_nothing_that_nobody_asked(fit, tmp_path):
    found = headings(fit, tmp_path / "r.html")
    assert found == ["y against x, by arm", "Findings", "Checks", "Methods"]


def test_answers_come_in_their_order_before_the_checks(fit, tmp_path):
    answers = [
        gp.questions.pairs(fit),
        gp.KeptQuestion("peak", {"trough": True}),
        gp.KeptQuestion("peak", {"along": "gone"}),
    ]
    found = headings(fit, path := tmp_path / "r.html", title="Trial", notes="a<b", answers=answers)
    assert found[0] == "Trial" and "a&lt;b" in path.read_text("utf-8")
    assert found[2:6] == [
        "Every pair of arm",
        "The lowest point",
        "A question that this fit cannot answer",
        "Checks",
    ]
    with pytest.raises(gp.InputError, match="answers must be"):
        gp.report(fit, path, answers=["peak"])


def test_a_kept_question_is_plain_data_that_another_fit_can_answer():
    question = gp.KeptQuestion("slope", {"between": (np.int64(1), np.float64(4))})
    view = json.loads(json.dumps(as_setting([question], "y")))
    assert kept_in(view, "y") == [question] and not kept_in(view, "other")
    assert question.answer(fitted(-2)).overall.value == pytest.approx(-2, abs=0.1)


def test_damaged_questions_are_dropped_or_refused(fit):
    assert not kept_in(
        {"report questions of y": [1, "a", {}, {"kind": "peak", "arguments": 3}]}, "y"
    )
    for question in gp.KeptQuestion("Answer"), gp.KeptQuestion("peak", {"colour": 1}):
        with pytest.raises(gp.InputError):
            question.answer(fit)


def test_each_question_that_the_first_release_saved_is_kept(fit):
    needed = {
        "difference": {"first": {"arm": "b"}, "second": {"arm": "a"}},
        "threshold": {"limit": 2.0},
        "overall_peak": {"along": "x"},
    }
    view = {
        f"asked {title} of y": needed.get(kind, {}) | {"level": 0.9}
        for title, (kind, _) in _ASKED.items()
    }
    assert [each.answer(fit).level for each in kept_in(view, "y")] == [0.9] * len(_ASKED)
    assert not kept_in(view | as_setting([], "y"), "y")


def test_the_package_loads_neither_plotly_nor_streamlit():
    code = "import sys, gpcore; assert not {'plotly', 'streamlit'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
