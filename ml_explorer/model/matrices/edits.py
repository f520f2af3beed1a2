"""Edits of the playground. Each takes a scene and gives a new one."""

from collections.abc import Mapping

from ml_explorer.maths.exact import as_typed
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.settings.matrices import (
    LARGEST_ENTRY,
    SMALLEST_ENTRY,
    Entry,
    Matrices,
    Operation,
    allowed,
)


def companion_panels(settings: Matrices) -> tuple[str, ...]:
    """What goes beside the algebra: the fitted line for predictions, and the plane for a 2×2 A."""
    if settings.operation == "predict":
        return ("fit",)
    if len(settings.a) == len(settings.a[0]) == 2:
        return ("plane",)
    return ()


def with_matrices(scene: Scene, settings: Matrices) -> Scene:
    """With these settings, and with the panel that suits them in place of the one that suited the old.

    So a large matrix has the whole window. A lesson, which names its controls, keeps its number of panels.
    """
    old = companion_panels(scene.matrices)
    new = companion_panels(settings)
    panels = scene.view.panels
    if old and new:
        panels = tuple(dict.fromkeys(new[0] if name in old else name for name in panels))
    elif not scene.view.in_lesson and set(panels) == {"algebra", *old}:
        panels = ("algebra", *new)
    return scene.but(matrices=settings, view={"panels": panels})


def _bounded(entry: Entry) -> Entry:
    if allowed(entry):
        return entry
    value = float(as_typed(entry))
    if abs(value) < SMALLEST_ENTRY:
        return 0.0
    return min(max(value, -LARGEST_ENTRY), LARGEST_ENTRY)


def set_entries(scene: Scene, setting: str, entries: Mapping[tuple[int, int], Entry]) -> Scene:
    """`setting` is one of a, b, c, v and k, and `entries` are by (row, column), from 0."""
    grid = tuple(
        tuple(_bounded(entries.get((i, j), old)) for j, old in enumerate(row))
        for i, row in enumerate(scene.matrices.grid(setting))
    )
    return scene.but(matrices=scene.matrices.with_grid(setting, grid))


def reshape(scene: Scene, setting: str, rows: int, columns: int) -> Scene:
    """New entries come from the identity, so a matrix that grows both ways keeps its determinant."""
    old = scene.matrices.grid(setting)

    def entry(row: int, column: int) -> Entry:
        if row < len(old) and column < len(old[row]):
            return old[row][column]
        return 1.0 if row == column else 0.0

    grid = tuple(tuple(entry(row, column) for column in range(columns)) for row in range(rows))
    return with_matrices(scene, scene.matrices.with_grid(setting, grid))


def choose_operation(scene: Scene, operation: Operation) -> Scene:
    """The first entry of its first result is lit."""
    return with_matrices(scene, scene.matrices.but(operation=operation, lit=(0, 0), lit_equation=0))
