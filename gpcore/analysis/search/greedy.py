"""The search: each move in turn is tried on the best curve so far, and kept if it scores higher."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby

import numpy as np

from gpcore import progress
from gpcore.analysis.data.dataset import Dataset
from gpcore.analysis.fitted.components import Event, FreeLevels
from gpcore.analysis.fitted.describe import title
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search import changes, details, maps, moves, rescalings, subjects
from gpcore.analysis.search.candidate import Candidate
from gpcore.analysis.search.cycles import likely_cycles
from gpcore.analysis.search.families import as_family, has_heavy_tails, has_outliers
from gpcore.analysis.search.forms import (
    as_series,
    by_group,
    cycle,
    levels,
    slope,
    with_term,
    with_terms,
)
from gpcore.analysis.search.given import Given
from gpcore.analysis.search.noise import can_vary_noise, varying_noise
from gpcore.analysis.search.openings import opening, opening_likelihoods
from gpcore.analysis.search.sample import Sample
from gpcore.analysis.search.scoring import Scoring, price_of_a_choice
from gpcore.analysis.search.transfer import transferred
from gpcore.errors import InputError
from gpcore.kernels import Constant, Matern
from gpcore.likelihoods import NOISE, Contaminated, Gaussian, ScaleMixture, StudentT
from gpcore.model.periodogram import Peak

type Move = Callable[[Fit], Iterable[Fit]]

_TASK = "Searching for a model"
_FEWEST_FOR_MOVES = 8  # rows
_SHORT_SERIES = 2000  # rows
_NO_NOISE = 1e-8  # as a share of y's variance


def search(dataset: Dataset, given: Given | None = None) -> Iterator[Candidate]:
    """Each candidate as it is tried. The first is a usable fit; `winner` picks the best."""
    given = given or Given()
    starts = [opening(dataset, given, each) for each in opening_likelihoods(dataset, given)]
    with progress.stage(_TASK, 0.0, 0.05):
        cycles = likely_cycles(starts[0])
    largest = starts[0]
    for position, peak in cycles:
        largest = with_term(largest, cycle(largest.encoding, position, peak))
    if _opens_as_series(largest, given):
        calendar = [each.kernel for each in largest.cycles if each.is_of_calendar]
        starts = [as_series(start, calendar) for start in starts]
    starts = list(map(maps.as_field, starts))
    state = _Search(Sample.of(largest), Scoring.of(largest), given, starts)

    yield from state.kinds_of_reading()
    best = state.best
    yield from state.plain_models()
    if len(dataset) < _FEWEST_FOR_MOVES:
        return
    if best.fit.encoding.family is not starts[0].encoding.family and best.fit.is_iterative:
        cycles = likely_cycles(best.fit)  # Outliers may have hidden them.
    yield from state.walk(best, _plan(best.fit, cycles, state.moves_for_changes()), 0.3, 0.75)
    yield from state.finish()


def search_like(fit: Fit, dataset: Dataset, given: Given) -> Iterator[Candidate]:
    """As `search`, among the forms of `fit` and its rivals alone.

    Changes and narrow peaks belong to the rows, so if it had found any, they are sought afresh.
    """
    starts = [transferred(fit, dataset, given)]
    for _, rival in fit.rivals:
        with suppress(InputError):  # These readings may be impossible on its scale.
            starts.append(transferred(rival, dataset, given))
    state = _Search(Sample.of(starts[0]), Scoring.of(starts[0]), given, starts)
    yield from state.tuned_starts()
    if any(isinstance(each, Event) and not each.is_given for each in fit.components):
        yield from state.walk(
            state.best, [details.narrow_features, *state.moves_for_changes()], 0.5, 0.75
        )
    yield from state.refined()
    if fit.encoding.noise_profile:
        yield from state.with_varying_noise()


def _opens_as_series(start: Fit, given: Given) -> bool:
    """A longer series opens with a curve, whose first picture comes sooner."""
    is_dated = [each.kind for each in start.encoding.inputs] == ["date"]
    is_short = _FEWEST_FOR_MOVES <= len(start.dataset) <= _SHORT_SERIES
    return is_dated and is_short and given.mean == "constant"


def _plan(fit: Fit, cycles: list[tuple[int, Peak]], changing: list[Move]) -> list[Move]:
    """Moves that change much come first, and some come again once the model has grown."""
    reshapings = [partial(moves.reshaped_cycle, rank=i) for i in reversed(range(len(cycles)))]
    skewed = rescalings.skewed_inputs(fit)
    transforms: list[Move] = [partial(rescalings.input_transforms, position=i) for i in skewed]
    transforms[:0] = [rescalings.all_in_logs] if skewed else []
    return [
        subjects.own_responses,
        subjects.own_slopes,
        subjects.own_curves,
        maps.other_roughness,
        maps.with_grain,
        maps.other_roughness,
        maps.as_curve,
        moves.without_idle_inputs,
        *transforms,
        *(partial(_cycle_unless_warped, position=i, peak=peak) for i, peak in cycles),
        moves.curve_form,
        details.narrow_features,
        *reshapings,
        rescalings.other_scatter,
        moves.other_smoothness,
        moves.additive_form,
        moves.second_scale,
        *reshapings,
        moves.added_slope,
        moves.without_a_term,
        moves.other_smoothness,
        moves.series_form,
        *[moves.without_a_term] * (len(cycles) > 1),
        moves.without_curve,
        *changing,
        moves.bending_trend,
        *transforms[:2],
        rescalings.target_transforms,
        moves.steady_trend,
        moves.season_alone,
        rescalings.other_families,
    ]


def _given_a_change(move: Move, fit: Fit) -> Iterable[Fit]:
    return move(fit) if fit.changes else []


def _cycle_unless_warped(fit: Fit, position: int, peak: Peak) -> Iterable[Fit]:
    """The peak was found before any input was transformed."""
    is_warped = not fit.encoding.inputs[position].warp.is_linear
    return [] if is_warped else moves.added_cycle(fit, position, peak)


@dataclass
class _Search:
    """The candidates tried so far, and the phases of a search that add to them.

    `start`, `end` and `at` are fractions of the progress bar. A stage of progress must not span a
    yield, or the caller's own work would be part of it.
    """

    sample: Sample
    scoring: Scoring
    given: Given
    starts: list[Fit]
    tried: dict[str, Candidate] = field(default_factory=dict)  # by title

    @property
    def best(self) -> Candidate:
        return max(self.tried.values(), key=lambda each: each.score)

    def _try(
        self, tune: Callable[[], Fit], start: float, end: float, is_baseline: bool = False
    ) -> Candidate:
        with progress.stage(_TASK, start, end):
            candidate = Candidate.of(tune(), self.sample.judging, self.scoring, is_baseline)
        self.tried[candidate.title] = candidate
        return candidate

    def _is_allowed(self, fit: Fit) -> bool:
        """Whether `fit` keeps to what is given, and can be scored beside the others."""
        first, encoding = self.starts[0].encoding, fit.encoding
        if any(encoding.warps.get(n) != first.warps.get(n) for n in self.given.transforms):
            return False
        if self.given.likelihood is not None:
            return encoding.family is first.family
        may_be_measured = any(issubclass(s.encoding.family, ScaleMixture) for s in self.starts)
        return may_be_measured or not issubclass(encoding.family, ScaleMixture)

    def tuned_starts(self) -> Iterator[Candidate]:
        for done, start in enumerate(self.starts):
            if title(start) not in self.tried:
                tune = self.sample.tuned if start.is_series or done else self.sample.explored
                yield self._try(
                    partial(tune, start), *(0.5 * np.array([done, done + 1]) / len(self.starts))
                )

    def kinds_of_reading(self) -> Iterator[Candidate]:
        """A smooth curve under each likely kind, and with outliers if any bend a Gaussian one."""
        for done, start in enumerate(self.starts):
            yield from self._opened(start, 0.05 + 0.2 * done / len(self.starts))
        gaussian = [each for each in self.tried.values() if each.fit.encoding.family is Gaussian]
        if gaussian and self.starts[0].encoding.family is not Contaminated:
            fit = max(gaussian, key=lambda each: each.score).fit
            if self._is_allowed(robust := as_family(fit, Contaminated)) and has_outliers(
                self._judged(fit)
            ):
                yield from self._opened(robust, 0.25)

    def _opened(self, start: Fit, at: float) -> Iterator[Candidate]:
        """`start` at its best, then on each other scale of y or with each other scatter."""
        tune = self.sample.tuned if start.is_series else self.sample.explored
        yield (opened := self._try(partial(tune, start), at, at + 0.03))
        is_measured = issubclass(start.encoding.family, ScaleMixture)
        move = rescalings.target_transforms if is_measured else rescalings.other_scatter
        if len(start.dataset) >= _FEWEST_FOR_MOVES or not is_measured:
            yield from self.walk(opened, [move], at + 0.03, at + 0.03)

    def _judged(self, fit: Fit) -> Fit:
        return fit.on_rows(self.sample.judging)

    def plain_models(self) -> Iterator[Candidate]:
        """The straight-line baseline, and no signal at all, for the best kind of reading."""
        best = self.best.fit
        start = opening(best.dataset, self.given, best.model.likelihood)
        if start.model.noise_variance:
            start = start.with_model(start.model.with_parameters({NOISE: 0.5}))
        line = [by_group(start.encoding, slope(start.encoding))] if start.encoding.numeric else []
        if not start.encoding.subject and not FreeLevels.for_groups(start.encoding):
            line += start.encoding.spread(Matern()).factors[len(line) :]  # A level for each group.
        tuned = partial(self.sample.tuned, with_terms(start, Constant(), *line))
        yield self._try(tuned, 0.28, 0.29, is_baseline=True)
        if self.given.mean == "constant":
            flat = with_terms(start, *levels(start.encoding))
            yield self._try(partial(self.sample.tuned, flat), 0.29, 0.3)

    def moves_for_changes(self) -> list[Move]:
        """Changes come last, so each must beat the best drift. Other forms are then tried again."""
        if not self.given.seeks_changes:
            count = 0 if isinstance(self.given.changes, Mapping) else len(self.starts[0].changes)
            return [partial(changes.known_kinks, rank=each) for each in range(count)]
        pieces, added, moved = (
            partial(move, rows=self.sample.judging)
            for move in (changes.straight_pieces, changes.added_change, changes.moved_changes)
        )
        forms = moves.curve_form, moves.other_smoothness, moves.series_form, moves.without_curve
        simpler = moves.without_a_term
        again = moved, simpler, *forms, changes.without_line, added, simpler, moved
        return [*[added] * 4, pieces, *(partial(_given_a_change, each) for each in again)]

    def walk(
        self, current: Candidate, plan: list[Move], start: float, end: float
    ) -> Iterator[Candidate]:
        """Take each move that pays."""
        for done, move in enumerate(plan):
            at = start + (end - start) * done / len(plan)
            with progress.stage(_TASK, at, at):
                found = groupby(filter(self._is_allowed, move(current.fit)), title)
                neighbours = {name: list(starts) for name, starts in found}
            for name, starts in neighbours.items():
                if name not in self.tried:
                    yield self._try(partial(self.sample.tuned, *starts), at, at)
                current = _better(current, self.tried[name], len(self.sample.judging))

    def finish(self) -> Iterator[Candidate]:
        """Refine the best on more rows, and only then read the noise from its residuals."""
        yield from self.walk(self.best, [rescalings.other_scatter], 0.75, 0.75)
        yield from self.refined()
        best = self.best
        if best.fit.model.noise_variance <= _NO_NOISE:
            return
        yield from self.with_varying_noise()
        is_plain = best.fit.encoding.family is Gaussian and self.given.likelihood is None
        if is_plain and has_heavy_tails(self._judged(best.fit), self.best.score - best.score):
            for family in StudentT, Contaminated:
                if title(robust := as_family(best.fit, family)) not in self.tried:
                    yield self._refined_if_close(partial(self.sample.tuned, robust), 0.93, 1.0)

    def refined(self) -> Iterator[Candidate]:
        best = self.best
        if self.sample.can_refine(best.fit):
            with progress.stage(_TASK, 0.75, 0.85):
                fit = self.sample.refined(best.fit)
                refined = Candidate.of(fit, self.sample.judging, self.scoring)
            if refined.score > best.score + 0.1:
                best = self.tried[best.title] = replace(refined, title=f"{refined.title} (refined)")
                yield best
        if best.fit.changes and len(self.sample.judging) < len(best.fit.dataset):
            with progress.stage(_TASK, 0.85, 0.85):
                placed = changes.at_best_places(best.fit)
            # More rows can only place them better, whatever the sample's score.
            name, score = f"{title(placed)} (placed on all rows)", best.score + 1e-3
            best = self.tried[name] = replace(best, fit=placed, title=name, score=score)
            yield best

    def with_varying_noise(self) -> Iterator[Candidate]:
        if can_vary_noise(fit := self.best.fit):
            yield self._refined_if_close(
                partial(varying_noise, fit, self.sample.judging), 0.85, 0.93
            )

    def _refined_if_close(self, tune: Callable[[], Fit], start: float, end: float) -> Candidate:
        to_beat = self.best.score
        candidate = self._try(tune, start, start)
        if candidate.score > to_beat - (2 if candidate.fit.is_series else 5):
            candidate = self._try(partial(self.sample.refined, candidate.fit), start, end)
        return candidate


def _better(old: Candidate, new: Candidate, rows: int) -> Candidate:
    """A new cycle's period is free for now: later moves may drop its drift, or the curve."""
    is_new_cycle = len(new.fit.cycles) > len(old.fit.cycles)
    return new if new.score + 3 * is_new_cycle * price_of_a_choice(rows) > old.score else old
