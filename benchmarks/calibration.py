"""Do the intervals of unknowns that are read back hold their true x?

python -m benchmarks.calibration [assays of each kind] [first seed]
"""

import sys

import numpy as np
import pandas as pd

import gpcore as gp
from benchmarks.answers import holds
from benchmarks.harness import within

UNKNOWNS = 10


def assay(kind: str, rng: np.random.Generator):
    """The standards' doses, and a function that gives a reading at each dose."""
    replicates, noise = rng.integers(2, 5), rng.uniform(0.01, 0.04)
    if kind == "a straight line":
        return np.linspace(1, 10, rng.integers(5, 10)).repeat(replicates), lambda x: rng.normal(
            0.1 + x / 10, noise
        )
    doses, middle, steep = (
        (0.05 * 2.0 ** np.arange(9)).repeat(replicates),
        rng.uniform(0.5, 3),
        rng.uniform(0.8, 1.5),
    )

    def logistic(x):
        return 0.05 + 2 / (1 + (middle / x) ** steep)

    return doses, {
        "a logistic curve": lambda x: rng.normal(logistic(x), noise),
        "a falling curve with relative noise": lambda x: (
            (2.2 - logistic(x)) * rng.lognormal(0, 2 * noise, len(x))
        ),
        "counts": lambda x: rng.poisson(200 * logistic(x)),
    }[kind]


def outcomes(kind: str, declared: bool, rng: np.random.Generator) -> list[bool]:
    doses, read = assay(kind, rng)
    direction = ("falling" if "falling" in kind else "rising") if declared else None
    fit = gp.fit(
        pd.DataFrame({"dose": doses, "signal": read(doses)}), "dose", "signal", monotone=direction
    )
    truths = np.exp(rng.uniform(*np.log(doses[[0, -1]]), UNKNOWNS))
    readings = [read(np.full(rng.integers(1, 4), each)) for each in truths]
    return list(map(holds, gp.questions.calibrate(fit, readings).inputs, truths, strict=True))


if __name__ == "__main__":
    count, first = map(int, [*sys.argv[1:3], *["60", "0"][len(sys.argv) - 1 :]])
    for kind in (
        "a straight line",
        "a logistic curve",
        "a falling curve with relative noise",
        "counts",
    ):
        for declared in False, True:
            rngs = map(np.random.default_rng, range(first, first + count))
            share = np.mean([outcomes(kind, declared, rng) for rng in rngs])
            within(f"Coverage: {kind}" + ", declared monotone" * declared, share, 0.91, 0.98)
