"""The whole document as one frozen value."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Self

import numpy as np

from ml_explorer.common.arrays import Floats, Ints, positions_in
from ml_explorer.common.text import check_among
from ml_explorer.model.core.categories import levels_in_use
from ml_explorer.model.core.moving import bent_cells, bent_places, possible_steps
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.data.derived import Move, formula_of, up_to_date
from ml_explorer.model.settings.base import Settings, converted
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
    """A move of some rows that is still under way."""

    grip: Grip
    by: tuple[tuple[str, float], ...]  # (column, distance) since the button went down

    def shift(self, names: tuple[str, ...]) -> Floats:
        """How far each of these columns has moved."""
        by = dict(self.by)
        return np.array([by.get(name, 0.0) for name in names])


# The settings of the topics that have no field of their own in a Scene. Registering a topic adds them.
TOPIC_SETTINGS: dict[str, type[Settings]] = {}
GROUPS = ("model", "descent", "check", "pca", "matrices", "view")


@dataclass(frozen=True)
class Scene:
    """Everything that is saved, and that undo brings back. An edit is a function from a Scene to a Scene."""

    data: Dataset
    model: Model = field(default_factory=Model)
    descent: Descent = field(default_factory=Descent)
    pins: tuple[Pin, ...] = ()
    check: StudentRun = field(default_factory=StudentRun)
    pca: Pca = field(default_factory=Pca)
    matrices: Matrices = field(default_factory=cache(Matrices))  # checking its entries takes a while
    view: View = field(default_factory=View)
    topics: tuple[tuple[str, Settings], ...] = ()  # those of `TOPIC_SETTINGS` that are not at their defaults
    # While the button is down, the plain columns of `data` stay as they were and the move is held here.
    drag: Drag | None = None

    def __post_init__(self) -> None:
        """No scene exists in which a derived column or a category's levels are stale."""
        self._follow_levels()
        self._limit_drag()
        if self.data.derived:
            data = up_to_date(self.data, (self.model, self.pca), self._followed_move())
            object.__setattr__(self, "data", data)

    def _follow_levels(self) -> None:
        levels = levels_in_use(self.data, self.model)
        if levels == self.model.levels:
            return
        before = self.model.categories
        if any(before.get(name, labels) != labels for name, labels in levels):
            # These list a number for each indicator, and the indicators are no longer the same.
            object.__setattr__(self, "descent", self.descent.but(start=()))
            object.__setattr__(self, "view", self.view.but(predict=()))
        object.__setattr__(self, "model", self.model.but(levels=levels))

    def _limit_drag(self) -> None:
        if self.drag:
            in_use = (*self.model.chosen, self.model.target, *self.pca.columns)
            steps = possible_steps(self.data, self.drag.grip.rows, dict(self.drag.by), in_use)
            object.__setattr__(self, "drag", Drag(self.drag.grip, tuple(steps.items())))

    def _followed_move(self) -> Move | None:
        data = self.data
        if not self.drag or data.size > _MOST_ROWS_FOLLOWED or len(data.columns) > _MOST_COLUMNS_FOLLOWED:
            return None
        # A derived column that is itself held moves as any other does, and its sources on release.
        steps = {
            name: step for name, step in self.drag.by if not formula_of(data.column(data.source_name(name)))
        }
        return Move(self.drag.grip.rows, steps)

    @property
    def has_new_point(self) -> bool:
        """Whether `view.predict` has a value for each of the model's inputs."""
        return len(self.view.predict) == len(self.model.inputs)

    def group(self, name: str) -> Any:
        """The settings of this name, such as "descent" or a topic's."""
        check_among([name], (*GROUPS, *TOPIC_SETTINGS))
        if name in GROUPS:
            return getattr(self, name)
        return dict(self.topics).get(name) or TOPIC_SETTINGS[name]()

    def but(self, **changes: Any) -> Self:
        """A changed copy. A dict changes single settings: `scene.but(descent={"alpha": 0.1})`."""
        for name, value in changes.items():
            if isinstance(value, Mapping):
                changes[name] = self.group(name).but(**value)
        if of_topics := {name: changes.pop(name) for name in changes.keys() & TOPIC_SETTINGS.keys()}:
            topics = sorted((dict(self.topics) | of_topics).items())
            changes["topics"] = tuple((name, each) for name, each in topics if each != type(each)())
        return replace(self, **changes)

    @property
    def setup(self) -> dict[str, Any]:
        """The scene without its data, as files spell it."""
        groups = {name: getattr(self, name).spelled() for name in GROUPS}
        pins = [pin.spelled() for pin in self.pins]
        return groups | {"pins": pins, "topics": {name: each.spelled() for name, each in self.topics}}

    def with_setup(self, setup: Mapping[str, Any]) -> Self:
        """Changed by all or part of a `setup` from a file."""
        scene = self
        groups = dict(setup)
        if "pins" in groups:
            pins = converted(groups.pop("pins"), list[dict[str, Any]])
            scene = scene.but(pins=tuple(Pin().patched(pin) for pin in pins))
        groups |= converted(groups.pop("topics", {}), dict[str, Any])
        for name, changes in converted(groups, dict[str, dict[str, Any]]).items():
            scene = scene.but(**{name: scene.group(name).patched(changes)})
        return scene

    def take(self, names: tuple[str, ...], rows: Ints) -> Floats:
        """A (rows, names) array of the cells as they are shown, a drag in progress included."""
        cells = self.data.take(names, rows)
        if self.drag:
            held = positions_in(self.drag.grip.rows, rows)[1]
            cells[held] += self.drag.shift(names)
            for place in self.bent_places(names):
                cells[held, place] = bent_cells(self.data, names[place], rows[held], dict(self.drag.by))
        return cells

    def bent_places(self, names: tuple[str, ...]) -> list[int]:
        """Which of these columns the drag moves by way of a transform, so that `Drag.shift` misses them."""
        return bent_places(self.data, names, dict(self.drag.by)) if self.drag else []

    def dropped(self) -> Self:
        """With the drag made part of the data."""
        if not self.drag:
            return self
        return replace(self, data=self.data.moved(self.drag.grip.rows, dict(self.drag.by)), drag=None)
