"""The moves of the search that give each subject more of its own than a level."""

from collections.abc import Iterator

import numpy as np

from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.fitted.components import Individual
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.search.forms import with_terms
from gpcore.arrays import Array
from gpcore.kernels import Category, Kernel, Kink, Linear, Matern, Subject

_ENOUGH_SUBJECTS = 500
_FEWEST_VISITS = 3.5  # on average, to tell a subject's curve from its slope


def own_level(encoding: Encoding, variance: float = 0.2) -> Kernel:
    """Groups get it too. Few groups cannot show their own variance, and would be shrunk too far."""
    return Subject(variance).on([len(encoding.inputs), *encoding.groups])


def _first_subjects(encoding: Encoding) -> Array:
    """The encoded rows of enough subjects to show the design."""
    return encoding.x[encoding.x[:, -1] < _ENOUGH_SUBJECTS]


def _cells(x: Array, position: int) -> int:
    """The number of distinct pairs of a subject and a value of the input at `position`."""
    return len(np.unique(x[:, position] + 1j * x[:, -1]))  # Complex numbers sort as pairs.


def _visits(encoding: Encoding) -> tuple[int, float]:
    """The input that varies most within subjects, and its average number of values in one."""
    if not encoding.subject or not encoding.numeric:
        return 0, 0.0
    x = _first_subjects(encoding)
    counts = {i: _cells(x, i) for i in encoding.numeric}
    position = max(counts, key=counts.__getitem__) if encoding.axis is None else encoding.axis
    return position, counts[position] / len(np.unique(x[:, -1]))


def _with_own(fit: Fit, shape: Kernel) -> Fit:
    return with_terms(fit, *fit.model.kernel.terms, own_level(fit.encoding, 0.05) * shape)


def _from_the_start(encoding: Encoding, position: int) -> Kernel:
    return Kink(encoding.x[:, position].min()).on([position])


def own_slopes(fit: Fit) -> Iterator[Fit]:
    """Lines that cross amid the data, or that fan out from a common start, as in growth."""
    position, visits = _visits(fit.encoding)
    if visits > 2:
        yield _with_own(fit, Linear().on([position]))
        yield _with_own(fit, _from_the_start(fit.encoding, position))


def own_curves(fit: Fit) -> Iterator[Fit]:
    position, visits = _visits(fit.encoding)
    if visits < _FEWEST_VISITS:
        return
    smooth = Matern(2.5).on([position])
    yield _with_own(fit, smooth)
    yield _with_own(fit, Matern(0.5).on([position]))
    if any(isinstance(each, Individual) and not each.is_given for each in fit.components):
        yield _with_own(fit, _from_the_start(fit.encoding, position) * smooth)


def own_responses(fit: Fit) -> Iterator[Fit]:
    """Where subjects meet several groups more than once, as in a crossover, each may react its way.

    Without that, a subject's repeats would count as independent evidence on the groups.
    """
    encoding = fit.encoding
    if not encoding.subject:
        return
    x = _first_subjects(encoding)
    subjects, rows = len(np.unique(x[:, -1])), len(x)
    if crossed := [i for i in encoding.groups if 1.5 * subjects < _cells(x, i) < rows / 1.5]:
        yield _with_own(fit, Category(0.5).on(crossed))
