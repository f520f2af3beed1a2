"""Summaries of a scene's rows that follow a drag without touching the rows that stay put."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, Mask
from ml_explorer.common.lazy import cached_property
from ml_explorer.maths.linear.basis import Basis, Layout
from ml_explorer.maths.linear.rows import Rows
from ml_explorer.maths.linear.summary import Summary, combined, extremes, summarise
from ml_explorer.model.core.scene import Grip
from ml_explorer.model.core.solution import Solution

_MANY_COLUMNS = 500


def _sampled_rows(layout: Layout) -> int:
    """How many rows a basis is chosen from. Powers need the whole range, and a shift only the middle."""
    if layout.degree > 1:
        return 1000
    return 101 if layout.variables < _MANY_COLUMNS else 15


@dataclass(frozen=True, eq=False)
class Source:
    """Some rows of some columns, as they were before any drag."""

    names: tuple[str, ...]
    rows: Rows
    basis: Basis
    condition: float = 1e4  # the worst for which one pass over the rows keeps enough digits

    @classmethod
    def of(cls, names: tuple[str, ...], rows: Rows, layout: Layout, condition: float = 1e4) -> "Source":
        sample = rows.sample(_sampled_rows(layout))
        return cls(names, rows, Basis.suited_to(layout, sample), condition)

    @cached_property
    def summary(self) -> Summary:
        return summarise(self.rows, self.basis, self.condition)

    @cached_property
    def extremes(self) -> Floats:
        return extremes(self.rows, self.basis.raw)

    def with_rows(self, rows: Rows) -> "Source":
        return Source(self.names, rows, self.basis, self.condition)

    def among(self, grip: Grip) -> Ints:
        """The numbers of those of its rows that are held."""
        keep = self.rows.keep
        return grip.rows if keep is None else grip.rows[keep[grip.rows]]

    def split(self, grip: Grip) -> tuple["Source", "Source"]:
        """The rows that stay, and the rows that are held."""
        parts = self.rows.parts
        keep = self.rows.keep
        still: Mask = np.ones(len(parts[0]), bool) if keep is None else keep.copy()
        held = self.among(grip)
        still[held] = False
        return self.with_rows(Rows(parts, still)), self.with_rows(Rows([part[held] for part in parts]))


class Live:
    """A Source as one solution sees it, with the drag applied."""

    def __init__(self, solution: Solution, slot: Hashable, key: object, make: Callable[[], Source]) -> None:
        """The Source is recalled from `slot`, and made again when the table or `key` changes."""
        drag = solution.scene.drag
        self.source = source = solution.recall(slot, (solution.scene.data, key), make)
        self._still = source
        self._held: Source | None = None
        self._shift = np.zeros(len(source.names))
        bent = solution.scene.bent_places(source.names)
        if drag and (bent or drag.shift(source.names).any()):
            self._shift = drag.shift(source.names)
            self._still, self._held = solution.recall(
                (slot, "drag"), (source, drag.grip), lambda: source.split(drag.grip)
            )
            if bent:  # each held row moves by its own amount, so they are summarised afresh
                self._held = source.with_rows(
                    Rows([solution.scene.take(source.names, source.among(drag.grip))])
                )
                self._shift = np.zeros(len(source.names))
        elif not drag:
            solution.remember((slot, "drag"), None, None)
        # Equal for two solutions just when their rows are.
        self.key = (source, drag if self._held else None)

    @cached_property
    def summary(self) -> Summary:
        moved = [self._held.summary.moved(self._shift)] if self._held else []
        return combined([self._still.summary, *moved])

    @cached_property
    def extremes(self) -> Floats:
        """(2, basis width): the least and the greatest value of each raw column."""
        if not self._held:
            return self._still.extremes
        low, high = extremes(self._held.rows, self.source.basis.raw.following(self._shift))
        return np.array([np.fmin(low, self._still.extremes[0]), np.fmax(high, self._still.extremes[1])])
