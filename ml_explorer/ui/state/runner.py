"""All the threading. Each lane runs one job at a time and keeps only the newest one waiting."""

import gc
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, Signal, Slot

from ml_explorer.common.libraries import anchor_polars
from ml_explorer.common.progress import Cancelled, Progress
from ml_explorer.common.text import InputError

T = TypeVar("T")


@dataclass(eq=False)
class Job:
    """`work` runs on a worker. Then `done` gets its result, or `refused` its InputError."""

    lane: Hashable
    work: Callable[[], Any]
    done: Callable[[Any], None]
    refused: Callable[[InputError], None] | None
    title: str  # shown with a progress bar if the job is slow; none for background work
    progress: Progress = field(default_factory=Progress)
    started: float = 0.0
    outcome: Any = None
    future: Future[None] | None = None

    @property
    def age(self) -> float:
        return time.monotonic() - self.started


class _CollectorPause:
    """Collecting Qt objects on a worker crashes, so the collector rests while any job runs."""

    def __init__(self) -> None:
        self._jobs = 0
        self._was_on = True

    def count(self, change: int) -> None:
        if not self._jobs:
            self._was_on = gc.isenabled()
        self._jobs += change
        if self._jobs:
            gc.disable()
        elif self._was_on:
            gc.enable()


_collector = _CollectorPause()


class Runner(QObject):
    """A lane is any hashable name, such as "solve" or ("write", path)."""

    changed = Signal()  # a job began or ended
    refused = Signal(object)  # an InputError that the job's owner did not take
    _ended = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: dict[Hashable, Job] = {}
        self._waiting: dict[Hashable, Job] = {}
        self._pool: ThreadPoolExecutor | None = ThreadPoolExecutor(6, "ml-explorer")
        self._ended.connect(self._finish, Qt.ConnectionType.QueuedConnection)

    def submit(
        self,
        lane: Hashable,
        work: Callable[[], T],
        done: Callable[[T], None],
        refused: Callable[[InputError], None] | None = None,
        title: str = "",
    ) -> None:
        """`work` runs on a worker and must not touch widgets; `done` runs on the window's thread."""
        if lane != "solve":  # the model reads no files
            anchor_polars()
        self._waiting[lane] = Job(lane, work, done, refused, title)
        self._start(lane)

    def cancel(self, lane: Hashable) -> None:
        self._waiting.pop(lane, None)
        if job := self.running.get(lane):
            job.progress.cancelled = True

    def wait(self) -> None:
        """Until every lane is idle, for callers that have no event loop."""
        while self.running:
            time.sleep(0.0005)
            QCoreApplication.sendPostedEvents(self, QEvent.Type.MetaCall)

    def close(self) -> None:
        """Files that are being written are finished; all other work is given up."""
        for lane in self.running:
            if not (isinstance(lane, tuple) and lane[0] == "write"):
                self.cancel(lane)
        for lane, job in self._waiting.items():
            if self._pool and (busy := self.running.get(lane)) and busy.future:
                busy.future.result()
                self._pool.submit(self._work, job)
        pool = self._pool
        self._pool = None
        self._waiting = {}
        if pool:
            pool.shutdown()
        _collector.count(-len(self.running))
        self.running.clear()

    def _start(self, lane: Hashable) -> None:
        if self._pool and lane in self._waiting and lane not in self.running:
            job = self.running[lane] = self._waiting.pop(lane)
            job.started = time.monotonic()
            _collector.count(1)
            self.changed.emit()
            job.future = self._pool.submit(self._work, job)

    def _work(self, job: Job) -> None:
        try:
            with job.progress.watching():
                job.outcome = job.work()
        except BaseException as error:
            job.outcome = error
        if self._pool:
            self._ended.emit(job)

    @Slot(object)
    def _finish(self, job: Job) -> None:
        if self.running.get(job.lane) is not job:
            return
        del self.running[job.lane]
        _collector.count(-1)
        outcome, job.outcome = job.outcome, None
        try:
            if job.progress.cancelled or isinstance(outcome, Cancelled):
                return
            if isinstance(outcome, InputError):
                (job.refused or self.refused.emit)(outcome)
            elif isinstance(outcome, BaseException):
                raise outcome
            else:
                job.done(outcome)
        finally:
            self._start(job.lane)
            self.changed.emit()
