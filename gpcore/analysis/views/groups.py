"""Which groups a chart tells apart by colour, and which get a panel each."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from gpcore.analysis.data.encoding import Encoding
from gpcore.analysis.views.curve import Path
from gpcore.arrays import Array, Indices

MOST_COLOURS = 6


@dataclass(frozen=True)
class Group:
    """The rows of one curve. Without a name, it is the only curve in its panel."""

    codes: tuple[tuple[int, int], ...] = ()  # the position of each input, and its category
    name: str = ""
    shade: int = 0  # its place in the palette

    def path(self, path: Path) -> Path:
        x = path.x.copy()
        for position, code in self.codes:
            x[:, position] = code
        return replace(path, x=x)

    def holds(self, x: Array) -> np.ndarray:
        """Which of the encoded rows belong to it."""
        is_own = np.ones(len(x), dtype=bool)
        for position, code in self.codes:
            is_own &= x[:, position] == code
        return is_own


@dataclass(frozen=True)
class Facet:
    """The groups that share a panel."""

    title: str = ""
    groups: tuple[Group, ...] = (Group(),)


@dataclass(frozen=True, eq=False)
class Grouping:
    """By position, the inputs of categories that a chart shows all at once. Others are held."""

    encoding: Encoding
    coloured: int | None = None
    panelled: int | None = None

    @classmethod
    def of(cls, encoding: Encoding) -> Grouping:
        """With several inputs of numbers, the panels are taken by the slices along those."""
        if not encoding.numeric:
            return cls(encoding)
        sizes = {i: len(s.categories) for i, s in enumerate(encoding.inputs) if s.kind == "text"}
        coloured = next((i for i, size in sizes.items() if size <= MOST_COLOURS), None)
        others = (i for i in sizes if i != coloured and len(encoding.numeric) == 1)
        return cls(encoding, coloured, next(others, None))

    @property
    def positions(self) -> list[int]:
        return [each for each in (self.panelled, self.coloured) if each is not None]

    @property
    def slices(self) -> list[int]:
        """The inputs along which the fit is drawn."""
        if len(numeric := self.encoding.numeric) == 1:
            return numeric
        return [i for i in range(len(self.encoding.inputs)) if i != self.coloured]

    @property
    def holds_inputs(self) -> bool:
        """Whether a panel depends on where other inputs are held."""
        return len(self.encoding.inputs) > 1 + len(self.positions)

    def facets(self) -> list[Facet]:
        """One for each category of the panelled input, with the groups that occur in it."""
        if not self.positions:
            return [Facet()]
        panels = defaultdict(list)
        for codes in self.encoding.data.observations.derived(
            f"groups {self.positions}", self._occurring
        ):
            panels[codes[0] if self.panelled is not None else 0].append(self._group(codes))
        return [Facet(self._name(self.panelled, at), tuple(own)) for at, own in panels.items()]

    def facet_at(self, point: Array, position: int) -> Facet:
        """For a lone panel along the input at `position`, through `point`."""
        if position in self.positions:
            return Facet()
        if self.panelled is None:
            return self.facets()[0]
        code = int(point[self.panelled])
        facet = self.facets()[code]
        if any(each.holds(point[None])[0] for each in facet.groups):
            return facet
        unseen = self._group(point[self.positions].astype(int).tolist())
        return replace(facet, groups=(*facet.groups, unseen))

    def _occurring(self) -> list[list[int]]:
        sizes = [len(self.encoding.inputs[i].categories) for i in self.positions]
        cells = np.ravel_multi_index(tuple(self.encoding.x[:, self.positions].T.astype(int)), sizes)
        return np.transpose(np.unravel_index(np.unique(cells), sizes)).tolist()

    def _group(self, codes: list[int]) -> Group:
        pairs = tuple(zip(self.positions, codes, strict=True))
        if self.coloured is None:
            return Group(pairs)
        return Group(pairs, self._name(self.coloured, codes[-1]), codes[-1])

    def _name(self, position: int | None, code: int) -> str:
        """A code, a letter or a yes needs its column's name to mean anything."""
        if position is None:
            return ""
        scale = self.encoding.inputs[position]
        speaks = all(len(each) > 3 and not each[0].isdigit() for each in scale.categories)
        is_truth = scale.categories[0].lower() == "false"
        name = scale.categories[code]
        return name if speaks and not is_truth else f"{scale.name} {name}"


def subject_tracks(encoding: Encoding, rows: Indices, position: int) -> list[Indices]:
    """Each subject's share of `rows`, in order along one input."""
    x = encoding.x[rows]
    order = np.lexsort((x[:, position], x[:, -1]))
    return np.split(rows[order], np.flatnonzero(np.diff(x[order, -1])) + 1)


def traits_of(encoding: Encoding, subject: str) -> dict[str, object]:
    """The values of the inputs that never vary within a subject, such as its treatment."""
    assert encoding.subject
    codes = encoding.x[:, -1].astype(int)
    firsts = np.unique(codes, return_index=True)[1]
    is_trait = (encoding.x == encoding.x[firsts[codes]]).all(axis=0)
    row = encoding.dataset.frame.iloc[firsts[encoding.subject.categories.index(subject)]]
    return {each.name: row[each.name] for i, each in enumerate(encoding.inputs) if is_trait[i]}
