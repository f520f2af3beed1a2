"""One thing that a plot draws, in pixels: what `Sketch` makes, `Brush` paints and `Journey` moves."""

from collections.abc import Hashable
from typing import Any, Literal, NamedTuple

from ml_explorer.common.arrays import Floats, Ints

Kind = Literal["segments", "curve", "polygon", "boxes", "dots", "image", "text"]


class Mark(NamedTuple):
    """`pixels` is (count, 2 ends, 2) for segments and boxes, and (count, 2) for the other kinds.

    An image has two opposite corners, and a text its top left one.
    """

    kind: Kind  # the method of `Brush` that paints it
    pixels: Floats
    style: tuple[Any, ...]  # that method's other arguments
    likeness: Hashable  # marks of one kind and likeness, in two pictures, are taken for the same thing
    on_axes: bool  # it was placed in the units of the axes, so it goes where they go
    rows: Ints | None = None  # for dots: the row that each stands for, ascending
