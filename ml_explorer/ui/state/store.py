"""The one door for changes: edits go in, solutions come out."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from ml_explorer.common.arrays import NO_ROWS, Floats, Ints
from ml_explorer.common.text import _
from ml_explorer.files.staging import Stage
from ml_explorer.model.core.history import History
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Effort, Part, Solution
from ml_explorer.model.topics import meaning, released, timeline
from ml_explorer.ui.state.attempt import Attempt, PanelNeeds
from ml_explorer.ui.state.runner import SLOW, Runner

_PATIENCE = 0.25  # seconds; an outdated solve older than this is given up, a younger one is shown
_MOST_GIVEN_UP = 2  # outdated solves that may run on beside the newest, each with its memory
_SLOW_UNSEEN = 2.0  # seconds before a solve that changes only last digits gets a progress bar


class Store(QObject):
    """The document on show and its solution, with the step, hover and selection that all panels share."""

    edited = Signal()  # `scene` changed; its solution follows
    solved = Signal()  # `solution` changed
    arrived = Signal()  # the first solution of another document is on show
    view_changed = Signal()  # the step, hover or selection changed
    leaving = Signal(object)  # for another document's scene; what is half typed still belongs to this one
    confirmed = Signal(str)  # that something worked
    message_sent = Signal(str)  # a passing message for the user

    def __init__(
        self,
        scene: Scene,
        needs: Callable[[Scene], Iterable[Part]],
        parent: QObject | None = None,
        panel_needs: Callable[[Scene], PanelNeeds] = lambda _scene: {},
    ) -> None:
        super().__init__(parent)
        self.runner = Runner(self)
        self.needs = needs
        self._panel_needs = panel_needs
        self.history = History(scene)
        self.scene = scene  # ahead of the history during a gesture
        self.solution: Solution | None = None  # behind the scene while a worker solves
        self._last_whole: Scene | None = None  # the last step whose panels were all solved
        self._held_in = ""  # the panel of the latest gesture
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
        self._watch = QTimer(self, interval=round(1000 * _PATIENCE))
        self._watch.timeout.connect(self._look_at_slow_solve)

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
        elif scene is self.history.scene:  # a gesture has ended where it began, so it is not `by_hand` now
            self.scene = scene

    def commit(self, label: str, merge: bool = False) -> None:
        """Keeps what was previewed."""
        scene = self.scene
        shown = self.solution
        if scene.drag and shown and shown.scene.drag:
            scene = released(scene, shown)
        self.edit(label, scene, merge)
        self._refine()
        if self.up_to_date:  # or the outdated picture would be framed and named, only to be replaced
            self.view_changed.emit()

    def hold(self, panel: str = "") -> None:
        """A gesture begins."""
        self._held_in = panel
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

    def reset(self, history: History, step: int | None = None, ready: Solution | None = None) -> None:
        """Turns to another document. `ready` was worked out ahead, and is used if it is of that scene."""
        self.leaving.emit(history.scene)
        self.history = history
        self.scene = history.scene
        self.frozen = False
        self.step = step
        self.hover = self.ghost = None
        self.selection = NO_ROWS
        self.switching = True
        self._last_whole = None
        self._cancel_solve()
        self.resolve(ready=ready)
        self.edited.emit()

    def resolve(self, effort: Effort | None = None, ready: Solution | None = None) -> None:
        """Solves the scene on a worker: by default in a frame while it is a preview, and quickly if not."""
        scene = self.scene
        if effort is None:
            effort = Effort.QUICK if scene is self.history.scene else Effort.FRAME
        previous = self.solution
        pending = previous.pending if previous and not self.switching else frozenset()
        if busy := self.runner.running.get("solve"):
            outdated = self._refining or (busy.age > _PATIENCE and (bool(pending) or not self.by_hand))
            given_up = sum(job.lane == "solve" for job in self.runner.given_up)
            if outdated and given_up < _MOST_GIVEN_UP:
                self._cancel_solve()
        self._refining = effort is Effort.FULL
        # A panel that is still being solved sits out a drag.
        left_out = pending if effort is Effort.FRAME else frozenset()
        solution = ready if ready and ready.scene == scene else Solution(scene, previous, effort)
        attempt = Attempt(solution, (*self.needs(scene), timeline), left_out)
        unseen = self._refining and previous is not None and not previous.rough
        slow_after = _SLOW_UNSEEN if unseen else SLOW
        self.runner.submit("solve", attempt, self.publish, title=_("Solving…"), slow_after=slow_after)
        if not self._watch.isActive():
            self._watch.start()

    def _cancel_solve(self) -> None:
        busy = self.runner.running.get("solve")
        self.runner.cancel("solve")
        if busy and isinstance(busy.work, Attempt):
            busy.work.call_off(self.runner)

    def _look_at_slow_solve(self) -> None:
        """Shows the panels that are ready, so that a slow one does not delay them."""
        busy = self.runner.running.get("solve")
        if busy is None or not isinstance(busy.work, Attempt):
            self._watch.stop()
            return
        attempt = busy.work
        scene = busy.work.solution.scene
        if busy.age <= _PATIENCE:
            return
        can_go_ahead = not self.by_hand or bool(self.solution and self.solution.pending)
        if scene != self.scene and can_go_ahead:  # it was overtaken while it was young
            self.resolve()
        elif attempt.solution.effort is not Effort.FULL:  # or every panel has an estimate on show
            attempt.spread(self.runner, self._panel_needs(scene))
            partly = attempt.news()
            if partly and self._worth_showing(partly):
                self.publish(partly)

    def _ready_panels(self, solution: Solution) -> tuple[str, ...]:
        panels = self._panel_needs(solution.scene)
        return tuple(name for name, needs in panels.items() if solution.pending.isdisjoint(needs))

    def _worth_showing(self, partly: Solution) -> bool:
        if self.switching or self.solution is None:  # the panels of the last document have to go
            return True
        ready = self._ready_panels(partly)
        if self.frozen:
            return self._held_in in ready
        return bool(ready) or partly.scene.view.panels != self.solution.scene.view.panels

    def _refine(self) -> None:
        """Follows a provisional or partial solution with the exact one, once the user has let go."""
        shown = self.solution
        if shown is None or self.frozen or not shown.scene == self.scene == self.history.scene:
            return
        if shown.pending:
            if "solve" not in self.runner.running:
                self.resolve(Effort.QUICK)  # a frame would leave the same parts out again
            return
        self._last_whole = shown.scene
        if shown.provisional and not self._refining:
            self.resolve(Effort.FULL)

    def give_up(self) -> None:
        """Cancels a slow solve and goes back to the last scene that was solved; Redo brings the edit back."""
        self._cancel_solve()
        shown = self.solution
        if self._refining:  # the estimate stays, and says that it is one
            return
        if self._last_whole is not None and self.history.rewind_to(self._last_whole):
            self.revert()
            return
        # There is none, so show this one without the panels that take so long.
        ready = self._ready_panels(shown) if shown and shown.scene == self.scene else ()
        if ready == self.scene.view.panels:  # it is something said about them that is slow
            ready = ()
        self.edit(_("Panels"), self.scene.but(view={"panels": ready or ("table",)}))
        self._refine()

    def publish(self, solution: Solution) -> None:
        before = self.solution
        data = solution.scene.data
        self.solution = solution
        is_another_document = self.switching
        if is_another_document:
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
        if is_another_document:
            self.arrived.emit()

    @property
    def stage(self) -> Stage:
        return Stage(self.history.scene, self.step, self.selection)

    @property
    def up_to_date(self) -> bool:
        shown = self.solution
        return shown is not None and shown.scene == self.scene and not shown.pending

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
            self.hover = row
            self.ghost = ghost
            self.view_changed.emit()

    def select(self, rows: Ints) -> None:
        """`rows` ascend."""
        if not np.array_equal(rows, self.selection):
            self.selection = rows
            self.view_changed.emit()
