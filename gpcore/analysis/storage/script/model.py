"""The lines of a script that set every number of a fit."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from gpcore.analysis.data.warp import Warp
from gpcore.analysis.fitted.fit import Fit
from gpcore.analysis.fitted.parameters import form_of
from gpcore.analysis.storage.script.source import block, keywords, literal, named
from gpcore.kernels import Kernel, Product, Sum
from gpcore.solvers import as_solver


def model_lines(fit: Fit, tables: dict[str, str]) -> Iterator[str]:
    """They define `fit`. Long lists of numbers go to `tables`."""
    yield "# These values are for standardised columns. To fit afresh, call gp.fit(frame, x, y)."
    for member in *range(1, len(fit.members)), 0:
        yield from _fit_lines(fit, member, tables)


def role_arguments(fit: Fit) -> dict[str, Any]:
    return {name: each for name, each in vars(fit.dataset.roles).items() if each not in (None, ())}


def _kernel_source(kernel: Kernel) -> str:
    if isinstance(kernel, Sum | Product):
        parts = f"\n{kernel.sign.lstrip()}".join(map(_kernel_source, kernel.parts))
        return "(\n    " + parts.replace("\n", "\n    ") + "\n)"
    return _call(kernel.to_dict())


def _call(description: Mapping[str, Any]) -> str:
    arguments = {name: value for name, value in description.items() if name != "kind"}
    return block(f"gp.{description['kind']}(", keywords(arguments), ")")


def _fit_lines(whole: Fit, member: int, tables: dict[str, str]) -> Iterator[str]:
    """The lines that define `fit`, or one of its rivals."""
    fit, suffix = whole.members[member], f"_{member}" * (member > 0)
    yield f"kernel = {_kernel_source(fit.model.kernel)}"
    yield f"model = gp.GP(kernel, likelihood={_call(fit.model.likelihood.to_dict())})"
    arguments = block("gp.Fit.of(", _fit_arguments(fit, suffix, tables), ")")
    yield f"rival{suffix} = {arguments}\n" if member else f"fit = {arguments}"


def _fit_arguments(fit: Fit, suffix: str, tables: dict[str, str]) -> Iterator[str]:
    record, encoding = fit.to_record(), fit.encoding
    yield "frame"
    yield from keywords(role_arguments(fit))
    yield "model=model"
    if warps := encoding.warps.items():
        calls = (f"{literal(k)}: {block('gp.Warp(', keywords(_set_in(w)), ')')}" for k, w in warps)
        yield block("warps={", calls, "}")
    if profile := encoding.noise_profile:
        points = "The noise is set at these standardised inputs."
        weights = "The weight of each of those points in the log of the noise variance."
        arguments = [
            _kernel_source(profile.kernel),
            "points="
            + named(tables, f"NOISE_POINTS{suffix}", points, np.array(profile.points).tolist()),
            "weights="
            + named(tables, f"NOISE_WEIGHTS{suffix}", weights, map(float, profile.weights)),
            *keywords({"offset": profile.offset, "doubt": profile.doubt}),
        ]
        yield block("noise_profile=gp.NoiseProfile(", arguments, ")")
    if not encoding.is_centred:
        yield "centred=False"
    if fit.plausible:
        yield block("plausible=[", _plausible_models(fit, suffix, tables), "]")
    if fit.rivals:
        pairs = (f"({float(share)!r}, rival_{at})" for at, (share, _) in enumerate(fit.rivals, 1))
        yield block("rivals=[", pairs, "]")
    name, options = record["solver"]["name"], record["solver"]["options"]
    if fit.solver != as_solver(name):
        yield block(f"solver=gp.solvers.SOLVERS[{name!r}](", keywords(options), ")")
    elif name != "auto":
        yield f"solver={name!r}"


def _set_in(warp: Warp) -> dict[str, Any]:
    return {name: value for name, value in vars(warp).items() if value is not None}


def _plausible_models(fit: Fit, suffix: str, tables: dict[str, str]) -> Iterator[str]:
    """Other settings of the model as a table of numbers, and other forms of model in full."""
    settings = []
    for weight, model in fit.plausible:
        if form_of(model) == form_of(fit.model):
            settings.append([weight, *(each.value for each in model.parameters)])
        else:
            parts = _kernel_source(model.kernel), f"likelihood={_call(model.likelihood.to_dict())}"
            yield block("(", [repr(float(weight)), block("gp.GP(", parts, ")")], ")")
    comment = "Predictions average over these: [weight, the values of the model's parameters]."
    table = named(tables, f"SETTINGS{suffix}", comment, np.array(settings).tolist())
    yield f"*((weight, model.with_values(values)) for weight, *values in {table})"
