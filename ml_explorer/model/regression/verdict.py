"""One plain sentence on what a run did. Its reasons were checked, and its advice was tried."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ml_explorer.common.numbers import as_typed, short
from ml_explorer.common.text import Message
from ml_explorer.maths.linear.decompositions import eigenvalues
from ml_explorer.maths.objectives.bowl import Bowl
from ml_explorer.maths.optimisers.run import Run, has_closed_form
from ml_explorer.model.core.solution import Effort, Solution, part
from ml_explorer.model.regression.advice import Advice, Attempt, advise, advise_ridge
from ml_explorer.model.regression.class_notices import why_no_minimum
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.landscape import landscape_of, landscape_run, landscape_run_with
from ml_explorer.model.regression.runs import run, run_with

Outcome = Literal[
    "converged", "trapped", "slow", "oscillating", "diverged", "noisy", "separable", "by-hand", "provisional"
]
_NARROW_VALLEY = 100  # the ratio of steepest to flattest curvature from which no α is quick
_OSCILLATING = 0.75  # of the limit: above it each step overshoots the floor by over half the way it came
_FEWEST_STEPS_TO_JUDGE = 20
_BOUNCING = 5  # times as long a way as the distance that it covers
_NEAR = 0.1  # of J's natural size
_STILL_FALLING = 0.7  # of the distance from the minimum is left after two fifths of the run


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    finding: Message
    advice: Advice | None = None

    @property
    def message(self) -> Message:
        if self.advice is None:
            return self.finding
        return Message("{finding} Try {advice}.", finding=self.finding, advice=self.advice.message)


def _figures(path: Run) -> dict[str, object]:
    steps = path.last_step if path.converged_at is None else path.converged_at
    return {"alpha": as_typed(path.alpha), "limit": short(path.limit), "steps": steps}


def _diverged(path: Run) -> Verdict:
    if path.alpha > path.limit:
        text = Message(
            "Diverged: α = {alpha} is above the limit {limit}, so each step overshoots more than the last.",
            **_figures(path),
        )
    else:
        text = Message("Diverged: with α = {alpha}, J blew up.", **_figures(path))
    return Verdict("diverged", text)


def _converged(path: Run) -> Verdict:
    figures = _figures(path)
    if path.limit == np.inf:
        return Verdict("converged", Message("Converged after {steps:,} steps with α = {alpha}.", **figures))
    if path.alpha > _OSCILLATING * path.limit and path.converged_at:
        text = Message(
            "Converged after {steps:,} steps, but oscillating: α = {alpha} is near the limit {limit}, "
            "so each step overshoots.",
            **figures,
        )
        return Verdict("oscillating", text)
    text = Message(
        "Converged after {steps:,} steps with α = {alpha}. Above {limit} it would diverge.", **figures
    )
    return Verdict("converged", text)


def _bouncing(path: Run) -> Verdict | None:
    """If θ ends up going to and fro while J no longer falls."""
    fifth = len(path.steps) // 5
    if path.last_step < _FEWEST_STEPS_TO_JUDGE:
        return None
    lately = path.thetas[-fifth - 1 :]
    way = np.linalg.norm(np.diff(lately, axis=0), axis=1).sum()
    left = float(np.median(path.remaining[-fifth:]))
    falling = left < _STILL_FALLING * np.median(path.remaining[2 * fifth : 3 * fifth])
    falling = falling and path.remaining[-2 * fifth :].max() < path.remaining[0]
    near = left <= _NEAR * path.objective.variation
    if not way > _BOUNCING * np.linalg.norm(lately[-1] - lately[0]) or (falling and not near):
        return None
    figures = _figures(path)
    if not near:
        text = Message("Jumping about after {steps:,} steps: with α = {alpha}, J does not settle.", **figures)
        return Verdict("oscillating", text)
    if path.optimiser.random:
        text = Message(
            "Wandering near the minimum after {steps:,} steps: each step sees only some rows.", **figures
        )
    elif path.objective.creased:
        text = Message(
            "Hopping near the minimum after {steps:,} steps: this cost has sharp creases, so the steps "
            "do not shrink by themselves.",
            **figures,
        )
    elif falling:
        return None
    else:
        text = Message("Hopping to and fro near the minimum after {steps:,} steps.", **figures)
    return Verdict("noisy", text)


def _stretch(hessian: np.ndarray) -> float:
    """The steepest curvature over the flattest that is not 0."""
    curvatures = eigenvalues(hessian)
    return float(curvatures[-1] / curvatures[curvatures > 1e-13 * curvatures[-1]].min(initial=np.inf))


def _why_narrow(surface: Bowl, intercept: bool, scaling: str) -> Message | None:
    """Each cause is named only if the valley would be much less narrow without it."""
    curvatures = surface.modes[0]
    stretch = float(curvatures[0] / curvatures[-1])
    plain = surface.hessian - np.diag(surface.penalties)
    centred = surface.matrix[int(intercept) :, int(intercept) :]
    centred = centred[:, centred.any(axis=0)]
    if not centred.size:
        return None
    standardised = centred / np.linalg.norm(centred, axis=0)
    correlated = _stretch(standardised.T @ standardised)
    if surface.penalties[-1] and _stretch(plain) < stretch / 10:
        return Message("ridge makes the valley long and narrow")
    if scaling == "none" and correlated < stretch / 10:
        return Message("the unscaled features make the valley long and narrow")
    if correlated > stretch / 10:
        return Message("correlated terms make the valley long and narrow")
    return None


def _too_slow(path: Run, intercept: bool, scaling: str) -> Verdict:
    figures = _figures(path)
    surface = path.objective
    reason = None
    if path.alpha < path.limit / 20 < np.inf:
        reason = Message("α = {alpha} is far below the limit {limit}", **figures)
    elif isinstance(surface, Bowl) and path.limit < np.inf:
        curvatures = surface.modes[0]
        if curvatures[0] > _NARROW_VALLEY * curvatures[-1]:
            reason = _why_narrow(surface, intercept, scaling) or Message("the valley is long and narrow")
    if reason is None:
        return Verdict("slow", Message("Too slow: not there after {steps:,} steps.", **figures))
    text = Message("Too slow: not there after {steps:,} steps, because {reason}.", reason=reason, **figures)
    return Verdict("slow", text)


def judge(path: Run, intercept: bool = True, scaling: str = "standard") -> Verdict:
    """Without advice."""
    if path.status == "diverged":
        return _diverged(path)
    if path.status == "converged":
        return _converged(path)
    if path.limit == np.inf:
        return _bouncing(path) or _too_slow(path, intercept, scaling)
    if path.alpha > _OSCILLATING * path.limit:
        text = Message(
            "Oscillating, and not there after {steps:,} steps: α = {alpha} is near the limit {limit}, "
            "so each step overshoots.",
            **_figures(path),
        )
        return Verdict("oscillating", text)
    return _too_slow(path, intercept, scaling)


def _without_minimum(solution: Solution, path: Run) -> Verdict:
    finding = why_no_minimum(best_fit(solution))
    if solution.effort < Effort.FULL:
        solution.provisional = True
        return Verdict("separable", finding)
    advice = solution.recall("ridge advice", path, lambda: advise_ridge(path, solution.scene))
    return Verdict("separable", finding, advice)


def _with_advice(solution: Solution, path: Run, attempt: Attempt, can_scale: bool) -> Verdict:
    scene = solution.scene
    if not scene.view.path:
        text = Message("Your θ gives J = {cost}. Move it to make J smaller.", cost=short(path.costs[0]))
        return Verdict("by-hand", text)
    if solution.rough:
        return Verdict("provisional", Message("A quick estimate. The exact result follows."))
    if not path.objective.attained:
        return _without_minimum(solution, path)
    found = judge(path, scene.model.intercept, scene.model.scaling)
    if found.outcome == "converged":
        return found
    quick = has_closed_form(path.optimiser, path.objective) and solution.effort > Effort.FRAME
    if solution.effort < Effort.FULL and not quick:
        solution.provisional = True
        return found
    advice = solution.recall(
        ("advice", can_scale), path, lambda: advise(path, found.outcome, scene, attempt, can_scale)
    )
    return Verdict(found.outcome, found.finding, advice)


@part
def verdict(solution: Solution) -> Verdict:
    """On the table's run."""
    can_scale = solution.scene.model.scaling == "none"
    return _with_advice(solution, run(solution), lambda d, scaling: run_with(solution, d, scaling), can_scale)


@part
def landscape_verdict(solution: Solution) -> Verdict:
    path = landscape_run(solution)
    landscape = landscape_of(solution.scene)
    found = _with_advice(
        solution, path, lambda descent, _scaling: landscape_run_with(solution, descent), False
    )
    if found.outcome == "converged" and path.costs[-1] > landscape.minimum + 1e-6 * landscape.variation:
        text = Message(
            "Trapped after {steps:,} steps in a local minimum: J = {cost}, "
            "but the lowest valley has {least}.",
            steps=path.converged_at,
            cost=short(path.costs[-1]),
            least=short(landscape.minimum),
        )
        return Verdict("trapped", text)
    return found
