"""The nearest class mean in component space, tested on rows that it has not seen."""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.text import InputError, Message
from ml_explorer.maths.linear.basis import Layout
from ml_explorer.maths.linear.rows import Rows
from ml_explorer.maths.linear.summary import combined
from ml_explorer.maths.pca import principal_components
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.core.summaries import Source
from ml_explorer.model.pca.components import kept_count, pca_columns
from ml_explorer.model.pca.projection import Groups, groups

_HELD_OUT = 0.3
_MOST_ROWS, _MOST_CELLS, _MOST_COMPONENTS = 10_000, 4_000_000, 100


@dataclass(frozen=True, eq=False)
class Classifier:
    classes: Groups
    available: int  # rows that it could learn from
    training: Ints
    held_out: Ints
    guesses: Ints  # (held-out rows, K − 1)
    accuracies: Floats  # for K = 1, 2, …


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
    if len(rows) < 4:
        raise InputError("Classifying needs at least four complete rows with a class.")
    held_out, available = np.split(rows, [round(_HELD_OUT * len(rows))])
    training = available[: scene.pca.examples]
    cells = scene.data.take(names, training)
    source = Source.of(names, Rows([cells]), Layout(len(names)))
    summary = combined([source.summary])
    if not summary.factor[1:, 1:].any():
        raise InputError("The examples are all alike, so there is nothing to learn from.")
    found, first = principal_components(summary, scene.pca.standardize), slice(_MOST_COMPONENTS)
    seen = np.unique(classes.codes[training])
    members = classes.codes[training] == seen[:, None]
    means = members @ found.scores([cells], first) / members.sum(axis=1, keepdims=True)
    unseen = found.scores([scene.data.take(names, held_out)], first)
    guesses = seen[np.cumsum((unseen[:, None] - means) ** 2, axis=2).argmin(axis=1)]
    accuracies = (guesses == classes.codes[held_out, None]).mean(axis=0)
    return Classifier(classes, len(available), training, held_out, guesses, accuracies)


@part
def classifier(solution: Solution) -> Classifier:
    """The components too are found from the training rows alone. It follows a drag once that ends."""
    scene, classes, names = solution.scene, groups(solution), pca_columns(solution)
    if classes is None or classes.banded or len(classes.titles) < 2:
        raise InputError("Classifying needs labels. Colour the points by a column that names classes.")
    key = classes, names, scene.pca.standardize, scene.pca.examples
    return solution.recall("classifier", key, lambda: _classify(scene, names, classes))


@part
def classifier_count(solution: Solution) -> int:
    """K, as far as the examples allow."""
    return min(kept_count(solution), len(classifier(solution).accuracies))


def classifier_notices(solution: Solution) -> list[Message]:
    model, notices = classifier(solution), []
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
    return float(classifier(solution).accuracies[classifier_count(solution) - 1])


@part
def held_out_guesses(solution: Solution) -> Ints:
    return classifier(solution).guesses[:, classifier_count(solution) - 1]


@part
def confusion(solution: Solution) -> Ints:
    """Counts of held-out rows, by true class and then by guess."""
    model = classifier(solution)
    size = len(model.classes.titles)
    cells = model.classes.codes[model.held_out] * size + held_out_guesses(solution)
    return np.bincount(cells, minlength=size * size).reshape(size, size)
