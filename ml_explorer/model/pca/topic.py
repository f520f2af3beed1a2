"""Principal component analysis as a topic."""

from ml_explorer.common.text import later
from ml_explorer.model.core.defaults import checked_names
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.script import Script
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import Notice, Topic
from ml_explorer.model.pca import space
from ml_explorer.model.pca.classifying import classifier_notices, held_out_accuracy
from ml_explorer.model.pca.components import components, pca_notices, plane_components
from ml_explorer.model.pca.facts import FACTS
from ml_explorer.model.pca.headline import headline
from ml_explorer.model.pca.pair import pair, pair_notices
from ml_explorer.model.pca.script import write_axis, write_pca
from ml_explorer.model.pca.views import first_panels


def _headline(solution: Solution) -> Notice | None:
    message = headline(solution)
    return Notice(message) if message else None


def _notices(solution: Solution) -> list[Notice]:
    messages = []
    if found := solution.results.get(components) or solution.results.get(plane_components):
        messages += pca_notices(solution, found)
    if pair in solution.results:
        messages += pair_notices(solution)
    if held_out_accuracy in solution.results:
        messages += classifier_notices(solution)
    return [Notice(message) for message in messages]


def _script(script: Script, solution: Solution) -> None:
    view = solution.scene.view
    if view.workspace == "pca" or ("pca" in view.panels and not solution.problem([components])):
        write_pca(script, solution)
    if view.shows("axis", "axis-variance") and not solution.problem([pair]):
        write_axis(script, solution)


def _checked(scene: Scene) -> Scene:
    data = scene.data
    settings = scene.pca
    colour = data.column(settings.colour).name if settings.colour else ""
    return scene.but(pca={"columns": checked_names(data, settings.columns), "colour": colour})


def _released(scene: Scene, shown: Solution) -> Scene:
    """Keeps the signs that the components had during the drag, so that letting go flips nothing."""
    if components not in shown.results:
        return scene
    return scene.but(pca={"flipped": components(shown).flipped})


PCA = Topic(
    name="pca",
    title=later("PCA"),
    first_panels=first_panels,
    facts=FACTS | space.FACTS,
    headline=_headline,
    notices=_notices,
    script=_script,
    checked=_checked,
    meaning=lambda scene: scene.pca.but(flipped=()),
    released=_released,
)
