"""Edits for a model that classifies."""

from collections.abc import Mapping

import numpy as np

from ml_explorer.common.arrays import Ints
from ml_explorer.model.core.defaults import default_features
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.data.cellwise import transform_of
from ml_explorer.model.data.column import Column
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.regression.classes import (
    cells_by_label,
    class_target,
    classes_of,
    classifies,
    has_two_values,
)
from ml_explorer.model.regression.edits import add_point, change_model
from ml_explorer.model.settings.regression import Model
from ml_explorer.model.settings.view import View

CLASSIFYING_PANELS = ("fit", "contour", "cost", "confusion")


def choose_target(scene: Scene, name: str) -> Scene:
    """Text, or a column of two values, is classified. Any other, or a transform, is fitted as a number."""
    data = scene.data
    model = scene.model
    column = data.column(name)
    if transform_of(column) or not (column.kind == "text" or has_two_values(data, name)):
        loss = Model().loss if classifies(model) else model.loss
        return _with_usual_panels(change_model(scene, target=name, loss=loss))
    name = data.source_name(name)  # of an indicator
    last_label = next(reversed(cells_by_label(data, name)), None)
    features = tuple(each for each in model.features if data.source_name(each) != name)
    scene = change_model(
        scene,
        target=class_target(data, name, last_label),
        loss=model.loss if classifies(model) else "logistic",
        features=features or default_features(data, name)[:1],
        products=tuple(pair for pair in model.products if name not in map(data.source_name, pair)),
    )
    return _with_usual_panels(scene)


def _with_usual_panels(scene: Scene) -> Scene:
    """Panels that the user has not rearranged follow the kind of model."""
    if scene.view.panels not in (View().panels, CLASSIFYING_PANELS):
        return scene
    return scene.but(view={"panels": CLASSIFYING_PANELS if classifies(scene.model) else View().panels})


def choose_positive(scene: Scene, label: str) -> Scene:
    return change_model(scene, target=class_target(scene.data, scene.model.target, label))


def add_classified_point(
    scene: Scene, values: dict[str, float], side: int, labels: Mapping[str, str]
) -> Scene:
    """A row of class 0 or 1, with these inputs and these labels in the model's categories."""
    classes = classes_of(scene.data, scene.model.target)
    cell = classes.cells[side]
    return scene if cell is None else add_point(scene, values | {classes.column: cell}, labels)


def switch_class(scene: Scene, rows: Ints) -> Scene:
    """Each of these rows joins the other class."""
    data = scene.data
    classes = classes_of(data, scene.model.target)
    other, positive = classes.cells
    if other is None:
        return scene
    sides = data[scene.model.target][rows]
    known = np.isfinite(sides)
    cells = np.where(sides[known] == 1, other, positive)
    return scene.but(data=data.with_cells(data.column(classes.column), rows[known], cells))


def as_classifier(scene: Scene, degree: int = 1) -> Scene:
    """For a table whose last column is 0 or 1: that against all the others."""
    *features, target = scene.data.names
    model = Model(target, tuple(features), degree, loss="logistic")
    pca = scene.pca.but(columns=tuple(features) if len(features) > 1 else ())
    return _with_usual_panels(scene.but(model=model, pca=pca))


def empty_classes_scene() -> Scene:
    """A canvas on which to paint two classes."""
    return as_classifier(Scene(Dataset(tuple(Column.of(name, np.empty(0)) for name in ("x1", "x2", "y")))))
