"""The classifier that is being scored: its examples, its class means, and where it draws its borders."""

import numpy as np
from PySide6.QtCore import Qt

from ml_explorer.common.arrays import Floats, Ints, Mask
from ml_explorer.common.text import _, later
from ml_explorer.maths.kmeans import region
from ml_explorer.model.core.scatter import Bounds, bounds_of, corners_of
from ml_explorer.model.pca.classifying import (
    classifier,
    classifier_count,
    held_out_accuracy,
    held_out_guesses,
)
from ml_explorer.model.pca.components import component_name
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span, one_line, shortened
from ml_explorer.ui.panels.pca.few_rows import FewRowsPanel
from ml_explorer.ui.panels.pca.projection import LONGEST_CLASS_NAME, group_styles
from ml_explorer.ui.panels.pca.shared import GAP
from ml_explorer.ui.panels.plot_panel import Titles
from ml_explorer.ui.plot.cloud import dot_radius
from ml_explorer.ui.plot.geometry import Point, point_of
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.plot.tags import Tags

_MEAN_RADIUS = 7
_KEY_ROOM = 0.1  # under the rows, as a share of their height
_MOST_AVOIDED = 12  # examples that a class's name keeps clear of


class ClassifierPanel(FewRowsPanel):
    name = "classifier"
    title = later("The classifier")
    landmark_names = ("mean", "mistake")
    needs = (classifier, held_out_accuracy, held_out_guesses)

    def titles(self) -> Titles:
        """Its components are found from its examples alone, so they are not those of the other panels."""
        across, up = (_("{name} of the examples").format(name=component_name(place)) for place in (0, 1))
        if len(classifier(self.solution).accuracies) < 2:
            return (across, "number"), ("", "none")
        return (across, "number"), (up, "number")

    def placed_rows(self) -> tuple[Ints, Floats]:
        """The unseen rows, and then the examples."""
        model = classifier(self.solution)
        return np.append(model.held_out, model.training), np.vstack(
            [model.held_out_places, model.training_places]
        )

    def bounds(self) -> Bounds | None:
        x, y = self.placed_rows()[1].T
        key_level = y.min() - _KEY_ROOM * np.ptp(y)
        return bounds_of(np.append(x, x[0]), np.append(y, key_level))

    def drawn_from(self) -> object:
        return classifier(self.solution), classifier_count(self.solution)

    def _wrong(self) -> Mask:
        """Among the unseen rows."""
        model = classifier(self.solution)
        wrong: Mask = held_out_guesses(self.solution) != model.classes.codes[model.held_out]
        return wrong

    def caption(self) -> list[Span]:
        theme = look()
        count = classifier_count(self.solution)
        wrong = self._wrong()
        mistakes = _("{wrong:,} of {count:,} unseen rows wrong").format(
            wrong=int(wrong.sum()), count=len(wrong)
        )
        if count == 1:
            how = _("K = 1: only PC1 counts")
        elif count == 2:
            how = _("the nearest mean wins")
        else:
            how = _("only 2 of its {count} components are drawn").format(count=count)
        return [("○ " + mistakes, theme.warning if wrong.any() else theme.best), (GAP + how, theme.muted)]

    def row_hint(self, place: int) -> str:
        titles = classifier(self.solution).classes.titles
        guesses = held_out_guesses(self.solution)
        role = (
            _("guess: {name}").format(name=titles[guesses[place]]) if place < len(guesses) else _("example")
        )
        return f"{super().row_hint(place)}\n{one_line(role)}"

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        model = classifier(self.solution)
        styles = group_styles(model.classes)
        self._draw_regions(sketch)
        radius = dot_radius(len(model.held_out) + len(model.training), sketch.lens)
        for rows, places, opacity in (
            (model.held_out, model.held_out_places, 0.35),
            (model.training, model.training_places, 0.95),
        ):
            for code in range(len(model.classes.titles)):
                x, y = places[model.classes.codes[rows] == code].T
                sketch.dots(x, y, faded(styles.colours[code], opacity), radius, styles.shapes[code])
        x, y = model.held_out_places[self._wrong()].T
        sketch.dots(x, y, theme.warning, radius + 2, "ring")
        self.draw_selection(sketch)
        self._draw_means(sketch)
        key = _("solid: examples, not scored    faint: unseen rows")
        if self._wrong().any():
            rings = _("red ring: guessed wrong")
            fits = sketch.measure(f"{key}{GAP}{rings}{GAP}", 11) < sketch.lens.width
            key += (GAP if fits else "\n") + rings
        foot = (sketch.lens.width / 2, sketch.lens.height)
        sketch.in_pixels.text(foot, key, theme.muted, 11, (0.5, 1), plate=faded(theme.paper, 0.7))

    def _draw_regions(self, sketch: Sketch) -> None:
        """None beyond two components, where a place in the plane does not settle the guess."""
        model = classifier(self.solution)
        count = classifier_count(self.solution)
        if count > 2:
            return
        means = model.mean_places * (1, 1 if count == 2 else 0)
        colours = group_styles(model.classes).colours
        view = corners_of(sketch.lens.bounds)
        for place, code in enumerate(model.learned):
            corners = region(means, place, view)
            if len(corners):
                fill = faded(colours[code], 0.1)
                sketch.polygon(corners[:, 0], corners[:, 1], fill, faded(sketch.theme.muted, 0.5), 1)

    def _draw_means(self, sketch: Sketch) -> None:
        model = classifier(self.solution)
        colours = group_styles(model.classes).colours
        tags = Tags(sketch)
        if len(model.training) <= _MOST_AVOIDED:
            for example in model.training_places:
                tags.avoid_dot(point_of(example), 4)
        for mean in map(point_of, model.mean_places):
            sketch.dots(*mean, sketch.theme.ink, _MEAN_RADIUS - 1, "cross")
            tags.avoid_dot(mean, _MEAN_RADIUS - 1)
        middle = model.mean_places.mean(axis=0)
        for mean, code in zip(model.mean_places, model.learned, strict=True):
            name = shortened(str(model.classes.titles[code]), LONGEST_CLASS_NAME)
            tags.add(point_of(mean), name, colours[code], point_of(mean - middle), size=12, solid=True)

    def landmarks(self) -> dict[str, Point]:
        """The first class's mean, and the first unseen row that is guessed wrong."""
        model = classifier(self.solution)
        spots = {"mean": point_of(model.mean_places[0])}
        if self._wrong().any():
            spots["mistake"] = point_of(model.held_out_places[self._wrong()][0])
        return spots

    def gesture_at(self, at: Point) -> Gesture | None:
        model = classifier(self.solution)
        for mean, code in zip(model.mean_places, model.learned, strict=True):
            if self.near(at, point_of(mean), _MEAN_RADIUS):
                hint = _("The mean of the examples of “{name}”").format(name=model.classes.titles[code])
                return Gesture(hint=one_line(hint), cursor=Qt.CursorShape.ArrowCursor)
        return super().gesture_at(at)
