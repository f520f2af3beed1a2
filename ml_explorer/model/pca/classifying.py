"""The nearest class mean in component space, tested on rows that it has not seen."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.text import InputError, Message
from ml_explorer.maths.linear.basis import Layout
from ml_explorer.maths.linear.deviations import Deviations
from ml_explorer.maths.linear.rows import Rows
from ml_explorer.maths.linear.summary import combined
from ml_explorer.maths.pca import principal_components
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.core.summaries import Source
from ml_explorer.model.pca.components import kept_count, pca_columns
from ml_explorer.model.pca.projection import Groups, group_means, groups, projected

CLASSIFIER_PANELS = ("classifier", "accuracy", "guesses")
_HELD_OUT = 0.3
_FEWEST_ROWS = 4
_MOST_ROWS = 10_000
_MOST_CELLS = 4_000_000
_MOST_COMPONENTS = 100


@dataclass(frozen=True, eq=False)
class Classifier:
    """The nearest class mean for every K at once. Classes are codes of `classes`.

    Places are (count, 2) scores on its own first two components; with only one, the second is 0.
    """

    classes: Groups
    available: int  # rows that it could learn from
    training: Ints  # the numbers of the rows that it did learn from: the examples
    held_out: Ints
    learned: Ints  # the classes that have an example, ascending
    guesses: Ints  # (held-out rows, components): in column K − 1, the guesses from K components
    accuracies: Floats  # (components,), for K = 1, 2, …
    training_places: Floats
    held_out_places: Floats
    mean_places: Floats  # of the learned classes


def _in_plane(scores: Floats) -> Floats:
    places = np.zeros((len(scores), 2))
    places[:, : scores.shape[1]] = scores[:, :2]
    return places


def _shuffled_rows(scene: Scene, names: tuple[str, ...], classes: Groups) -> Ints:
    rows = scene.data.rows(names)
    rows = rows[classes.codes[rows] < len(classes.titles)]
    count = min(len(rows), _MOST_ROWS, _MOST_CELLS // len(names))
    return np.random.default_rng(0).choice(rows, count, replace=False)


def _classify(scene: Scene, names: tuple[str, ...], classes: Groups) -> Classifier:
    names = tuple(name for name in names if name != classes.column)  # or it would be told the answer
    if not names:
        raise InputError("PCA needs at least one numeric column.")
    rows = _shuffled_rows(scene, names, classes)
    if len(rows) < _FEWEST_ROWS:
        raise InputError("Classifying needs at least four complete rows with a class.")
    held_out, available = np.split(rows, [round(_HELD_OUT * len(rows))])
    training = available[: scene.pca.examples]
    cells = scene.data.take(names, training)
    source = Source.of(names, Rows([cells]), Layout(len(names)))
    summary = combined([source.summary])
    if not summary.factor[1:, 1:].any():
        raise InputError("The examples are all alike, so there is nothing to learn from.")
    found = principal_components(Deviations.summarised(summary), scene.pca.standardize)
    scores = found.scores([cells], slice(_MOST_COMPONENTS))
    unseen = found.scores([scene.data.take(names, held_out)], slice(_MOST_COMPONENTS))

    learned = np.unique(classes.codes[training])
    members = classes.codes[training] == learned[:, None]  # (learned, examples)
    means = members @ scores / members.sum(axis=1, keepdims=True)
    squared_distances = np.cumsum((unseen[:, None] - means) ** 2, axis=2)  # (held out, learned, K)
    guesses = learned[squared_distances.argmin(axis=1)]
    return Classifier(
        classes=classes,
        available=len(available),
        training=training,
        held_out=held_out,
        learned=learned,
        guesses=guesses,
        accuracies=(guesses == classes.codes[held_out, None]).mean(axis=0),
        training_places=_in_plane(scores),
        held_out_places=_in_plane(unseen),
        mean_places=_in_plane(means),
    )


@part
def classifier(solution: Solution) -> Classifier:
    """The components too are found from the training rows alone. It follows a drag once that ends."""
    scene = solution.scene
    classes = groups(solution)
    names = pca_columns(solution)
    if classes is None or classes.banded or len(classes.titles) < 2:
        raise InputError("Classifying needs labels. Colour the points by a column that names classes.")
    key = classes, names, scene.pca.standardize, scene.pca.examples
    return solution.recall("classifier", key, lambda: _classify(scene, names, classes))


@part
def classifier_count(solution: Solution) -> int:
    """K, as far as the examples allow."""
    return min(kept_count(solution), len(classifier(solution).accuracies))


def classifier_notices(solution: Solution) -> list[Message]:
    model = classifier(solution)
    notices = []
    if model.classes.rest:
        notices.append(
            Message(
                "Only rows of these {count} classes are classified; the others have no class or a rarer one.",
                count=len(model.classes.titles),
            )
        )
    if classifier_count(solution) < kept_count(solution):
        notices.append(
            Message("The classifier has only {count} components.", count=classifier_count(solution))
        )
    return notices


@part
def held_out_accuracy(solution: Solution) -> float:
    """The share of the held-out rows that K components get right."""
    return float(classifier(solution).accuracies[classifier_count(solution) - 1])


@part
def held_out_guesses(solution: Solution) -> Ints:
    """(held-out rows,): the class that K components give each."""
    return classifier(solution).guesses[:, classifier_count(solution) - 1]


@part
def confusion(solution: Solution) -> Ints:
    """Counts of held-out rows, by true class and then by guess."""
    model = classifier(solution)
    size = len(model.classes.titles)
    cells = model.classes.codes[model.held_out] * size + held_out_guesses(solution)
    return np.bincount(cells, minlength=size * size).reshape(size, size)


def scored_classifier(solution: Solution) -> Classifier | None:
    """The classifier, if a panel on show gives its score."""
    on_show = solution.scene.view.shows(*CLASSIFIER_PANELS)
    return classifier(solution) if on_show and not solution.problem([classifier]) else None


@part
def class_means(solution: Solution) -> Floats | None:
    """(groups, 2), in the projection, if asked for. Beside a classifier they are its own: its examples'."""
    grouped = groups(solution)
    if grouped is None or not solution.scene.pca.means:
        return None
    positions = projected(solution).positions
    model = scored_classifier(solution)

    def compute() -> Floats:
        return group_means(grouped, positions, model.training if model else np.arange(len(positions.x)))

    return solution.recall("class-means", (grouped, positions, model), compute)
