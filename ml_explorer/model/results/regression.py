"""A regression's figures under their public names, for Python, the command line and the results panel."""

import math
from typing import Any

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.lazy import cached_property
from ml_explorer.common.text import with_hints
from ml_explorer.maths.linear.design import Hypothesis
from ml_explorer.maths.linear.least_squares import r_squared
from ml_explorer.maths.linear.uncertainty import Uncertainty
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.model.core.left_out import left_out_of_fit
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.regression.check import diagnosis
from ml_explorer.model.regression.class_notices import separable_notices
from ml_explorer.model.regression.classes import classifies
from ml_explorer.model.regression.confusion import confusion_of
from ml_explorer.model.regression.curves import ErrorCurve, error_by_degree
from ml_explorer.model.regression.fit import (
    best_fit,
    bowl,
    classes,
    held_out_cost,
    loss_options,
    objective,
    training_cost,
)
from ml_explorer.model.regression.notices import fit_notices
from ml_explorer.model.regression.row_split import split
from ml_explorer.model.regression.runs import run
from ml_explorer.model.regression.terms import terms_of
from ml_explorer.model.regression.uncertainty import predicted_intervals, uncertainty, uncertainty_if_any
from ml_explorer.model.regression.verdict import verdict
from ml_explorer.model.results.result import Result

_may_overflow = np.errstate(all="ignore")  # a run that is blowing up has figures beyond a float


class FitResult(Result):
    """The exact fit, or where descent ended. A figure that is undefined is None.

    Whatever reads the rows is done at once, since the caller may change its arrays afterwards. The rest
    needs only their summary, and is worked out when it is first asked for.
    """

    KEYS = (
        *("rows", "dropped_rows", "held_out_rows", "target", "features", "terms", "loss", "loss_options"),
        *("theta", "theta_scaled", "standard_errors", "intervals", "p_values"),
        *("cost", "penalty", "held_out_cost", "rmse", "r2", "rank", "condition_number"),
        *("positive", "accuracy", "held_out_accuracy", "confusion"),
        *("alpha", "alpha_limit", "iterations", "status", "advice"),
        *("prediction", "mean_interval", "prediction_interval", "check", "notices"),
    )

    @_may_overflow
    def __init__(self, solution: Solution, method: str = "normal") -> None:
        model = solution.scene.model
        fit = best_fit(solution)
        self.solution = solution
        self._fit = fit
        self._run = run(solution) if method == "descent" else None
        self._verdict = verdict(solution) if self._run else None
        has_history = bool(solution.scene.check.numbers)
        self._diagnosis = diagnosis(solution) if has_history and not solution.problem([diagnosis]) else None

        self.rows = fit.design.count
        self.dropped_rows = split(solution).dropped
        self.held_out_rows = split(solution).held_out_count
        two_classes = classes(solution) if classifies(model) else None
        self.target = two_classes.column if two_classes else model.target
        self.positive = two_classes.labels[1] if two_classes else None
        self.features = list(model.chosen)
        self.loss = model.loss
        self.loss_options = dict(loss_options(solution, LOSSES[model.loss]))  # as given, or as chosen
        self.rank = fit.rank
        direct_status = "exact" if fit.separable == "no" else "separable"
        self.status: str = self._run.status if self._run else direct_status
        self.alpha = self._run.alpha if self._run else None
        self.iterations = self._run.last_step if self._run else None

        self.hypothesis: Hypothesis | None = None
        self.theta: Floats | None = None
        self.theta_scaled: Floats | None = None
        self.cost: float | None = None
        if not self._run:
            self.hypothesis = fit.hypothesis
            self.theta = fit.theta
            self.theta_scaled = fit.scaled
            self.cost = fit.cost
        elif self.status != "diverged":
            scaled = self._run.thetas[-1]
            self.hypothesis = fit.design.hypothesis(scaled)
            self.theta = fit.design.unscale(scaled)
            self.theta_scaled = scaled
            self.cost = training_cost(solution, self.hypothesis)
        self.held_out_cost = held_out_cost(solution, self.hypothesis) if self.hypothesis else None

        counted = confusion_of(solution, self.hypothesis) if self.hypothesis else None
        tested = confusion_of(solution, self.hypothesis, held_out=True) if self.hypothesis else None
        self.confusion = counted.counts.astype(np.intp) if counted else None  # (actual, predicted) class
        self.accuracy = counted.accuracy if counted else None
        self.held_out_accuracy = tested.accuracy if tested else None

    @cached_property
    def terms(self) -> list[str]:
        return [term.name for term in terms_of(self.solution.scene.model)]

    # How well it fits

    @cached_property
    @_may_overflow
    def penalty(self) -> float | None:
        if self.theta_scaled is None:
            return None
        return bowl(self.solution).penalty(self.theta_scaled)

    @cached_property
    def _error_length(self) -> float | None:
        if classifies(self.solution.scene.model):
            return None
        if not self._run:
            return self._fit.error_length
        return self.hypothesis.error_length() if self.hypothesis else None

    @cached_property
    def rmse(self) -> float | None:
        return None if self._error_length is None else self._error_length / math.sqrt(self.rows)

    @cached_property
    @_may_overflow
    def r2(self) -> float | None:
        return None if self._error_length is None else r_squared(self._fit.design, self._error_length)

    @cached_property
    @_may_overflow
    def condition_number(self) -> float:
        return math.inf if self._fit.singular else bowl(self.solution).condition

    # How sure it is

    @property
    def at_minimum(self) -> bool:
        """Intervals belong to the minimum, so a run that has not reached it has none."""
        return self.status in ("exact", "converged")

    @cached_property
    def _uncertainty(self) -> Uncertainty | None:
        return uncertainty_if_any(self.solution) if self.at_minimum else None

    @cached_property
    @_may_overflow
    def standard_errors(self) -> Floats | None:
        return self._uncertainty.standard_errors if self._uncertainty else None

    @cached_property
    @_may_overflow
    def intervals(self) -> Floats | None:
        """(n, 2): 95 % for each θ."""
        return self._uncertainty.intervals() if self._uncertainty else None

    @cached_property
    @_may_overflow
    def p_values(self) -> Floats | None:
        """None for a perfect fit too, where they would be ratios of rounding errors."""
        return self._uncertainty.p_values() if self._uncertainty and not self._fit.perfect else None

    # At the inputs that were given to predict for

    @cached_property
    def prediction(self) -> float | None:
        wanted = self.solution.scene.view.predict
        complete = len(wanted) == len(self.solution.scene.model.inputs)
        return self.hypothesis.at(wanted) if self.hypothesis and complete else None

    @cached_property
    def mean_interval(self) -> Floats | None:
        found = predicted_intervals(self.solution) if self.at_minimum else None
        return found.mean[0] if found else None

    @cached_property
    def prediction_interval(self) -> Floats | None:
        found = predicted_intervals(self.solution) if self.at_minimum else None
        return found.prediction[0] if found and found.prediction is not None else None

    # Descent

    @cached_property
    @_may_overflow
    def alpha_limit(self) -> float:
        if self._run:
            return self._run.limit
        squared_error = bowl(self.solution)
        return squared_error.alpha_limit if objective(self.solution) is squared_error else math.inf

    @property
    def advice(self) -> dict[str, Any] | None:
        """Options that were tried, and helped."""
        return self._verdict.advice.changes if self._verdict and self._verdict.advice else None

    @property
    @_may_overflow
    def history(self) -> Floats:
        """θ at every step of descent, in the data's own units."""
        return self._fit.design.unscale(run(self.solution).every_step()[1])

    @property
    def error_by_degree(self) -> ErrorCurve:
        """`sizes` (the degrees), and J on the `training` and the `held_out` rows."""
        return error_by_degree(self.solution)

    @cached_property
    def check(self) -> dict[str, object] | None:
        return self._diagnosis.summary() if self._diagnosis else None

    @cached_property
    def notices(self) -> list[str]:
        solution = self.solution
        sentences: list[object] = [*with_hints(solution.scene.data.notes), *left_out_of_fit(solution.scene)]
        sentences += [notice.message for notice in fit_notices(solution)]
        if self.at_minimum and (reason := solution.problem([uncertainty])):
            sentences.append(reason)
        if self._verdict and not self.at_minimum:
            said_again = [notice.message for notice in separable_notices(solution)]
            sentences = [each for each in sentences if each not in said_again]
            sentences.append(self._verdict.message)
        if self._diagnosis:
            sentences += self._diagnosis.sentences
        return list(map(str, sentences))
