"""Regression and descent as a topic."""

from ml_explorer.common.text import Message, later
from ml_explorer.model.core.script import Script
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import Notice, Tone, Topic
from ml_explorer.model.regression import (
    class_facts,
    facts,
    landscape_facts,
    map_facts,
    reliability_facts,
    space,
)
from ml_explorer.model.regression.class_edits import CLASSIFYING_PANELS
from ml_explorer.model.regression.class_notices import offer_to_classify, separable_notices
from ml_explorer.model.regression.classes import classifies
from ml_explorer.model.regression.descent_script import write_landscape
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.landscape import LANDSCAPE_PANELS, only_landscape
from ml_explorer.model.regression.notices import fit_notices, uncertainty_notices
from ml_explorer.model.regression.options import checked_model
from ml_explorer.model.regression.runs import run
from ml_explorer.model.regression.script import write_regression
from ml_explorer.model.regression.timeline import descent_timeline
from ml_explorer.model.regression.verdict import Outcome, landscape_verdict, verdict
from ml_explorer.model.settings.view import View

_TONES: dict[Outcome, Tone] = {
    "converged": "good",
    "diverged": "bad",
    "by-hand": "by-hand",
    "provisional": "plain",
}


def _headline(solution: Solution) -> Notice | None:
    scene = solution.scene
    if only_landscape(scene):
        found = landscape_verdict(solution)
    elif run in solution.results:
        if not scene.view.line:
            return None
        found = verdict(solution)
    else:
        refusal = solution.refusals.get(run) or solution.refusals.get(best_fit)
        return Notice(refusal) if refusal else None
    in_lesson = scene.view.in_lesson  # there, finding the cure is often the task
    remedies = ((Message("Try it"), found.advice.apply),) if found.advice and not in_lesson else ()
    return Notice(found.message, remedies, _TONES.get(found.outcome, "doubtful"))


def _notices(solution: Solution) -> list[Notice]:
    shown = best_fit in solution.results and solution.scene.view.line and not only_landscape(solution.scene)
    if not shown:
        return []
    notices = fit_notices(solution) + uncertainty_notices(solution) + offer_to_classify(solution)
    if run in solution.results and solution.scene.view.headline and verdict(solution).outcome == "separable":
        return [each for each in notices if each not in separable_notices(solution)]  # the headline says it
    return notices


def _script(script: Script, solution: Solution) -> None:
    scene = solution.scene
    if scene.view.workspace != "regression":
        return
    pca_alone = "pca" in scene.view.panels and solution.problem([best_fit])
    if not only_landscape(scene) and not pca_alone:
        write_regression(script, solution)
    if scene.view.shows(*LANDSCAPE_PANELS):
        write_landscape(script, solution)


REGRESSION = Topic(
    name="regression",
    title=later("Regression"),
    first_panels=lambda scene: CLASSIFYING_PANELS if classifies(scene.model) else View().panels,
    facts=facts.FACTS
    | class_facts.FACTS
    | reliability_facts.FACTS
    | landscape_facts.FACTS
    | map_facts.FACTS
    | space.FACTS,
    headline=_headline,
    notices=_notices,
    timeline=descent_timeline,
    script=_script,
    checked=checked_model,
    meaning=lambda scene: (scene.model, len(scene.pins)),
)
