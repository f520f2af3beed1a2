"""The classic mistake: each θⱼ's update already sees the new values of those before it."""

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.code import Code
from ml_explorer.common.text import later
from ml_explorer.maths.objectives.bowl import Bowl
from ml_explorer.maths.optimisers.affine import iterate
from ml_explorer.maths.optimisers.optimiser import Gradient, Optimiser, Plan, Shortcut, State

_MOST_TERMS_FOR_LIMIT = 30  # finding it takes many eigenvalue problems
_TRIALS = np.linspace(0, 1, 9)
_NARROWINGS = 6  # each leaves an eighth of the range


def _step(state: State, gradient: Gradient, plan: Plan, t: int) -> State:
    theta = state[0].copy()
    for j in range(theta.shape[-1]):
        progress.report()  # one sweep over many terms is itself long
        theta[..., j] -= plan.alpha * gradient(theta)[..., j]
    return (theta,)


def _jump(bowl: Bowl, plan: Plan, steps: Ints) -> State:
    terms = len(plan.start)
    # What one sweep takes off θ, as a matrix on [θ − start, 1].
    update = plan.alpha * np.column_stack([bowl.hessian, bowl.gradient(plan.start)])
    for j in range(1, terms):
        progress.report((j / terms) ** 2)  # each row costs more than the last
        update[j] -= plan.alpha * bowl.hessian[j, :j] @ update[:j]
    return (plan.start + iterate(np.eye(terms) - update[:, :-1], -update[:, -1], np.zeros(terms), steps),)


def _grows(hessian: Floats, alphas: Floats) -> np.ndarray:
    """For each α, whether sweep after sweep moves away from the minimum."""
    scaled = alphas[:, None, None] * hessian
    update = np.linalg.solve(np.eye(len(hessian)) + np.tril(scaled, -1), scaled)
    return np.asarray(np.abs(1 - np.linalg.eigvals(update)).max(axis=1) > 1 + 1e-7)


def _limit(bowl: Bowl, plan: Plan) -> float:
    """Below 2/max Hⱼⱼ every single update lowers J. Above it, the other θ may make up for a while."""
    curvatures = bowl.axis_curvatures
    if not curvatures.max() > 1e-300:
        return np.inf
    low = 2 / float(curvatures.max())
    if np.ptp(curvatures) <= 1e-9 * curvatures.max():
        return low
    if len(curvatures) > _MOST_TERMS_FOR_LIMIT:
        return np.inf
    high = 8 * low
    for _narrowing in range(_NARROWINGS):
        alphas = low + (high - low) * _TRIALS
        grows = _grows(bowl.hessian, alphas[1:])
        if not grows.any():
            return np.inf
        low, high = alphas[grows.argmax() :][:2].tolist()
    return high


ONE_AT_A_TIME = Optimiser(
    name="one-at-a-time",
    title=later("One θ at a time"),
    step=_step,
    formula=r"\cur{\theta_j}:=\cur{\theta_j}-\alpha\frac{\partial J}{\partial\theta_j}"
    r"(\theta_0^{\,\mathrm{new}},\ldots,\theta_{j-1}^{\,\mathrm{new}},\theta_j,\ldots)",
    working="{theta} := {before} − {alpha} × {g} = {after}",
    code=Code(
        "for j in range(len(theta)):\n    theta[j] -= alpha * gradient_of(theta)[j]",
        "for j = 1:numel(theta)\n    g = gradient_of(theta);\n    theta(j) = theta(j) - alpha * g(j);\nend",
    ),
    shortcut=Shortcut(_jump, _limit),
)
