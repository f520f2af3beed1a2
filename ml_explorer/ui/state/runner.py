"""All the threading. Each lane runs one job at a time and keeps only the newest one waiting.

A call into a library cannot be interrupted, so nothing waits for a job that was cancelled: it leaves
its lane at once, runs on to its next `progress.report`, and its result is thrown away.
"""

import threading
import time
from collections.abc import Callable, Generator, Hashable
from concurrent import futures
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, Signal, Slot

from ml_explorer.common.libraries import anchor_polars
from ml_explorer.common.progress import Cancelled, Progress
from ml_explorer.common.text import InputError
from ml_explorer.ui.state import collector

T = TypeVar("T")
SLOW = 0.2  # seconds before work gets a progress bar
_MOST_THREADS = 32  # they are made only as needed; jobs that were given up keep theirs for a while
_GLANCE = 0.002  # seconds that a slice waits for a worker before the window has its turn
_GRACE = 0.3  # seconds that closing leaves cancelled jobs to stop


@dataclass(eq=False)
class Job:
    """`work` runs on a worker. Then `done` gets its result, or `refused` its InputError."""

    lane: Hashable
    work: Callable[[], Any]
    done: Callable[[Any], None]
    refused: Callable[[InputError], None] | None
    title: str  # shown with a progress bar if the job is slow; none for background work
    slow_after: float = SLOW
    progress: Progress = field(default_factory=Progress)
    started: float = field(default_factory=time.monotonic)
    outcome: Any = None
    future: Future[None] | None = None

    @property
    def age(self) -> float:
        return time.monotonic() - self.started

    @property
    def writes(self) -> bool:
        return isinstance(self.lane, tuple) and self.lane[0] == "write"


def _nothing(_outcome: object = None) -> None:
    pass


class Runner(QObject):
    """A lane is any hashable name, such as "solve". Lanes named ("write", path) are finished on closing."""

    changed = Signal()  # a job began or ended
    refused = Signal(object)  # an InputError that the job's owner did not take
    _ended = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: dict[Hashable, Job] = {}
        self.given_up: list[Job] = []  # cancelled, and still on a worker
        self._followed: list[Job] = []  # done on the window's thread, a slice at a time
        self._waiting: dict[Hashable, Job] = {}
        self._pool: ThreadPoolExecutor | None = ThreadPoolExecutor(_MOST_THREADS, "ml-explorer")
        self._closing = threading.Lock()  # so that no worker signals a runner that has been deleted
        self._ended.connect(self._finish, Qt.ConnectionType.QueuedConnection)

    @property
    def jobs(self) -> list[Job]:
        """All that is under way and still wanted."""
        return [job for job in (*self.running.values(), *self._followed) if not job.progress.cancelled]

    def submit(
        self,
        lane: Hashable,
        work: Callable[[], T],
        done: Callable[[T], None] = _nothing,
        refused: Callable[[InputError], None] | None = None,
        title: str = "",
        slow_after: float = SLOW,
    ) -> None:
        """`work` runs on a worker and must not touch widgets; `done` runs on the window's thread."""
        if lane != "solve":  # the model reads no files
            anchor_polars()
        self._waiting[lane] = Job(lane, work, done, refused, title, slow_after)
        self._start(lane)

    def follow(self, lane: Hashable, title: str) -> Job:
        """Gives work on the window's own thread a progress bar and Cancel, until `stop_following`."""
        job = Job(lane, _nothing, _nothing, None, title)
        self._followed.append(job)
        self.changed.emit()
        return job

    def stop_following(self, job: Job) -> None:
        self._followed.remove(job)
        self.changed.emit()

    def waiting_for(self, work: Callable[[], T]) -> Generator[None, None, T]:
        """For work in slices: yields until `work` has ended on a worker. Closing the generator cancels it."""
        outcome: Future[T] = Future()  # not `done`, since a closing window runs its slices without events

        def run() -> None:
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)

        self.submit(outcome, run)
        try:
            while not futures.wait([outcome], _GLANCE).done:
                yield
        finally:
            self.cancel(outcome)
        return outcome.result()

    def cancel(self, lane: Hashable) -> None:
        self._waiting.pop(lane, None)
        for job in self.jobs:
            if job.lane == lane:
                job.progress.cancelled = True
                if job.future and not job.writes:  # two writers of one file must not overlap
                    self.given_up.append(self.running.pop(lane))
                self.changed.emit()

    def wait(self) -> None:
        """Until every lane is idle, for callers that have no event loop."""
        while self.running:
            under_way = [job.future for job in self.running.values() if job.future]
            futures.wait(under_way, return_when=futures.FIRST_COMPLETED)
            QCoreApplication.sendPostedEvents(self, QEvent.Type.MetaCall)

    def close(self) -> None:
        """Files that are being written are finished; all other work is given up."""
        with self._closing:
            pool = self._pool
            self._pool = None
        if pool is None:
            return
        jobs = [*self.running.values(), *self.given_up]
        for job in jobs:
            job.progress.cancelled |= not job.writes
        self._finish_writing()
        self.running = {}
        self.given_up = []
        self._waiting = {}
        under_way = {job.future: job for job in jobs if job.future}
        ended, left_running = futures.wait(under_way, _GRACE)
        pool.shutdown(wait=not left_running)
        for future, job in under_way.items():
            job.done, job.refused = _nothing, None  # or the job would keep the window alive
            if future in ended:
                collector.release(job)
            else:
                future.add_done_callback(lambda ended: collector.release_from_worker(under_way[ended]))

    def _finish_writing(self) -> None:
        for lane, job in self.running.items():
            follower = self._waiting.get(lane)
            if job.writes and job.future and (follower or not job.progress.cancelled):
                job.future.result()
                if follower:
                    self._work(follower)

    def _start(self, lane: Hashable) -> None:
        if self._pool and lane in self._waiting and lane not in self.running:
            job = self.running[lane] = self._waiting.pop(lane)
            job.started = time.monotonic()
            collector.rest_for(job)
            job.future = self._pool.submit(self._work, job)
            self.changed.emit()

    def _work(self, job: Job) -> None:
        try:
            with job.progress.watching():
                job.outcome = job.work()
        except BaseException as error:
            job.outcome = error
        with self._closing:
            if self._pool:
                self._ended.emit(job)

    @Slot(object)
    def _finish(self, job: Job) -> None:
        if self._pool is None:
            return
        if job in self.given_up:
            self.given_up.remove(job)
        else:
            del self.running[job.lane]
        collector.release(job)
        outcome = job.outcome
        job.outcome = None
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
            if self._pool:  # `done` may have closed the window
                self._start(job.lane)
                self.changed.emit()
