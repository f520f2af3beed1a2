"""One value in, one value out: `solve(scene)` gives the Solution that everything is drawn from.

A result is a `@part`: a function of the Solution that is worked out at most once. `solve` works out
the parts it is asked for, on whichever thread calls it, so a hidden panel's parts cost nothing.
"""

import threading
from collections.abc import Callable, Hashable, Iterable
from enum import IntEnum
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.text import InputError, Message
from ml_explorer.model.core.scene import Scene

T = TypeVar("T")
Part = Callable[["Solution"], Any]
_GLANCE = 0.05  # seconds between looks at Cancel, while another thread works out a part


class Effort(IntEnum):
    """How long a solve may take."""

    FRAME = 0  # something is being dragged
    QUICK = 1  # the first answer to an edit
    FULL = 2  # as long as the exact answer needs


class _Memory:
    """What one solution hands on to the next: a value and its key in each slot. Both threads use it."""

    def __init__(self) -> None:
        self._slots: dict[Hashable, tuple[object, Any]] = {}
        self._lock = threading.Lock()

    def entry(self, slot: Hashable) -> tuple[object, Any] | None:
        with self._lock:
            return self._slots.get(slot)

    def keep(self, slot: Hashable, key: object, value: Any) -> None:
        with self._lock:
            self._slots[slot] = key, value


class Solution:
    """The parts of one scene that have been asked for so far.

    Attributes:
        results, refusals: each part that was worked out, and why each that could not be was not.
        provisional: some work was left out, which a solve with more effort would do.
        rough: and what is shown is only an estimate, as from a sample of the rows.
        pending: parts that are still being worked out, in a copy made by `so_far`.
    """

    def __init__(
        self, scene: Scene, previous: "Solution | None" = None, effort: Effort = Effort.FULL
    ) -> None:
        self.scene = scene
        self.effort = effort
        self.provisional = False
        self.rough = False
        self.results: dict[Part, Any] = {}
        self.refusals: dict[Part, Message] = {}
        self.pending: frozenset[Part] = frozenset()
        self._met: set[Part] = set()  # a need may be a plain function of parts, which has no result
        self._turns: dict[Part, threading.RLock] = {}
        self._memory: _Memory = previous._memory if previous else _Memory()

    def recall(self, slot: Hashable, key: object, compute: Callable[[], T]) -> T:
        """Reuses what this or an earlier solution computed in this slot, if it had an equal key."""
        entry = self._memory.entry(slot)
        if entry is not None and entry[0] == key:
            return cast(T, entry[1])
        return self.remember(slot, key, compute())

    def recall_if_known(self, slot: Hashable, key: object) -> Any:
        """Like `recall`, but None where that would compute."""
        entry = self._memory.entry(slot)
        return entry[1] if entry is not None and entry[0] == key else None

    def remember(self, slot: Hashable, key: object, value: T) -> T:
        """For a later `recall`. It frees what the slot held."""
        self._memory.keep(slot, key, value)
        return value

    def mark_rough(self) -> None:
        self.provisional = self.rough = True

    def problem(self, needs: Iterable[Part]) -> InputError | None:
        """Why one of these parts cannot be had."""
        try:
            for need in needs:
                need(self)
        except InputError as error:
            return error
        return None

    def work_out(self, needs: Iterable[Part]) -> None:
        """In order. Several threads may do so at once."""
        for need in needs:
            self.problem([need])
            self._met.add(need)

    def missing(self, needs: Iterable[Part]) -> frozenset[Part]:
        known = self._met, self.results, self.refusals
        return frozenset(need for need in needs if not any(need in each for each in known))

    def so_far(self, needs: Iterable[Part]) -> "Solution":
        """A copy that can be drawn while this one is being solved. Ask it for nothing that is `pending`."""
        copy = Solution(self.scene, self, self.effort)
        copy._met = self._met.copy()  # first, so that what they asked for is among the results
        copy.results = self.results.copy()
        copy.refusals = self.refusals.copy()
        copy.provisional = self.provisional
        copy.rough = self.rough
        copy.pending = copy.missing(needs)
        return copy

    def _settle(self, name: Part, compute: Part) -> None:
        """Works out a part, or waits for the thread that is doing so."""
        progress.report()
        turn = self._turns.setdefault(name, threading.RLock())
        while not turn.acquire(timeout=_GLANCE):
            progress.report()
        try:
            if name not in self.results and name not in self.refusals:
                with np.errstate(all="ignore"):  # overflow is a result here: divergence, or a refusal
                    self.results[name] = compute(self)
        except InputError as error:
            self.refusals[name] = error.message
        finally:
            turn.release()


def part(compute: Callable[[Solution], T]) -> Callable[[Solution], T]:
    """Makes `compute` run once for each Solution. An InputError from it is kept, and raised each time."""

    @wraps(compute)
    def get(solution: Solution) -> T:
        if get not in solution.results and get not in solution.refusals:
            solution._settle(get, compute)
        if refusal := solution.refusals.get(get):
            raise InputError(refusal.template, **refusal.values)
        return cast(T, solution.results[get])

    return get


def solve(
    scene: Scene, needs: Iterable[Part] = (), previous: Solution | None = None, effort: Effort = Effort.FULL
) -> Solution:
    """Works out `needs` in order. Any other part is worked out when it is first asked for."""
    solution = Solution(scene, previous, effort)
    solution.work_out(needs)
    return solution
