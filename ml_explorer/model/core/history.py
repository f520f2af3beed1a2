"""Undo and redo. Scenes share their cells, so the list is cheap and has no cap."""

from typing import NamedTuple

from ml_explorer.model.core.scene import Scene


class _Step(NamedTuple):
    label: str  # of the edit that led here
    scene: Scene


class History:
    """The scenes that the user has been through, and which of them is the current one."""

    def __init__(self, scene: Scene) -> None:
        self._steps = [_Step("", scene)]
        self._place = 0

    @property
    def scene(self) -> Scene:
        return self._steps[self._place].scene

    def push(self, label: str, scene: Scene, merge: bool = False) -> None:
        """`merge` folds a repeat of the last edit, such as another key press, into its step."""
        if scene == self.scene:
            return
        if not (merge and self.undo_label == label and self.redo_label is None):
            self._place += 1
        self._steps[self._place :] = [_Step(label, scene)]

    @property
    def undo_label(self) -> str | None:
        return self._steps[self._place].label if self._place else None

    @property
    def redo_label(self) -> str | None:
        return self._steps[self._place + 1].label if self._place + 1 < len(self._steps) else None

    def undo(self) -> None:
        self._place = max(self._place - 1, 0)

    def redo(self) -> None:
        self._place = min(self._place + 1, len(self._steps) - 1)

    def rewind_to(self, scene: Scene) -> bool:
        """Undoes back to this scene, if it is an earlier step."""
        for place in range(self._place, -1, -1):
            if self._steps[place].scene == scene:
                self._place = place
                return True
        return False
