"""Six ordinary analyses, each from an upload to a report that holds the right answer."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from tests.browser.driver import ROOT

MOST_CLICKS = 8
COUNT_CLICKS = "window.clicks = 0; addEventListener('pointerdown', () => window.clicks++, true)"
NUMBER = r"(-?[\d,]*\.?\d+)"


class Analyst:
    """Uploads a table, follows a link to a question, and takes the report."""

    def __init__(self, app, data):
        self.app = app
        app.page.evaluate(COUNT_CLICKS)
        is_frame = isinstance(data, pd.DataFrame)
        app.upload("data.csv", data.to_csv(index=False).encode() if is_frame else data)

    def ask(self, question):
        self.app.page.locator(".st-key-next").get_by_text(question).click()
        self.app.chart("answer").wait_for()

    def write(self, label, text):
        field = self.app.page.get_by_label(label, exact=True).first
        field.click()
        field.fill(text)
        field.blur()
        self.app.settle()

    def report(self, folder):
        """The text of each section by its heading, as a browser without a network shows it."""
        self.app.press("Keep for the report")
        (path := folder / "report.html").write_bytes(self.app.download("Report"))
        # One more, on Upload: the file was handed over without its dialogue.
        assert 3 <= self.app.page.evaluate("window.clicks") < MOST_CLICKS
        with self.app.context.browser.new_context(offline=True) as context:
            (page := context.new_page()).goto(path.as_uri())
            assert page.locator(".js-plotly-plot").count() == 3  # the fit, the answer, the checks
            texts = page.locator("section").all_inner_texts()
        return dict(text.split("\n", 1) for text in texts)


def numbers(pattern, text):
    """Those that stand where `pattern` has a #."""
    found = re.search(re.escape(pattern).replace("\\#", NUMBER), text)
    assert found, text
    return [float(each.replace(",", "")) for each in found.groups()]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_diets_are_compared(visit, tmp_path):
    analyst = Analyst(visit(), path := ROOT / "data" / "chick_weight.csv")
    analyst.ask("Which pairs differ?")
    report = analyst.report(tmp_path)

    means = pd.read_csv(path).groupby("Diet").weight.mean()
    _, lower, upper = numbers("\n3\t1\t#\t# to #", report["Every pair of Diet"])
    assert 0 < lower < means[3] - means[1] < upper
    _, lower, upper = numbers("\n4\t3\t#\t# to #", report["Every pair of Diet"])
    assert lower < 0 < upper
    assert "highest for Diet = 3" in report["Findings"] and "50 subjects" in report["Methods"]


def test_a_law_at_a_known_date(visit, tmp_path, rng):
    months = pd.date_range("2008", periods=144, freq="MS")
    logs = 0.12 * np.cos(2 * np.pi * months.month / 12) + rng.normal(0, 0.05, 144)
    injured = np.rint(1600 * np.exp(logs) * np.where(months >= "2017-02", 0.8, 1))
    analyst = Analyst(visit(), pd.DataFrame({"month": months, "injured": injured}))
    analyst.ask("When did it change?")
    analyst.app.choose("Changes", "At known places")
    analyst.write("Known changes in month", "2017-02-01")
    report = analyst.report(tmp_path)

    _, lower, upper = numbers("or #% (#% to #%)", text := report["Sudden changes"])
    assert "drops" in text and "February 2017" in text and lower < 20 < upper < lower + 15
    assert "was estimated" not in report["Methods"] and "yearly cycle" in report["Findings"]


def test_a_rate(visit, tmp_path):
    analyst = Analyst(visit(), path := ROOT / "data" / "coal_disasters.csv")
    analyst.ask("How steep is it?")
    report = analyst.report(tmp_path)

    counts = pd.read_csv(path).disasters
    first, last = numbers("falls from # in 1851 to # in 1962", report["Findings"])
    assert [first, last] == pytest.approx([counts[:20].mean(), counts[-15:].mean()], abs=0.5)
    start, end = numbers("credibly falling from # to #", report["The slope along year"])
    assert 1870 < start < 1890 < end < 1910  # Published analyses put the fall at about 1890.
    assert "Poisson" in report["Methods"]


def test_survival_by_age_and_sex(visit, tmp_path, rng):
    age, is_male = rng.uniform(1, 70, 600).round(), rng.random(600) < 0.6
    women, men = expit(1.6 - 0.02 * age), expit(0.2 - 0.05 * age)
    survived = np.where(rng.random(600) < np.where(is_male, men, women), "yes", "no")
    sex = np.where(is_male, "male", "female")
    frame = pd.DataFrame({"survived": survived, "sex": sex, "age": age})
    analyst = Analyst(visit(), frame.assign(deck=rng.choice(list("ABC"), 600)))
    analyst.ask("How much do they differ?")
    report = analyst.report(tmp_path)

    pattern = "# percentage points lower (95% interval # to #) for sex = male"
    _, lower, upper = numbers(pattern, report["Comparison by sex"])
    assert lower < 100 * np.mean(women - men) < upper < lower + 20
    assert re.search(r"falls from .* at age = 1 to .* at age = 70", report["Findings"])
    assert "Bernoulli" in report["Methods"]


def test_a_zinc_map(visit, tmp_path, rng):
    def zinc(east, north):
        return 150 * np.exp(2 * np.exp(-((east - 2400) ** 2 + (north - 1500) ** 2) / 800**2))

    east, north = rng.uniform(0, [[3000], [2000]], (2, 150)).round()
    readings = (zinc(east, north) * rng.lognormal(0, 0.15, 150)).round()
    frame = pd.DataFrame({"x": east + 178_000, "y": north + 330_000, "zinc": readings})
    analyst = Analyst(visit(), frame)
    analyst.ask("Where is it above a limit?")
    analyst.write("Limit", "500")
    report = analyst.report(tmp_path)

    place = numbers("highest in the north-east, near x = # and y = #,", report["Findings"])
    assert place == pytest.approx([180_400, 331_500], abs=300) and "A map of zinc" in report
    _, lower, upper = numbers(
        "above 500 in #% (95% interval #% to #%)", report["The area above a limit"]
    )
    # The map has a margin round the readings.
    share = np.mean(zinc(*np.mgrid[-90:3090:10, -60:2060:10]) > 500)
    assert lower < 100 * share < upper < lower + 10


def test_unknowns_are_read_back(visit, tmp_path, rng):
    def density(conc):
        return 2.3 * conc / (4.5 + conc)

    conc, run = np.tile(12.8 / 2 ** np.arange(8).repeat(2), 6), np.arange(1, 7).repeat(16)
    readings = rng.normal(density(conc) * rng.normal(1, 0.03, 6)[run - 1], 0.015).round(3)
    analyst = Analyst(visit(), pd.DataFrame({"Run": run, "conc": conc, "density": readings}))
    analyst.ask("Read unknowns back")
    truths = {"A": 0.6, "B": 5.0}
    lines = [
        f"{name}: {density(c) - 0.01:.3f}; {density(c) + 0.01:.3f}" for name, c in truths.items()
    ]
    analyst.write("Readings of density", "\n".join([*lines, "C: 2.2"]))
    text = analyst.report(tmp_path)["Unknowns read back"]

    for name, truth in truths.items():
        *_, lower, upper = numbers(f"{name}\t2\t#\t#\t# to #", text)
        assert lower < truth < upper < 1.6 * lower
    assert re.search(r"\nC\t.*above", text)
