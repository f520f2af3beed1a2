"""What to change about a run. Nothing is advised until it has been run and has helped."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ml_explorer.common import limits
from ml_explorer.common.numbers import short
from ml_explorer.common.options import rounded_down
from ml_explorer.common.text import Message
from ml_explorer.maths.optimisers import OPTIMISERS
from ml_explorer.maths.optimisers.run import Run, default_alpha, has_closed_form
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.regression.edits import change_model
from ml_explorer.model.regression.fit import objective
from ml_explorer.model.regression.runs import run
from ml_explorer.model.settings.regression import Descent

Changes = dict[str, Any]  # options as Python's `fit` takes them
Attempt = Callable[[Descent, str], Run]  # the run with these settings, under this scaling
_MOST_LOOPED_STEPS = 20_000  # in one trial
_MOST_VISITED_CELLS = 2e8  # likewise
_RIDGES = (1.0, 10.0)


@dataclass(frozen=True)
class Advice:
    changes: Changes

    def apply(self, scene: Scene) -> Scene:
        changes = dict(self.changes)
        if "scaling" in changes:
            scene = change_model(scene, scaling=changes.pop("scaling"))
        if "ridge" in changes:
            scene = change_model(scene, ridge=changes.pop("ridge"))
        return scene.but(descent=changes)

    @property
    def message(self) -> Message:
        """What to try, to follow the word "Try"."""
        changes = self.changes
        alpha = Message("α = {alpha}", alpha=short(changes.get("alpha")))
        if "scaling" in changes:
            what = Message("feature scaling")
        elif "ridge" in changes:
            what = Message("ridge (λ = {ridge})", ridge=short(changes["ridge"]))
        elif "variant" in changes:
            what = Message("the method “{name}”", name=Message(OPTIMISERS[changes["variant"]].title))
        elif "iterations" in changes:
            what = Message("{count:,} iterations", count=changes["iterations"])
        else:
            return alpha
        return Message("{what} with {alpha}", what=what, alpha=alpha) if "alpha" in changes else what


def _round_up(count: int) -> int:
    """To two significant digits."""
    unit = 10 ** max(len(str(count)) - 2, 0)
    return int(min(-(-count // unit) * unit, limits.ITERATIONS))


def _candidates(path: Run, outcome: str, descent: Descent, can_scale: bool) -> Iterator[Changes]:
    """The simplest first. An α of None stands for the default one."""

    def times(factor: float) -> float:
        return rounded_down(min(max(path.alpha * factor, 1e-300), 1e300))

    limited = 0 < path.limit < np.inf
    usual = default_alpha(path.optimiser, path.plan, descent.iterations)
    more = _round_up(10 * max(descent.iterations, 10))
    if outcome == "slow":
        alphas = [rounded_down(path.limit / 2)] if limited else [usual, times(10), times(3)]
        yield from ({"alpha": alpha} for alpha in dict.fromkeys(alphas) if alpha > 1.5 * path.alpha)
    else:
        alphas = [rounded_down(path.limit / 2)] if limited else [usual, times(0.1)]
        yield from ({"alpha": alpha} for alpha in dict.fromkeys(alphas) if alpha < path.alpha)
    if path.status == "converged":
        return
    if can_scale:
        yield {"scaling": "standard", "alpha": None}
    if outcome == "noisy":
        yield {"iterations": more, "alpha": times(0.1)}
    if outcome == "slow":
        if path.optimiser.name in ("batch", "one-at-a-time"):
            yield {"variant": "momentum", "alpha": None}
        yield {"iterations": _round_up(path.steps_needed) if path.steps_needed else more}


def _affordable(path: Run, descent: Descent) -> bool:
    if has_closed_form(OPTIMISERS[descent.variant], path.objective):
        return True
    steps = descent.iterations
    return steps <= _MOST_LOOPED_STEPS and steps * path.objective.step_cells <= _MOST_VISITED_CELLS


def advise(path: Run, outcome: str, scene: Scene, attempt: Attempt, can_scale: bool) -> Advice | None:
    """The first change with which the run converges, or else the one that comes nearest to the minimum.

    A change counts only if it at least halves J's distance from its minimum, or for a run that did
    converge, the number of steps.
    """
    distance = float(path.remaining[-1] if outcome in ("slow", "noisy") else path.remaining[[0, -1]].min())
    nearest: Advice | None = None
    most_left = distance / 2
    for changes in _candidates(path, outcome, scene.descent, can_scale):
        if "scaling" in changes and scene.descent.start:
            changes["start"] = []  # a start means another line once the scaling changes
        changed = Advice(changes).apply(scene)
        # The command line and Python make every step of a given number of iterations.
        descent = changed.descent.but(stop="never") if "iterations" in changes else changed.descent
        if not _affordable(path, descent):
            continue
        trial = attempt(descent, changed.model.scaling)
        if "alpha" in changes and changes["alpha"] is None:
            changes["alpha"] = trial.alpha
            if scene.descent.alpha is None:
                del changes["alpha"]
        if trial.converged_at is not None and 2 * trial.converged_at <= (path.converged_at or np.inf):
            return Advice(changes)
        if path.status != "converged" and trial.status == "unfinished" and trial.remaining[-1] < most_left:
            nearest = Advice(changes)
            most_left = float(trial.remaining[-1])
    return nearest


def advise_ridge(path: Run, scene: Scene) -> Advice | None:
    """For a J without a minimum: the first λ with which the run converges, or else one that gives it one."""
    advices = [Advice({"ridge": ridge}) for ridge in _RIDGES]
    trials = [solve(advice.apply(scene)) for advice in advices]
    if _affordable(path, scene.descent):
        for advice, trial in zip(advices, trials, strict=True):
            if run(trial).status == "converged":
                return advice
    cured = objective(trials[0]).attained
    return advices[0] if cured else None
