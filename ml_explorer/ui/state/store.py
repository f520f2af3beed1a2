"""The one door for changes: edits go in, solutions come out."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from ml_explorer.common.arrays import NO_ROWS, Floats, Ints
from ml_explorer.common.text import _
from ml_explorer.files.staging import Stage
from ml_explorer.model.core.history import History
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Effort, Part, Solution, solve
from ml_explorer.model.topics import meaning, released, timeline
from ml_explorer.ui.state.runner import Runner

_PATIENCE = 0.25  # seconds; an outdated solve older than this is given up, a younger one is shown


class Store(QObject):
    """The document on show and its solution, with the step, hover and selection that all panels share."""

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
        self._refining = False  # the newest solve that was asked for is a full one
        self.hover: int | None = None
        self.selection: Ints = NO_ROWS
        self.ghost: Floats | None = None  # what the pointer stands for, which other panels preview
        self.spotlight = ""  # what a lesson points at: a control, a panel or "panel:landmark"
        self.invitation = ""  # words beside that landmark, marked with `later`

    def edit(self, label: str, scene: Scene, merge: bool = False) -> None:
        """Makes `scene` a step of the history. `merge` folds a repeat of the last edit into its step."""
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
        """Keeps what was previewed."""
        scene, shown = self.scene, self.solution
        if scene.drag and shown and shown.scene.drag:
            scene = released(scene, shown)
        self.edit(label, scene, merge)
        self._refine()
        self.view_changed.emit()

    def hold(self) -> None:
        """A gesture begins."""
        self.frozen = True
        self.ghost = None
        self._step_before = self.step

    def revert(self) -> None:
        """Drops what was previewed."""
        if self.frozen:
            self.frozen, self.step = False, self._step_before
        self.preview(self.history.scene)
        self._refine()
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
        self.history = history
        self.scene = history.scene
        self.frozen = False
        self.step = step
        self.hover = self.ghost = None
        self.selection = NO_ROWS
        self.switching = True
        self.runner.cancel("solve")
        self.resolve()
        self.edited.emit()

    def resolve(self, effort: Effort | None = None) -> None:
        """Solves the scene on a worker: by default in a frame while it is a preview, and quickly if not."""
        scene = self.scene
        if effort is None:
            effort = Effort.QUICK if scene is self.history.scene else Effort.FRAME
        busy = self.runner.running.get("solve")
        if busy and (self._refining or (busy.age > _PATIENCE and not scene.drag)):
            self.runner.cancel("solve")
        needs = (*self.needs(scene), timeline)
        previous = self.solution
        self._refining = effort is Effort.FULL
        # Mere last digits are put right without a word.
        unseen = self._refining and previous is not None and not previous.rough
        title = "" if unseen else _("Solving…")
        self.runner.submit("solve", lambda: solve(scene, needs, previous, effort), self.publish, title=title)

    def _refine(self) -> None:
        """Follows a provisional solution with the exact one, once the user has let go."""
        shown = self.solution
        settled = shown is not None and shown.scene == self.scene == self.history.scene and not self.frozen
        if shown and settled and shown.provisional and not self._refining:
            self.resolve(Effort.FULL)

    def give_up(self) -> None:
        """Cancels a slow solve and goes back to the scene on show; Redo brings the edit back."""
        self.runner.cancel("solve")
        if self._refining:  # the estimate stays, and says that it is one
            return
        if self.solution and self.history.rewind_to(self.solution.scene):
            self.revert()
        else:  # another document: show it without the panels that take so long
            self.edit(_("Panels"), self.scene.but(view={"panels": ("table",)}))

    def publish(self, solution: Solution) -> None:
        before, data = self.solution, solution.scene.data
        self.solution = solution
        if self.switching:
            self.epoch += 1
            self.switching = False
        if before is None or before.scene.data is not data:
            if len(self.selection) and (data.removed or self.selection[-1] >= data.size):
                self.selection = np.intersect1d(self.selection, data.rows(), assume_unique=True)
            if self.hover is not None and self.hover >= data.size:
                self.hover = None
        if before is None or meaning(before.scene) != meaning(solution.scene):
            self.ghost = None
        self._refine()
        self.solved.emit()

    @property
    def stage(self) -> Stage:
        return Stage(self.history.scene, self.step, self.selection)

    @property
    def up_to_date(self) -> bool:
        return self.solution is not None and self.solution.scene == self.scene

    @property
    def by_hand(self) -> bool:
        """A drag or a slider is making the change, so the picture has to follow without delay."""
        return self.frozen or self.scene is not self.history.scene

    @property
    def can_be_held(self) -> bool:
        """The plots may lag behind moved points, but not behind a change in what they mean."""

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
