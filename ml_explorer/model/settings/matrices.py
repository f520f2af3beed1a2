"""The matrix playground."""

from typing import Annotated, Literal

from msgspec import Meta

from ml_explorer.model.settings.base import Index, Settings

LONGEST_SIDE = 4
# With entries between these, no product, determinant or inverse leaves the range of a float.
SMALLEST_ENTRY, LARGEST_ENTRY = 1e-6, 1e6

Entry = Annotated[float, Meta(ge=-LARGEST_ENTRY, le=LARGEST_ENTRY)]
Entries = Annotated[tuple[Entry, ...], Meta(min_length=1, max_length=LONGEST_SIDE)]
Grid = Annotated[tuple[Entries, ...], Meta(min_length=1, max_length=LONGEST_SIDE)]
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


def allowed(entry: float) -> bool:
    return entry == 0 or SMALLEST_ENTRY <= abs(entry) <= LARGEST_ENTRY


class Matrices(Settings, frozen=True):
    operation: Operation = "vector"
    a: Grid = ((2.0, -1.0), (1.0, 1.0))  # row by row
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
                raise ValueError(f"an entry of `{name}` is neither 0 nor from 1e-6 to 1e6 in size")

    def grid(self, name: str) -> Grid:
        """Any of a, b, c, v and k as rows: the vector is a column and the scalar is 1 × 1."""
        if name == "v":
            return tuple((entry,) for entry in self.v)
        return ((self.k,),) if name == "k" else getattr(self, name)

    def with_grid(self, name: str, grid: Grid) -> "Matrices":
        if name == "v":
            return self.but(v=tuple(row[0] for row in grid))
        return self.but(**{name: grid[0][0] if name == "k" else grid})
