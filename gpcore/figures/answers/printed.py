"""An answer on paper: its heading, and its table as text."""

import numpy as np
import pandas as pd

from gpcore.analysis.answers import questions
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.wording import capitalised, listed, plain, together
from gpcore.figures.answers import answer_table


def heading_of(answer: questions.Answer) -> str:
    match answer:
        case questions.Peak() | questions.OverallPeak():
            return "The lowest point" if answer.is_trough else "The highest point"
        case questions.Difference():
            names = [n for n, v in answer.first.items() if answer.second.get(n) != v]
            return f"Comparison by {listed(names)}" if names else "Comparison"
        case questions.Pairs():
            return f"Every pair of {answer.by}"
        case questions.Slope():
            return f"The slope along {answer.along}"
        case questions.Average():
            return "The average over a range"
    headings: dict[type, str] = {
        questions.Effects: "The effect of each input",
        questions.Changes: "Sudden changes",
        questions.Threshold: "Crossing a limit",
        questions.Area: "The area above a limit",
        questions.Calibration: "Unknowns read back",
    }
    return headings.get(type(answer), type(answer).__name__)


def printed_table(fit: Fit, answer: questions.Answer) -> pd.DataFrame | None:
    """Each estimate beside its interval. None where the sentence has the numbers."""
    if (table := answer_table(fit, answer)) is None or isinstance(answer, questions.Difference):
        return None
    if isinstance(answer, questions.Changes):
        return table.rename(columns=capitalised) if len(answer.changes) > 1 else None
    first = table.columns.get_loc("lower") - 1
    estimate, interval = table.columns[first], f"{100 * answer.level:g}% interval"
    rows = [_texts(*each) for each in table[[estimate, "lower", "upper"]].to_numpy(float)]
    texts = table.map(_cell).assign(**{estimate: [value for value, _ in rows]})
    texts.insert(first + 1, interval, [limits for _, limits in rows])
    texts = texts.drop(columns=["lower", "upper"])
    texts = texts.loc[:, (texts != "").any()]
    texts = texts.rename(columns=lambda name: capitalised(name.replace("_", " ")))
    if isinstance(answer, questions.Calibration) and answer.along not in texts:
        return texts.rename(columns={"Estimate": answer.along})
    return texts


def _texts(value: float, lower: float, upper: float) -> tuple[str, str]:
    if np.isfinite(upper - lower):
        middle, low, high = together([value, lower, upper], (upper - lower) / 2, null=0.0)
        return middle, f"{low} to {high}"
    limits = f"over {plain(lower)}" * bool(np.isfinite(lower))
    limits += f"under {plain(upper)}" * bool(np.isfinite(upper))
    return plain(value, 2) if np.isfinite(value) else "", limits


def _cell(value: object) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    return plain(value, 4) if isinstance(value, float) else str(value)
