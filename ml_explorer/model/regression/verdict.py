"""One plain sentence on what a run did, why, and what to try."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ml_explorer.common.numbers import short
from ml_explorer.common.text import Message
from ml_explorer.maths.optimisers.batch import BATCH
from ml_explorer.maths.optimisers.run import Run
from ml_explorer.maths.optimisers.variant import rounded_down
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.regression.runs import run

Outcome = Literal["converged", "slow", "oscillating", "diverged", "noisy", "by-hand"]
_NARROW_VALLEY = 10  # the condition number from which no α is quick


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    message: Message


def judge(path: Run, scaling: str) -> Verdict:
    bowl = path.plan.bowl
    advice = rounded_down(path.variant.safe_alpha(path.plan)) if path.variant.random else path.limit / 2
    figures: dict[str, object] = {
        "alpha": short(path.alpha),
        "limit": short(path.limit),
        "advice": short(advice, 2),
        "steps": path.last_step if path.converged_at is None else path.converged_at,
    }
    if path.status == "diverged":
        if path.variant.random and path.alpha <= path.limit:
            message = Message(
                "Diverged: α = {alpha} overshoots on single batches, which can be steeper than the whole "
                "bowl. Try a smaller α or a larger batch.",
                **figures,
            )
        else:
            message = Message(
                "Diverged: α = {alpha} is above the limit {limit}, so each step overshoots more than the "
                "last. Try α = {advice}.",
                **figures,
            )
        return Verdict("diverged", message)
    if path.oscillates and path.converged_at != 0 and not path.variant.random:
        if path.status == "converged":
            message = Message(
                "Converged after {steps:,} steps, but oscillating: α = {alpha} is near the limit {limit}, "
                "so each step overshoots. Try α = {advice}.",
                **figures,
            )
        else:
            message = Message(
                "Oscillating, and not there after {steps:,} steps: α = {alpha} is near the limit {limit}, "
                "so each step overshoots. Try α = {advice}.",
                **figures,
            )
        return Verdict("oscillating", message)
    if path.status == "converged" and path.alpha > 0.45 * path.limit:
        message = Message(
            "Converged after {steps:,} steps: α = {alpha} is about as large as is useful. "
            "Above {limit} it would diverge.",
            **figures,
        )
        return Verdict("converged", message)
    if path.status == "converged":
        message = Message(
            "Converged after {steps:,} steps: α = {alpha} is safely below the limit. "
            "Try a larger α; above {limit} it would diverge.",
            **figures,
        )
        return Verdict("converged", message)
    if path.variant.random and (noisy := _noise(path, figures)):
        return noisy
    return Verdict("slow", _too_slow(path, scaling, bowl.modes[0][0] / bowl.modes[0][-1], advice, figures))


def _noise(path: Run, figures: dict[str, object]) -> Verdict | None:
    """None where batch descent with this α would be about as far from the minimum."""
    bowl = path.plan.bowl
    late = path.costs[len(path.costs) // 2 :] - bowl.minimum
    if late.max() > max(path.costs[0] - bowl.minimum, bowl.variation) * 1.5:
        message = Message(
            "Jumping about after {steps:,} steps: α = {alpha} overshoots on single batches, which can be "
            "steeper than the whole bowl. Try α = {advice}.",
            **figures,
        )
        return Verdict("oscillating", message)
    steady = bowl.excess(BATCH.states(path.plan, path.steps[-1:]))[0]
    if len(late) <= 10 or np.median(late[-len(late) // 5 :]) < 2 * steady:
        return None
    message = Message(
        "Wandering near the minimum after {steps:,} steps: each step sees only some rows, so it never "
        "settles. A smaller α or a larger batch calms it.",
        **figures,
    )
    return Verdict("noisy", message)


def _too_slow(path: Run, scaling: str, stretch: float, advice: float, figures: dict[str, object]) -> Message:
    if stretch > _NARROW_VALLEY**2 and path.alpha > path.limit / 20:
        if scaling == "none":
            return Message(
                "Too slow: not there after {steps:,} steps, because the valley is long and narrow and α "
                "must stay below {limit}. Turn scaling on.",
                **figures,
            )
        return Message(
            "Too slow: not there after {steps:,} steps, because correlated terms make the valley long and "
            "narrow. Try momentum, ridge or more iterations.",
            **figures,
        )
    if path.alpha < advice / 2:
        return Message(
            "Too slow: not there after {steps:,} steps, because α = {alpha} is far below the limit {limit}. "
            "Try α = {advice}.",
            **figures,
        )
    return Message("Too slow for {steps:,} steps: J is still falling. Allow more iterations.", **figures)


@part
def verdict(solution: Solution) -> Verdict:
    path = run(solution)
    if not solution.scene.view.path:
        message = Message("Your θ gives J = {cost}. Move it to make J smaller.", cost=short(path.costs[0]))
        return Verdict("by-hand", message)
    return judge(path, solution.scene.model.scaling)
