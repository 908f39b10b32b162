"""Array types, the checks that turn a caller's values into them, and the limit on their size."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gpcore.errors import InputError

type Array = NDArray[np.float64]
type Indices = NDArray[np.intp]

MEMORY_LIMIT = 4 * 2**30  # bytes that one computation may allocate


def as_numbers(values: ArrayLike, name: str) -> Array:
    """`values` as finite floats of any shape."""
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold numbers only: {error}") from None
    if not np.isfinite(array).all():
        raise InputError(f"{name} holds missing or infinite values. Leave those rows out.")
    return array


def as_inputs(values: ArrayLike, name: str = "x", columns: int | None = None) -> Array:
    """`values` of shape (n,) or (n, d), as (n, d)."""
    array = as_numbers(values, name)
    if array.ndim < 2:
        array = array.reshape(-1, 1)
    if array.ndim > 2 or array.shape[1] == 0:
        raise InputError(f"{name} has shape {array.shape}; it must be (n,) or (n, d).")
    if columns is not None and array.shape[1] != columns:
        raise InputError(f"{name} has {array.shape[1]} inputs a row; {columns} are needed.")
    return array


def as_column(values: ArrayLike, name: str, rows: int) -> Array:
    """`values` as shape (rows,)."""
    array = as_numbers(values, name)
    if array.shape not in ((rows,), (rows, 1)):
        raise InputError(f"{name} has shape {array.shape}; it needs one value a row ({rows}).")
    return array.reshape(rows)


def require_memory(floats: float, task: str, remedy: str) -> None:
    """Refuse `task` before it allocates more than the limit."""
    if 8 * floats > MEMORY_LIMIT:
        raise InputError(
            f"{task} would need {np.ceil(8 * floats / 2**30):,.0f} GB of memory; "
            f"the limit is {MEMORY_LIMIT // 2**30} GB. {remedy}"
        )


def require_matrix(rows: int, columns: int, copies: int = 1) -> None:
    """Refuse a matrix of which so many copies pass the limit."""
    task = f"A matrix of {rows:,} by {columns:,}"
    require_memory(copies * rows * columns, task, "Use fewer points at a time.")


def require_draws(count: int, points: int) -> None:
    """Refuse a `count` of draws that is not a whole number, or too many to hold."""
    if not isinstance(count, int | np.integer) or count < 0:
        raise InputError(f"count must be a whole number of draws, not {count!r}.")
    task = f"{count:,} draws of length {points:,}"
    require_memory(4 * int(count) * points, task, "Ask for fewer draws.")


def blocks(rows: int, width: int, cells: int = 2**16) -> Iterator[slice]:
    """Slices of `rows` such that a block of rows by `width` stays in the processor's cache."""
    step = max(1, cells // max(width, 1))
    for start in range(0, rows, step):
        yield slice(start, min(start + step, rows))


def runs(holds: np.ndarray) -> Indices:
    """The start and the stop of each run of true values, shape (runs, 2)."""
    return np.flatnonzero(np.diff(holds, prepend=False, append=False)).reshape(-1, 2)


def own_rng() -> np.random.Generator:
    """For gpcore's own repeatable samples.

    The seed is not a popular one: a user's x drawn from the same stream would be sampled by size.
    """
    return np.random.default_rng(48_271_913)
