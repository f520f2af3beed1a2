"""k-means as a topic."""

from ml_explorer.common.text import Message, later
from ml_explorer.model.clustering import exports
from ml_explorer.model.clustering.notices import headline, run_notices
from ml_explorer.model.clustering.result import cluster_result, configured
from ml_explorer.model.clustering.rows import settings_of, still_rows
from ml_explorer.model.clustering.running import (
    better_run,
    clustered,
    elbow,
    hand_start,
    with_shown_start,
)
from ml_explorer.model.clustering.truth import Comparison, true_labels
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.script import Script
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import Command, Fact, Flag, Notice, Timeline, Topic
from ml_explorer.model.settings.clustering import KMeans

_PANELS = {"clusters", "elbow", "centres", "cluster-labels"}
_DWELL = 4  # there are few steps, and each has something to see


def _on_show(scene: Scene) -> bool:
    view = scene.view
    return view.shows(*_PANELS) or (view.workspace == "clustering" and "cost" in view.panels)


def _exported(scene: Scene) -> bool:
    return scene.view.workspace == "clustering" or _on_show(scene)


def _first_panels(scene: Scene) -> tuple[str, ...]:
    return ("clusters", "centres", "cost") if scene.data.image_shape else ("clusters", "cost", "elbow")


def _timeline(solution: Solution) -> Timeline | None:
    if not _on_show(solution.scene):
        return None
    better = better_run(solution)
    return Timeline(
        clustered(solution).run,
        cost_title=Message("J, the mean squared distance"),
        rivals=(better.run,) if better else (),
        titles=(Message("this start"), Message("a better start")) if better else (),
        step_title=Message("step: odd ones assign, even ones move"),
        dwell=_DWELL,
    )


def _notices(solution: Solution) -> list[Notice]:
    return [Notice(message) for message in run_notices(solution)] if clustered in solution.results else []


def _script(script: Script, solution: Solution) -> None:
    if _exported(solution.scene):
        exports.write_clustering(script, solution)


def _start_kind(solution: Solution) -> str:
    by_hand = hand_start(solution.scene, still_rows(solution).names) is not None
    return "hand" if by_hand else settings_of(solution.scene).pick.replace("++", "")


def _agreement_percent(solution: Solution) -> float:
    shown = clustered(solution)
    return round(100 * Comparison.of(shown, true_labels(solution), shown.run.labels).agreement, 1)


FACTS: dict[str, Fact] = {
    "clusters": lambda s: clustered(s).count,
    "cluster_cost": lambda s: clustered(s).run.cost,
    "cluster_start_cost": lambda s: float(clustered(s).run.costs[0]),
    "cluster_best_cost": lambda s: (better_run(s) or clustered(s)).run.cost,
    "cluster_steps": lambda s: clustered(s).run.last_step,
    "cluster_iterations": lambda s: clustered(s).run.iterations,
    "cluster_refills": lambda s: clustered(s).run.refills,
    "cluster_start": _start_kind,
    "local_minimum": lambda s: int(better_run(s) is not None),
    "one_cluster_cost": lambda s: float(elbow(s).costs[0]),
    "labels_revealed": lambda s: int(settings_of(s.scene).reveal),
    "cluster_agreement_percent": _agreement_percent,
}

CLUSTERING = Topic(
    name="clustering",
    title=later("Clustering"),
    first_panels=_first_panels,
    settings=KMeans,
    facts=FACTS,
    headline=headline,
    notices=_notices,
    timeline=_timeline,
    script=_script,
    row_results=lambda solution: exports.cluster_column(solution) if _exported(solution.scene) else [],
    history=lambda solution: exports.centre_history(solution) if _exported(solution.scene) else [],
    command=Command(
        "cluster",
        later("Groups the rows by k-means and prints the centres."),
        cluster_result,
        flags=(
            Flag("columns", later("by default every numeric column"), "A,B"),
            Flag("standardize", later("measure distances in the data's own units")),
        ),
        configured=configured,
    ),
    meaning=lambda scene: settings_of(scene).value("clusters"),
    released=with_shown_start,
)
