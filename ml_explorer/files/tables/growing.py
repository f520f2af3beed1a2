"""An array that is filled a block of rows at a time, before the number of rows is known."""

from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from ml_explorer.common import progress

Cell = TypeVar("Cell", bound=np.generic)
_LEAST_GROWTH = 1.25


class Growing(Generic[Cell]):
    """Joining the blocks at the end would take twice the memory, and new memory is slow to get."""

    def __init__(self, width: int, kind: type[Cell]) -> None:
        self._cells = np.zeros((0, width), kind, order="F")
        self._count = 0

    def add(self, rows: NDArray[Cell], expected: int) -> None:
        """`rows` is (rows, width). `expected` is a guess at their number in the end."""
        end = self._count + len(rows)
        room, width = self._cells.shape
        if end > room:
            room = max(end, expected, int(_LEAST_GROWTH * room))
            larger = np.zeros((room, width), self._cells.dtype, order="F")
            larger[: self._count] = self._cells[: self._count]
            self._cells = larger
        self._cells[self._count : end] = rows
        self._count = end

    def finished(self) -> NDArray[Cell]:
        """(rows, width) in Fortran order. The columns move up in place, so call it only once."""
        count = self._count
        room, width = self._cells.shape
        flat = self._cells.reshape(-1, order="F")
        for place in range(1, width) if room > count else ():
            progress.report()
            flat[place * count : (place + 1) * count] = flat[place * room : place * room + count]
        return flat[: count * width].reshape((count, width), order="F")
