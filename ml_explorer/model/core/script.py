"""A script in the making, in numpy or Octave."""

import json
from itertools import count
from pathlib import Path

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.notation import notation

_MOST_CELLS_INLINE = 5000
_MOST_CELLS_REPEATED = 25


def quoted(text: str) -> str:
    """For a comment: on one line, whatever the text holds."""
    return "".join(c if c.isprintable() else "?" for c in json.dumps(text, ensure_ascii=False))


class Script:
    """Each line is given in both languages, numpy's first. Octave's must be valid MATLAB too."""

    def __init__(self, path: Path, step: int | None = None) -> None:
        """`step` is where playback stands; None is at rest."""
        self.path = path
        self.step = step
        self.octave = path.suffix.lower() == ".m"
        self.lines: list[str] = []  # in θ and h until they are written out
        self.has_intercept = True
        self.companions: dict[Path, Floats] = {}  # matrices too large to write out, by their file
        self._matrices: dict[str, Floats] = {}

    def code(self, numpy: str, octave: str | None = None) -> None:
        """Without `octave`, the line is the same in both. An empty one is left out."""
        if octave is None:
            octave = f"{numpy};"
        if line := octave if self.octave else numpy:
            self.lines.append(line)

    def comment(self, text: str) -> None:
        self.lines += ["", f"{'%' if self.octave else '#'} {text}"]

    def show(self, name: str, numpy: str, octave: str | None = None) -> None:
        """Prints an expression at full precision, as `name = 1.5 2.5`."""
        if name.startswith("theta") and notation() == "wb":
            self._show_w_and_b(name.removeprefix("theta"), numpy, octave)
            return
        if notation() == "beta":
            name = name.replace("theta", "beta")
        self.code(
            f'print("{name} =", *np.ravel({numpy}))',
            f'fprintf("{name} =%s\\n", sprintf(" %.17g", {octave or numpy}));',
        )

    def _show_w_and_b(self, suffix: str, numpy: str, octave: str | None) -> None:
        if not self.has_intercept:
            self.show("w" + suffix, numpy, octave)
            return
        self.code(f"found = {numpy}", f"found = {octave or numpy};")
        self.show("b" + suffix, "found[0]", "found(1)")
        self.show("w" + suffix, "found[1:]", "found(2:end)")

    def name_parameters(self, has_intercept: bool) -> None:
        """Call it before anything is shown of θ."""
        self.has_intercept = has_intercept
        if notation() == "wb":
            self.comment("The vector theta holds b, then w" if has_intercept else "The vector theta is w")

    def matrix(self, name: str, values: Floats) -> None:
        """A large one goes into a new file beside the script."""
        twin = next((each for each, known in self._matrices.items() if np.array_equal(known, values)), name)
        self._matrices[name] = values
        if twin != name and values.size > _MOST_CELLS_REPEATED:
            self.code(f"{name} = {twin}")
            return
        if values.size > _MOST_CELLS_INLINE:
            stem = "".join(c if c.isascii() and c.isalnum() else "_" for c in self.path.stem)
            files = (self.path.with_name(f"{stem}_{name}{n if n > 1 else ''}.csv") for n in count(1))
            file = next(file for file in files if not file.exists())
            self.companions[file] = values
            self.code(
                f'{name} = np.loadtxt(Path(__file__).with_name("{file.name}"), delimiter=",", ndmin=2)',
                f'{name} = csvread(fullfile(fileparts(mfilename("fullpath")), "{file.name}"));',
            )
            return
        rows = [", ".join(repr(value).removesuffix(".0") for value in row) for row in values.tolist()]
        self.code(f"{name} = np.array([", f"{name} = [")
        self.lines += [f"    {row}" if self.octave else f"    [{row}]," for row in rows]
        self.code("], float)", "];")
