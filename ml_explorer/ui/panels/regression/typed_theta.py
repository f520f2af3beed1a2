"""The control in which θ is typed."""

import numpy as np
from PySide6.QtWidgets import QLineEdit

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import InputError, _, later
from ml_explorer.files.inputs import typed_value
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.regression.edits import set_start
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.landscape import (
    landscape_of,
    landscape_run,
    only_landscape,
    with_landscape_start,
)
from ml_explorer.model.regression.runs import run
from ml_explorer.ui.controls.field import Field
from ml_explorer.ui.kit.widgets import tip
from ml_explorer.ui.panels.regression.equation import usable_digits
from ml_explorer.ui.state.store import Store

_FEWEST_DIGITS = 4


def _numbers(text: str, count: int) -> Floats:
    """In "1,650, 3" only one comma separates, and in "1,3" it does."""
    words = text.replace("，", ", ").replace(";", " ").replace(", ", " ").strip("()[] ").split()
    if len(words) != count:
        words = " ".join(words).replace(",", " ").split()
    if len(words) != count:
        raise InputError("Type one number for each parameter: {count:,} in all.", count=count)
    return np.array([typed_value(word, "number") for word in words])


class TypedTheta(Field):
    """Where descent starts: θ in the data's units, or with `scaled` the θ′ that descent moves."""

    def __init__(self, store: Store, scaled: bool = False) -> None:
        super().__init__(store, later("Start θ′") if scaled else later("Start θ"))
        self._scaled = scaled
        self.typed = QLineEdit()
        self.typed.setToolTip(tip(_("One number for each parameter, in order, such as 1, 0.5")))
        self.typed.editingFinished.connect(self._typed)
        self.beside_title(self.typed)

    def _start(self, solution: Solution) -> Floats | None:
        if only_landscape(solution.scene):
            return landscape_run(solution).plan.start if landscape_run in solution.results else None
        if run not in solution.results:
            return None
        start = run(solution).plan.start
        return start if self._scaled else best_fit(solution).design.unscale(start)

    def _started_at(self, solution: Solution, theta: Floats) -> Scene:
        scene = self.store.scene
        if not only_landscape(scene):
            return set_start(scene, theta if self._scaled else best_fit(solution).design.scale(theta))
        for value, (low, high) in zip(theta.tolist(), landscape_of(scene).box, strict=True):
            if not low <= value <= high:
                raise InputError(
                    "{value:g} is off this landscape, which runs from {low:g} to {high:g}.",
                    value=value,
                    low=low,
                    high=high,
                )
        return with_landscape_start(scene, solution, theta)

    def _typed(self) -> None:
        solution = self.store.solution
        start = self._start(solution) if solution else None
        if not self.typed.isModified() or solution is None or start is None:
            return
        try:
            scene = self._started_at(solution, _numbers(self.typed.text(), len(start)))
        except InputError as error:  # what was typed stays, to be put right
            self.store.message_sent.emit(str(error))
            return
        self.typed.setModified(False)
        self.store.edit(_("Move the start"), scene)
        self.store.go_to(0)

    def show_solution(self, solution: Solution) -> None:
        start = self._start(solution)
        self.typed.setEnabled(start is not None)
        if start is None or (self.typed.isModified() and self.typed.hasFocus()):
            return
        digits = [_FEWEST_DIGITS] * len(start)
        if not self._scaled and not only_landscape(solution.scene):
            digits = usable_digits(best_fit(solution).design, start, _FEWEST_DIGITS)
        text = ", ".join(f"{value + 0.0:.{count}g}" for value, count in zip(start, digits, strict=True))
        if text != self.typed.text():
            self.typed.setText(text)
            self.typed.setCursorPosition(0)
