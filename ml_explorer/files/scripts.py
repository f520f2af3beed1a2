"""A short numpy or Octave script that reproduces the numbers on screen, in the teacher's notation."""

from pathlib import Path

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats
from ml_explorer.common.notation import rewritten_code
from ml_explorer.files.atomic import replacing
from ml_explorer.model.core.script import Script
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.topics import TOPICS

_ROWS_AT_ONCE = 20_000


def _write_matrix(values: Floats, path: Path) -> None:
    """As CSV without a header, which both languages read in one call."""
    import polars as pl

    with replacing(path) as file:
        for first in range(0, len(values), _ROWS_AT_ONCE):
            progress.report(first / len(values))
            frame = pl.from_numpy(values[first : first + _ROWS_AT_ONCE], orient="row")
            file.write(frame.write_csv(include_header=False).encode())


def _opening(script: Script) -> str:
    """No user text may stand in the first two lines, where Python looks for an encoding."""
    if script.octave:
        return "% Reproduces what ML Explorer showed."
    paragraphs = ['"""Reproduces what ML Explorer showed."""']
    if script.companions:
        paragraphs.append("from pathlib import Path")
    paragraphs.append("import numpy as np")
    return "\n\n".join(paragraphs)


def write_script(solution: Solution, path: Path, step: int | None = None) -> list[Path]:
    """Up to `step` of any run, as the window shows it. Returns the data files written beside the script."""
    script = Script(path, step)
    for topic in TOPICS.values():
        topic.script(script, solution)
    for companion, values in script.companions.items():
        _write_matrix(values, companion)
    lines = [_opening(script), *map(rewritten_code, script.lines)]
    with replacing(path) as file:
        file.write(("\n".join(lines) + "\n").encode())
    return list(script.companions)
