"""The rows of each class, by the class that the current θ gives them."""

from PySide6.QtCore import QRectF

from ml_explorer.common.text import _, later
from ml_explorer.model.regression.class_plots import plane_names
from ml_explorer.model.regression.confusion import Confusion, confusions_at, resting_confusions
from ml_explorer.model.regression.grouping import colour_names
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.panels.regression.classes.marks import SHAPES, class_colour, class_titles
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.sketch import Sketch

# By landmark: the actual class, the predicted one, and the name.
_CELLS = {
    "true-positives": (1, 1, later("true positives")),
    "false-negatives": (1, 0, later("false negatives")),
    "false-positives": (0, 1, later("false positives")),
    "true-negatives": (0, 0, later("true negatives")),
}
_HEADER = 42  # pixels above the cells
_LARGEST_CELL = 250, 150
_GAP = 2
_NAMED_FROM = 50  # pixels of height


def _count(confusion: Confusion, count: float) -> str:
    return f"{'≈ ' * confusion.estimated}{count:,.0f}"


def _percent(confusion: Confusion) -> str:
    """100 % only if no row is wrong."""
    percent = 100 * confusion.accuracy
    return f"{'≈ ' * confusion.estimated}{min(percent, 99.9) if percent < 100 else percent:.3g} %"


def accuracy_text(confusion: Confusion) -> str:
    return _("accuracy {percent}").format(percent=_percent(confusion))


class ConfusionPanel(PlotPanel):
    name = "confusion"
    title = later("Right and wrong")
    landmark_names = tuple(_CELLS)
    needs = (resting_confusions,)
    has_axes = False
    can_be_rough = True

    def _counted(self) -> tuple[Confusion, Confusion | None]:
        return confusions_at(self.solution, self.store.step)

    def _marks_classes(self) -> bool:
        """Not while the fit panel gives the same colours and shapes to some groups."""
        return bool(plane_names(self.scene)) or not colour_names(self.scene)

    def drawn_from(self) -> object:
        counts = [(each.counts.tolist(), each.estimated) for each in self._counted() if each]
        return counts, class_titles(self.solution), self._marks_classes()

    def caption(self) -> list[Span]:
        theme = look()
        training, held_out = self._counted()
        share = _("{right} of {total:,}").format(right=_count(training, training.right), total=training.total)
        spans = [(accuracy_text(training), theme.ink), (f"  ({share})", theme.muted)]
        if held_out:
            spans.append(("    " + _("held out: {value}").format(value=_percent(held_out)), theme.ink))
        return spans

    def describe(self) -> str:
        counts = self._counted()[0].counts
        cells = [
            f"{_(name)}: {counts[actual, predicted]:,.0f}" for actual, predicted, name in _CELLS.values()
        ]
        return "\n".join([self.caption_line.text, *cells])

    def _cell(self, actual: int, predicted: int) -> QRectF:
        """Class 1 comes first, both across and down."""
        theme = look()
        lens = self.lens
        margin = min(theme.px(120), 0.26 * lens.width)
        header = theme.px(_HEADER)
        width = min((lens.width - margin - theme.px(8)) / 2, theme.px(_LARGEST_CELL[0]))
        height = min((lens.height - header - theme.px(4)) / 2, theme.px(_LARGEST_CELL[1]))
        left = margin + (lens.width - margin - 2 * width) / 2
        top = header + (lens.height - header - 2 * height) / 2
        return QRectF(left + (1 - predicted) * width, top + (1 - actual) * height, width, height)

    def draw(self, sketch: Sketch) -> None:
        self._draw_titles(sketch)
        theme = sketch.theme
        training, held_out = self._counted()
        for actual, predicted, name in _CELLS.values():
            cell = self._cell(actual, predicted).adjusted(_GAP, _GAP, -_GAP, -_GAP)
            count = training.counts[actual, predicted]
            colour = theme.best if actual == predicted else theme.warning
            tint = 0.04 + 0.3 * (count / training.total) ** 0.5
            sketch.boxes((cell.left(), cell.top()), (cell.right(), cell.bottom()), faded(colour, tint))
            lines = [_(name)] if cell.height() >= theme.px(_NAMED_FROM) else []
            if held_out:
                lines.append(
                    _("held out: {value}").format(value=_count(held_out, held_out.counts[actual, predicted]))
                )
            size = min(max(cell.height() / theme.scale * 0.3, 12), 34)
            x, y = cell.center().x(), cell.center().y() - len(lines) * theme.px(8)
            box = sketch.text((x, y), _count(training, count), theme.ink, size, bold=True, most=cell.width())
            for place, line in enumerate(lines):
                at = x, box.bottom() + (place - 0.15) * theme.px(16)
                sketch.text(at, line, theme.ink, 11.5, (0.5, 0), most=cell.width())

    def _draw_titles(self, sketch: Sketch) -> None:
        theme = sketch.theme
        titles = class_titles(self.solution)
        first = self._cell(1, 1)
        edge = first.left() - theme.px(8)
        room = first.left() - theme.px(28)
        sketch.text((first.right(), first.top() - theme.px(32)), _("predicted"), theme.muted)
        sketch.text((edge, first.top() - theme.px(11)), _("actual"), theme.muted, anchor=(1, 0.5), most=room)
        marked = self._marks_classes()
        for side, title in enumerate(titles):
            cell = self._cell(side, side)
            colour = class_colour(side) if marked else theme.ink
            above = cell.center().x() + theme.px(7), first.top() - theme.px(11)
            for box in (
                sketch.text(above, title, colour, 12.5, bold=True, most=cell.width() - theme.px(24)),
                sketch.text((edge, cell.center().y()), title, colour, 12.5, (1, 0.5), bold=True, most=room),
            ):
                if marked:
                    sketch.dots(box.left() - theme.px(10), box.center().y(), colour, 4.5, SHAPES[side])

    def landmarks(self) -> dict[str, Point]:
        centres = {
            name: self._cell(actual, predicted).center()
            for name, (actual, predicted, _title) in _CELLS.items()
        }
        return {name: (centre.x(), centre.y()) for name, centre in centres.items()}
