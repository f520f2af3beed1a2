"""One solve of the store's scene, which can be shown panel by panel when it takes long."""

from collections.abc import Mapping, Sequence
from functools import partial

from ml_explorer.model.core.solution import Part, Solution
from ml_explorer.ui.state.runner import Runner

PanelNeeds = Mapping[str, Sequence[Part]]  # by the panel's name


class Attempt:
    """Called on a worker, it goes through the needs in order, so one slow part holds up those after it.

    `spread` then gives each panel a worker of its own, on the same Solution.
    """

    def __init__(self, solution: Solution, needs: Sequence[Part], left_out: frozenset[Part]) -> None:
        self.solution = solution
        self._needs = needs
        self._left_out = left_out  # known to be too slow for a drag
        self._lanes: list[tuple[str, str]] = []
        self._seen: frozenset[Part] | None = None  # what was missing at the last look
        self._shown: frozenset[Part] | None = None

    def __call__(self) -> Solution:
        self.solution.work_out([need for need in self._needs if need not in self._left_out])
        return self.solution.so_far(self._needs) if self._left_out else self.solution

    def spread(self, runner: Runner, panels: PanelNeeds) -> None:
        if self._lanes:
            return
        for name, needs in panels.items():
            if self.solution.missing(needs) and self._left_out.isdisjoint(needs):
                lane = "panel", name
                self._lanes.append(lane)
                runner.cancel(lane)
                runner.submit(lane, partial(self.solution.work_out, needs))

    def call_off(self, runner: Runner) -> None:
        for lane in self._lanes:
            runner.cancel(lane)

    def news(self) -> Solution | None:
        """What is ready, if that has not been shown and nothing more has come since the last look."""
        partly = self.solution.so_far(self._needs)
        stalled = partly.pending == self._seen
        self._seen = partly.pending
        if not partly.pending or not stalled or partly.pending == self._shown:
            return None
        self._shown = partly.pending
        return partly
