"""What is in each cluster: its centre, and its true labels."""

import numpy as np
from PySide6.QtCore import QRectF

from ml_explorer.common.arrays import Ints
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _, later
from ml_explorer.model.clustering.running import clustered
from ml_explorer.model.clustering.truth import true_labels
from ml_explorer.model.pca.rebuilding import pictures
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Span, one_line
from ml_explorer.ui.panels.clustering.moment import Moment, agreement_text, centre_name, moment_of
from ml_explorer.ui.panels.number_grid import NumberGrid
from ml_explorer.ui.panels.pca.tiles import Tiles, inked, middle, outline, write
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.sketch import Sketch

_MOST_CLUSTERS = 20
_MOST_COLUMNS = 16


def _first_few(shown: int, count: int, text: str) -> list[Span]:
    return [("    " + text.format(shown=shown, count=count), look().muted)] if shown < count else []


def _clusters_left_out(moment: Moment) -> list[Span]:
    return _first_few(_MOST_CLUSTERS, moment.shown.count, _("the first {shown} of {count:,} clusters"))


def _colours(grid: NumberGrid) -> list[str]:
    return [look().cluster(cluster) for cluster in range(grid.across)]


def _name_clusters(sketch: Sketch, grid: NumberGrid) -> None:
    for cluster in range(grid.across):
        grid.name_column(sketch, cluster, centre_name(cluster), sketch.theme.cluster(cluster), bold=True)


class CentresPanel(PlotPanel):
    """Pictures if the rows are pictures, and otherwise a table."""

    name = "centres"
    title = later("The centres")
    has_axes = False
    landmark_names = tuple(f"centre-{k + 1}" for k in range(_MOST_CLUSTERS))
    needs = (clustered, pictures)
    extras = (true_labels,)

    @property
    def moment(self) -> Moment:
        return moment_of(self.solution, self.store.step)

    @property
    def _count(self) -> int:
        return min(self.moment.shown.count, _MOST_CLUSTERS)

    def caption(self) -> list[Span]:
        moment = self.moment
        text = _("Each is the mean of its cluster's rows") if moment.step > 1 else _("Where they start")
        spans = [(text, look().ink), *_clusters_left_out(moment)]
        if not pictures(self.solution):
            width = len(moment.shown.measured.names)
            spans += _first_few(_MOST_COLUMNS, width, _("the first {shown} of {count:,} columns"))
        return spans

    def _tiles(self, shape: tuple[int, int]) -> Tiles:
        """In as many rows as makes them largest."""
        theme = look()
        lens = self.lens
        count = self._count
        below = theme.px(18)
        gap = theme.px(7)

        def height(down: int) -> float:
            widest = (lens.width - 8) / -(-count // down) - gap
            return min(widest * shape[0] / shape[1], (lens.height - 8) / down - below - gap)

        down = max(range(1, count + 1), key=height)
        room = down * (height(down) + below + gap) - gap - 1
        area = QRectF(0, (lens.height - room) / 2, lens.width, room)
        return Tiles.fill(area, shape, down, count, below)

    def _grid(self) -> NumberGrid:
        names = self.scene.data.short_titles(self.moment.shown.measured.names[:_MOST_COLUMNS])
        return NumberGrid.fit(self.lens, names, self._count)

    def draw(self, sketch: Sketch) -> None:
        moment = self.moment
        theme = sketch.theme
        if (shown := pictures(self.solution)) is None:
            self._draw_table(sketch, moment)
            return
        tiles = self._tiles(shown.shape)
        tiles.draw(sketch, inked(moment.centres, shown))
        for cluster, box in enumerate(tiles.boxes):
            text = centre_name(cluster)
            if moment.truth and moment.comparison and moment.step and moment.comparison.counts[cluster].any():
                label = one_line(str(moment.truth.titles[moment.comparison.commonest[cluster]]))
                text += " " + _("mostly {label}").format(label=label)
            outline(sketch, box, theme.cluster(cluster), 2)
            tiles.name(sketch, cluster, text, theme.cluster(cluster), bold=True)

    def _draw_table(self, sketch: Sketch, moment: Moment) -> None:
        """In the data's units, tinted the more strongly the higher it is for its column."""
        grid = self._grid()
        scaled = moment.shown.run.centres_at(moment.step)[: grid.across, : grid.down].T
        values = moment.centres[: grid.across, : grid.down].T.tolist()
        texts = [[short(value, 3) for value in line] for line in values]
        shares = 0.5 + 0.5 * scaled / (np.abs(scaled).max() or 1)
        grid.draw_cells(sketch, shares, texts, _colours(grid))
        _name_clusters(sketch, grid)
        for row, name in enumerate(self.scene.data.short_titles(moment.shown.measured.names[: grid.down])):
            grid.name_row(sketch, row, name, sketch.theme.ink)
        under = QRectF(0, grid.area.bottom(), sketch.lens.width, sketch.theme.px(24))
        if under.bottom() <= sketch.lens.height:
            write(sketch, under, _("Along each line, darker is higher."), sketch.theme.muted)

    def landmarks(self) -> dict[str, Point]:
        shown = pictures(self.solution)
        grid = self._grid()
        boxes = self._tiles(shown.shape).boxes if shown else [grid.cell(0, k) for k in range(grid.across)]
        return {f"centre-{cluster + 1}": middle(box) for cluster, box in enumerate(boxes)}


class LabelCountsPanel(PlotPanel):
    name = "cluster-labels"
    title = later("Clusters against true labels")
    has_axes = False
    landmark_names = ("largest",)
    needs = (clustered, true_labels)

    @property
    def moment(self) -> Moment:
        return moment_of(self.solution, self.store.step, reveal=True)

    def caption(self) -> list[Span]:
        moment = self.moment
        assert moment.comparison
        return [(agreement_text(moment.comparison), look().ink), *_clusters_left_out(moment)]

    def _counts(self) -> tuple[Ints, NumberGrid]:
        """(true labels, clusters), and where they go."""
        comparison = self.moment.comparison
        titles = true_labels(self.solution).titles
        assert comparison
        counts = comparison.counts[:_MOST_CLUSTERS].T
        return counts, NumberGrid.fit(self.lens, list(map(str, titles)), counts.shape[1])

    def draw(self, sketch: Sketch) -> None:
        counts, grid = self._counts()
        texts = [[f"{count:,}" if count else "" for count in line] for line in counts.tolist()]
        grid.draw_cells(sketch, counts / np.maximum(counts.sum(axis=0), 1), texts, _colours(grid))
        _name_clusters(sketch, grid)
        for row, title in enumerate(true_labels(self.solution).titles):
            grid.name_row(sketch, row, str(title), sketch.theme.ink)

    def landmarks(self) -> dict[str, Point]:
        counts, grid = self._counts()
        return {"largest": middle(grid.cell(*divmod(int(counts.argmax()), grid.across)))}
