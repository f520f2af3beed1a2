"""Panels drawn away from the screen: for pictures, vector files, GIFs, thumbnails and handouts."""

import io
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TypeGuard

import numpy as np
from PySide6.QtCore import QBuffer, QCoreApplication, QEvent, QMarginsF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QTableView

from ml_explorer.common import progress
from ml_explorer.common.text import InputError, check_among
from ml_explorer.files.atomic import replacing
from ml_explorer.files.staging import Stage
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution, solve
from ml_explorer.model.topics import timeline
from ml_explorer.ui.kit.guard import strictly
from ml_explorer.ui.kit.theme import THEMES, Theme, look, set_look
from ml_explorer.ui.kit.widgets import printable
from ml_explorer.ui.panels import PANELS, needs_of
from ml_explorer.ui.panels.grid import PanelGrid
from ml_explorer.ui.panels.strokes import Stroke, draw_strokes
from ml_explorer.ui.state.store import Store

PICTURE_SUFFIXES = (".png", ".svg", ".pdf", ".gif")
_MOST_PIXELS = 200_000_000
_SHORTEST_SIDE = 16
_LONGEST_SIDE = 30_000
_SMALLEST_LAYOUT = 380  # a picture with a shorter side is laid out at this size, and shrunk
_LARGEST_LAYOUT = 8000
_DOTS_PER_INCH = 96
_POINTS_PER_PIXEL = 72 / _DOTS_PER_INCH
_GIF_FRAMES = 40
# Qt names only this system's font, and by an alias such as "MS Shell Dlg" that other programs do not know.
_OTHER_FONTS = "'Segoe UI', 'Helvetica Neue', Arial, 'DejaVu Sans', sans-serif"
Size = tuple[int, int]  # width and height in pixels


def usual_size(panels: int) -> Size:
    if panels <= 1:
        return 720, 500
    return (1200, 460) if panels == 2 else (1200, 780)


def check_size(size: Size) -> None:
    if min(size) < _SHORTEST_SIDE or max(size) > _LONGEST_SIDE or size[0] * size[1] > _MOST_PIXELS:
        raise InputError("A picture's sides run from 16 to 30,000 pixels, with 200 million pixels in all.")


@contextmanager
def looking_like(theme: Theme) -> Iterator[None]:
    before = look()
    set_look(theme)
    try:
        yield
    finally:
        set_look(before)


@contextmanager
def _drawing() -> Iterator[None]:
    """On screen a panel that fails is left blank. In a file that would pass for the picture, so refuse."""
    try:
        with strictly():
            yield
    except (InputError, MemoryError, progress.Cancelled):
        raise
    except Exception as error:
        why = traceback.format_exception_only(error)[-1].strip()
        raise InputError("The figure could not be drawn ({why}).", why=why) from error


def _layout_size(size: Size, usual: Size) -> QSize:
    """Of the same shape as `size`. Larger than usual gives finer detail, not smaller type."""
    enlargement = min(size[0] / usual[0], size[1] / usual[1])
    least_zoom = min(1, min(size) / _SMALLEST_LAYOUT)
    zoom = max(enlargement, least_zoom)
    width, height = (min(round(side / zoom), _LARGEST_LAYOUT) for side in size)
    return QSize(width, height)


def _with_other_fonts(attribute: re.Match[str]) -> str:
    """In Chinese, Qt names several families, with commas between them."""
    own = ", ".join(f"'{family}'" for family in attribute[1].replace("'", "").split(","))
    return f'font-family="{own}, {_OTHER_FONTS}"'


def _open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def figure_scene(scene: Scene, panel: str) -> Scene:
    """With only this panel, if one is named."""
    if not panel:
        return scene
    check_among([panel], PANELS)
    return scene.but(view={"panels": (panel,)})


def can_be_drawn(solution: Solution | None, scene: Scene) -> TypeGuard[Solution]:
    """It is of this scene, exact, and has all that the panels need."""
    if solution is None or solution.scene != scene or solution.provisional or solution.pending:
        return False
    return not solution.missing([*needs_of(scene), timeline])


def solved_for_figure(scene: Scene, earlier: Solution | None) -> Solution:
    """This may take long, so a window calls it on a worker."""
    if can_be_drawn(earlier, scene):
        return earlier
    with _drawing():
        return solve(scene, [*needs_of(scene), timeline], earlier)


class Figure:
    """Its own store and panels. The layout has the shape of `size`, and is drawn to fill it.

    Unless `solved` can be drawn as it is, the scene is solved first, on the caller's thread.
    """

    def __init__(
        self,
        stage: Stage,
        panel: str = "",
        size: Size | None = None,
        solved: Solution | None = None,
        theme: Theme | None = None,
    ) -> None:
        scene = figure_scene(stage.scene, panel)
        usual = usual_size(len(scene.view.panels))
        self.size = size or usual
        check_size(self.size)
        self.theme = theme or replace(look(), scale=1.0, touch=False)
        self.strokes: tuple[Stroke, ...] = ()  # of the pen
        solution = solved_for_figure(scene, solved)
        self.store = Store(scene, needs_of)
        self.store.step = stage.step
        self.store.selection = stage.selection
        try:
            with _drawing(), looking_like(self.theme):
                self.grid = PanelGrid(self.store)
                self._lay_out(_layout_size(self.size, usual), solution)
        except BaseException:
            self.close()
            raise

    def _lay_out(self, size: QSize, solution: Solution) -> None:
        grid = self.grid
        grid.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        grid.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        grid.setWindowFlag(Qt.WindowType.WindowDoesNotAcceptFocus)
        grid.setMinimumSize(1, 1)
        grid.resize(size)
        grid.show()
        self.store.publish(solution)
        self.store.runner.wait()  # for what the panels themselves begin
        for table in grid.findChildren(QTableView):
            table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for _pass in range(2):  # what the panels show changes their layout, which changes what they show
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            grid.show_solution()

    def __enter__(self) -> "Figure":
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.runner.close()
        if hasattr(self, "grid"):
            self.grid.close()
            self.store.setParent(self.grid)
            self.grid.deleteLater()

    def paint(self, painter: QPainter, box: QRectF) -> None:
        with _drawing(), looking_like(self.theme), np.errstate(all="ignore"):
            painter.fillRect(box, QColor(self.theme.paper))
            painter.save()
            painter.translate(box.topLeft())
            painter.scale(box.width() / self.grid.width(), box.height() / self.grid.height())
            for panel in self.grid.shown:
                painter.save()
                painter.translate(panel.pos())
                panel.draw_figure(painter)
                painter.restore()
            draw_strokes(painter, self.strokes, self.grid)
            painter.restore()

    def image(self) -> QImage:
        image = QImage(*self.size, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self.paint(painter, QRectF(image.rect()))
        return image

    def vector(self, suffix: str) -> bytes:
        return self._svg() if suffix == ".svg" else self._pdf()

    def _svg(self) -> bytes:
        buffer = _open_buffer()
        box = QRect(0, 0, *self.size)
        device = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # Tiny has no clipping
        device.setOutputDevice(buffer)
        device.setSize(box.size())
        device.setViewBox(box)
        device.setTitle("ML Explorer")
        device.setDescription("")
        device.setResolution(_DOTS_PER_INCH)
        with QPainter(device) as painter:
            self.paint(painter, QRectF(box))
        # Qt copies control characters from users' text into the XML, where they are not allowed.
        text = printable(bytes(buffer.data().data()).decode())
        return re.sub(r'font-family="([^"]*)"', _with_other_fonts, text).encode()

    def _pdf(self) -> bytes:
        buffer = _open_buffer()
        device = QPdfWriter(buffer)
        points = QSizeF(*self.size) * _POINTS_PER_PIXEL
        device.setPageSize(QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
        device.setPageMargins(QMarginsF())
        device.setResolution(_DOTS_PER_INCH)
        with QPainter(device) as painter:
            self.paint(painter, QRectF(0, 0, *self.size))
        return bytes(buffer.data().data())

    def frames(self) -> Iterator[QImage]:
        """The descent, its first steps one by one."""
        assert self.store.solution
        shown = timeline(self.store.solution)
        if shown is None:
            raise InputError("These panels show no run, so there is nothing to animate.")
        path = shown.clock
        last = int(path.steps[path.resting])
        steps = np.unique(np.geomspace(1, last + 1, _GIF_FRAMES).round() - 1).astype(int).tolist()
        if shown.dwell > 1 and last < _GIF_FRAMES:  # each step has something to see
            steps = list(range(last + 1))
        if len(steps) * self.size[0] * self.size[1] > _MOST_PIXELS:
            raise InputError("A GIF of this size would be too large. Choose one of at most 1920 × 1080.")
        for place, step in enumerate(steps):
            with _drawing(), looking_like(self.theme):
                self.store.go_to(step)
            frame = self.image()
            progress.report((place + 1) / len(steps))
            yield from [frame] * shown.dwell  # a GIF keeps equal frames as one longer one


def print_theme() -> Theme:
    return THEMES["light"]


def png_bytes(image: QImage) -> bytes:
    buffer = _open_buffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def gif_bytes(frames: list[QImage], pause: int = 1500, pace: int = 130) -> bytes:
    """Each frame stays for `pace` milliseconds, and the last for `pause`."""
    from PIL import Image

    pictures = []
    for place, frame in enumerate(frames):
        progress.report(place / len(frames))
        rgb = frame.convertToFormat(QImage.Format.Format_RGB888)
        pictures.append(
            Image.frombytes(
                "RGB", (rgb.width(), rgb.height()), bytes(rgb.constBits()), "raw", "RGB", rgb.bytesPerLine()
            )
        )
    first, *rest = (picture.quantize(255, dither=Image.Dither.NONE) for picture in pictures)
    file = io.BytesIO()
    first.save(
        file,
        "GIF",
        save_all=True,
        append_images=rest,
        duration=[pace] * len(rest) + [pause] if rest else pause,
        loop=0,
    )
    return file.getvalue()


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def figure_bytes(figure: Figure, suffix: str) -> bytes:
    if suffix == ".gif":
        return gif_bytes(list(figure.frames()))
    return png_bytes(figure.image()) if suffix == ".png" else figure.vector(suffix)
