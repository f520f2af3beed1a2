"""The matrix playground."""

import re
from fractions import Fraction
from typing import Annotated, Literal

from msgspec import Meta

from ml_explorer.maths.exact import as_typed
from ml_explorer.model.settings.base import Index, Settings

LONGEST_SIDE = 5
# With entries between these, and fractions no longer than this, no product, determinant or inverse
# leaves the range of a float.
SMALLEST_ENTRY = 1e-6
LARGEST_ENTRY = 1e6
_FRACTION = re.compile(r"-?[0-9]{1,13}/[1-9][0-9]{0,6}")

Entry = float | str  # a decimal, or a fraction such as "1/3"
Entries = Annotated[tuple[Entry, ...], Meta(min_length=1, max_length=LONGEST_SIDE)]
Grid = Annotated[tuple[Entries, ...], Meta(min_length=1, max_length=LONGEST_SIDE)]  # row by row
Operation = Literal[
    "shape",
    "sum",
    "scalar",
    "vector",
    "product",
    "commute",
    "associate",
    "identity",
    "transpose",
    "inverse",
    "predict",
]


def allowed(entry: Entry) -> bool:
    """Whether a matrix may hold this."""
    if isinstance(entry, str):
        return bool(_FRACTION.fullmatch(entry)) and allowed(float(Fraction(entry)))
    return entry == 0 or SMALLEST_ENTRY <= abs(entry) <= LARGEST_ENTRY


def entry_for(value: Fraction) -> Entry:
    """A decimal where one is exact, and otherwise a fraction, unless that is too long to keep."""
    decimal = float(value)
    if as_typed(decimal) != value and allowed(str(value)):
        return str(value)
    return decimal


class Matrices(Settings, frozen=True):
    """The matrices A, B and C, the vector v and the scalar k, and what is worked out from them."""

    operation: Operation = "vector"
    a: Grid = ((2.0, -1.0), (1.0, 1.0))
    b: Grid = ((1.0, -1.0), (-1.0, -1.0))
    c: Grid = ((1.0, 3.0), (-2.0, 1.0))
    v: Entries = (1.0, -2.0)
    k: Entry = 1.5
    lit: tuple[Index, Index] = (0, 0)  # the result entry that is spelled out, from 0; capped at the shape
    lit_equation: Index = 0  # where the operation shows several
    progress: Annotated[float, Meta(ge=0, le=1)] = 1.0  # how far the plane has moved from I to A

    def __post_init__(self) -> None:
        for name in "abcvk":
            grid = self.grid(name)
            if len({len(row) for row in grid}) != 1:
                raise ValueError(f"the rows of `{name}` differ in length")
            if not all(allowed(entry) for row in grid for entry in row):
                raise ValueError(
                    f'an entry of `{name}` is neither 0 nor a number, or a fraction such as "1/3", '
                    "from 1e-6 to 1e6 in size"
                )

    def grid(self, name: str) -> Grid:
        """Any of a, b, c, v and k as rows: the vector is a column and the scalar is 1 × 1."""
        if name == "v":
            return tuple((entry,) for entry in self.v)
        if name == "k":
            return ((self.k,),)
        return {"a": self.a, "b": self.b, "c": self.c}[name]

    def with_grid(self, name: str, grid: Grid) -> "Matrices":
        """The reverse of `grid`."""
        if name == "v":
            return self.but(v=tuple(row[0] for row in grid))
        if name == "k":
            return self.but(k=grid[0][0])
        return self.but(**{name: grid})
