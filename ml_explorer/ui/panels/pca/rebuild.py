"""Rows made from components: rebuilt, cleaned of noise, or made up; and the components as pictures."""

import numpy as np
from PySide6.QtCore import QRectF, Qt

from ml_explorer.common.arrays import NO_ROWS, Ints, positions_in
from ml_explorer.common.number_lists import in_a_row
from ml_explorer.common.numbers import percent, short
from ml_explorer.common.text import _, later
from ml_explorer.model.pca.components import component_name, components, kept_count, kept_share
from ml_explorer.model.pca.projection import plane, synthesised
from ml_explorer.model.pca.rebuilding import (
    Pictures,
    denoising,
    denoising_error,
    pca_rows,
    pictures,
    rebuilt_rows,
    required_pictures,
)
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.pca.profile import Series, draw_profile
from ml_explorer.ui.panels.pca.shared import GAP, preview
from ml_explorer.ui.panels.pca.tiles import Tiles, inked, middle, outline, signed, write
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.panels.scatter_panel import row_title
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.sketch import Sketch

_POINTING = Qt.CursorShape.PointingHandCursor
_MOST_IN_A_STRIP = 10
_PIXELS_A_ROW = 40  # of a sideways drag
_DROPPED_TINT = 0.45


class RebuildPanel(PlotPanel):
    name = "rebuild"
    title = later("Rebuilt from K components")
    landmark_names = ("row",)
    needs = (components, pca_rows, pictures, denoising_error)
    has_axes = False

    def rows(self, most: int) -> Ints:
        """From the chosen row on; a row that is hovered elsewhere, or selected, takes the first place."""
        usable = pca_rows(self.solution)
        store = self.store
        first = min(int(np.searchsorted(usable, self.scene.pca.row)), len(usable) - 1)
        rows = usable[(first + np.arange(min(most, len(usable)))) % len(usable)]
        hovered = [store.hover] if store.hover is not None and self.pointer.pixel is None else []
        wanted = np.array([*hovered, *store.selection[:1]], np.intp)
        wanted = wanted[positions_in(usable, wanted)[1]]
        if len(wanted):
            rows[0] = wanted[0]
        return rows

    def drawn_from(self) -> object:
        settings = self.scene.pca
        return components(self.solution), kept_count(self.solution), settings.noise, settings.row

    def caption(self) -> list[Span]:
        noise = denoising(self.solution)
        figures = {"count": kept_count(self.solution), "error": short(denoising_error(self.solution))}
        text = _("K = {count}: mean error {error}").format(**figures)
        if noise:
            figures["noisy"] = short(noise.noisy_error)
            text = _("K = {count}: mean error {error}, against {noisy} with noise").format(**figures)
        spans = [(text, look().residual)]
        if not pictures(self.solution):
            spans.append((GAP + row_title(self.scene.data, int(self.rows(1)[0])), look().muted))
        return spans

    def _strips(self, shape: tuple[int, int]) -> Tiles:
        """Three strips of pictures, one above the other, with room on the left for their names."""
        margin = look().px(66)
        area = QRectF(margin, 3, self.lens.width - margin - 3, self.lens.height - 6)
        return Tiles.fill(area, shape, 3, 3 * min(_MOST_IN_A_STRIP, len(pca_rows(self.solution))), 0)

    def draw(self, sketch: Sketch) -> None:
        if shown := pictures(self.solution):
            self._draw_pictures(sketch, shown)
            return
        theme = sketch.theme
        original, noisy, rebuilt = (rows[0] for rows in rebuilt_rows(self.solution, self.rows(1)))
        series = [Series(_("original"), original, theme.data, "dot")]
        if denoising(self.solution):
            series.append(Series(_("noisy"), noisy, theme.muted, "cross"))
            series.append(Series(_("cleaned"), rebuilt, theme.current, "diamond"))
        else:
            series.append(Series(_("rebuilt"), rebuilt, theme.current, "diamond"))
        note = _("rebuilt from K = {count} components").format(count=kept_count(self.solution))
        draw_profile(sketch, self.solution, series, note)

    def _draw_pictures(self, sketch: Sketch, shown: Pictures) -> None:
        theme = sketch.theme
        tiles = self._strips(shown.shape)
        original, noisy, rebuilt = rebuilt_rows(self.solution, self.rows(tiles.across))
        if denoising(self.solution):
            titles = [(_("original"), theme.data), (_("noisy"), theme.muted), (_("cleaned"), theme.current)]
            pixels = inked(np.vstack([original, noisy, rebuilt]), shown)
        else:
            titles = [(_("original"), theme.data), (_("rebuilt"), theme.current), (_("lost"), theme.residual)]
            lost = signed((original - rebuilt) / (shown.high - shown.low))
            pixels = np.vstack([inked(np.vstack([original, rebuilt]), shown), lost])
        tiles.draw(sketch, pixels)
        for (title, colour), box in zip(titles, tiles.boxes[:: tiles.across], strict=True):
            beside = QRectF(0, box.top(), box.left() - theme.px(8), box.height())
            write(sketch, beside, title, colour, 12, 1, bold=True)

    def landmarks(self) -> dict[str, Point]:
        shown = pictures(self.solution)
        whole = QRectF(0, 0, self.lens.width, self.lens.height)
        return {"row": middle(self._strips(shown.shape).boxes[0] if shown else whole)}

    def gesture_at(self, at: Point) -> Gesture | None:
        usable = pca_rows(self.solution)
        store = self.store
        place = 0
        if shown := pictures(self.solution):
            tiles = self._strips(shown.shape)
            if (found := tiles.place_at(at)) is None:
                return None
            place = found % tiles.across
        row = int(self.rows(place + 1)[place])
        start = int(np.searchsorted(usable, self.rows(1)[0]))

        def move(to: Point) -> None:
            steps = (at[0] - to[0]) / look().px(_PIXELS_A_ROW)
            if self.pointer.by_key:
                steps = np.sign(round(to[0] - at[0]))
            store.select(NO_ROWS)
            preview(store, row=int(usable[(start + round(steps)) % len(usable)]))

        hint = row_title(self.scene.data, row) + "\n" + _("Drag sideways for other rows")
        return Gesture(_("Row shown"), hint, move, cursor=Qt.CursorShape.SizeHorCursor, row=row)


class ComponentPicturesPanel(PlotPanel):
    name = "component-pictures"
    title = later("Components as pictures")
    landmark_names = ("k",)
    needs = (components, required_pictures, kept_share)
    has_axes = False

    def _tiles(self) -> Tiles:
        """The mean comes first, so a picture's place is also the K that ends with it."""
        most = len(components(self.solution).vectors) + 1
        return Tiles.gallery(self.lens.width, self.lens.height, required_pictures(self.solution).shape, most)

    def drawn_from(self) -> object:
        return components(self.solution), min(kept_count(self.solution), len(self._tiles().boxes))

    def caption(self) -> list[Span]:
        theme = look()
        return [
            ("■ " + _("adds ink"), theme.serial(0)),
            ("    ■ " + _("removes ink"), theme.serial(1)),
            ("    □ " + _("kept"), theme.current),
        ]

    def describe(self) -> str:
        return _("The mean picture and the first components; {count} of them are kept.").format(
            count=kept_count(self.solution)
        )

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        tiles = self._tiles()
        found = components(self.solution)
        kept = kept_count(self.solution)
        vectors = found.vectors[: len(tiles.boxes) - 1]
        shares = vectors / np.abs(vectors).max(axis=1, keepdims=True)
        shares[kept:] *= _DROPPED_TINT
        tiles.draw(sketch, np.vstack([inked(found.mean, required_pictures(self.solution)), signed(shares)]))
        tiles.name(sketch, 0, _("mean"), theme.ink)
        for place in range(1, len(tiles.boxes)):
            colour = theme.current if place <= kept else theme.muted
            tiles.name(sketch, place, component_name(place - 1), colour, bold=place <= kept)
            if place <= kept:
                outline(sketch, tiles.boxes[place], faded(theme.current, 0.8))

    def landmarks(self) -> dict[str, Point]:
        boxes = self._tiles().boxes
        return {"k": middle(boxes[min(kept_count(self.solution), len(boxes) - 1)])}

    def gesture_at(self, at: Point) -> Gesture | None:
        tiles = self._tiles()
        found = components(self.solution)
        if not (place := tiles.place_at(at)):
            return None
        kept = kept_count(self.solution)

        def move(to: Point) -> None:
            count = tiles.place_at(to)
            if self.pointer.by_key and to != at:
                across, down = np.sign(np.subtract(to, at).round(3)).tolist()
                count = min(max(kept + int(across + down * tiles.across), 1), len(found.vectors))
            if count:
                preview(self.store, components=count, variance=None)

        hint = f"{component_name(place - 1)}: {percent(found.explained[place - 1])}\n"
        hint += _("Click to keep the components up to here")
        return Gesture(_("Components kept"), hint, move, click=lambda: move(at), cursor=_POINTING)


class SynthesisPanel(PlotPanel):
    name = "synthesis"
    title = later("A made-up row")
    needs = (synthesised, pictures)
    has_axes = False

    def drawn_from(self) -> object:
        return components(self.solution), plane(self.solution), self.scene.pca.point

    def _recipe(self) -> str:
        terms = (
            f" {'−' if amount < 0 else '+'} {short(abs(amount), 3)}·{component_name(axis)}"
            for axis, amount in zip(plane(self.solution), self.scene.pca.point, strict=False)
        )
        return _("mean") + "".join(terms)

    def caption(self) -> list[Span]:
        advice = _("drag the large dot in the projection")
        if not any(self.scene.pca.point) and not self.is_figure:
            return [(_("mean"), look().current), (GAP + advice, look().muted)]
        return [(self._recipe(), look().current)]

    def describe(self) -> str:
        values = in_a_row(short(value) for value in synthesised(self.solution)[:8])
        return _("The row at the chosen point begins: {values}").format(values=values)

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        row = synthesised(self.solution)
        if shown := pictures(self.solution):
            area = QRectF(0, 0, sketch.lens.width, sketch.lens.height).adjusted(4, 4, -4, -4)
            tiles = Tiles.fill(area, shown.shape, 1, 1, 0)
            tiles.draw(sketch, inked(row[None], shown))
            outline(sketch, tiles.boxes[0], theme.current, 2)
        else:
            series = Series(_("made up"), row, theme.current, "diamond")
            draw_profile(sketch, self.solution, [series], f"{series.title} = {self._recipe()}")
