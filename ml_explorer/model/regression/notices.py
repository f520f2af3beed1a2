"""What is odd about a fit, with the edits that cure it."""

import math

from ml_explorer.common.text import Message, listed
from ml_explorer.maths.linear.least_squares import Fit
from ml_explorer.model.core.left_out import on_lesson_data
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.core.topic import Edit, Notice
from ml_explorer.model.regression.class_notices import TURN_ON_RIDGE, separable_notices
from ml_explorer.model.regression.classes import classifies
from ml_explorer.model.regression.column_notes import column_notes
from ml_explorer.model.regression.dependence import NearDependence, near_dependence
from ml_explorer.model.regression.edits import change_model, drop_term
from ml_explorer.model.regression.fan import fan
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.row_split import split
from ml_explorer.model.regression.terms import terms_of
from ml_explorer.model.regression.uncertainty import shown_bands
from ml_explorer.model.settings.regression import Model


def _singular(model: Model, fit: Fit) -> Notice:
    terms = terms_of(model)
    rows = fit.design.count
    dependent = [terms[place] for place in fit.dependent] or [terms[-1]]
    figures = {"rank": fit.rank, "terms": len(terms), "names": listed(term.name for term in dependent)}
    remedies: list[tuple[Message, Edit]] = []
    if rows == 1 and (model.holdout or model.examples):
        return Notice(Message("Only one row is used for training, and many lines pass through one point."))
    if rows == 1:
        return Notice(Message("There is only one row, and many lines pass through one point. Add another."))
    if rows < len(terms):
        message = Message(
            "There are {terms:,} parameters but only {rows:,} rows, so XᵀX is singular (rank {rank:,}) and "
            "many θ fit equally well. The smallest is shown. Dependent: {names}.",
            rows=rows,
            **figures,
        )
    elif fit.design.constant[fit.dependent].all():
        message = Message(
            "{names} is constant: its values are all equal, so no slope can be found for it and XᵀX is "
            "singular (rank {rank:,} of {terms:,}).",
            **figures,
        )
    else:
        message = Message(
            "{names} are linearly dependent, so XᵀX is singular (rank {rank:,} of {terms:,}) and a whole "
            "trough of θ fits equally well. The smallest is shown.",
            **figures,
        )
    last = dependent[-1]
    if len(last.factors) > len(last.origin):
        degree = max(1, min(len(term.factors) for term in dependent if len(term.factors) > 1) - 1)
        degree = max(degree, model.degree - math.ceil((len(terms) - fit.rank) / len(model.numeric_features)))
        if degree < model.degree and all(len(term.factors) > 1 for term in dependent):
            lower = Message("Lower the degree to {degree}", degree=degree)
            remedies.append((lower, lambda scene: change_model(scene, degree=degree)))
    if not remedies and len(model.features) + len(model.products) > 1:
        name = " × ".join(last.origin)
        remedies.append((Message("Drop “{name}”", name=name), lambda scene: drop_term(scene, last)))
    if model.ridge:
        message = Message(
            "XᵀX alone is singular (rank {rank:,} of {terms:,}; dependent: {names}). Ridge makes θ unique.",
            **figures,
        )
    else:
        remedies.append(TURN_ON_RIDGE)
    return Notice(message, tuple(remedies))


def _nearly_singular(model: Model, found: NearDependence) -> Notice:
    terms = [terms_of(model)[place] for place in found.places]
    message = Message(
        "{names} are nearly dependent, so the data can hardly tell their θ apart: "
        "another sample may give very different ones.",
        names=listed(term.name for term in terms),
    )
    last = terms[-1]
    remedies: tuple[tuple[Message, Edit], ...] = (
        (Message("Drop “{name}”", name=last.origin[0]), lambda scene: drop_term(scene, last)),
        TURN_ON_RIDGE,
    )
    return Notice(message, remedies)


def uncertainty_notices(solution: Solution) -> list[Notice]:
    """Why bands or other samples that a panel asked for are not on show."""
    reasons = [solution.refusals[each] for each in (shown_bands, fan) if each in solution.refusals]
    drawn = solution.results.get(fan)
    if drawn is not None and drawn.left_out:
        reasons.append(
            Message(
                "Samples left out because their rows do not determine θ: {count:,}.", count=drawn.left_out
            )
        )
    return [Notice(reason) for reason in reasons]


@part
def fit_notices(solution: Solution) -> list[Notice]:
    model = solution.scene.model
    fit = best_fit(solution)
    in_lesson = solution.scene.view.in_lesson  # there, noticing it is often the task
    # A step that hides the headline explains things itself, and names the cures in its own time.
    lesson_explains = on_lesson_data(solution.scene) and not solution.scene.view.headline
    notices = []
    if fit.singular:
        if not lesson_explains:
            notices.append(_singular(model, fit))
    elif not model.ridge and not in_lesson and (found := near_dependence(solution)):
        notices.append(_nearly_singular(model, found))
    notices += separable_notices(solution)
    sentences = column_notes(solution)
    if model.target in model.inputs:
        sentences.append(
            Message("“{name}” is both a feature and the target, so it predicts itself.", name=model.target)
        )
    elif fit.design.constant_y and fit.design.count > 1:
        sentences.append(
            Message(
                "“{name}” is constant: there is nothing to explain, so R² is undefined.", name=model.target
            )
        )
    elif fit.design.count > 1 and fit.perfect and solution.scene.view.headline:
        sentences.append(
            Message("The fit is perfect: it passes through every point, and J = 0.")
            if split(solution).pool is None
            else Message("The fit passes through every training point, so J = 0 on those.")
        )
    if not model.intercept and solution.scene.view.headline and not classifies(model):
        sentences.append(Message("Without an intercept, R² is uncentred."))
    return notices + [Notice(sentence) for sentence in sentences]
