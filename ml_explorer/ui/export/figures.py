"""Panels drawn away from the screen: for pictures, vector files, GIFs, thumbnails and handouts."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QCoreApplication, QEvent, QMarginsF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QTableView

from ml_explorer.common import progress
from ml_explorer.common.text import InputError, check_among
from ml_explorer.files.atomic import replacing
from ml_explorer.files.staging import Stage
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.regression.runs import run
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import THEMES, Theme, look, set_look
from ml_explorer.ui.panels import PANELS, needs_of
from ml_explorer.ui.panels.grid import PanelGrid
from ml_explorer.ui.state.store import Store

PICTURE_SUFFIXES = (".png", ".svg", ".pdf", ".gif")
_MOST_PIXELS, _LONGEST_SIDE = 200_000_000, 30_000
_GIF_FRAMES = 40
Size = tuple[int, int]


def usual_size(panels: int) -> Size:
    return (720, 500) if panels <= 1 else (1200, 460) if panels == 2 else (1200, 780)


def check_size(size: Size) -> None:
    if min(size) < 16 or max(size) > _LONGEST_SIDE or size[0] * size[1] > _MOST_PIXELS:
        raise InputError("A picture's sides run from 16 to 30,000 pixels, with 200 million pixels in all.")


@contextmanager
def looking_like(theme: Theme) -> Iterator[None]:
    before = look()
    set_look(theme)
    try:
        yield
    finally:
        set_look(before)


class Figure:
    """Its own store and panels. The layout has the shape of `size`, and is drawn to fill it."""

    def __init__(
        self,
        stage: Stage,
        panel: str = "",
        size: Size | None = None,
        solved: Solution | None = None,
        theme: Theme | None = None,
    ) -> None:
        if panel:
            check_among([panel], PANELS)
        scene = stage.scene.but(view={"panels": (panel,)}) if panel else stage.scene
        usual = usual_size(len(scene.view.panels))
        self.size = size or usual
        check_size(self.size)
        # Larger than usual gives finer detail, not smaller type.
        self._zoom = max(min(self.size[0] / usual[0], self.size[1] / usual[1]), min(1, min(self.size) / 380))
        self.theme = theme or replace(look(), scale=1.0)
        self.store = Store(scene, needs_of)
        self.store.step, self.store.selection, self.store.solution = stage.step, stage.selection, solved
        with looking_like(self.theme):
            self.grid = PanelGrid(self.store)
            self.grid.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            self.grid.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
            self.grid.setWindowFlag(Qt.WindowType.WindowDoesNotAcceptFocus)
            self.grid.setMinimumSize(1, 1)
            self.grid.resize(*(min(round(side / self._zoom), 8000) for side in self.size))
            self.grid.show()
            self.store.resolve(hurry=False)
            self.store.runner.wait()
            for table in self.grid.findChildren(QTableView):
                table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
                table.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            for _pass in range(2):
                QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
                self.grid.show_solution()

    def __enter__(self) -> "Figure":
        return self

    def __exit__(self, *_error: object) -> None:
        self.store.runner.close()
        self.grid.close()
        self.store.setParent(self.grid)
        self.grid.deleteLater()

    @guarded()
    def paint(self, painter: QPainter, box: QRectF) -> None:
        with looking_like(self.theme):
            painter.fillRect(box, QColor(self.theme.paper))
            for panel in self.grid.shown:
                painter.save()
                painter.translate(box.topLeft())
                painter.scale(box.width() / self.grid.width(), box.height() / self.grid.height())
                painter.translate(panel.pos())
                panel.draw_figure(painter)
                painter.restore()

    def image(self) -> QImage:
        image = QImage(*self.size, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self.paint(painter, QRectF(image.rect()))
        return image

    def vector(self, suffix: str) -> bytes:
        buffer, box = QBuffer(), QRect(0, 0, *self.size)
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        device: QSvgGenerator | QPdfWriter
        if suffix == ".svg":
            device = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # Tiny has no clipping
            device.setOutputDevice(buffer)
            device.setSize(QSize(*self.size))
            device.setViewBox(box)
            device.setTitle("ML Explorer")
            device.setDescription("")
        else:
            device = QPdfWriter(buffer)
            device.setPageSize(
                QPageSize(
                    QSizeF(*self.size) * 0.75, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch
                )
            )
            device.setPageMargins(QMarginsF())
        device.setResolution(96)
        with QPainter(device) as painter:
            self.paint(painter, QRectF(box))
        return bytes(buffer.data().data())

    def frames(self) -> Iterator[QImage]:
        """The descent, its first steps one by one."""
        assert self.store.solution
        path = run(self.store.solution)
        last = int(path.steps[path.resting])
        steps = np.unique(np.geomspace(1, last + 1, _GIF_FRAMES).round() - 1).astype(int).tolist()
        if len(steps) * self.size[0] * self.size[1] > _MOST_PIXELS:
            raise InputError("A GIF of this size would be too large. Choose one of at most 1920 × 1080.")
        for step in steps:
            with looking_like(self.theme):
                self.store.go_to(step)
            yield self.image()


def print_theme() -> Theme:
    return THEMES["light"]


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def gif_bytes(frames: list[QImage], pause: int = 1500, pace: int = 130) -> bytes:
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
