"""Constrained problems with whole-number inputs, against Optuna's GP sampler.

Run with `python -m benchmarks.experiments`, or with `--timing` for the speed alone.

Both sides start from the same 10 random runs, and add 4 batches of 5. Regret is the gap between
the best run that meets every limit and the true minimum.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import optuna
import pandas as pd
import torch
from threadpoolctl import threadpool_limits

import gpcore as gp
from benchmarks.harness import REPEATS, compare, report

FIRST, BATCH, RUNS, SEEDS = 10, 5, 30, 15


@dataclass(frozen=True)
class Problem:
    """Minimise the first response, with each of the others at or under zero."""

    name: str
    bounds: dict[str, tuple]  # ints for whole numbers
    responses: Callable[..., tuple]
    minimum: float

    def is_whole(self, name: str) -> bool:
        return isinstance(self.bounds[name][0], int)

    def measured(self, rows: pd.DataFrame) -> pd.DataFrame:
        rows = rows[list(self.bounds)]
        y, *others = self.responses(*rows.to_numpy(float).T)
        return rows.assign(y=y, **{f"g{at}": each for at, each in enumerate(others)})

    def random_runs(self, count: int, seed: int) -> pd.DataFrame:
        rng = np.random.default_rng(seed)
        columns = {
            name: rng.integers(low, high + 1, count)
            if self.is_whole(name)
            else rng.uniform(low, high, count)
            for name, (low, high) in self.bounds.items()
        }
        return self.measured(pd.DataFrame(columns))

    def regret(self, runs: pd.DataFrame) -> float:
        is_within = (runs[limited(runs)] <= 0).all(axis=1)
        return runs["y"].where(is_within, np.inf).min() - self.minimum


def limited(runs: pd.DataFrame) -> list[str]:
    return list(runs.columns[runs.columns.get_loc("y") + 1 :])


def gramacy(i, j):
    """Gramacy's toy problem, on a grid of 51 by 51."""
    a, b = i / 50, j / 50
    return a + b, 1.5 - a - 2 * b - 0.5 * np.sin(2 * np.pi * (a**2 - 2 * b)), a**2 + b**2 - 1.5


def vessel(shell, head, radius, length):
    """The cost of a pressure vessel, whose plates come in sixteenths of an inch."""
    shell, head = shell / 16, head / 16
    cost = 0.6224 * shell * radius * length + 1.7781 * head * radius**2
    cost += 3.1661 * shell**2 * length + 19.84 * shell**2 * radius
    volume = np.pi * radius**2 * (length + 4 / 3 * radius)
    return cost, 0.0193 * radius - shell, 0.00954 * radius - head, 1 - volume / 1_296_000


_SHARPNESS = np.array(
    [
        [10, 3, 17, 3.5, 1.7, 8],
        [0.05, 10, 17, 0.1, 8, 14],
        [3, 3.5, 1.7, 10, 17, 8],
        [17, 8, 0.05, 10, 0.1, 14],
    ]
)
_CENTRES = 1e-4 * np.array(
    [
        [1312, 1696, 5569, 124, 8283, 5886],
        [2329, 4135, 8307, 3736, 1004, 9991],
        [2348, 1451, 3522, 2883, 3047, 6650],
        [4047, 8828, 8732, 5743, 1091, 381],
    ]
)


def hartmann(*inputs):
    """Hartmann's function of six inputs within the unit ball, with the first three in tenths."""
    x = np.column_stack(inputs) / [10, 10, 10, 1, 1, 1]
    wells = np.exp(-(_SHARPNESS * (x[:, None] - _CENTRES) ** 2).sum(axis=2))
    return -wells @ [1, 1.2, 3, 3.2], np.linalg.norm(x, axis=1) - 1


PROBLEMS = [
    Problem("Gramacy", {"i": (0, 50), "j": (0, 50)}, gramacy, 0.62),
    Problem(
        "Pressure vessel",
        {"shell": (1, 99), "head": (1, 99), "radius": (10.0, 200.0), "length": (10.0, 200.0)},
        vessel,
        6059.714,
    ),
    Problem(
        "Hartmann",
        dict.fromkeys("abc", (0, 10)) | dict.fromkeys("def", (0.0, 1.0)),
        hartmann,
        -3.290008,
    ),
]


def our_batch(problem: Problem, runs: pd.DataFrame, seed: int) -> pd.DataFrame:
    fit = gp.fit(runs, list(problem.bounds), "y")
    limits = dict.fromkeys(limited(runs), (None, 0))
    return gp.suggest(fit, "minimise", BATCH, problem.bounds, seed, limits=limits)


def our_regret(problem: Problem, seed: int) -> float:
    runs = problem.random_runs(FIRST, seed)
    while len(runs) < RUNS:
        batch = problem.measured(our_batch(problem, runs, len(runs)))
        runs = pd.concat([runs, batch], ignore_index=True)
    return problem.regret(runs)


def their_study(problem: Problem, runs: pd.DataFrame, seed: int) -> optuna.Study:
    """A study that has been told of `runs`."""
    study = optuna.create_study(sampler=optuna.samplers.GPSampler(seed=seed))
    for inputs in runs[list(problem.bounds)].to_dict("records"):
        study.enqueue_trial(inputs)
    tell(problem, study, their_batch(problem, study, len(runs)))
    return study


def their_batch(problem: Problem, study: optuna.Study, count: int = BATCH) -> list[optuna.Trial]:
    """The sampler allows for the trials that are still running, so these make a batch."""
    kinds = optuna.distributions.FloatDistribution, optuna.distributions.IntDistribution
    space = {name: kinds[problem.is_whole(name)](*ends) for name, ends in problem.bounds.items()}
    return [study.ask(space) for _ in range(count)]


def tell(problem: Problem, study: optuna.Study, trials: list[optuna.Trial]) -> None:
    runs = problem.measured(pd.DataFrame([each.params for each in trials]))
    for trial, run in zip(trials, runs.to_dict("records"), strict=True):
        for name in limited(runs):
            trial.set_constraint(name, run[name])
        study.tell(trial, run["y"])


def their_regret(problem: Problem, seed: int) -> float:
    study = their_study(problem, problem.random_runs(FIRST, seed), seed)
    while len(study.trials) < RUNS:
        tell(problem, study, their_batch(problem, study))
    return problem.regret(problem.measured(pd.DataFrame([each.params for each in study.trials])))


def regrets() -> None:
    for problem in PROBLEMS:
        ours, theirs = (
            np.array([side(problem, seed) for seed in range(SEEDS)]).round(9)
            for side in (our_regret, their_regret)
        )
        tally = f"lower in {np.sum(ours < theirs)} of {SEEDS}, higher in {np.sum(ours > theirs)}"
        report(
            f"{problem.name}: median regret after {RUNS} runs",
            f"{np.median(ours):.3g} ({tally})",
            f"Optuna's {np.median(theirs):.3g}",
            np.median(ours) <= np.median(theirs),
        )


def cpu_seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def timing() -> None:
    """A batch after 20 random runs, with all its fitting: the median over a few sets of runs."""
    for problem in PROBLEMS:
        times = []
        for seed in range(1 + REPEATS):
            runs = problem.random_runs(20, seed)
            study = their_study(problem, runs, seed)
            ours = cpu_seconds(our_batch, problem, runs, seed)
            times.append((ours, cpu_seconds(their_batch, problem, study)))
        ours, theirs = np.median(times[1:], axis=0)  # The first pays for imports.
        compare(f"{problem.name}: a batch of {BATCH}", ours, "Optuna", theirs, 2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--timing", action="store_true", help="measure only the speed")
    only_timing = parser.parse_args().timing
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    torch.set_num_threads(1)
    with threadpool_limits(1):  # Threads that spin would count as CPU time.
        timing()
        if not only_timing:
            regrets()
