"""A short numpy or Octave script that reproduces the numbers on screen, in the teacher's notation."""

from pathlib import Path

from ml_explorer.common import progress
from ml_explorer.common.notation import rewritten_code
from ml_explorer.files.atomic import replacing
from ml_explorer.model.core.script import Script
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.topics import TOPICS

_ROWS_AT_ONCE = 20_000


def write_script(solution: Solution, path: Path, step: int | None = None) -> list[Path]:
    """Up to `step` of any run, as the window shows it. Returns the data files written beside the script."""
    script = Script(path, step)
    # No user text in the first two lines, where Python looks for an encoding.
    script.code(
        '"""Reproduces what ML Explorer showed."""\n\nimport numpy as np',
        "% Reproduces what ML Explorer showed.",
    )
    for topic in TOPICS.values():
        topic.script(script, solution)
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
        handle.write(("\n".join(map(rewritten_code, script.lines)) + "\n").encode())
    return list(script.companions)
