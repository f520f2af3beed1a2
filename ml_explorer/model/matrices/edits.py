"""Edits of the playground. Each takes a scene and gives a new one."""

from collections.abc import Mapping

from ml_explorer.model.core.scene import Scene
from ml_explorer.model.settings.matrices import LARGEST_ENTRY, SMALLEST_ENTRY, Operation


def _bounded(value: float) -> float:
    return 0.0 if abs(value) < SMALLEST_ENTRY else min(max(value, -LARGEST_ENTRY), LARGEST_ENTRY)


def set_entries(scene: Scene, setting: str, entries: Mapping[tuple[int, int], float]) -> Scene:
    """`entries` are by (row, column)."""
    grid = tuple(
        tuple(_bounded(entries.get((i, j), old)) for j, old in enumerate(row))
        for i, row in enumerate(scene.matrices.grid(setting))
    )
    return scene.but(matrices=scene.matrices.with_grid(setting, grid))


def reshape(scene: Scene, setting: str, rows: int, columns: int) -> Scene:
    """New entries come from the identity, so a matrix that grows both ways keeps its determinant."""
    kept = {(i, j): old for i, row in enumerate(scene.matrices.grid(setting)) for j, old in enumerate(row)}
    grid = tuple(tuple(kept.get((i, j), float(i == j)) for j in range(columns)) for i in range(rows))
    return scene.but(matrices=scene.matrices.with_grid(setting, grid))


def choose_operation(scene: Scene, operation: Operation) -> Scene:
    """Predictions come from the data, so the fitted line takes the plane's place beside them."""
    panels = scene.view.panels
    if "predict" in (operation, scene.matrices.operation):
        old, new = ("plane", "fit") if operation == "predict" else ("fit", "plane")
        panels = tuple(dict.fromkeys(new if name == old else name for name in panels))
    return scene.but(
        matrices={"operation": operation, "lit": (0, 0), "lit_equation": 0}, view={"panels": panels}
    )
