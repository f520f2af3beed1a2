"""One plain sentence on what a run did, why, and what to try."""

from dataclasses import dataclass
from typing import Literal

from ml_explorer.common.numbers import short
from ml_explorer.common.text import Message
from ml_explorer.maths.descent.run import Run
from ml_explorer.model.runs import run
from ml_explorer.model.solution import Solution, part

Outcome = Literal["converged", "slow", "oscillating", "diverged", "noisy", "by-hand"]
_NARROW_VALLEY = 10  # the condition number from which no α is quick


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    message: Message


def judge(path: Run, scaling: str) -> Verdict:
    bowl = path.plan.bowl
    figures = {
        "alpha": short(path.alpha),
        "limit": short(path.limit),
        "advice": short(path.limit / 2, 2),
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
    if path.status == "converged":
        message = Message(
            "Converged after {steps:,} steps: α = {alpha} is safely below the limit. "
            "Try a larger α; above {limit} it would diverge.",
            **figures,
        )
        return Verdict("converged", message)
    tail = path.costs[len(path.costs) // 2 :]
    if path.variant.random and len(tail) > 10 and tail[0] <= tail[1:].max():
        message = Message(
            "Wandering near the minimum after {steps:,} steps: each step sees only some rows, so it never "
            "settles. A smaller α or a larger batch calms it.",
            **figures,
        )
        return Verdict("noisy", message)
    return Verdict("slow", _too_slow(path, scaling, bowl.modes[0][0] / bowl.modes[0][-1], figures))


def _too_slow(path: Run, scaling: str, stretch: float, figures: dict[str, object]) -> Message:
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
    if path.alpha < path.limit / 4 and not path.variant.random:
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
