"""The playground's operation, as a script."""

import numpy as np

from ml_explorer.model.core.script import Script
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.matrices.equations import Named
from ml_explorer.model.matrices.working import working

_OPERATIONS = {  # in numpy and in Octave
    "alone": ("{0}", "{0}"),
    "sum": ("{0} + {1}", "{0} + {1}"),
    "scalar": ("{0} * {1}", "{0} * {1}"),
    "product": ("{0} @ {1}", "{0} * {1}"),
    "transpose": ("{0}.T", "{0}'"),
    "inverse": ("np.linalg.inv({0})", "inv({0})"),
}
_AS_IDENTIFIER = str.maketrans({" ": "", "+": "_plus_", "ᵀ": "T", "⁻": "_inv", "¹": "", "(": "_", ")": "_"})


def write_matrices(script: Script, solution: Solution) -> None:
    """Each defined equation of the working, in floating point."""
    known: dict[str, Named] = {}

    def variable(matrix: Named, given: bool = True) -> str:
        """Its name in the script. One that is `given` is written out, unless the script has it already."""
        name = matrix.name.translate(_AS_IDENTIFIER).strip("_")
        if given and known.get(name) != matrix:
            script.matrix(name, np.array(matrix.cells, float))
        known[name] = matrix
        return name

    script.comment("Each result is printed row by row")
    for equation in working(solution).equations:
        if equation.result.cells:
            operands = [variable(each) for each in equation.operands or (equation.result,)]
            name = variable(equation.result, given=False)
            numpy, octave = (form.format(*operands) for form in _OPERATIONS[equation.kind])
            script.code(f"{name} = {numpy}", f"{name} = {octave};")
            script.show(name, name, f"{name}'")
