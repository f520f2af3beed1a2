"""The whole document as one frozen value."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, positions_in
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.data.derived import Move, formula_of, up_to_date
from ml_explorer.model.settings.base import Settings
from ml_explorer.model.settings.check import StudentRun
from ml_explorer.model.settings.components import Pca
from ml_explorer.model.settings.matrices import Matrices
from ml_explorer.model.settings.regression import Descent, Model, Pin
from ml_explorer.model.settings.view import View

# Derived columns follow a drag by being worked out afresh for each frame; past these, on release.
_MOST_ROWS_FOLLOWED = 2500
_MOST_COLUMNS_FOLLOWED = 100


@dataclass(frozen=True, eq=False)
class Grip:
    """The rows held during one drag, ascending. It stays the same object, so it serves as a key."""

    rows: Ints


@dataclass(frozen=True)
class Drag:
    grip: Grip
    by: tuple[tuple[str, float], ...]  # (column, distance) since the button went down

    def shift(self, names: tuple[str, ...]) -> Floats:
        by = dict(self.by)
        return np.array([by.get(name, 0.0) for name in names])


class Setup(Settings, frozen=True):
    """A scene without its data, as files spell it."""

    model: Model = Model()
    descent: Descent = Descent()
    pins: tuple[Pin, ...] = ()
    check: StudentRun = StudentRun()
    pca: Pca = Pca()
    matrices: Matrices = Matrices()
    view: View = View()


@dataclass(frozen=True)
class Scene:
    data: Dataset
    model: Model = field(default_factory=Model)
    descent: Descent = field(default_factory=Descent)
    pins: tuple[Pin, ...] = ()
    check: StudentRun = field(default_factory=StudentRun)
    pca: Pca = field(default_factory=Pca)
    matrices: Matrices = field(default_factory=Matrices)
    view: View = field(default_factory=View)
    # While the button is down, the plain columns of `data` stay as they were and the move is held here.
    drag: Drag | None = None

    def __post_init__(self) -> None:
        """No scene exists in which a derived column is stale."""
        if self.data.derived:
            data = up_to_date(self.data, (self.model, self.pca), self._followed_move())
            object.__setattr__(self, "data", data)

    def _followed_move(self) -> Move | None:
        data = self.data
        if not self.drag or data.size > _MOST_ROWS_FOLLOWED or len(data.columns) > _MOST_COLUMNS_FOLLOWED:
            return None
        # A derived column that is itself held moves as any other does, and its sources on release.
        steps = {name: step for name, step in self.drag.by if not formula_of(data.column(name))}
        return Move(self.drag.grip.rows, steps)

    def but(self, **changes: Any) -> Self:
        """A changed copy. A dict changes single settings: `scene.but(descent={"alpha": 0.1})`."""
        for key, value in changes.items():
            if isinstance(value, Mapping):
                changes[key] = getattr(self, key).but(**value)
        return replace(self, **changes)

    @property
    def setup(self) -> Setup:
        return Setup(
            **{f.name: getattr(self, f.name) for f in fields(self) if f.name not in ("data", "drag")}
        )

    def with_setup(self, setup: Setup) -> Self:
        return replace(self, **{name: getattr(setup, name) for name in setup.__struct_fields__})

    def take(self, names: tuple[str, ...], rows: Ints) -> Floats:
        """A (rows, names) array of the cells as they are shown, a drag in progress included."""
        cells = self.data.take(names, rows)
        if self.drag:
            cells[positions_in(self.drag.grip.rows, rows)[1]] += self.drag.shift(names)
        return cells

    def dropped(self) -> Self:
        """With the drag made part of the data."""
        if not self.drag:
            return self
        return replace(self, data=self.data.moved(self.drag.grip.rows, dict(self.drag.by)), drag=None)
