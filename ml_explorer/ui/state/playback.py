"""Plays a run: the first steps one by one, then ever faster, so that any run takes seconds."""

import time

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ml_explorer.maths.track import Track
from ml_explorer.model.core.topic import Timeline
from ml_explorer.model.topics import timeline
from ml_explorer.ui.state.store import Store

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0)


class Playback(QObject):
    changed = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._store = store
        self.speed = 1.0
        self._position = 0.0
        self._clock = 0.0
        self._timer = QTimer(self, interval=16, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def run(self) -> Track | None:
        """The run that the visible panels show, if it has steps to go through."""
        shown = self._timeline
        return shown.clock if shown and shown.playable else None

    @property
    def _timeline(self) -> Timeline | None:
        solution = self._store.solution
        return solution.results.get(timeline) if solution else None

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def play(self) -> None:
        path = self.run
        step = self._store.step
        self._position = 0 if step is None or (path and step >= path.last_step) else step
        self._clock = time.monotonic()
        self._store.go_to(int(self._position))
        self._timer.start()
        self.changed.emit()

    def pause(self) -> None:
        self._timer.stop()
        self.changed.emit()

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def seek(self, place: int) -> None:
        """To a place among the recorded steps. The last one means "the end", and follows later runs."""
        self.pause()
        if path := self.run:
            place = min(max(place, 0), len(path.steps) - 1)
            self._store.go_to(
                None if place == path.resting == len(path.steps) - 1 else int(path.steps[place])
            )

    def step_by(self, count: int) -> None:
        if path := self.run:
            self.seek(path.index_of(self._store.step) + count)

    def to_end(self) -> None:
        self.seek(2**31)

    def _tick(self) -> None:
        path = self.run
        store = self._store
        elapsed = min(time.monotonic() - self._clock, 0.1)
        self._clock = time.monotonic()
        if path is None or store.step != int(self._position):  # the user went somewhere by hand
            if store.up_to_date:
                self.pause()
            return
        elapsed /= self._timeline.dwell if self._timeline else 1
        self._position += (
            elapsed * self.speed * max(3.0, self._position * (0.8 if self._position < 2000 else 2.5))
        )
        if self._position >= path.last_step and store.up_to_date:
            self.to_end()
        else:
            store.go_to(int(self._position))
