"""A short numpy or Octave script that reproduces the numbers on screen, in the lessons' notation."""

from pathlib import Path

from ml_explorer.common import progress
from ml_explorer.files.atomic import replacing
from ml_explorer.model.core.script import Script
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.matrices.script import write_matrices
from ml_explorer.model.pca.components import components
from ml_explorer.model.pca.pair import pair
from ml_explorer.model.pca.script import write_axis, write_pca
from ml_explorer.model.regression.fit import best_fit, split
from ml_explorer.model.regression.script import write_regression

_ROWS_AT_ONCE = 20_000


def _write_what_is_shown(script: Script, solution: Solution) -> None:
    view = solution.scene.view
    if view.workspace == "matrices" and solution.scene.matrices.operation != "predict":
        write_matrices(script, solution)
        return
    names: tuple[str, ...] = ()
    wants_pca = (view.workspace == "pca" or "pca" in view.panels) and not solution.problem([components])
    if not wants_pca or (view.workspace != "pca" and not solution.problem([best_fit])):
        names = write_regression(script, solution)
    if wants_pca:
        same_rows = names and len(split(solution).training_rows) == components(solution).summary.count
        write_pca(script, solution, names if same_rows else ())
    if {"axis", "axis-variance"} & set(view.panels) and not solution.problem([pair]):
        write_axis(script, solution)


def write_script(solution: Solution, path: Path) -> list[Path]:
    """Returns the data files that it wrote beside the script."""
    script = Script(path)
    # No user text in the first two lines, where Python looks for an encoding.
    script.code(
        '"""Reproduces what ML Explorer showed."""\n\nimport numpy as np',
        "% Reproduces what ML Explorer showed.",
    )
    _write_what_is_shown(script, solution)
    if script.companions and not script.octave:
        script.lines[0] = script.lines[0].replace("import numpy", "from pathlib import Path\n\nimport numpy")
    for file, values in script.companions.items():
        import polars as pl

        with replacing(file) as handle:
            for first in range(0, len(values), _ROWS_AT_ONCE):
                progress.report(first / len(values))
                frame = pl.from_numpy(values[first : first + _ROWS_AT_ONCE], orient="row")
                handle.write(frame.write_csv(include_header=False).encode())
    with replacing(path) as handle:
        handle.write(("\n".join(script.lines) + "\n").encode())
    return list(script.companions)
