"""Time at ten times the rows, with the hyperparameters held: tuning on a sample would hide it."""

from collections.abc import Callable
from functools import partial

import numpy as np

import gpcore as gp
from benchmarks.harness import at_most, seconds, timed

Rows = Callable[[np.random.Generator, int], np.ndarray]


def scattered(inputs: int) -> Rows:
    return lambda rng, rows: rng.random((rows, inputs))


def in_groups(count: Callable[[int], int]) -> Rows:
    return lambda rng, rows: np.column_stack([rng.random(rows), np.arange(rows) % count(rows)])


CURVE = gp.Matern(2.5, 0.2, inputs=[0])
CASES = {
    "RBF": (gp.GP(gp.RBF(0.1), 0.1), scattered(1), 200_000),
    "Matérn": (gp.GP(CURVE, 0.1), scattered(1), 200_000),
    "Counts": (gp.GP(CURVE, likelihood=gp.Poisson()), scattered(1), 100_000),
    "A step": (gp.GP(CURVE + gp.Step(0.5), 0.1), scattered(1), 200_000),
    "20 groups": (gp.GP(CURVE * gp.Category(inputs=[1]), 0.1), in_groups(lambda _: 20), 20_000),
    "Subjects of 50 visits": (
        gp.GP(CURVE + gp.Subject(inputs=[1]) * CURVE, 0.1),
        in_groups(lambda rows: rows // 50),
        20_000,
    ),
    "A rough map": (gp.GP(gp.Matern(1.5, 0.03), 0.1), scattered(2), 20_000),
    "Five inputs": (gp.GP(gp.RBF(1.0), 0.1), scattered(5), 20_000),
}


def condition_and_predict(model: gp.GP, x: np.ndarray, y: np.ndarray) -> float:
    posterior = model.condition(x, y)
    posterior.predict(x[:200])
    return posterior.log_marginal_likelihood


def seconds_for(model: gp.GP, make: Rows, rows: int) -> float:
    x = make(rng := np.random.default_rng(0), rows)
    curve = np.sin(6 * x[:, 0])
    y = rng.normal(curve, 0.3) if model.noise_variance else rng.poisson(np.exp(curve))
    return timed(partial(condition_and_predict, model, x, y), 2)[0]


if __name__ == "__main__":
    for name, (model, make, rows) in CASES.items():
        few, many = (seconds_for(model, make, count) for count in (rows, 10 * rows))
        at_most(f"{name}: {10 * rows:,} rows ({seconds(many)}) over {rows:,}", many / few, 15)
