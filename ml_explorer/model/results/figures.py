"""A solution's figures under their public names, for Python, the command line and the results table."""

import math
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ml_explorer.common.arrays import Floats
from ml_explorer.maths.linear.design import Hypothesis
from ml_explorer.maths.linear.least_squares import r_squared
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.model.core.left_out import left_out_of_fit, left_out_of_pca
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.pca.components import components, leading_components, pca_columns, pca_notices
from ml_explorer.model.regression.check import diagnosis
from ml_explorer.model.regression.curves import ErrorCurve, error_by_degree
from ml_explorer.model.regression.fit import (
    best_fit,
    bowl,
    held_out_cost,
    loss_options,
    objective,
    split,
    training_cost,
)
from ml_explorer.model.regression.notices import fit_notices
from ml_explorer.model.regression.runs import run
from ml_explorer.model.regression.terms import terms_of
from ml_explorer.model.regression.verdict import verdict


def _strict(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list):
        return [_strict(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


@dataclass(frozen=True, eq=False)
class _Result:
    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {f.name: _strict(getattr(self, f.name)) for f in fields(self) if f.repr}


@dataclass(frozen=True, eq=False)
class FitResult(_Result):
    rows: int
    dropped_rows: int
    held_out_rows: int
    target: str
    features: list[str]
    terms: list[str]
    loss: str
    loss_options: dict[str, float]  # as given, or as chosen from the data
    theta: Floats | None
    theta_scaled: Floats | None
    standard_errors: Floats | None
    cost: float | None
    penalty: float | None
    held_out_cost: float | None
    rmse: float | None
    r2: float | None
    rank: int
    condition_number: float
    alpha: float | None
    alpha_limit: float
    iterations: int | None
    status: str
    advice: dict[str, Any] | None  # options that were tried, and helped
    prediction: float | None
    check: dict[str, object] | None
    notices: list[str]
    solution: Solution = field(repr=False)
    hypothesis: Hypothesis | None = field(repr=False)

    @property
    def history(self) -> Floats:
        """θ at every step of descent, in the data's own units."""
        with np.errstate(all="ignore"):
            return best_fit(self.solution).design.unscale(run(self.solution).every_step()[1])

    @property
    def error_by_degree(self) -> ErrorCurve:
        """`sizes` (the degrees), and J on the `training` and the `held_out` rows."""
        return error_by_degree(self.solution)


@np.errstate(all="ignore")
def fit_result(solution: Solution, method: str = "normal") -> FitResult:
    scene, fit, surface = solution.scene, best_fit(solution), bowl(solution)
    loss = LOSSES[scene.model.loss]
    design, path = fit.design, run(solution) if method == "descent" else None
    notices = [*scene.data.notes, *left_out_of_fit(scene)]
    notices += [notice.message for notice in fit_notices(solution)]
    hypothesis, theta, scaled, length = fit.hypothesis, fit.theta, fit.scaled, fit.error_length
    cost, advice = fit.cost, None
    if path:
        scaled = path.thetas[-1]
        hypothesis, theta = design.hypothesis(scaled), design.unscale(scaled)
        length = hypothesis.error_length()
        cost = training_cost(solution, hypothesis)
        advice = verdict(solution).advice
        if path.status != "converged":
            notices.append(verdict(solution).message)
    checked = None if solution.problem([diagnosis]) else diagnosis(solution)
    if checked:
        notices += checked.sentences
    usable = not path or path.status != "diverged"
    wanted = scene.view.predict
    return FitResult(
        rows=design.count,
        dropped_rows=split(solution).dropped,
        held_out_rows=split(solution).held_out_count,
        target=scene.model.target,
        features=list(scene.model.chosen),
        terms=[term.name for term in terms_of(scene.model)],
        loss=loss.name,
        loss_options=dict(loss_options(solution, loss)),
        theta=theta if usable else None,
        theta_scaled=scaled if usable else None,
        standard_errors=fit.standard_errors() if not path or path.status == "converged" else None,
        cost=cost if usable else None,
        penalty=surface.penalty(scaled) if usable else None,
        held_out_cost=held_out_cost(solution, hypothesis) if usable else None,
        rmse=length / design.count**0.5 if usable else None,
        r2=r_squared(design, length) if usable else None,
        rank=fit.rank,
        condition_number=math.inf if fit.singular else surface.condition,
        alpha=path.alpha if path else None,
        alpha_limit=path.limit
        if path
        else surface.alpha_limit
        if objective(solution) is surface
        else math.inf,
        iterations=path.last_step if path else None,
        status=path.status if path else "exact",
        advice=advice.changes if advice else None,
        prediction=hypothesis.at(wanted) if usable and len(wanted) == len(scene.model.inputs) else None,
        check=checked.summary() if checked else None,
        notices=list(map(str, notices)),
        solution=solution,
        hypothesis=hypothesis if usable else None,
    )


@dataclass(frozen=True, eq=False)
class PcaResult(_Result):
    rows: int
    dropped_rows: int
    columns: list[str]
    eigenvalues: Floats
    explained_ratio: Floats
    components: Floats
    mean: Floats
    scale: Floats
    notices: list[str]
    scores: Floats = field(repr=False)  # (rows used, components)

    def reconstruct(self, scores: ArrayLike | None = None) -> Floats:
        """Rows in the data's own units, from these scores or from the data's own."""
        given: Floats = self.scores if scores is None else np.asarray(scores, np.float64)
        rows: Floats = self.mean + given @ self.components * self.scale
        return rows


@np.errstate(all="ignore")
def pca_result(solution: Solution, count: int | None = None) -> PcaResult:
    data, names = solution.scene.data, pca_columns(solution)
    found = components(solution) if count is None else leading_components(solution, count)
    first, keep = slice(count), data.complete(names)
    scores = found.scores(data.parts(names), first)
    return PcaResult(
        rows=found.summary.count,
        dropped_rows=len(data) - found.summary.count,
        columns=[name for name, varies in zip(names, found.varying, strict=True) if varies],
        eigenvalues=found.eigenvalues[first],
        explained_ratio=found.explained[first],
        components=found.vectors[first][:, found.varying],
        mean=found.mean[found.varying],
        scale=found.scale[found.varying],
        notices=list(
            map(str, (*data.notes, *left_out_of_pca(solution.scene), *pca_notices(solution, found)))
        ),
        scores=scores if keep is None else scores[keep],
    )
