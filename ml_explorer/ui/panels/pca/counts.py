"""Plots against the number of components, in each of which K can be dragged."""

from itertools import pairwise
from typing import ClassVar

import numpy as np
from PySide6.QtCore import Qt

from ml_explorer.common.arrays import Floats, spread
from ml_explorer.common.number_lists import in_a_row
from ml_explorer.common.numbers import percent, short
from ml_explorer.common.text import _, later
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.model.pca.classifying import classifier, held_out_accuracy
from ml_explorer.model.pca.components import component_name, components, kept_count, kept_share
from ml_explorer.model.pca.rebuilding import denoising, denoising_error, reconstruction_errors
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.counting import choosing_count
from ml_explorer.ui.panels.pca.shared import GAP, draw_handle, preview
from ml_explorer.ui.panels.plot_panel import PlotPanel, Titles
from ml_explorer.ui.plot.geometry import Lens, Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.tags import label

_MOST_MARKED = 20  # values of K that get a dot on the curve
_MOST_BARS = 400
_HALF_BAR = 0.38
# What the scree plot's legend needs, in pixels.
_LEGEND_HEIGHT = 62
_LEGEND_WIDTH = 125


class CountPanel(PlotPanel):
    landmark_names: ClassVar[tuple[str, ...]] = ("k",)

    def heights(self) -> Floats:
        """The curve, for K = 1, 2, …"""
        raise NotImplementedError

    def top(self) -> float:
        """The greatest height that has to be in view."""
        return 100

    def bounds(self) -> Bounds:
        return 0.6, len(self.heights()) + 0.4, 0, self.top()

    def subject(self) -> object:
        return super().subject(), len(self.heights())

    def spot(self) -> Point:
        """K, and the curve's height there."""
        heights = self.heights()
        count = min(kept_count(self.solution), len(heights))
        return count, float(heights[count - 1])

    def draw_heights(self, sketch: Sketch, heights: Floats, colour: str) -> None:
        counts = np.arange(1, len(heights) + 1)
        sketch.curve(counts, heights, colour, 2)
        if len(heights) <= _MOST_MARKED:
            sketch.dots(counts, heights, colour, 3.5)

    def draw_count(self, sketch: Sketch) -> None:
        theme = sketch.theme
        spot = self.spot()
        sketch.segments((spot[0], 0), spot, theme.current, 1.5)
        draw_handle(sketch, spot, theme.current)
        below = sketch.lens.pixel(spot)[1] < 0.8 * sketch.lens.height
        anchor = (0, 0) if below else (0, 1)
        offset = (15, 9) if below else (15, -9)
        plate = faded(theme.paper, 0.8)
        sketch.text(spot, f"K = {spot[0]}", theme.current, 12, anchor, offset, bold=True, plate=plate)

    def landmarks(self) -> dict[str, Point]:
        return {"k": self.spot()}

    def hint_at(self, count: int) -> str:
        return _("Drag to choose K")

    def gesture_at(self, at: Point) -> Gesture:
        def choose(count: int) -> None:
            preview(self.store, components=count, variance=None)

        return choosing_count(self, at, (1, len(self.heights())), choose, _("Components kept"), self.hint_at)


class ScreePanel(CountPanel):
    name = "scree"
    title = later("Scree plot")
    landmark_names = ("k", "target")
    needs = (components, kept_share)

    def titles(self) -> Titles:
        return (_("component"), "count"), (_("variance (%)"), "number")

    def heights(self) -> Floats:
        return 100 * np.cumsum(components(self.solution).explained)

    def drawn_from(self) -> object:
        return components(self.solution), kept_count(self.solution), self.scene.pca.variance

    def caption(self) -> list[Span]:
        text = _("K = {count:,} of {all:,} keeps {share} of the variance").format(
            count=kept_count(self.solution),
            all=len(components(self.solution).eigenvalues),
            share=percent(kept_share(self.solution)),
        )
        return [(text, look().ink)]

    def describe(self) -> str:
        values = in_a_row(short(value, 6) for value in components(self.solution).eigenvalues[:8])
        return self.caption_line.text + "\n" + _("The largest eigenvalues: {values}").format(values=values)

    def _target(self) -> Point:
        """At the right edge; while there is no target it waits at the share that K keeps."""
        wanted = self.scene.pca.variance or kept_share(self.solution)
        return self.lens.data((self.lens.width - look().px(9), 0))[0], 100 * wanted

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        shares = 100 * components(self.solution).explained
        places = spread(len(shares), _MOST_BARS)
        kept = places < kept_count(self.solution)
        for bars, fill in (
            (places[kept], faded(theme.data, 0.85)),
            (places[~kept], faded(theme.residual, 0.35)),
        ):
            sketch.boxes((bars + 1 - _HALF_BAR, 0), (bars + 1 + _HALF_BAR, shares[bars]), fill)
        self._draw_target(sketch)
        self.draw_heights(sketch, self.heights(), theme.ink)
        self._draw_legend(sketch, float(shares[len(shares) // 2]), self._target()[1])
        self.draw_count(sketch)
        if self.scene.pca.variance is None:
            self._name_idle_target(sketch)

    def _name_idle_target(self, sketch: Sketch) -> None:
        heights = self.heights()
        corners = [(place + 1.0, float(heights[place])) for place in spread(len(heights), _MOST_MARKED)]
        text = _("drag to set a target")
        label(sketch, [self._target()], text, sketch.theme.muted, (-1, -1), 11.5, list(pairwise(corners)))

    def _draw_target(self, sketch: Sketch) -> None:
        target = self._target()
        aimed = self.scene.pca.variance is not None
        colour = sketch.theme.best if aimed else sketch.theme.muted
        sketch.segments((sketch.lens.bounds[0], target[1]), target, faded(colour, 0.7), 1, dashed=True)
        sketch.dots(*target, colour, 5.5, "diamond")
        if aimed:
            text = _("target {share}").format(share=percent(target[1] / 100))
            if sketch.lens.pixel(self.spot())[0] < sketch.lens.width / 2:  # on the side away from K
                sketch.text(target, text, colour, 12, (1, 0), (-6, 5), bold=True)
            else:
                sketch.text((sketch.lens.bounds[0], target[1]), text, colour, 12, (0, 0), (6, 3), bold=True)

    def _draw_legend(self, sketch: Sketch, bars: float, target: float) -> None:
        """Above the right half's bars, if that leaves room under the curve and the target."""
        theme = sketch.theme
        lens = sketch.lens
        heights = self.heights()
        floor = lens.pixel((0, bars))[1]
        ceiling = floor - theme.px(_LEGEND_HEIGHT)
        lines = (lens.pixel((0, level))[1] for level in (heights[len(heights) // 2], target))
        if ceiling <= theme.px(40) or any(ceiling < y <= floor + 1 for y in lines):
            return
        keys: list[Key] = [
            (_("running total"), theme.ink, "line"),
            (_("kept"), theme.data, "square"),
            (_("dropped"), faded(theme.residual, 0.45), "square"),
        ]
        marker = lens.pixel(self.spot())[0]
        right = marker if marker > lens.width - theme.px(_LEGEND_WIDTH) else lens.width
        # After a zoom the bars and the marker may lie far outside the plot.
        room = Lens.of_pixels(min(max(right, 1), lens.width), min(max(floor, 1), lens.height))
        Sketch(sketch.painter, room, sketch.figure).legend(keys, right=True, bottom=True)

    def landmarks(self) -> dict[str, Point]:
        return super().landmarks() | {"target": self._target()}

    def hint_at(self, count: int) -> str:
        found = components(self.solution)
        figures = f"λ = {short(found.eigenvalues[count - 1])} ({percent(found.explained[count - 1])})"
        return f"{component_name(count - 1)}: {figures}\n{super().hint_at(count)}"

    def gesture_at(self, at: Point) -> Gesture:
        target = self._target()
        nearer_k = self.lens.distance(at, self.spot()) < self.lens.distance(at, target)
        if nearer_k or not self.near(at, target, 10):
            return super().gesture_at(at)

        def move(to: Point) -> None:
            preview(self.store, variance=round(min(max(to[1], 1), 100)) / 100)

        hint = _("Drag to set how much variance to keep")
        return Gesture(_("Variance to keep"), hint, move, cursor=Qt.CursorShape.SizeVerCursor)


class RebuildErrorPanel(CountPanel):
    name = "rebuild-error"
    title = later("Reconstruction error")
    needs = (reconstruction_errors, denoising_error)

    def titles(self) -> Titles:
        return (_("components kept, K"), "count"), (_("mean squared error"), "number")

    def heights(self) -> Floats:
        noise = denoising(self.solution)
        return noise.cleaned_errors if noise else reconstruction_errors(self.solution)

    def top(self) -> float:
        noise = denoising(self.solution)
        return 1.1 * max(float(self.heights().max()), noise.noisy_error if noise else 0) or 1

    def caption(self) -> list[Span]:
        theme = look()
        noise = denoising(self.solution)
        error = short(denoising_error(self.solution))
        if not noise:
            return [
                (_("Error {error}: the sum of the dropped eigenvalues").format(error=error), theme.residual)
            ]
        text = _("Error {noisy} with noise, {error} once cleaned").format(
            noisy=short(noise.noisy_error), error=error
        )
        if not self.scene.pca.caption:
            return [(text, theme.residual)]
        best = _("least at K = {count}").format(count=int(noise.cleaned_errors.argmin()) + 1)
        return [(text, theme.residual), (GAP + best, theme.best)]

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        noise = denoising(self.solution)
        self.draw_heights(sketch, self.heights(), theme.residual)
        if noise:
            left, right = sketch.lens.bounds[:2]
            level = noise.noisy_error
            sketch.horizontal(level, theme.muted, 1.5, dashed=True)
            sketch.text(
                ((left + right) / 2, level), _("noisy, not cleaned"), theme.muted, 11.5, (0.5, 1), (0, -2)
            )
        if noise and self.scene.pca.caption:
            best = int(noise.cleaned_errors.argmin())
            sketch.dots(best + 1, noise.cleaned_errors[best], theme.best, 5.5, "star")
        self.draw_count(sketch)


class AccuracyPanel(CountPanel):
    name = "accuracy"
    title = later("Accuracy on unseen rows")
    needs = (classifier, held_out_accuracy)

    def titles(self) -> Titles:
        return (_("components kept, K"), "count"), (_("right (%)"), "number")

    def heights(self) -> Floats:
        return 100 * classifier(self.solution).accuracies

    def caption(self) -> list[Span]:
        model = classifier(self.solution)
        text = _("{share} of {count:,} unseen rows right, from {examples:,} examples").format(
            share=percent(held_out_accuracy(self.solution)),
            count=len(model.held_out),
            examples=len(model.training),
        )
        return [(text, look().ink)]

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        left, right = sketch.lens.bounds[:2]
        chance = 100 / len(classifier(self.solution).classes.titles)
        sketch.horizontal(chance, theme.muted, 1, dashed=True)
        text = _("guessing at random")
        if self.spot()[0] < (left + right) / 2:  # on the side away from K
            sketch.text((right, chance), text, theme.muted, 11.5, (1, 1), (-4, -2))
        else:
            sketch.text((left, chance), text, theme.muted, 11.5, (0, 1), (4, -2))
        self.draw_heights(sketch, self.heights(), theme.data)
        self.draw_count(sketch)
