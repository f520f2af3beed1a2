"""The dialog that offers the built-in tables, each with a picture of its own rows."""

from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QDialog

from ml_explorer.common.text import _
from ml_explorer.files.samples import REAL_SAMPLES, SAMPLE_NAMES, sample_scene, sample_title
from ml_explorer.model.core.defaults import empty_scene
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution, solve
from ml_explorer.model.data.generators import KINDS
from ml_explorer.model.pca.components import pca_columns
from ml_explorer.model.pca.projection import groups, projected
from ml_explorer.model.pca.rebuilding import pictures
from ml_explorer.model.regression.class_edits import empty_classes_scene
from ml_explorer.model.regression.classes import classifies
from ml_explorer.model.regression.plots import data_points
from ml_explorer.model.topics import TOPICS
from ml_explorer.ui.kit.cards import PICTURE_SHAPE, Card, CardGrid
from ml_explorer.ui.kit.dialogs import show_dialog
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import button, column, row
from ml_explorer.ui.panels.pca.projection import group_styles
from ml_explorer.ui.panels.pca.tiles import Tiles, inked
from ml_explorer.ui.panels.regression.classes.marks import class_styles
from ml_explorer.ui.plot.cloud import Styles
from ml_explorer.ui.plot.framing import padded
from ml_explorer.ui.plot.geometry import Lens
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.shell.workbench import Workbench

# These have no target worth predicting.
_OPENS_IN = {"wine": "pca", "digits": "pca", "cloud": "pca", "clumps": "clustering"}
_SHARPNESS = 2


def _preview(name: str) -> Solution:
    return solve(sample_scene(name), (projected if name == "wine" else data_points, groups, pictures))


def _draw_rows(painter: QPainter, lens: Lens, solution: Solution) -> None:
    positions = (projected if projected in solution.results else data_points)(solution).positions
    grouped = groups(solution)
    theme = look()
    styles = group_styles(grouped) if grouped else Styles([theme.data])
    if classifies(solution.scene.model):
        styles = class_styles(solution)
    bounds = padded(positions.bounds or lens.bounds, lens, equal=False)
    sketch = Sketch(painter, Lens(bounds, lens.width, lens.height))
    for group, colour in enumerate(styles.colours):
        rows = slice(None) if styles.groups is None else styles.groups == group
        radius = 3 if positions.count < 100 else 2.2
        sketch.dots(positions.x[rows], positions.y[rows], faded(colour, 0.9), radius, styles.shapes[group])


def thumbnail(solution: Solution) -> QImage:
    lens = Lens.of_pixels(look().px(170), look().px(170 * PICTURE_SHAPE))
    image = QImage(int(lens.width * _SHARPNESS), int(lens.height * _SHARPNESS), QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_SHARPNESS)
    image.fill(QColor(look().paper))
    with QPainter(image) as painter:
        if shown := pictures(solution):
            tiles = Tiles.fill(QRectF(2, 10, lens.width - 4, lens.height - 20), shown.shape, 2, 10, 0)
            cells = solution.scene.take(pca_columns(solution), np.arange(len(tiles.boxes)))
            tiles.draw(Sketch(painter, lens), inked(cells, shown))
        else:
            _draw_rows(painter, lens, solution)
    return image


def _in_workspace(scene: Scene, workspace: str) -> Scene:
    return scene.but(view={"workspace": workspace, "panels": TOPICS[workspace].first_panels(scene)})


class DataGallery(QDialog):
    """Shows itself. The pictures are filled in as the tables are read."""

    def __init__(self, window: Workbench) -> None:
        super().__init__(window)
        self._window = window
        self.setWindowTitle(_("Data"))
        self.grid = CardGrid()
        self.cards: dict[str, Card] = {}
        for name in SAMPLE_NAMES:
            real = name in REAL_SAMPLES
            if name == SAMPLE_NAMES[0] or (not real and len(self.cards) == len(REAL_SAMPLES)):
                self.grid.add_heading(_("Published data") if real else _("Generated data, with sliders"))
            self.cards[name] = self.grid.add_card(None, sample_title(name), "", partial(self._choose, name))
        self.open_button = button(_("Open a file…"), self._open_file, "primary")
        self.empty_button = button(_("Empty canvas"), self._start_empty, hint=_("Draw your own points"))
        self.classes_button = button(
            _("Empty canvas, two classes"), self._start_classes, hint=_("Paint two classes to be told apart")
        )
        buttons = row(
            self.open_button, self.empty_button, self.classes_button, None, button(_("Close"), self.reject)
        )
        self.setLayout(column(self.grid, buttons, gap=10, margin=12))
        runner = window.store.runner
        runner.submit("gallery", lambda: [_preview(name) for name in SAMPLE_NAMES], self._show_previews)
        self.finished.connect(lambda: runner.cancel("gallery"))
        self.resize(self.sizeHint())  # left to itself, a dialog takes two thirds of the screen at most
        show_dialog(self)
        self.grid.cards[0].setFocus()

    def _show_previews(self, solutions: list[Solution]) -> None:
        for card, solution in zip(self.cards.values(), solutions, strict=True):
            data = solution.scene.data
            size = _("{rows:,} rows, {columns:,} columns.").format(rows=len(data), columns=len(data.columns))
            card.set_picture(thumbnail(solution))
            card.set_text(f"{size}\n{data.credit}")

    def _choose(self, name: str) -> None:
        workspace = self._window.store.scene.view.workspace
        if (
            workspace not in _OPENS_IN.values()
            or name == "clumps"
            or (name in KINDS and KINDS[name].boundary_degree)
        ):
            workspace = _OPENS_IN.get(name, "regression")
        self.accept()
        if name not in REAL_SAMPLES:
            self._window.course.leave()  # a lesson takes up only real tables, and would keep its own
        self._window.document.load(lambda: _in_workspace(sample_scene(name), workspace), sample_title(name))

    def _open_file(self) -> None:
        self.accept()
        self._window.commands["open"].trigger()

    def _start_empty(self) -> None:
        self.accept()
        self._window.document.replace(empty_scene())

    def _start_classes(self) -> None:
        self.accept()
        self._window.document.replace(empty_classes_scene())
