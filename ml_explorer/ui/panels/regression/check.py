"""Check my run: the verdict on a student's run, with their numbers beside the right ones."""

from PySide6.QtCore import QRectF

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.model.regression.check import Comparison, diagnosis, run_title
from ml_explorer.model.regression.edits import change_model
from ml_explorer.model.settings.check import StudentRun
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.panels.regression.check_dialog import CheckDialog
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.state.store import Store

_OUR_SCALINGS = ("none", "standard", "range")
_RIGHT_TITLES = {
    "theta": later("right θ"),
    "cost": later("right J"),
    "gradient": later("right gradient"),
    "change": later("right change in θ"),
    "distance": later("right change in θ"),
}
_MOST_VALUES = 4  # in a cell of the table
_ROW_PIXELS = 22
_LEAST_TABLE_ROWS = 2.3  # the sentences leave room for the titles and one row
# Shares of the panel's width.
_COLUMN_LEFTS = (0.01, 0.14, 0.57)
_COLUMN_WIDTH = 0.42


def _values(row: Floats) -> str:
    shown = [short(value, 5) for value in row[:_MOST_VALUES].tolist()]
    return ",  ".join([*shown, "…"] if len(row) > _MOST_VALUES else shown)


class CheckPanel(PlotPanel):
    name = "check"
    title = later("Check my run")
    needs = (diagnosis,)
    has_axes = False

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.adopt = self.add_tool(
            _("Use my scaling"), _("Scale the features here as your run does"), self._adopt
        )
        self.clear = self.add_tool(_("Clear"), _("Take your run off the map"), self._clear)
        self.paste = self.add_tool(
            _("Paste…"), _("Paste or open a θ history"), lambda: CheckDialog(self.window(), store)
        )

    def _clear(self) -> None:
        self.store.edit(_("Clear"), self.store.scene.but(check=StudentRun()))

    def _scaling_to_adopt(self) -> str | None:
        """Theirs, if it differs from the scene's and the program offers it."""
        shown = diagnosis(self.solution).comparison
        theirs = shown.suspect.scaling if shown else None
        return theirs if theirs in _OUR_SCALINGS and theirs != self.scene.model.scaling else None

    def _adopt(self) -> None:
        if scaling := self._scaling_to_adopt():
            scene = self.store.scene
            scaled = change_model(scene, scaling=scaling)
            self.store.edit(_("Use my scaling"), scaled.but(descent=scene.descent))

    def show_reason(self) -> None:
        super().show_reason()
        self.adopt.hide()
        self.clear.setVisible(bool(self.scene.check.numbers))

    def refresh(self) -> None:
        can_adopt = self._scaling_to_adopt() is not None
        self.adopt.setVisible(can_adopt)
        self.clear.setVisible(not can_adopt)  # the header has room for only one of them
        super().refresh()

    def _verdict(self) -> Span:
        found = diagnosis(self.solution)
        theme = look()
        if found.verdict == "wrong":
            return "✗ " + _("It differs"), theme.warning
        if found.verdict == "undecided":
            return "? " + _("Undecided"), theme.ink
        if "scaling" in found.slips:
            return "✓ " + _("Right, for another scaling"), theme.best
        return "✓ " + _("It matches"), theme.best

    def caption(self) -> list[Span]:
        return [self._verdict(), ("    " + self.scene.data.shown_name, look().muted)]

    def describe(self) -> str:
        found, is_example = diagnosis(self.solution), self.scene.check.example
        if is_example and found.verdict not in ("wrong", "undecided") and not found.slips:
            return _("This example is a right run. Yours should give the same numbers.")
        lead = [_("An example stands in for your run.")] if is_example else []
        return " ".join([*lead, *map(str, found.sentences)])

    def draw(self, sketch: Sketch) -> None:
        shown = diagnosis(self.solution).comparison
        pitch = sketch.theme.px(_ROW_PIXELS)
        reserved = _LEAST_TABLE_ROWS * pitch if shown else 0
        box = QRectF(0, 2, sketch.lens.width, sketch.lens.height - reserved)
        used = sketch.paragraph(box, self.describe(), size=14)
        if shown:
            self._draw_table(sketch, shown, top=used + pitch / 2)

    def _draw_table(self, sketch: Sketch, shown: Comparison, top: float) -> None:
        """As many rows as fit, from just before the first that differs."""
        theme = sketch.theme
        reading = shown.reading
        width = sketch.lens.width
        pitch = theme.px(_ROW_PIXELS)

        def draw_row(y: float, texts: tuple[str, str, str], bold: bool = False) -> None:
            colours = theme.muted, theme.ink, theme.current
            for left, text, colour in zip(_COLUMN_LEFTS, texts, colours, strict=True):
                at = (left * width, y + pitch / 2)
                sketch.text(at, text, colour, 12, (0, 0.5), bold=bold, most=_COLUMN_WIDTH * width)

        whose = run_title(self.solution)
        draw_row(top, (_("Step"), whose, _(_RIGHT_TITLES[reading.quantity])), bold=True)

        count = len(reading.steps)
        room = int((sketch.lens.height - top) / pitch) - 1
        rows_before = 1 if room > 2 else 0
        first = max(min((shown.first_wrong or 0) - rows_before, count - room), 0)
        for line, place in enumerate(range(first, min(first + room, count)), 1):
            y = top + line * pitch
            if place == shown.first_wrong:
                sketch.boxes((0, y), (width, y + pitch), faded(theme.selection, 0.25))
            step = f"{reading.steps[place]:,}"
            draw_row(y, (step, _values(reading.cells.values[place]), _values(shown.right[place])))
