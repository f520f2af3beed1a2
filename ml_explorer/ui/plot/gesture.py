"""What holding something in a plot does."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt

from ml_explorer.ui.plot.geometry import Point


@dataclass
class Gesture:
    """Made whenever the pointer is over the thing, so making one must change nothing.

    `move` gets the pointer in data coordinates and usually calls `store.preview`. What was previewed
    becomes one undo step named `label` on release, and is dropped by Esc.
    """

    label: str = ""
    hint: str = ""  # shown beside the pointer
    move: Callable[[Point], None] | None = None
    press: Callable[[], None] | None = None
    click: Callable[[], None] | None = None  # released without having moved
    release: Callable[[Point], None] | None = None  # released after moving
    cursor: Qt.CursorShape = Qt.CursorShape.OpenHandCursor
    row: int | None = None  # the row under the pointer, which the other panels light up
    anywhere: bool = False  # it holds the whole plot, as when a view is turned

    @property
    def holds_a_thing(self) -> bool:
        """As against the empty space between things."""
        on_nothing = self.cursor in (Qt.CursorShape.ArrowCursor, Qt.CursorShape.CrossCursor)
        return not (on_nothing or self.anywhere)
