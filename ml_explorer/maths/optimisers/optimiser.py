"""What an optimiser is given, and what it has to answer."""

from collections.abc import Callable
from dataclasses import dataclass

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.code import Code
from ml_explorer.common.options import Option, Values
from ml_explorer.maths.objectives.bowl import Bowl
from ml_explorer.maths.objectives.objective import Objective

TINY = 1e-8  # the ε that keeps the adaptive optimisers from dividing by 0

# θ, then the optimiser's running values, which start at 0. All have one shape: (n,) for one step of a
# run, (steps, n) for a whole run, or (starts, n) for many runs side by side.
State = tuple[Floats, ...]
Gradient = Callable[[Floats], Floats]


@dataclass(frozen=True, eq=False)
class Plan:
    """One run, before it is made."""

    objective: Objective
    start: Floats  # (n,)
    alpha: float
    options: Values
    rows: Callable[[Ints], Floats]  # the objective's rows at these places, for the random optimisers


# (state, the gradient at any θ, the plan, the number of this step counted from 1) → the next state
Step = Callable[[State, Gradient, Plan, int], State]


@dataclass(frozen=True)
class Shortcut:
    """What theory knows of an optimiser on a quadratic cost. It is tested against `step`."""

    jump: Callable[[Bowl, Plan, Ints], State]  # the states after these steps, which ascend from 0
    limit: Callable[[Bowl, Plan], float] | None = None  # the α above which it diverges; may be infinite


@dataclass(frozen=True)
class Optimiser:
    name: str
    title: str  # marked with `later`
    step: Step
    # LaTeX for one step of one θⱼ, in which G stands for that θⱼ's part of the gradient.
    # Several rules are joined by ",\quad".
    formula: str
    # The same, a rule to a line, with blanks for numbers: {theta} the symbol, {before}, {after}, {stride}
    # between them, {alpha}, {g}, {t} and {to_the_t}, each option, and each running value as {v} before
    # the step and {new_v} after it.
    working: str
    # One step in a script, where gradient_of(theta), alpha, t, the options and the running values exist.
    code: Code
    running: tuple[str, ...] = ()  # the names of its running values
    options: tuple[Option, ...] = ()
    # More blanks for `working`, from the state after step t.
    derived: Callable[[State, int], dict[str, Floats]] = lambda state, t: {}
    default_alpha: Callable[[Plan], float] = lambda plan: plan.objective.steady_alpha()
    batch_size: Callable[[Values], int] | None = None  # set if a step sees only some of the rows
    shortcut: Shortcut | None = None

    @property
    def random(self) -> bool:
        return self.batch_size is not None


def stride_share(share: float) -> Callable[[Plan], float]:
    """A default α for optimisers whose steps are about α long, however steep the slope."""
    return lambda plan: share * plan.objective.stride()
