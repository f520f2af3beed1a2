"""The fit panel, with what it does differently for a model that classifies."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QMenu

from ml_explorer.common.text import _
from ml_explorer.model.core.scatter import Bounds
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.regression.class_edits import add_classified_point, switch_class
from ml_explorer.model.regression.class_plots import class_marks, plane_names
from ml_explorer.model.regression.classes import classifies
from ml_explorer.model.regression.confusion import confusions_at, resting_confusions
from ml_explorer.model.regression.fit import best_fit, classes
from ml_explorer.model.regression.grouping import colour_names, grouping
from ml_explorer.model.regression.runs import run
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Span, menu_text, shortened
from ml_explorer.ui.panels.plot_panel import Titles
from ml_explorer.ui.panels.regression.classes.confusion import accuracy_text
from ml_explorer.ui.panels.regression.classes.curve import HIGH, LOW, curve_layers
from ml_explorer.ui.panels.regression.classes.gestures import grab_boundary, grab_curve
from ml_explorer.ui.panels.regression.classes.marks import (
    SHAPES,
    class_colour,
    class_titles,
    probability_text,
    row_costs,
)
from ml_explorer.ui.panels.regression.classes.plane import PLANE_LAYERS, inputs_at
from ml_explorer.ui.panels.regression.fit import FitPanel
from ml_explorer.ui.panels.regression.fit_layers import FIT_LAYERS
from ml_explorer.ui.panels.regression.fit_layers.picture import FitPicture
from ml_explorer.ui.panels.regression.layer import Layer, landmark_names_of, shown_layers
from ml_explorer.ui.panels.scatter_panel import ScatterPanel
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.state.store import Store

_SYMBOLS = "●", "▲"
_ROOM_FOR_ACCURACY = 17  # characters
_KEY_ROW, _KEYS_WIDTH = 21, 410  # pixels that the plane leaves for its legend, and that the usual keys take
_LONGEST_LABEL = 8  # characters on a brush's button


def _layers_for(solution: Solution) -> tuple[Layer[FitPicture], ...]:
    """A target that has no two classes is drawn as plain points, with the reason in the headline."""
    scene = solution.scene
    if not classifies(scene.model) or solution.problem([class_marks]):
        return FIT_LAYERS
    return PLANE_LAYERS if plane_names(scene) else curve_layers(by_groups=bool(colour_names(scene)))


def _work(solution: Solution) -> None:
    for layer in _layers_for(solution):
        layer.work(solution)
    if classifies(solution.scene.model):
        solution.problem([resting_confusions])


class ClassifyingFitPanel(FitPanel):
    landmark_names = tuple(
        dict.fromkeys([*FitPanel.landmark_names, *landmark_names_of((*PLANE_LAYERS, *curve_layers(False)))])
    )
    extras = (grouping, best_fit, run, _work)

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.brushes = [self.add_tool("", _("Draw points of this class")) for _side in range(2)]
        self.brushes.reverse()  # tools line up from right to left
        self._brush_group = QButtonGroup(self)
        for brush in self.brushes:
            self._brush_group.addButton(brush)
        self.brushes[0].setChecked(True)
        self.ask_tool = self.add_tool(_("New point"), _("Click in the plot to have a new point classified"))
        self.ask_tool.clicked.connect(partial(self.draw_tool.setChecked, False))
        self.draw_tool.clicked.connect(partial(self.ask_tool.setChecked, False))
        self.draw_tool.toggled.connect(self._show_tools)
        self._tools_shown: object = None
        self._show_tools()

    @property
    def has_classes(self) -> bool:
        return classifies(self.scene.model) and class_marks in self.solution.results

    @property
    def plane(self) -> tuple[str, str] | None:
        return plane_names(self.scene)

    def _show_tools(self) -> None:
        names = classes(self.solution).names(self.scene.data) if self.has_classes else None
        painting = bool(names and self.plane) and self.draw_tool.isChecked()
        asking = bool(names) and self.fitted
        shown = names, painting, asking, look()
        if shown == self._tools_shown:
            return
        self._tools_shown = shown
        self.header.offer_tool(self.ask_tool, asking)
        self.ask_tool.setChecked(self.ask_tool.isChecked() and asking)
        for side, brush in enumerate(self.brushes):
            if names:
                name = shortened(names[side], _LONGEST_LABEL)
                brush.setText(f"{_SYMBOLS[side]} {menu_text(name)}")
                brush.setStyleSheet(f"QToolButton {{ color: {class_colour(side)}; }}")
            self.header.offer_tool(brush, painting)

    def shown_title(self) -> str:
        if not self.scene.view.line:
            return _("Data")
        if self.plane:
            return _("Decision boundary")
        is_curved = self.has_classes or self.scene.model.degree > 1
        return _("Fitted curve") if is_curved else super().shown_title()

    def refresh(self) -> None:
        super().refresh()
        if not self.store.frozen:
            self._show_tools()

    def layers(self) -> list[Layer[FitPicture]]:
        return shown_layers(_layers_for(self.solution), self.solution)

    def titles(self) -> Titles:
        if self.plane:
            return self.column_axis(self.plane[0]), self.column_axis(self.plane[1])
        across, up = super().titles()
        if self.has_classes and self.scene.view.line:  # without the curve, height is only the label
            up = _("probability of {name}").format(name=class_titles(self.solution)[1]), "number"
        return across, up

    def hint_columns(self) -> tuple[str, ...]:
        if not self.has_classes:
            return super().hint_columns()
        return *(self.plane or super().hint_columns()[:1]), classes(self.solution).column

    def bounds(self) -> Bounds | None:
        bounds = super().bounds()
        if bounds and self.has_classes and not self.plane:
            return bounds[0], bounds[1], LOW, HIGH
        if bounds and self.plane:
            left, right, bottom, top = bounds
            crowded = (
                self.scene.model.holdout
                or self.scene.view.samples
                or self.lens.width < look().px(_KEYS_WIDTH)
            )
            keys = look().px(_KEY_ROW) * (2 if crowded else 1)
            return left, right, bottom, top + (top - bottom) * keys / max(self.lens.height - keys, keys)
        return bounds

    def lines_need_reaching(self) -> bool:
        return not self.has_classes and super().lines_need_reaching()

    def caption(self) -> list[Span]:
        if not (self.has_classes and self.fitted) or "confusion" in self.scene.view.panels:
            return super().caption()
        accuracy = accuracy_text(confusions_at(self.solution, self.store.step)[0])
        return [*self.caption_leaving(_ROOM_FOR_ACCURACY), ("    " + accuracy, look().ink)]

    def draw_keys(self, sketch: Sketch, keys: list[Key]) -> None:
        if self.plane:
            sketch.legend(sorted(keys, key=lambda key: key[2] not in SHAPES))
        else:
            super().draw_keys(sketch, keys)

    def row_text(self, row: int) -> str:
        if not self.has_classes:
            return super().row_text(row)
        lines = [ScatterPanel.row_text(self, row)]
        if self.fitted:
            picture = FitPicture(self)
            model = self.scene.model
            cells = self.scene.take((*model.inputs, model.target), np.array([row]))
            cost = _("cost {cost:.3f}").format(cost=row_costs(picture, cells)[0])
            lines.append(f"{probability_text(picture.now.at(cells[0, :-1].tolist()))},  {cost}")
        return "\n".join(lines)

    def column_moves(self, across: float, up: float) -> dict[str, float]:
        """A row keeps its class, however it is dragged."""
        data = self.scene.data
        if self.plane:
            steps = dict(zip(self.plane, (across, up), strict=True))
        elif self.has_classes:
            steps = {self.hint_columns()[0]: across}
        else:
            return super().column_moves(across, up)
        return {name: step for name, step in steps.items() if data.source_name(name) not in data.text_names}

    def with_point(self, scene: Scene, at: Point, start: Point) -> Scene:
        """In the plane it has the brush's class; under the curve, the nearer of 0 and 1."""
        if not self.has_classes:
            return super().with_point(scene, at, start)
        side = int(self.brushes[1].isChecked() if self.plane else at[1] >= 0.5)
        group = {} if self.plane else self._nearest_line(start).group
        return add_classified_point(scene, self.column_moves(*at), side, group)

    def landmarks(self) -> dict[str, Point]:
        if not self.plane:
            return super().landmarks()
        spots = ScatterPanel.landmarks(self)
        for layer in self.layers():
            spots |= layer.landmarks(FitPicture(self))
        return spots

    def _asked_at(self, at: Point) -> Scene:
        """The scene with a new point to classify."""
        if self.plane:
            inputs = inputs_at(self.scene, np.array(at))
        else:
            line = self._nearest_line(at)
            inputs = line.inputs_along(line.now.design, np.array(at[:1]))[0]
        scene = self.store.scene
        return scene.but(view={"predict": tuple(inputs.tolist())}) if np.isfinite(inputs).all() else scene

    def _new_point(self) -> Point | None:
        layers = (layer for layer in self.layers() if "new-point" in layer.landmark_names)
        return next((layer.landmarks(FitPicture(self))["new-point"] for layer in layers), None)

    def gesture_at(self, at: Point) -> Gesture | None:
        if self.has_classes and self.fitted:

            def move(to: Point) -> None:
                self.store.preview(self._asked_at(to))

            if (spot := self._new_point()) and self.near(at, spot):
                return Gesture(_("Classify a point"), _("Drag to move"), move)
            if self.ask_tool.isChecked():
                return Gesture(
                    _("Classify a point"), "", move, lambda: move(at), cursor=Qt.CursorShape.CrossCursor
                )
        return super().gesture_at(at)

    def line_gesture(self, at: Point, reach: float) -> Gesture | None:
        if not self.has_classes:
            return super().line_gesture(at, reach)
        if not self.can_move_line:
            return None
        with np.errstate(all="ignore"):
            if self.plane:
                return grab_boundary(FitPicture(self), at, reach)
            return grab_curve(self._nearest_line(at), at, self._touches_line(at, reach), reach)

    def fill_menu(self, menu: QMenu, at: Point) -> None:
        store = self.store
        if self.has_classes:
            row, rows = self.row_at(at), store.selection
            if row is not None and row not in rows:
                rows = np.array([row])
            if len(rows):
                label = _("Switch class")
                menu.addAction(label, lambda: store.edit(label, switch_class(store.scene, rows)))
        if self.has_classes and self.fitted:
            menu.addAction(
                _("Classify a point here"), lambda: store.edit(_("Classify a point"), self._asked_at(at))
            )
            if self.scene.view.predict:
                removal = _("Remove the new point")
                menu.addAction(removal, lambda: store.edit(removal, store.scene.but(view={"predict": ()})))
        super().fill_menu(menu, at)
