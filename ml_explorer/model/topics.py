"""Every topic, and what the shell asks of them all. A new one is one folder and one entry here."""

from dataclasses import dataclass

from ml_explorer.common.text import check_among
from ml_explorer.model.clustering.topic import CLUSTERING
from ml_explorer.model.core.scene import TOPIC_SETTINGS, Scene
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.core.topic import Fact, Notice, Timeline, Topic
from ml_explorer.model.matrices.topic import MATRICES
from ml_explorer.model.pca.topic import PCA
from ml_explorer.model.regression.topic import REGRESSION
from ml_explorer.model.tasks.topic import TASKS

TOPICS: dict[str, Topic] = {}
FACTS: dict[str, Fact] = {}


def register(*topics: Topic) -> None:
    for topic in topics:
        TOPICS[topic.name] = topic
        FACTS.update(topic.facts)
        if topic.settings:
            TOPIC_SETTINGS[topic.name] = topic.settings


register(REGRESSION, PCA, MATRICES, CLUSTERING, TASKS)


def tabs() -> dict[str, Topic]:
    return {name: topic for name, topic in TOPICS.items() if topic.has_tab}


def topic_of(scene: Scene) -> Topic:
    check_among([scene.view.workspace], TOPICS)
    return TOPICS[scene.view.workspace]


def checked_scene(scene: Scene) -> Scene:
    """For scenes from files: the columns in use must exist and be usable, and get their own spelling."""
    topic_of(scene)
    for topic in TOPICS.values():
        scene = topic.checked(scene)
    return scene


def meaning(scene: Scene) -> object:
    """While this stays equal, the plots' contents may move but mean the same."""
    data = scene.data
    table = data.size, len(data.columns), len(data.removed)
    return table, scene.view, [topic.meaning(scene) for topic in TOPICS.values()]


def released(scene: Scene, shown: Solution) -> Scene:
    """The scene to keep when a drag ends, given the drag's last frame."""
    for topic in TOPICS.values():
        scene = topic.released(scene, shown)
    return scene


@dataclass(frozen=True)
class Remarks:
    headline: Notice | None
    notices: list[Notice]


@part
def timeline(solution: Solution) -> Timeline | None:
    """Of the method that the visible panels show, if any. Ask for it after their parts."""
    topics = (topic_of(solution.scene), *TOPICS.values())
    return next(filter(None, (topic.timeline(solution) for topic in topics)), None)


@part
def remarks(solution: Solution) -> Remarks:
    """On what the visible panels show. Ask for it after their parts."""
    scene = solution.scene
    headline = topic_of(scene).headline(solution) if scene.view.headline else None
    if scene.drag:  # the notices keep still meanwhile
        return Remarks(headline, [])
    return Remarks(headline, [notice for topic in TOPICS.values() for notice in topic.notices(solution)])
