"""Which inputs a kernel reads as numbers, and which only as codes of groups or subjects."""

from dataclasses import replace

from gpcore.kernels.base import Kernel
from gpcore.kernels.basic import BasicKernel
from gpcore.kernels.category import Category
from gpcore.kernels.located import Kink, Step
from gpcore.kernels.polynomial import Constant, Linear
from gpcore.kernels.subject import Subject


def reads_codes(leaf: Kernel) -> bool:
    return leaf.evaluates_as(Category) or leaf.evaluates_as(Subject)


def inputs_read(leaf: Kernel, width: int) -> tuple[int, ...]:
    """The columns, of the `width` that x has, on which `leaf` depends."""
    if leaf.evaluates_as(Constant):
        return ()
    return getattr(leaf, "inputs", None) or tuple(range(width))


def numeric_columns(kernel: Kernel, width: int) -> set[int]:
    return {i for leaf in kernel.leaves if not reads_codes(leaf) for i in inputs_read(leaf, width)}


def code_columns(kernel: Kernel, width: int) -> set[int]:
    """The columns in which it only matters whether two values are equal."""
    read = {i for leaf in kernel.leaves for i in inputs_read(leaf, width)}
    return read - numeric_columns(kernel, width)


def subject_column(kernel: Kernel) -> int | None:
    subjects = (leaf for leaf in kernel.leaves if leaf.evaluates_as(Subject))
    return next((inputs_read(leaf, 1)[0] for leaf in subjects), None)


def axis_of(kernel: Kernel, width: int) -> int | None:
    """The one column of numbers, if the kernel reads every other as codes."""
    if width == 1:
        return 0
    numeric = numeric_columns(kernel, width)
    is_lone = len(numeric) == 1 and len(code_columns(kernel, width)) == width - 1
    return numeric.pop() if is_lone else None


def within_a_line(kernel: Kernel) -> Kernel:
    """`kernel` as a function of its axis alone, within one group and between two changes.

    There, groups and steps act as constants and kinks as lines, so the smoothness is the same.
    """

    def on_the_axis(leaf: Kernel) -> Kernel:
        if reads_codes(leaf) or leaf.evaluates_as(Step):
            return Constant(leaf.parameters[-1].value)
        if leaf.evaluates_as(Kink):
            return Linear(leaf.parameters[-1].value)
        return replace(leaf, inputs=None) if isinstance(leaf, BasicKernel) else leaf

    return kernel.with_leaves(on_the_axis)
