"""Simulated studies through `gp.fit`: do intervals hold the truth, and are false claims rare?

python -m benchmarks.studies [studies of each kind] [first seed] [names of kinds]

Each study draws its own size, shape, noise and effect.
"""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import expit

import gpcore as gp
from benchmarks.answers import holds
from benchmarks.harness import at_most, report, within

q = gp.questions
Outcomes = Iterator[tuple[str, float]]


def smooth_curve(rng: np.random.Generator):
    """A wave, a rise to a plateau, an S, a parabola or a line on 0 to 1, with an sd near 1."""
    turns, phase = rng.uniform(0.5, 2.5), rng.uniform(0, 7)
    return [
        lambda t: 1.4 * np.sin(2 * np.pi * turns * t + phase),
        lambda t: 4 * (1 - np.exp(-2 * turns * t)),
        lambda t: 3 * expit(6 * turns * (t - 0.5)),
        lambda t: 10 * (t - phase / 7) ** 2 / (1 + abs(phase - 3.5) / 2),
        lambda t: 3.5 * t,
    ][rng.integers(5)]


def trial(rng: np.random.Generator, effect: float) -> tuple[pd.DataFrame, float, float]:
    """Arms of subjects whose levels have an sd of 1; a visit; and the true B − A there."""
    arms, each, visits = rng.integers(2, 5), rng.integers(6, 21), rng.integers(5, 13)
    subject, t = (
        np.arange(arms * each).repeat(visits),
        np.tile(np.linspace(0, 1, visits), arms * each),
    )
    gap = [lambda t: 1 + 0 * t, lambda t: 1.5 * t, lambda t: 1.3 * np.sin(3 * t)][rng.integers(3)]
    level, slope, bend = rng.normal(size=(3, arms * each))[:, subject]
    own = level + rng.choice([0, 1]) * slope * t + rng.choice([0, 0.5]) * bend * np.sin(6 * t)
    sizes, arm = effect * np.array([0, 1, *rng.normal(size=2)]), subject // each
    y = 20 + 3 * smooth_curve(rng)(t) + sizes[arm] * gap(t) + own
    y += rng.normal(0, rng.uniform(0.2, 1), len(t))
    frame = pd.DataFrame({"t": t, "arm": np.array(list("ABCD"))[arm], "id": subject, "y": y})
    visit = t[rng.integers(1, visits)]
    return frame, visit, effect * gap(visit)


def differences(rng: np.random.Generator) -> Outcomes:
    frame, visit, truth = trial(rng, rng.uniform(0, 3))
    fit = gp.fit(frame, ["t", "arm"], "y", subject="id")
    found = q.difference(fit, {"arm": "B", "t": visit}, {"arm": "A", "t": visit}).difference
    b, a = (frame.y[(frame.t == visit) & (frame.arm == each)] for each in "BA")
    low, high = stats.ttest_ind(b, a, equal_var=False).confidence_interval()
    yield "holds: a difference between arms of subjects", holds(found, truth)
    yield "width: that interval over Welch's", (found.upper - found.lower) / (high - low)


def no_difference(rng: np.random.Generator) -> Outcomes:
    fit = gp.fit(trial(rng, 0.0)[0], ["t", "arm"], "y", subject="id")
    found = q.difference(fit, {"arm": "B"}, {"arm": "A"}, along="t")
    yield "excludes: the band, with no true difference", bool(found.higher or found.lower)


def independent_groups(rng: np.random.Generator) -> Outcomes:
    groups, each, noise = rng.integers(2, 5), rng.integers(15, 80), rng.uniform(0.2, 1)
    t, group = rng.random(groups * each), np.arange(groups).repeat(each)
    gap = [lambda t: 1 + 0 * t, lambda t: 2 * t, lambda t: 1.3 * np.sin(3 * t)][rng.integers(3)]
    sizes = rng.uniform(0, 2) * noise * np.array([0, 1, *rng.normal(size=2)])
    y = smooth_curve(rng)(t) + sizes[group] * gap(t) + rng.normal(0, noise, len(t))
    frame = pd.DataFrame({"t": t, "group": np.array(list("ABCD"))[group], "y": y})
    fit, at = gp.fit(frame, ["t", "group"], "y"), rng.uniform(0.1, 0.9)
    found = q.difference(fit, {"group": "B", "t": at}, {"group": "A", "t": at}).difference
    yield "holds: a difference between groups of independent rows", holds(found, sizes[1] * gap(at))


def stepped(rng: np.random.Generator, least: float) -> tuple[pd.DataFrame, float, float]:
    """A step of `least` to 10 sds of noise, on a level or a smooth curve; its place; its size."""
    x, noise = np.arange(float(rng.integers(60, 300))), rng.uniform(0.2, 1)
    place = rng.integers(len(x) // 5, 4 * len(x) // 5)
    size = rng.choice([-1, 1]) * rng.uniform(least, 10) * noise
    y = 20 + rng.choice([0, 0.3, 1]) * smooth_curve(rng)(x / len(x)) + size * (x >= place)
    return pd.DataFrame({"x": x, "y": y + rng.normal(0, noise, len(x))}), place, size


def steps(rng: np.random.Generator) -> Outcomes:
    frame, place, size = stepped(rng, 3)
    found = [each for each in q.changes(gp.fit(frame, "x", "y")).changes if each.kind == "step"]
    step = min(found, key=lambda each: abs(each.location.value - place), default=None)
    yield (
        "holds: a step's size; one that is not found is a miss",
        bool(step and holds(step.size, size)),
    )
    yield "finds: just one step", len(found) == 1
    if step:
        yield "finds: its place within the interval", holds(step.location, place - 0.5)


def known_steps(rng: np.random.Generator) -> Outcomes:
    frame, place, size = stepped(rng, 0)
    found = q.changes(gp.fit(frame, "x", "y", changes=[place])).changes
    sizes = [each.size for each in found if each.kind == "step"]
    yield "holds: the size of a step at a known place", bool(sizes and holds(sizes[0], size))


def peaks(rng: np.random.Generator) -> Outcomes:
    """Gaussian or Lorentzian, 1.2 to 6 rows wide, 8 to 60 sds of noise high."""
    rows = rng.integers(150, 500)
    x, width = np.arange(float(rows)), rng.uniform(1.2, 6)
    place, height = rng.uniform(0.15, 0.85) * len(x), rng.uniform(8, 60)
    shape = [lambda u: np.exp(-(u**2) / 2), lambda u: 1 / (1 + u**2)][rng.integers(2)]
    baseline, swing = smooth_curve(rng), rng.choice([0, 0.7])

    def curve(x):
        return 5 + swing * baseline(x / rows) + height * shape((x - place) / width)

    fit = gp.fit(pd.DataFrame({"x": x, "y": rng.normal(curve(x))}), "x", "y")
    top = curve(np.linspace(place - 2, place + 2, 400)).max()
    yield "holds: a narrow peak's height", holds(q.peak(fit).height, top)
    far = x[np.abs(x - place) > 10 * width]
    errors = fit.predict({"x": far})["mean"] - curve(far)
    yield "error: the baseline's RMSE, in sds of noise", np.sqrt(np.mean(errors**2))


def smooth_curves(rng: np.random.Generator) -> Outcomes:
    rows = rng.integers(40, 400)
    x = np.linspace(0, 1, rows) if rng.random() < 0.5 else rng.random(rows)
    y = rng.normal(smooth_curve(rng)(x), rng.uniform(0.1, 1))
    yield (
        "claims: a change on a smooth curve",
        bool(gp.fit(pd.DataFrame({"x": x, "y": y}), "x", "y").changes),
    )


def random_walks(rng: np.random.Generator) -> Outcomes:
    rows = rng.integers(40, 400)
    x = np.arange(rows) if rng.random() < 0.5 else pd.date_range("1990", periods=rows, freq="MS")
    y = rng.normal(rng.normal(size=rows).cumsum(), rng.choice([0, 0.5, 1.5]))
    yield (
        "claims: a change on a random walk",
        bool(gp.fit(pd.DataFrame({"x": x, "y": y}), "x", "y").changes),
    )


KINDS = (
    differences,
    no_difference,
    independent_groups,
    steps,
    known_steps,
    peaks,
    smooth_curves,
    random_walks,
)


def summarise(name: str, values: pd.Series) -> None:
    measure, work = name.split(": ", 1)
    if measure == "holds":
        within(f"Coverage of {work}", values.mean(), 0.91, 0.98)
    elif measure == "width":
        at_most(f"Median width of {work}", values.median(), 1.15)
    elif measure in ("excludes", "claims"):
        at_most(
            f"Share of false claims: {work}", values.mean(), 0.05 if measure == "claims" else 0.07
        )
    else:
        report(name.capitalize(), f"{values.mean():.3g}", "none", True)


if __name__ == "__main__":
    count, first = map(int, [*sys.argv[1:3], *["200", "0"][len(sys.argv) - 1 :]])
    for number, kind in enumerate(KINDS):
        if kind.__name__ in sys.argv[3:] or not sys.argv[3:]:
            rngs = (np.random.default_rng([number, seed]) for seed in range(first, first + count))
            outcomes = pd.DataFrame([each for rng in rngs for each in kind(rng)])
            for name, values in outcomes.groupby(0, sort=False)[1]:
                summarise(name, values.astype(float))
