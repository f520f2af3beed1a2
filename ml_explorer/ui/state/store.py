"""The one door for changes: edits go in, solutions come out."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from ml_explorer.common.arrays import NO_ROWS, Floats, Ints
from ml_explorer.common.text import _
from ml_explorer.files.staging import Stage
from ml_explorer.maths.linear.design import Hypothesis
from ml_explorer.model.core.history import History
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Part, Solution, solve
from ml_explorer.model.pca.components import components
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.runs import run
from ml_explorer.ui.state.runner import Runner

_PATIENCE = 0.25  # seconds; an outdated solve older than this is given up, a younger one is shown


class Store(QObject):
    edited = Signal()  # `scene` changed; its solution follows
    solved = Signal()  # `solution` changed
    view_changed = Signal()  # the step, hover or selection changed
    leaving = Signal()  # for another document; what is half typed still belongs to this one
    confirmed = Signal(str)  # that something worked
    message_sent = Signal(str)  # a passing message for the user

    def __init__(
        self, scene: Scene, needs: Callable[[Scene], Iterable[Part]], parent: QObject | None = None
    ) -> None:
        super().__init__(parent)
        self.runner = Runner(self)
        self.needs = needs
        self.history = History(scene)
        self.scene = scene  # ahead of the history during a gesture
        self.solution: Solution | None = None  # behind the scene while a worker solves
        self.frozen = False  # something in a plot is held, so axes and layout must keep still
        self.epoch = 0  # grows with the first solution of another document: views then start afresh
        self.switching = False  # to another document, which is not on show yet
        self.step: int | None = None  # None: the last
        self._step_before: int | None = None
        self.hover: int | None = None
        self.selection: Ints = NO_ROWS
        self.ghost: Floats | None = None  # a scaled θ under the pointer
        self.spotlight = ""  # what a lesson points at: a control, a panel or "panel:landmark"

    def edit(self, label: str, scene: Scene, merge: bool = False) -> None:
        self.frozen = False
        self.history.push(label, scene.dropped(), merge)
        self.preview(self.history.scene)

    def preview(self, scene: Scene) -> None:
        """Shows a scene without making it a step of the history, until `commit` or `revert`."""
        if scene != self.scene:
            self.scene = scene
            self.resolve()
            self.edited.emit()

    def commit(self, label: str, merge: bool = False) -> None:
        scene, shown = self.scene, self.solution
        if scene.drag and shown and shown.scene.drag and components in shown.results:
            scene = scene.but(pca={"flipped": components(shown).flipped})
        self.edit(label, scene, merge)
        self.view_changed.emit()

    def hold(self) -> None:
        self.frozen, self.ghost, self._step_before = True, None, self.step

    def revert(self) -> None:
        if self.frozen:
            self.frozen, self.step = False, self._step_before
        self.preview(self.history.scene)
        self.view_changed.emit()

    def undo(self) -> None:
        if self.scene == self.history.scene and not self.frozen:
            self.history.undo()
        self.revert()

    def redo(self) -> None:
        self.history.redo()
        self.revert()

    def reset(self, history: History, step: int | None = None) -> None:
        """Turns to another document."""
        self.leaving.emit()
        self.history, self.scene, self.frozen, self.step = history, history.scene, False, step
        self.hover, self.selection, self.ghost = None, NO_ROWS, None
        self.switching = True
        self.runner.cancel("solve")
        self.resolve()
        self.edited.emit()

    def resolve(self, hurry: bool = True) -> None:
        scene, previous, needs = self.scene, self.solution, tuple(self.needs(self.scene))
        busy = self.runner.running.get("solve")
        if busy and ((busy.age > _PATIENCE and not scene.drag) or not busy.title):
            self.runner.cancel("solve")
        title = _("Solving…") if hurry else ""
        self.runner.submit("solve", lambda: solve(scene, needs, previous, hurry), self.publish, title=title)

    def give_up(self) -> None:
        """Cancels a slow solve and goes back to the scene on show; Redo brings the edit back."""
        self.runner.cancel("solve")
        if self.solution and self.history.rewind_to(self.solution.scene):
            self.revert()
        else:  # another document: show it without the panels that take so long
            self.edit(_("Panels"), self.scene.but(view={"panels": ("table",)}))

    def publish(self, solution: Solution) -> None:
        before, data = self.solution, solution.scene.data
        self.solution, self.epoch, self.switching = solution, self.epoch + self.switching, False
        if before is None or before.scene.data is not data:
            if len(self.selection) and (data.removed or self.selection[-1] >= data.size):
                self.selection = np.intersect1d(self.selection, data.rows(), assume_unique=True)
            if self.hover is not None and self.hover >= data.size:
                self.hover = None
        if before is None or before.scene.model != solution.scene.model:
            self.ghost = None
        if solution.provisional and solution.scene == self.scene == self.history.scene:
            self.resolve(hurry=False)
        self.solved.emit()

    @property
    def stage(self) -> Stage:
        return Stage(self.history.scene, self.step, self.selection)

    @property
    def up_to_date(self) -> bool:
        return self.solution is not None and self.solution.scene == self.scene

    @property
    def can_be_held(self) -> bool:
        """The plots may lag behind moved points, but not behind a change in what they mean."""

        def meaning(scene: Scene) -> object:
            table = scene.data.size, len(scene.data.columns), len(scene.data.removed)
            return table, scene.model, scene.view, scene.matrices, len(scene.pins), scene.pca.but(flipped=())

        shown = self.solution
        return shown is not None and not self.switching and meaning(shown.scene) == meaning(self.scene)

    def write(self, path: Path, work: Callable[[], object], then: Callable[[], object] | None = None) -> None:
        """Saves a file on a worker; closing the window waits for it."""

        def done(_result: object) -> None:
            self.confirmed.emit(_("Saved {name}").format(name=path.name))
            if then:
                then()

        self.runner.submit(("write", path), work, done, title=_("Saving {name}…").format(name=path.name))

    def go_to(self, step: int | None) -> None:
        if step != self.step:
            self.step = step
            self.view_changed.emit()

    def point_at(self, row: int | None = None, ghost: Floats | None = None) -> None:
        if row != self.hover or ghost is not None or self.ghost is not None:
            self.hover, self.ghost = row, ghost
            self.view_changed.emit()

    def select(self, rows: Ints) -> None:
        """`rows` ascend."""
        if not np.array_equal(rows, self.selection):
            self.selection = rows
            self.view_changed.emit()

    def theta(self, solution: Solution) -> Floats:
        """The scaled θ at the current step."""
        path = run(solution)
        theta: Floats = path.thetas[path.index_of(self.step)]
        return theta

    def hypothesis(self, solution: Solution) -> Hypothesis:
        theta = self.theta(solution)
        return solution.recall(
            "hypothesis", (run(solution), self.step), lambda: best_fit(solution).design.hypothesis(theta)
        )
