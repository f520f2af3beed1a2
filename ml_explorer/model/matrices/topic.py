"""The matrix playground as a topic."""

from ml_explorer.common.text import Message, later
from ml_explorer.model.core.script import Script
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import Notice, Topic
from ml_explorer.model.matrices.edits import companion_panels
from ml_explorer.model.matrices.facts import FACTS
from ml_explorer.model.matrices.operations import OPERATIONS
from ml_explorer.model.matrices.script import write_matrices
from ml_explorer.model.regression.script import write_regression


def _script(script: Script, solution: Solution) -> None:
    if solution.scene.view.workspace != "matrices":
        return
    if solution.scene.matrices.operation == "predict":  # its matrices are the table's X and θ
        write_regression(script, solution)
    else:
        write_matrices(script, solution)


MATRICES = Topic(
    name="matrices",
    title=later("Matrices"),
    first_panels=lambda scene: ("algebra", *companion_panels(scene.matrices)),
    facts=FACTS,
    headline=lambda solution: Notice(Message(OPERATIONS[solution.scene.matrices.operation].idea)),
    script=_script,
    shows_table=False,
    meaning=lambda scene: scene.matrices,
)
