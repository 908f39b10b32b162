"""What is wrong with a fit, in plain words, each with a repair where one exists."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from gpcore.analysis.checks.clusters import strongest_clustering
from gpcore.analysis.checks.residuals import CHANCE, FEWEST_ROWS, Residuals, Spread, coverage
from gpcore.analysis.data.scale import Scale
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search import (
    has_better_curve,
    searched_again,
    with_better_curve,
    with_better_likelihood,
    with_cycle,
    with_transformed_target,
    with_varying_noise,
)
from gpcore.analysis.search.candidate import concluded
from gpcore.analysis.search.noise import can_vary_noise
from gpcore.analysis.wording import plain
from gpcore.arrays import Indices
from gpcore.kernels import Constant
from gpcore.tables.table import counted

_MOST_CYCLIC_INPUTS = 5


@dataclass(frozen=True)
class Finding:
    title: str
    text: str
    repair_label: str | None = None
    repair: Callable[[Fit], Fit] | None = None


def findings(residuals: Residuals) -> tuple[Finding, ...]:
    """One cause shows in several tests, so a vaguer finding gives way to a more exact one."""
    found = [_too_few_rows(residuals.fit)]
    if len(residuals) >= FEWEST_ROWS and not residuals.is_negligible:
        found += [_outliers(residuals)] if residuals.outliers_dominate else _faults(residuals)
    return tuple(each for each in found if each)


def _faults(residuals: Residuals) -> list[Finding | None]:
    shape = _clustered(residuals) or _cycle(residuals) or _missed_structure(residuals)
    scatter = _varying_noise(residuals) or _outliers(residuals)
    bands = None if shape or scatter else _bands(residuals)
    return [shape, scatter, bands, _nothing_explained(residuals)]


def _too_few_rows(fit: Fit) -> Finding | None:
    settings = sum(not each.redundant for each in fit.model.parameters)
    if len(fit.dataset) >= max(FEWEST_ROWS, 2 * settings):
        return None
    return Finding(
        "Too few rows",
        f"{len(fit.dataset)} rows say little about the model's {settings} settings, and too "
        "little for these checks to see a fault. Treat the curve as a sketch, and measure more.",
    )


def _nothing_explained(residuals: Residuals) -> Finding | None:
    # Tuning on the rows themselves can explain a few rows' worth of pure noise.
    if residuals.explained > max(0.01, min(0.15, 8 / len(residuals))):
        return None
    return Finding(
        "The fit explains next to nothing",
        f"It predicts left-out values of {residuals.fit.dataset.y} hardly better than their "
        "average does. Either these inputs hold no signal, or there are too few rows to see it.",
    )


def _clustered(residuals: Residuals) -> Finding | None:
    if not (found := strongest_clustering(residuals)):
        return None
    name = found.column
    text = f"Differences between the {found.count:,} values of {name} make up {found.share:.0%} "
    text += "of the errors' variance."
    if found.is_of_subjects:
        text += " The fit counts their rows as independent, so its band is too narrow."
    return Finding(
        f"Rows with the same {name} err alike",
        text,
        f"Make {name} the subject" if found.is_of_subjects else f"Add {name} as a group",
        found.mended,
    )


def _cycle(residuals: Residuals) -> Finding | None:
    inputs = [
        (i, each) for i, each in enumerate(residuals.fit.encoding.inputs) if each.kind != "text"
    ]
    inputs.sort(key=lambda each: each[1].kind != "date")
    for position, scale in inputs[:_MOST_CYCLIC_INPUTS]:
        if peak := residuals.cycle(position):
            return Finding(
                "A cycle is left in the residuals",
                f"Along {scale.name}, the errors repeat every {scale.distance_text(peak.period)}.",
                "Add this cycle",
                partial(_with_cycle, period=peak.period, position=position),
            )
    return None


def _with_cycle(fit: Fit, period: float, position: int) -> Fit:
    return with_cycle(fit, period, position) or fit


def _missed_structure(residuals: Residuals) -> Finding | None:
    if not residuals.neighbours_agree:
        return None
    title, text = "The curve misses structure", "Neighbouring rows err in the same direction"
    if not has_better_curve(residuals.fit):
        return Finding(title, f"{text}, and no similar curve does better. An input may be missing.")
    text += ", so the curve is stiffer than the data."
    return Finding(title, text, "Find a better curve", with_better_curve)


def _optimised(fit: Fit) -> Fit:
    return concluded(fit.optimized())


def _varying_noise(residuals: Residuals) -> Finding | None:
    encoding = residuals.fit.encoding
    if not can_vary_noise(residuals.fit) or not residuals.is_noise:
        return None
    keys = list(zip(encoding.inputs, residuals.x.T, strict=False))
    if residuals.explained > 0.2:
        keys.append((encoding.target, residuals.levels))
    clear = [
        (scale, spread)
        for scale, key in keys
        if (spread := residuals.spread(key, scale.kind == "text"))
        and spread.chance < 2 * CHANCE / len(keys)
        and spread.ratio > 1.5
    ]
    if not clear:
        return None
    scale, spread = max(clear, key=lambda each: each[1].ratio)
    level, by_level = clear[-1]
    # Scatter that grows with the level is the mark of a target that wants a transform.
    if level is encoding.target and by_level.widest > by_level.narrowest and _is_skewed(residuals):
        return _noise_finding(level, by_level, "Transform the target", _transformed)
    return _noise_finding(scale, spread, "Let the noise vary", with_varying_noise)


def _is_skewed(residuals: Residuals) -> bool:
    target = residuals.fit.encoding.target
    skew = np.mean(residuals.fit.encoding.data.readings.y**3)
    return target.warp.is_linear and target.low >= 0 and bool(skew > 0.5)


def _transformed(fit: Fit) -> Fit:
    return with_transformed_target(fit) or with_varying_noise(fit)


def _noise_finding(
    scale: Scale, spread: Spread, label: str, repair: Callable[[Fit], Fit]
) -> Finding:
    ends = scale.restore(np.array([spread.widest, spread.narrowest]))
    if scale.kind == "text":
        wide, narrow = map(scale.text, ends)
    else:
        wide, narrow = (f"about {each}" for each in scale.roughly(ends, float(np.ptp(ends))))
    times = f"{plain(spread.ratio, 2)} times" if spread.ratio < 100 else "over 100 times"
    return Finding(
        f"The noise varies with {scale.name}",
        f"Relative to the band, the errors are {times} as large where {scale.name} is {wide} as "
        f"where it is {narrow}. So the band is too narrow in one place and too wide in the other.",
        label,
        repair,
    )


def _outliers(residuals: Residuals) -> Finding | None:
    rows = np.flatnonzero(residuals.is_outlier)
    if not len(rows):
        return None
    rows = rows[np.argsort(-np.abs(residuals.scores[rows]))]
    return Finding(
        f"{counted(len(rows), 'row')} {'is an outlier' if len(rows) == 1 else 'are outliers'}",
        f"Far from what the other rows predict: {residuals.fit.dataset.rows_text(rows)}. "
        "Leave a row out only if it is a mistake.",
        f"Leave {'it' if len(rows) == 1 else 'them'} out",
        partial(without_rows, positions=rows),
    )


def without_rows(fit: Fit, positions: Indices) -> Fit:
    """`fit` optimised again, with those of its rows left out as outliers.

    The search runs again for a fit with no signal, since they may have hidden one, and for a
    series, whose priors and periods are measured on the rows.
    """
    dataset = fit.dataset.without_outliers(positions)
    has_calendar = any(each.is_of_calendar for each in fit.cycles)
    if isinstance(fit.model.kernel, Constant) or fit.is_series or has_calendar:
        return searched_again(fit, dataset)
    return _optimised(fit.with_encoding(replace(fit.encoding, dataset=dataset)))


def _bands(residuals: Residuals) -> Finding | None:
    if residuals.is_too_narrow:
        fault, stated = "narrow", 0.95
    elif residuals.is_too_wide:
        fault, stated = "wide", 0.5
    else:
        return None
    title, held = f"The bands are too {fault}", coverage(residuals.ranks, stated)
    text = f"The {stated:.0%} band for a new reading holds {held:.0%} of the left-out rows."
    if residuals.fit.model.noise_variance:
        return Finding(title, text, "Optimise the settings", _optimised)
    return Finding(title, text, "Try other kinds of reading", with_better_likelihood)
