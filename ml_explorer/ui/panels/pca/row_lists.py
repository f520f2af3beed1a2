"""Rows singled out: those rebuilt worst, and unseen ones with the class guessed for each."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor

from ml_explorer.common.arrays import Ints, positions_in
from ml_explorer.common.numbers import percent, short
from ml_explorer.common.text import _, later
from ml_explorer.model.pca.classifying import (
    classifier,
    classifier_count,
    confusion,
    held_out_accuracy,
    held_out_guesses,
)
from ml_explorer.model.pca.components import kept_count, pca_columns
from ml_explorer.model.pca.rebuilding import Pictures, anomalies, pictures, reconstruction_error
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span, one_line
from ml_explorer.ui.panels.pca.heat import HeatTable
from ml_explorer.ui.panels.pca.shared import GAP
from ml_explorer.ui.panels.pca.tiles import Tiles, inked, middle, outline, write
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.panels.scatter_panel import row_title
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.sketch import Sketch


class RowListPanel(PlotPanel):
    """Rows in boxes, linked to the shared hover and selection."""

    landmark_names = ("row",)
    has_axes = False

    def rows(self) -> Ints:
        """In the order shown. Those that get no box are left out."""
        raise NotImplementedError

    def plain_boxes(self) -> list[QRectF]:
        """For rows that are not pictures."""
        return []

    def tiles(self, shown: Pictures) -> Tiles:
        return Tiles.gallery(self.lens.width, self.lens.height, shown.shape, len(self.rows()))

    def boxes(self) -> list[QRectF]:
        shown = pictures(self.solution)
        return self.tiles(shown).boxes if shown else self.plain_boxes()

    def draw_pictures(self, sketch: Sketch, shown: Pictures) -> Tiles:
        tiles = self.tiles(shown)
        cells = self.scene.take(pca_columns(self.solution), self.rows()[: len(tiles.boxes)])
        tiles.draw(sketch, inked(cells, shown))
        return tiles

    def draw_selection(self, sketch: Sketch) -> None:
        boxes = self.boxes()
        rows = self.rows()[: len(boxes)]
        lit = positions_in(self.store.selection, rows)[1]
        if self.store.hover is not None and not sketch.figure:
            lit |= rows == self.store.hover
        for place in np.flatnonzero(lit).tolist():
            outline(sketch, boxes[place], sketch.theme.selection, 2)

    def landmarks(self) -> dict[str, Point]:
        """The first selected row that is listed, or else the first."""
        boxes = self.boxes()
        selected = positions_in(self.store.selection, self.rows()[: len(boxes)])[1]
        return {"row": middle(boxes[int(selected.argmax())])} if boxes else {}

    def gesture_at(self, at: Point) -> Gesture | None:
        boxes = self.boxes()
        rows = self.rows()
        place = next((place for place, box in enumerate(boxes) if box.contains(*at)), None)
        if place is None:
            return None

        def move(to: Point) -> None:
            if self.pointer.by_key:
                step = 1 if sum(to) > sum(at) else -1
                self.store.select(rows[[(place + step) % len(boxes)]])

        def click() -> None:
            alone = rows[[place]]
            self.store.select(np.setxor1d(self.store.selection, alone) if self.pointer.extends else alone)

        row = int(rows[place])
        hint = row_title(self.scene.data, row) + "\n" + _("Click to select")
        return Gesture("", hint, move, click=click, cursor=Qt.CursorShape.PointingHandCursor, row=row)


class AnomaliesPanel(RowListPanel):
    name = "anomalies"
    title = later("Rows rebuilt worst")
    needs = (anomalies, pictures)

    def rows(self) -> Ints:
        return anomalies(self.solution).rows

    def drawn_from(self) -> object:
        return anomalies(self.solution), self.scene.drag

    def caption(self) -> list[Span]:
        text = _("Squared error with K = {count}; the average is {error}").format(
            count=kept_count(self.solution), error=short(reconstruction_error(self.solution))
        )
        spans = [(text, look().residual)]
        if self.scene.pca.noise:
            spans.append((GAP + _("without the noise"), look().muted))
        return spans

    def describe(self) -> str:
        ranking = anomalies(self.solution)
        worst = zip(ranking.rows[:3].tolist(), ranking.errors.tolist(), strict=False)
        lines = (f"{row_title(self.scene.data, row)}: {short(error)}" for row, error in worst)
        return "\n".join([self.caption_line.text, *lines])

    def plain_boxes(self) -> list[QRectF]:
        room = self.lens.height - look().px(20)  # under the bars, the average is named
        count = max(min(int(room / look().px(22)), len(self.rows())), 1)
        pitch = min(room / count, look().px(30))
        return [QRectF(3, 3 + place * pitch, self.lens.width - 6, pitch - 2) for place in range(count)]

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        errors = anomalies(self.solution).errors.tolist()
        if shown := pictures(self.solution):
            tiles = self.draw_pictures(sketch, shown)
            for place in range(len(tiles.boxes)):
                tiles.name(sketch, place, short(errors[place], 3), theme.residual)
        else:
            self._draw_bars(sketch, errors)
        self.draw_selection(sketch)

    def _draw_bars(self, sketch: Sketch, errors: list[float]) -> None:
        theme = sketch.theme
        px = theme.px
        boxes = self.plain_boxes()
        titles = [row_title(self.scene.data, row) for row in self.rows()[: len(boxes)].tolist()]
        margin = min(max(map(sketch.measure, titles)) + px(14), sketch.lens.width * 0.45)
        unit = (sketch.lens.width - margin - px(66)) / (errors[0] or 1)
        for box, title, error in zip(boxes, titles, errors, strict=False):
            bar = QRectF(margin, box.top() + px(3), error * unit, box.height() - px(6))
            sketch.painter.fillRect(bar.toRect(), QColor(faded(theme.residual, 0.55)))
            write(sketch, QRectF(px(6), box.top(), margin - px(10), box.height()), title, theme.ink, 12, 0)
            after = QRectF(bar.right() + px(5), box.top(), px(60), box.height())
            write(sketch, after, short(error, 3), theme.residual, 12, 0)
        usual = margin + reconstruction_error(self.solution) * unit
        foot = (usual, boxes[-1].bottom() + 2)
        sketch.segments((usual, 0), foot, theme.ink, 1, dashed=True)
        average = sketch.text(foot, _("average"), theme.muted, 11, (0.5, 0))
        measure = _("squared error of the rebuilt row")
        if average.right() + px(12) + sketch.measure(measure, 11) < sketch.lens.width:
            sketch.text((sketch.lens.width, foot[1]), measure, theme.residual, 11, (1, 0))


class GuessesPanel(RowListPanel):
    name = "guesses"
    title = later("Nearest class mean")
    needs = (classifier, held_out_accuracy, confusion, pictures)

    def rows(self) -> Ints:
        return classifier(self.solution).held_out

    def drawn_from(self) -> object:
        return classifier(self.solution), classifier_count(self.solution)

    def caption(self) -> list[Span]:
        share = percent(held_out_accuracy(self.solution))
        count = classifier_count(self.solution)
        key = _("unseen pictures, as read") if pictures(self.solution) else _("truth down, guess across")
        text = _("{share} right with K = {count}").format(share=share, count=count)
        return [(text, look().ink), (GAP + key, look().muted)]

    def describe(self) -> str:
        counts = confusion(self.solution)
        return _("{right:,} of {count:,} unseen rows are given the right class.").format(
            right=int(counts.trace()), count=int(counts.sum())
        )

    def _draw_counts(self, sketch: Sketch, titles: list[str]) -> None:
        """A greater count is darker, and mistakes have the other colour."""
        counts = confusion(self.solution)
        shares = np.where(np.eye(len(counts), dtype=bool), counts, -counts) / max(counts.max(), 1)
        truths = [_("truly {name}").format(name=title) for title in titles]
        worded = HeatTable(sketch.lens, truths, [[_("guessed"), title] for title in titles])
        table = worded if worded.roomy else HeatTable(sketch.lens, titles)
        table.draw(sketch, shares, lambda row, column: str(counts[row, column]))

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        classes = classifier(self.solution).classes
        shown = pictures(self.solution)
        titles = [one_line(str(title)) for title in classes.titles]
        if not shown:
            self._draw_counts(sketch, titles)
            return
        tiles = self.draw_pictures(sketch, shown)
        guesses = held_out_guesses(self.solution)
        for place, box in enumerate(tiles.boxes):
            guess = guesses[place]
            truth = classes.codes[self.rows()[place]]
            if guess == truth:
                tiles.name(sketch, place, titles[guess], theme.best, bold=True)
            else:
                text = _("{guess}, not {truth}").format(guess=titles[guess], truth=titles[truth])
                tiles.name(sketch, place, text, theme.warning, bold=True)
                outline(sketch, box, theme.warning)
        self.draw_selection(sketch)
