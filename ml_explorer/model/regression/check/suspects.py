"""The programs that a student may have written for the scene's data and model."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.maths.checking.literal import (
    Allowance,
    RowProblem,
    right_literal_loop,
    slipped_literal_loops,
)
from ml_explorer.maths.checking.programs import (
    Converted,
    Problem,
    Program,
    Remembering,
    right_loop,
    slipped_loops,
)
from ml_explorer.maths.linear.design import Design
from ml_explorer.maths.linear.summary import lengths
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.maths.objectives.loss import Loss
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.regression.fit import best_fit, loss_options, term_extremes
from ml_explorer.model.regression.row_split import split

_COMMON_SCALINGS = ("none", "standard", "population", "range")
_CLASSIC_SLIPS = ("not-simultaneous", "no-x0")  # these are looked for under the rarer scalings too
_ROUND_ALPHAS = tuple(float(f"{digit}e{power}") for power in range(1, -13, -1) for digit in (1, 3, 5))
_SLOWEST, _FASTEST = 1e-3, 10  # α times the steepness of J


@dataclass(frozen=True)
class Reach:
    """How far a path is searched for rows without a counter."""

    far: int  # in steps × terms, for the likeliest program
    near: int  # for the others
    widest_gap: int  # in steps between rows


_JUMPING = Reach(far=200_000, near=20_000, widest_gap=1_000_000)
_LOOPING = Reach(far=9000, near=900, widest_gap=1000)


@dataclass(frozen=True, eq=False)
class Suspect:
    program: Program
    slips: tuple[str, ...]  # none for a right program
    scaling: str  # of the features that it descends on
    to_data_units: Floats  # (terms, terms), applied from the right to a row of θ as it prints it
    usual_alphas: tuple[float, ...] = ()  # the round ones that suit it
    converts: bool = False  # it descends on scaled features, but prints θ in the data's units


@dataclass(frozen=True, eq=False)
class Suspects:
    """In both lists the scene's own scaling comes first."""

    right: list[Suspect]
    slipped: list[Suspect]
    count: int  # m
    loss: Loss

    @property
    def loops(self) -> bool:
        """The programs have to make every step."""
        return self.loss.minimise is not None

    @property
    def reach(self) -> Reach:
        return _LOOPING if self.loops else _JUMPING

    @property
    def likely(self) -> "Suspects":
        """Those with the scene's scaling or a common one, for the searches that take long."""
        scaling = self.right[0].scaling
        right = [each for each in self.right if each.scaling in _COMMON_SCALINGS and not each.converts]
        slipped = [each for each in self.slipped if each.scaling == scaling or _is_classic(each)]
        return replace(self, right=right, slipped=slipped)

    @property
    def own_scaling(self) -> "Suspects":
        scaling = self.right[0].scaling
        slipped = [each for each in self.slipped if each.scaling == scaling]
        return replace(self, right=self.right[:1], slipped=slipped)


def _is_classic(suspect: Suspect) -> bool:
    return suspect.slips[0] in _CLASSIC_SLIPS and suspect.scaling in _COMMON_SCALINGS


def _ones(design: Design) -> Floats:
    """A column of ones, in the few rows that stand for the table."""
    ones = np.zeros(len(design.y))
    ones[0] = np.copysign(design.count**0.5, design.factor[0, 0])
    return ones


def _scalings(solution: Solution) -> list[tuple[str, Floats, Floats]]:
    """(name, centre, spread): each term becomes (x − centre)/spread."""
    design = best_fit(solution).design
    low, high = term_extremes(solution)
    mean = _ones(design) @ design.raw / design.count
    population = lengths(design.raw[1:]) / design.count**0.5
    sample = lengths(design.raw[1:]) / max(design.count - 1, 1) ** 0.5
    zeros = np.zeros(len(mean))
    ones = np.ones(len(mean))
    choices = [
        ("none", zeros, ones),
        ("standard", mean, sample),
        ("population", mean, population),
        ("range", mean, high - low),
        ("min-max", low, high - low),
        ("centred", mean, ones),
        ("uncentred", zeros, sample),
    ]
    is_feature = np.arange(len(mean)) >= design.intercept
    if is_feature.sum() > 1:
        # Without an axis, numpy's mean() and std() pool all the features.
        pooled_mean = ones * mean[is_feature].mean()
        pooled_spread = ones * (np.mean(population[is_feature] ** 2) + mean[is_feature].var()) ** 0.5
        choices += [("no-axis", pooled_mean, spread) for spread in (pooled_spread, population, sample)]
    choices.sort(key=lambda choice: choice[0] != design.scaling)
    centred = is_feature & design.intercept
    return [
        (name, np.where(centred, centre, 0), np.where(design.constant, 1, spread))
        for name, centre, spread in choices
    ]


def _problem(solution: Solution, centre: Floats, spread: Floats) -> Problem:
    scene = solution.scene
    design = best_fit(solution).design
    ones = _ones(design)
    ends = scene.take((*scene.model.inputs, scene.model.target), split(solution).training_rows[[0, -1]])
    penalised = np.arange(len(centre)) >= design.intercept
    return Problem(
        x=(design.raw - np.outer(ones, centre)) / spread,
        y=design.y,
        ones=ones,
        count=design.count,
        penalties=penalised * scene.model.ridge / design.count,
        end_rows=np.column_stack([(design.terms(ends[:, :-1]) - centre) / spread, ends[:, -1]]),
    )


def _usual_alphas(problem: Problem, loss: Loss) -> tuple[float, ...]:
    """Round values, from one that barely moves θ to one that makes descent diverge."""
    steepness = np.trace(problem.hessian) * min(loss.steepest, 1)
    return tuple(alpha for alpha in _ROUND_ALPHAS if _SLOWEST < alpha * steepness < _FASTEST)


@part
def _all_rows(solution: Solution) -> tuple[Floats, Floats]:
    """X in the data's units, and y. A sample of them would not print the student's numbers."""
    scene = solution.scene
    cells = scene.take((*scene.model.inputs, scene.model.target), split(solution).training_rows)
    return best_fit(solution).design.terms(cells[:, :-1]), cells[:, -1].copy()


def _programs(
    solution: Solution, problem: Problem, centre: Floats, spread: Floats, allowance: Allowance
) -> tuple[Program, Iterator[tuple[str, Program]]]:
    """The right program under one scaling, and those with a slip."""
    model = solution.scene.model
    loss = LOSSES[model.loss]
    if loss.minimise is None:
        return right_loop(problem), slipped_loops(problem, model.intercept)
    options = loss_options(solution, loss)
    rows = RowProblem(*_all_rows(solution), centre, spread, problem.penalties, loss, options, allowance)
    return right_literal_loop(rows), slipped_literal_loops(rows, model.intercept)


def suspects_of(solution: Solution, allowance: Allowance) -> Suspects:
    design = best_fit(solution).design
    loss = LOSSES[solution.scene.model.loss]
    right = []
    converting = []
    slipped = []
    for scaling, centre, spread in _scalings(solution):
        problem = _problem(solution, centre, spread)
        right_program, slipped_programs = _programs(solution, problem, centre, spread, allowance)
        loop = Remembering(right_program)
        to_data_units = np.diag(1 / spread)
        to_data_units[:, 0] -= centre / spread
        if scaling == "no-axis":
            slipped.append(Suspect(loop, ("no-axis",), scaling, to_data_units))
            continue
        alphas = _usual_alphas(problem, loss)
        right.append(Suspect(loop, (), scaling, to_data_units, alphas))
        common = scaling in _COMMON_SCALINGS
        if common and scaling != "none":
            converted = Remembering(Converted(loop, to_data_units))
            converting.append(Suspect(converted, (), scaling, np.eye(len(spread)), alphas, converts=True))
        for slip, program in slipped_programs:
            if scaling == design.scaling or slip in _CLASSIC_SLIPS or (common and slip != "integers"):
                slipped.append(Suspect(Remembering(program), (slip,), scaling, to_data_units))
    return Suspects(right + converting, slipped, design.count, loss)
