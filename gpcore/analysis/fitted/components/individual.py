"""What each subject has of its own."""

from gpcore.analysis.fitted.components.base import Component
from gpcore.analysis.wording import listed
from gpcore.arrays import Array
from gpcore.kernels import Category, Kernel, Kink, Matern, Parameter, Role, Subject
from gpcore.model.space import Prior


class Individual(Component):
    """A level, a slope or a curve for each subject, and for each group that the kernel names."""

    stays = True

    @classmethod
    def matches(cls, kernel: Kernel) -> bool:
        return any(isinstance(each, Subject) for each in kernel.factors)

    @property
    def shape(self) -> str:
        others = [each for each in self.kernel.factors if not isinstance(each, Subject)]
        if any(isinstance(each, Category) for each in others):
            return "response to the groups"
        fans_out = any(isinstance(each, Kink) for each in others)
        if not self.lengths:
            return "slope from the start" if fans_out else "slope" if others else "level"
        is_rough = any(isinstance(each, Matern) and each.nu == 0.5 for each in others)
        return "widening " * fans_out + "rough " * is_rough + "curve"

    @property
    def name(self) -> str:
        return f"{self.shape} for each {self.encoding.dataset.roles.subject}"

    @property
    def is_given(self) -> bool:
        return self.shape == "level"

    @property
    def categories(self) -> list[str]:
        return [str(self.encoding.dataset.x[i]) for i in self.inputs if i in self.encoding.groups]

    def sentence(self, x: Array, heights: Array) -> str:
        """How its groups differ. The subjects themselves average out of the population's curve."""
        groups = listed(self.categories)
        return f"Each {groups} departs from this in its own way, by up to {self._swing(heights)}."

    def prior_of(self, parameter: Parameter) -> Prior | None:
        if parameter.role is not Role.VARIANCE:
            return self.priors.length(1)
        return self.priors.usual["subject level" if self.is_given else "subject curve"]
