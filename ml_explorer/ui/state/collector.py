"""Collecting a Qt object on a worker crashes, so the garbage collector rests while any job runs."""

import ctypes
import gc

_jobs: set[object] = set()
_ended_unwatched: list[object] = []
_was_on = True


def rest_for(job: object) -> None:
    global _was_on
    if not _jobs:
        _was_on = gc.isenabled()
    _jobs.add(job)
    gc.disable()


def release(job: object) -> None:
    """On the main thread, once the job has ended."""
    _jobs.discard(job)
    if _was_on and not _jobs:
        gc.enable()


def release_from_worker(job: object) -> None:
    """For a job that outlived its window. There may be no event loop left, so Python itself calls back."""
    _ended_unwatched.append(job)
    ctypes.pythonapi.Py_AddPendingCall(_RELEASE_ENDED, None)


def _release_ended(_nothing: object) -> int:
    while _ended_unwatched:
        release(_ended_unwatched.pop())
    return 0


_RELEASE_ENDED = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(_release_ended)


def any_job_runs() -> bool:
    return bool(_jobs)


def collect() -> None:
    """Now, if that is safe."""
    if not _jobs:
        gc.collect()
