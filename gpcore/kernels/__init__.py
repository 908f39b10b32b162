"""Covariance functions. A kernel imported here is offered on every page and can be saved."""

from collections.abc import Mapping
from inspect import isabstract
from typing import Any

from gpcore.errors import InputError
from gpcore.kernels.additive import Additive
from gpcore.kernels.base import Kernel, Product, Sum
from gpcore.kernels.basic import BasicKernel
from gpcore.kernels.category import Category
from gpcore.kernels.located import Kink, Step, Window
from gpcore.kernels.matern import Matern
from gpcore.kernels.parameters import Parameter, Role
from gpcore.kernels.periodic import Periodic
from gpcore.kernels.polynomial import Constant, Linear, Polynomial
from gpcore.kernels.rational_quadratic import RationalQuadratic
from gpcore.kernels.rbf import RBF
from gpcore.kernels.spatial import Spatial
from gpcore.kernels.subject import Subject
from gpcore.kernels.wandering import DriftingTrend, RandomWalk

__all__ = [
    "RBF",
    "Additive",
    "BasicKernel",
    "Category",
    "Constant",
    "DriftingTrend",
    "Kernel",
    "Kink",
    "Linear",
    "Matern",
    "Parameter",
    "Periodic",
    "Polynomial",
    "Product",
    "RandomWalk",
    "RationalQuadratic",
    "Role",
    "Spatial",
    "Step",
    "Subject",
    "Sum",
    "Window",
    "kernel_from_dict",
    "kernel_kinds",
    "kernel_menu",
]


def kernel_kinds() -> dict[str, type[BasicKernel]]:
    return {name: kind for name, kind in BasicKernel.kinds.items() if not isabstract(kind)}


def kernel_menu() -> dict[str, BasicKernel]:
    """The kernels that a person can pick, by title; those with a length scale come first."""
    menu = [RBF(), *(kernel for kind in kernel_kinds().values() for kernel in kind.variants())]
    menu.sort(key=lambda kernel: all(p.role is not Role.LENGTH for p in kernel.parameters))
    return {kernel.title: kernel for kernel in menu}


def kernel_from_dict(description: Mapping[str, Any]) -> Kernel:
    """The inverse of `Kernel.to_dict`."""
    arguments = dict(description)
    name = arguments.pop("kind")
    if combination := {"Sum": Sum, "Product": Product}.get(name):
        if len(arguments["parts"]) < 2:
            raise InputError("A sum or product needs two kernels or more.")
        return combination(tuple(map(kernel_from_dict, arguments["parts"])))
    if name not in kernel_kinds():
        raise InputError(f"There is no kernel named {name!r}.")
    return kernel_kinds()[name](**arguments)
