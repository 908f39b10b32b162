"""A kernel and a likelihood, with their parameters in one list."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from gpcore.errors import InputError
from gpcore.kernels import Kernel, Parameter
from gpcore.kernels.parameters import changed_values
from gpcore.likelihoods import Gaussian, Likelihood, ScaleMixture
from gpcore.solvers import Observations, Problem


@dataclass(frozen=True, init=False)
class Model:
    kernel: Kernel
    likelihood: Likelihood

    def __init__(
        self,
        kernel: Kernel,
        noise_variance: float | None = None,
        likelihood: Likelihood | None = None,
    ) -> None:
        if not isinstance(kernel, Kernel):
            raise InputError(f"kernel must be a kernel such as RBF(), not {kernel!r}.")
        likelihood = Gaussian(0.0) if likelihood is None else likelihood
        if not isinstance(likelihood, Likelihood):
            raise InputError(f"likelihood must be one such as Poisson(), not {likelihood!r}.")
        if noise_variance is not None:
            if not isinstance(likelihood, ScaleMixture):
                raise InputError(
                    f"{type(likelihood).__name__} has no noise_variance. Leave it out."
                )
            likelihood = replace(likelihood, noise_variance=noise_variance)
        object.__setattr__(self, "kernel", kernel)
        object.__setattr__(self, "likelihood", likelihood)

    @property
    def noise_variance(self) -> float:
        """τ², or zero if the likelihood has none."""
        return self.likelihood.noise_variance if isinstance(self.likelihood, ScaleMixture) else 0.0

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """The kernel's hyperparameters, then the likelihood's."""
        return self.kernel.parameters + self.likelihood.parameters

    def value_of(self, name: str) -> float:
        return {each.name: each.value for each in self.parameters}[name]

    def with_kernel(self, kernel: Kernel) -> Self:
        return replace(self, kernel=kernel)

    def with_values(self, values: Sequence[float]) -> Self:
        """This model with new values for all of `parameters`."""
        count = len(self.kernel.parameters)
        return replace(
            self,
            kernel=self.kernel.with_values(values[:count]),
            likelihood=self.likelihood.with_values(values[count:]),
        )

    def problem(self, observations: Observations) -> Problem:
        """What a solver needs, if `observations` have this model's Gaussian noise."""
        return Problem(self.kernel, self.noise_variance, observations)

    def with_parameters(self, changes: Mapping[str, float]) -> Self:
        """This model with the named parameters changed."""
        return self.with_values(changed_values(self.parameters, changes))
