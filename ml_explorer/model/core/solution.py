"""One value in, one value out: `solve(scene)` gives the Solution that everything is drawn from.

A result is a `@part`: a function of the Solution that is worked out at most once. `solve` works out
the parts it is asked for, on whichever thread calls it, so a hidden panel's parts cost nothing.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

from ml_explorer.common.text import InputError, Message
from ml_explorer.model.core.scene import Scene

T = TypeVar("T")
Part = Callable[["Solution"], Any]


class Solution:
    def __init__(self, scene: Scene, previous: "Solution | None" = None, hurry: bool = False) -> None:
        self.scene = scene
        self.hurry = hurry  # slow refinement may be left out …
        self.provisional = False  # … and this says that it was
        self.results: dict[Part, Any] = {}
        self.refusals: dict[Part, Message] = {}
        self.memory: dict[Hashable, tuple[Any, Any]] = previous.memory if previous else {}

    def recall(self, slot: Hashable, key: object, compute: Callable[[], T]) -> T:
        """Reuses what this or an earlier solution computed in this slot, if it had an equal key."""
        known = self.memory.get(slot)
        if known is None or known[0] != key:
            known = self.memory[slot] = key, compute()
        return cast(T, known[1])

    def problem(self, needs: Iterable[Part]) -> InputError | None:
        """Why one of these parts cannot be had."""
        try:
            for need in needs:
                need(self)
        except InputError as error:
            return error
        return None


def part(compute: Callable[[Solution], T]) -> Callable[[Solution], T]:
    @wraps(compute)
    def get(solution: Solution) -> T:
        if get not in solution.results and get not in solution.refusals:
            try:
                with np.errstate(all="ignore"):  # overflow is a result here: divergence, or a refusal
                    solution.results[get] = compute(solution)
            except InputError as error:
                solution.refusals[get] = error.message
        if refusal := solution.refusals.get(get):
            raise InputError(refusal.template, **refusal.values)
        return cast(T, solution.results[get])

    return get


def solve(
    scene: Scene, needs: Iterable[Part] = (), previous: Solution | None = None, hurry: bool = False
) -> Solution:
    solution = Solution(scene, previous, hurry)
    for need in needs:
        solution.problem([need])
    return solution
