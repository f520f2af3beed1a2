"""The controls that choose the target, and which of its values is class 1."""

import numpy as np

from ml_explorer.common import limits
from ml_explorer.common.arrays import spread
from ml_explorer.common.text import later
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.data.cellwise import Indicator, rule_of
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.regression.class_edits import choose_positive, choose_target
from ml_explorer.model.regression.classes import cells_by_label, classifies
from ml_explorer.ui.controls.columns import ColumnChoice
from ml_explorer.ui.controls.field import Choice, Options
from ml_explorer.ui.state.store import Store

_GLANCED_ROWS = 2000


class TargetChoice(ColumnChoice):
    """Numbers are fitted; text and columns of two values are classified."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, "y", "model.target")

    def _columns(self, scene: Scene) -> Options:
        data = scene.data
        options = list(super()._columns(scene))
        offered = {name for name, _title in options}
        texts = (c for c in data.columns if 1 < len(c.labels) <= limits.LEVELS and not c.identifier)
        return options + [(c.name, data.title(c.name)) for c in texts if c.name not in offered]

    def read(self, scene: Scene) -> str:
        target = scene.model.target
        return scene.data.source_name(target) if classifies(scene.model) else target

    def write(self, scene: Scene, value: str) -> Scene:
        return choose_target(scene, value)


class PositiveChoice(Choice):
    def __init__(self, store: Store) -> None:
        super().__init__(store, later("Class 1"), "", self._labels)
        self._listed: tuple[Dataset, str, Options] | None = None

    def _labels(self, scene: Scene) -> Options:
        """None for a column of very many values. Finding them takes a pass over the rows."""
        data = scene.data
        name = scene.data.source_name(scene.model.target)
        if self._listed is None or self._listed[:2] != (data, name):
            few = len(np.unique(data[name][spread(data.size, _GLANCED_ROWS)])) <= limits.LEVELS
            labels = cells_by_label(data, name) if few else {}
            if few and not data.column(name).labels and labels.keys() <= {"0"}:  # class 1 is yet to be drawn
                labels["1"] = 1.0
            self._listed = data, name, [(label, data.label_title(name, label)) for label in labels]
        return self._listed[2]

    def read(self, scene: Scene) -> str | None:
        rule = rule_of(scene.data.column(scene.model.target))
        if isinstance(rule, Indicator):
            return rule.label
        return "1" if {label for label, _title in self._options} <= {"0", "1"} else None

    def write(self, scene: Scene, value: str) -> Scene:
        return choose_positive(scene, value)
