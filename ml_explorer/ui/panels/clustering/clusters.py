"""The rows, the centres with their trails, and the region that each centre owns."""

import numpy as np
from PySide6.QtCore import QRectF

from ml_explorer.common.arrays import Floats, Ints, spread
from ml_explorer.common.numbers import percent, short
from ml_explorer.common.text import _, later
from ml_explorer.maths.kmeans import region
from ml_explorer.model.clustering.plane import Plane, cluster_plane, cluster_points
from ml_explorer.model.clustering.rows import settings_of
from ml_explorer.model.clustering.running import clustered, with_shown_start, with_start
from ml_explorer.model.clustering.truth import Comparison, true_labels
from ml_explorer.model.core.scatter import Bounds, Scatter, bounds_of, corners_of
from ml_explorer.model.regression.edits import add_point
from ml_explorer.ui.kit.theme import faded, look, mixed
from ml_explorer.ui.kit.widgets import Span, one_line
from ml_explorer.ui.panels.clustering.moment import Moment, agreement_text, centre_name, moment_of
from ml_explorer.ui.panels.pca.tiles import write
from ml_explorer.ui.panels.plot_panel import Titles
from ml_explorer.ui.panels.scatter_panel import ScatterPanel
from ml_explorer.ui.panels.tiling import Wish
from ml_explorer.ui.plot.cloud import Styles
from ml_explorer.ui.plot.framing import union
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.shapes import GROUP_SHAPES, Shape
from ml_explorer.ui.plot.sketch import Sketch

_MOST_REGIONS = 40
_MOST_SPOKES = 300  # lines from rows to their centres
_MOST_RINGS = 300
_MOST_LANDMARKS = 20
_CENTRE_RADIUS = 12
_START_RADIUS = 7


def _styles(clusters: list[int], groups: Ints) -> Styles:
    """Group g looks like cluster `clusters[g]`. A last group is for rows with no label."""
    theme = look()
    shapes: list[Shape] = [GROUP_SHAPES[cluster % len(GROUP_SHAPES)] for cluster in clusters]
    return Styles([*map(theme.cluster, clusters), theme.muted], [*shapes, "cross"], groups)


class ClustersPanel(ScatterPanel):
    name = "clusters"
    title = later("k-means")
    wish = Wish(shape=1.2, share=1.3)
    landmark_names = (
        *(f"{kind}-{k + 1}" for kind in ("start", "centre") for k in range(_MOST_LANDMARKS)),
        "point",
    )
    needs = (clustered, cluster_points)
    extras = (true_labels,)

    @property
    def moment(self) -> Moment:
        return moment_of(self.solution, self.store.step)

    @property
    def plane(self) -> Plane:
        return cluster_plane(self.solution)

    @property
    def _flat(self) -> bool:
        """The picture holds every column, so its distances are the real ones."""
        return self.plane.explained is None

    def scatter(self) -> Scatter:
        return cluster_points(self.solution)

    def titles(self) -> Titles:
        unit = not self.scene.pca.standardize
        names = [self.scene.data.title(name, unit) for name in self.moment.shown.measured.names[:2]]
        if not self._flat:
            return ("PC1", "number"), ("PC2", "number")
        if self.scene.pca.standardize:
            names = [_("{name}, standardised").format(name=name) for name in names]
        return (names[0], "number"), (names[1], "number") if len(names) > 1 else ("", "none")

    def equal_scales(self) -> bool:
        return True

    def subject(self) -> object:
        return super().subject(), self.scene.pca.standardize, self.scene.pca.columns

    def _spots(self, step: int) -> Floats:
        """(K, 2): the centres in the plane."""
        return self.plane.place(self.moment.shown.centres_at(step))

    def bounds(self) -> Bounds | None:
        return union(super().bounds(), bounds_of(*self._spots(0).T))

    def caption(self) -> list[Span]:
        theme = look()
        moment = self.moment
        if moment.comparison and moment.step:
            return [(agreement_text(moment.comparison), theme.ink), ("    " + moment.story, theme.muted)]
        return [
            (_("The starting centres") if self.is_figure and not moment.step else moment.story, theme.ink)
        ]

    def describe(self) -> str:
        moment = self.moment
        text = _("{rows:,} rows in {count:,} clusters, with J = {cost}.").format(
            rows=len(moment.labels), count=moment.shown.count, cost=short(moment.shown.run.costs[moment.step])
        )
        return f"{text}\n{self.caption_line.text}"

    def hint_columns(self) -> tuple[str, ...]:
        moment = self.moment
        return (
            *(moment.shown.measured.names if self._flat else ()),
            *([moment.truth.column] if moment.truth else []),
        )

    def column_moves(self, across: float, up: float) -> dict[str, float]:
        if self.scene.data.image_shape:  # a picture moved along a component is no longer anyone's writing
            return {}
        return dict(zip(self.moment.shown.measured.names, self.plane.shift(across, up).tolist(), strict=True))

    def draw(self, sketch: Sketch) -> None:
        moment = self.moment
        settings = settings_of(self.scene)
        if self._flat and moment.step:
            if settings.regions and moment.shown.count <= _MOST_REGIONS:
                self._draw_regions(sketch, moment)
            if len(moment.labels) <= _MOST_SPOKES and not moment.truth:
                self._draw_spokes(sketch, moment)
        keys = self._draw_members(sketch, moment)
        if moment.step:
            keys += self._ring_rows(sketch, moment)
        if settings.trails and moment.step > 1:
            self._draw_trails(sketch, moment)
            keys.append((_("start"), sketch.theme.ink, "ring"))
        for cluster, (x, y) in enumerate(self._spots(moment.step).tolist()):
            self._draw_centre(sketch, (x, y), cluster)
        self._draw_note(sketch, moment)
        sketch.legend(keys, right=True)

    def _draw_regions(self, sketch: Sketch, moment: Moment) -> None:
        """Those of the last assignment, so a move takes the centres away from where they made them."""
        theme = sketch.theme
        plane = self.plane
        measured = moment.shown.measured
        centres = moment.shown.run.centres[(moment.step - 1) // 2] @ plane.axes.T
        # A dragged row changes the standardised units, while the picture keeps the old ones.
        offset = plane.place(measured.mean)
        stretch = np.append(measured.scale / plane.scale, 1)[:2]
        left, right, bottom, top = sketch.lens.bounds
        margin = (right - left) / 20  # so that the outer edges are out of view
        view = (corners_of((left - margin, right + margin, bottom - margin, top + margin)) - offset) / stretch
        edge = mixed(theme.paper, theme.muted, 0.6)
        for cluster in range(len(centres)):
            x, y = (region(centres, cluster, view) * stretch + offset).T
            sketch.polygon(x, y, mixed(theme.paper, theme.cluster(cluster), 0.1), edge)

    def _draw_spokes(self, sketch: Sketch, moment: Moment) -> None:
        """J is the mean of their squared lengths."""
        theme = sketch.theme
        positions = self.scatter().positions
        for cluster, (x, y) in enumerate(self._spots(moment.step).tolist()):
            rows = moment.shown.measured.rows[moment.labels == cluster]
            colour = faded(theme.cluster(cluster), 0.35)
            sketch.segments((positions.x[rows], positions.y[rows]), (x, y), colour, 0)

    def _draw_members(self, sketch: Sketch, moment: Moment) -> list[Key]:
        """In their clusters' colours or, once revealed, by their true labels. Returns the key to those."""
        shown = moment.shown
        truth = moment.truth
        keys: list[Key] = []
        if truth:
            clusters = self.solution.recall(
                "label colours",
                (shown, truth),
                lambda: Comparison.of(shown, truth, shown.run.labels).partners(),
            )
            styles = _styles(clusters, truth.codes)
            titles = [one_line(str(title))[:24] for title in truth.titles]
            keys += zip(titles, styles.colours, styles.shapes, strict=False)
        elif not moment.step:
            styles = Styles([sketch.theme.muted])
        else:
            styles = _styles(
                list(range(shown.count)), moment.labels if shown.sampled else moment.labels_by_row
            )
        if shown.sampled:
            self._draw_sample(sketch, moment, styles)
        else:
            self.draw_rows(sketch, styles)
        return keys

    def _draw_sample(self, sketch: Sketch, moment: Moment, styles: Styles) -> None:
        """The rows that the estimate is made from, and those that are held."""
        measured = moment.shown.measured
        held = self.store.selection
        x, y = self.plane.place(measured.unscaled(measured.cells.T)).T
        groups = moment.truth.codes[measured.rows] if moment.truth else styles.groups
        for group, colour in enumerate(styles.colours):
            members = slice(None) if groups is None else groups == group
            sketch.dots(x[members], y[members], colour, 2.5, styles.shapes[group])
        held = held[spread(len(held), _MOST_RINGS)]
        sketch.dots(*self.scatter().locate(held), sketch.theme.selection, 4)

    def _ring_rows(self, sketch: Sketch, moment: Moment) -> list[Key]:
        """Those whose true label is not their cluster's commonest, or else those that this step moved."""
        rows = moment.shown.measured.rows
        positions = self.scatter().positions
        theme = sketch.theme
        if self.scatter().large:
            return []
        if moment.truth and moment.comparison:
            codes = moment.truth.codes[rows]
            odd = (codes != moment.comparison.commonest[moment.labels]) & (codes < len(moment.truth.titles))
            rows = rows[odd]
            meaning = _("outnumbered in its cluster")
        else:
            rows = rows[moment.shown.run.changes[moment.step].rows]
            meaning = _("changed cluster")
        if not 0 < len(rows) <= _MOST_RINGS:
            return []
        radius = 8 if positions.count <= 150 else 6 if positions.count <= 800 else 4.5
        sketch.dots(positions.x[rows], positions.y[rows], theme.current, radius, "ring")
        return [(meaning, theme.current, "ring")]

    def _draw_trails(self, sketch: Sketch, moment: Moment) -> None:
        theme = sketch.theme
        shown = moment.shown
        trails = self.plane.place(shown.measured.unscaled(shown.run.centres[: moment.step // 2 + 1]))
        for cluster in range(shown.count):
            x, y = trails[:, cluster].T
            sketch.curve(x, y, theme.ink, 1.6)
            sketch.dots(x[1:-1], y[1:-1], theme.ink, 2.6)
            start = float(x[0]), float(y[0])
            sketch.dots(*start, faded(theme.paper, 0.8), _START_RADIUS)
            sketch.dots(*start, theme.ink, _START_RADIUS, "ring")
            sketch.dots(*start, theme.cluster(cluster), _START_RADIUS / 2)

    def _draw_centre(self, sketch: Sketch, at: Point, cluster: int) -> None:
        theme = sketch.theme
        sketch.dots(*at, theme.cluster(cluster), _CENTRE_RADIUS)
        x, y = sketch.lens.pixel(at)
        reach = theme.px(_CENTRE_RADIUS)
        if 0 <= x <= sketch.lens.width and 0 <= y <= sketch.lens.height:
            box = QRectF(x - reach, y - reach, 2 * reach, 2 * reach)
            write(sketch, box, centre_name(cluster), theme.paper, 12, bold=True)

    def _draw_note(self, sketch: Sketch, moment: Moment) -> None:
        """What the picture leaves out."""
        lines = []
        if self.plane.explained is not None:
            lines.append(
                _("Distances use all {count:,} columns; this view has {share} of the variance").format(
                    count=len(moment.shown.measured.names), share=percent(self.plane.explained)
                )
            )
        if moment.shown.sampled:
            lines.append(_("on a sample of {count:,} rows").format(count=len(moment.labels)))
        if lines:
            theme = sketch.theme
            corner = (0, sketch.lens.height)
            plate = faded(theme.paper, 0.75)
            sketch.in_pixels.text(corner, "\n".join(lines), theme.muted, 11, (0, 1), (4, -2), plate=plate)

    def _handles(self) -> list[tuple[int, int, Point]]:
        """The step, cluster and place of each centre on show: the present ones, then any starts."""
        now = self.moment.step
        steps = [now, 0] if now > 1 and settings_of(self.scene).trails else [now]
        return [
            (step, cluster, (x, y))
            for step in steps
            for cluster, (x, y) in enumerate(self._spots(step).tolist())
        ]

    def landmarks(self) -> dict[str, Point]:
        spots = {
            f"{kind}-{cluster + 1}": (x, y)
            for kind, step in (("start", 0), ("centre", self.moment.step))
            for cluster, (x, y) in enumerate(self._spots(step)[:_MOST_LANDMARKS].tolist())
        }
        return spots | super().landmarks()

    def gesture_at(self, at: Point) -> Gesture | None:
        handles = [handle for handle in self._handles() if self.near(at, handle[2], _CENTRE_RADIUS + 1)]
        # A seeded start lies on a row, which the keyboard must still be able to move.
        if not handles or (self.pointer.by_key and self._landmark == "point"):
            return super().gesture_at(at)
        step, cluster, _spot = min(handles, key=lambda handle: self.lens.distance(at, handle[2]))
        shown = self.moment.shown
        plane = self.plane
        store = self.store
        centres = shown.centres_at(step)

        def move(to: Point) -> None:
            start = centres.copy()
            start[cluster] += plane.shift(to[0] - at[0], to[1] - at[1])
            store.preview(with_start(store.scene, shown.measured.names, start))
            if step > 1 and store.step is not None:  # the centres on show have become the start
                store.go_to(0)

        hint = _("Drag to start again from here") if step > 1 else _("Drag to move the start")
        return Gesture(_("Move a starting centre"), f"{centre_name(cluster)}\n{hint}", move)

    def double_click(self, at: Point) -> bool:
        """Adds a row."""
        if not self._flat or not self.store.up_to_date or self.row_at(at) is not None:
            return False
        values = self.plane.origin + self.plane.shift(*at)
        row = dict(zip(self.moment.shown.measured.names, values.tolist(), strict=True))
        self.store.edit(_("Add points"), add_point(with_shown_start(self.store.scene, self.solution), row))
        return True
