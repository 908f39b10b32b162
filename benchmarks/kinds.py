"""Simulated uploads of each kind of reading, with the true average of y."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import expit


@dataclass
class Upload:
    frame: pd.DataFrame  # with the columns x and y
    average: np.ndarray
    bounds: tuple[float, float] = (0, np.inf)
    options: dict[str, str] = field(default_factory=dict)  # for gp.fit
    clean: np.ndarray | None = None  # y without its glitches


def shape(rng: np.random.Generator, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Inputs, and there a wave, a peak, a ramp or a drift that runs from −1 to 1."""
    x, place = np.sort(rng.uniform(0, 1, rows)), rng.uniform(0.3, 0.7)
    f = [
        np.sin(rng.uniform(5, 16) * x + 9 * place),
        np.exp(-(((x - place) / rng.uniform(0.12, 0.3)) ** 2)),
        np.tanh((x - place) * rng.uniform(3, 9)),
        x + 0.25 * np.sin(9 * x + 9 * place),
    ][rng.integers(4)]
    return 50 * x, 2 * (f - f.min()) / np.ptp(f) - 1


def _upload(x: np.ndarray, y: np.ndarray, average: np.ndarray, **others) -> Upload:
    return Upload(pd.DataFrame({"x": x, "y": y}), average, **others)


def log_normal(rng, x, f):
    sd = rng.uniform(0.4, 0.9)
    return _upload(x, np.exp(2 + f + rng.normal(0, sd, len(x))), np.exp(2 + f + sd**2 / 2))


def gamma(rng, x, f):
    k = rng.uniform(1, 4)
    return _upload(x, rng.gamma(k, np.exp(2 + f) / k), np.exp(2 + f))


def counts(rng, x, f):
    rate = np.exp(rng.uniform(-0.5, 2) + rng.uniform(0.7, 2) * f)
    return _upload(x, rng.poisson(rate), rate)


def clumped_counts(rng, x, f):
    rate, k = np.exp(rng.uniform(0.5, 3) + f), rng.uniform(1.5, 5)
    return _upload(x, rng.poisson(rate * rng.gamma(k, 1 / k, len(x))), rate)


def counts_with_exposure(rng, x, f):
    years = rng.uniform(20, 400, len(x))
    upload = _upload(x, rng.poisson(years * np.exp(f - 4)), years * np.exp(f - 4))
    upload.frame["years"], upload.options = years, {"exposure": "years"}
    return upload


def yes_or_no(rng, x, f):
    chance = expit(rng.uniform(1.5, 4) * f + rng.normal(0, 0.5))
    return _upload(x, 1 * (rng.random(len(x)) < chance), chance, bounds=(0, 1))


def successes(rng, x, f):
    trials, chance = rng.integers(5, 40, len(x)), expit(2 * f)
    upload = _upload(x, rng.binomial(trials, chance), trials * chance)
    upload.frame["n"], upload.options = trials, {"trials": "n"}
    return upload


def shares(rng, x, f):
    seeds, chance = rng.choice([20, 40, 100]), expit(rng.uniform(2.5, 5) * f)
    return _upload(x, rng.binomial(seeds, chance) / seeds, chance, bounds=(0, 1))


def percentages(rng, x, f):
    share, total = expit(rng.uniform(2, 3) * f), rng.uniform(10, 50)
    y = np.round(100 * rng.beta(total * share, total * (1 - share)), 1)
    return _upload(x, y, 100 * share, bounds=(0, 100))


def often_zero(rng, x, f):
    chance, amount = 0.35 + 0.25 * f, 8 * np.exp(rng.uniform(0, 0.6) * f)
    k = rng.uniform(0.7, 2)
    y = np.round((rng.random(len(x)) < chance) * rng.gamma(k, amount / k), 1)
    return _upload(x, y, chance * amount)


def detection_limit(rng, x, f):
    sd = rng.uniform(0.25, 0.5)
    y = np.exp(1.5 * f + rng.normal(0, sd, len(x)))
    limit = np.quantile(y, rng.uniform(0.2, 0.4))
    upload = _upload(x, np.maximum(y, limit), np.exp(1.5 * f + sd**2 / 2))
    upload.frame["y limit"] = np.where(y < limit, "<", None)
    return upload


def gaussian(rng, x, f):
    y = 20 + 2 * f + rng.normal(0, rng.uniform(0.1, 0.8), len(x))
    return _upload(x, y, 20 + 2 * f, bounds=(-np.inf, np.inf))


def rounded_gaussian(rng, x, f):
    average = rng.uniform(60, 400) + 15 * f
    y = np.rint(average + rng.normal(0, rng.uniform(2, 6), len(x)))
    return _upload(x, y, average, bounds=(-np.inf, np.inf))


def glitches(rng, x, f):
    clean = 20 + 2 * f + rng.normal(0, 0.2, len(x))
    signs = rng.choice([-1, 1], len(x)) if rng.random() < 0.5 else 1
    y = clean + (rng.random(len(x)) < 0.07) * signs * rng.uniform(1.5, 10, len(x))
    return _upload(x, y, 20 + 2 * f, bounds=(-np.inf, np.inf), clean=clean)


def one_wild_reading(rng, x, f):
    clean = 2 * f + rng.normal(0, 0.2, len(x))
    y = np.where(np.arange(len(x)) == rng.integers(len(x)), -9999, clean)
    return _upload(x, y, 2 * f, bounds=(-np.inf, np.inf), clean=clean)


KINDS: list[Callable[..., Upload]] = [
    *(log_normal, gamma, counts, clumped_counts, counts_with_exposure, yes_or_no, successes),
    *(shares, percentages, often_zero, detection_limit, glitches, one_wild_reading),
    *(gaussian, rounded_gaussian),
]


def simulated(kind: Callable[..., Upload], seed: int) -> Upload:
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    return kind(rng, *shape(rng, rng.integers(90, 400)))


def with_mild_glitches(upload: Upload, seed: int, times: float, share: float = 0) -> pd.DataFrame:
    """One row, or that share of them, at `times` the highest y, in the curve's lowest third."""
    frame, sizes = upload.frame, list(upload.options.values())
    rates = upload.average / frame[sizes].prod(axis=1)
    low = frame.index[rates <= rates.quantile(1 / 3)]
    rows = np.random.default_rng(seed).choice(low, max(1, round(share * len(frame))), replace=False)
    spoilt = frame.y.mask(frame.index.isin(rows), times * frame.y.max())
    if "trials" in upload.options:
        spoilt = spoilt.clip(upper=frame[upload.options["trials"]])
    return frame.assign(y=spoilt)
