"""Check my run: whether what a student's code printed is batch descent, and if not, which slip it is.

`suspects` lists the programs that they may have written, `search` finds one that prints the same
numbers, `judging` turns that into a verdict with the sentences of `wording`, and `parts` ties it to a scene.
"""

from ml_explorer.model.regression.check.judging import Comparison, Diagnosis
from ml_explorer.model.regression.check.parts import (
    diagnosis,
    meant_alpha,
    run_title,
    student_path,
    with_student_run,
)

__all__ = [
    "Comparison",
    "Diagnosis",
    "diagnosis",
    "meant_alpha",
    "run_title",
    "student_path",
    "with_student_run",
]
