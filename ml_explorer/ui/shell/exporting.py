"""The Export menu."""

from collections.abc import Callable, Generator
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QSpinBox

from ml_explorer.common.text import InputError, _
from ml_explorer.files.atomic import check_not_source
from ml_explorer.files.scripts import write_script
from ml_explorer.model.core.solution import Solution, solve
from ml_explorer.ui.export import figures
from ml_explorer.ui.export.figures import Figure, Size
from ml_explorer.ui.export.handout import Handout
from ml_explorer.ui.kit.dialogs import choose_destination, show_dialog
from ml_explorer.ui.kit.stepping import Slices
from ml_explorer.ui.kit.widgets import button, column, row
from ml_explorer.ui.shell.workbench import Workbench


def _write(window: Workbench, path: Path, work: Callable[[], object]) -> None:
    sources = window.document.source, window.document.table

    def checked() -> None:
        check_not_source(path, *sources)
        work()

    window.store.write(path, checked)


def write_results(window: Workbench, write: Callable[[Solution, Path], object], path: Path) -> None:
    scene = window.store.history.scene
    _write(window, path, lambda: write(solve(scene), path))


def export_results(
    window: Workbench, write: Callable[[Solution, Path], object], suffix: str, kind: str, tail: str
) -> None:
    suggestion = window.document.suggestion(suffix, tail)
    choose_destination(window, _("Export"), suggestion, kind, lambda path: write_results(window, write, path))


def export_script(window: Workbench, suffix: str, language: str) -> None:
    """It stops at the step on show, so that it prints the numbers on screen."""
    window.playback.pause()
    export_results(window, partial(write_script, step=window.store.step), suffix, language, "_fit")


def _figure(window: Workbench, panel: str, size: Size | None) -> Figure:
    figure = Figure(window.store.stage, panel, size, window.store.solution)
    with figures.looking_like(figure.theme):
        for copy in figure.grid.shown:
            if original := window.grid.panels.get(copy.name):
                copy.look_like(original)
    figure.strokes = window.pen.strokes
    return figure


def copy_figure(window: Workbench, panel: str = "", size: Size | None = None) -> None:
    usual = figures.usual_size(1 if panel else len(window.store.scene.view.panels))
    with _figure(window, panel, size or (2 * usual[0], 2 * usual[1])) as figure:
        QGuiApplication.clipboard().setImage(figure.image())


def save_figure(window: Workbench, path: Path, panel: str = "", size: Size | None = None) -> None:
    def work() -> Generator[None, None, None]:
        suffix, frames = path.suffix.lower(), list[QImage]()
        with _figure(window, panel, size) as figure:
            if suffix in (".svg", ".pdf"):
                content = figure.vector(suffix)
                _write(window, path, lambda: figures.write_bytes(path, content))
                return
            for frame in figure.frames() if suffix == ".gif" else [figure.image()]:
                frames.append(frame)
                yield
        _write(
            window,
            path,
            lambda: figures.write_bytes(
                path, figures.gif_bytes(frames) if suffix == ".gif" else figures.png_bytes(frames[0])
            ),
        )

    Slices(window, work(), window.store.message_sent.emit)


def export_handout(window: Workbench, answers: bool = False) -> None:
    lesson = window.course.lesson
    if lesson is None:
        return

    def work(path: Path) -> Generator[None, None, None]:
        handout = Handout(lesson, window.document.scene if window.course.own_table else None, answers)
        yield from handout.steps()
        content = handout.content
        _write(window, path, lambda: figures.write_bytes(path, content))

    stem = (Path(lesson.name).stem or "lesson") + "-answers" * answers
    suggestion = window.document.suggestion(".pdf").with_name(f"{stem}.pdf")
    choose_destination(
        window,
        _("Export"),
        suggestion,
        "PDF",
        lambda path: Slices(window, work(path), window.store.message_sent.emit),
    )


class FigureDialog(QDialog):
    def __init__(self, window: Workbench) -> None:
        super().__init__(window)
        self._window = window
        self.setWindowTitle(_("Export a figure"))
        self.panel, self.kind, self.wide, self.tall = QComboBox(), QComboBox(), QSpinBox(), QSpinBox()
        self.panel.addItem(_("The whole view"), "")
        for panel in window.grid.shown:
            self.panel.addItem(_(panel.title), panel.name)
        for suffix, text in zip(
            figures.PICTURE_SUFFIXES, ("PNG", "SVG", "PDF", _("GIF of the descent")), strict=True
        ):
            if suffix != ".gif" or window.playback.run:
                self.kind.addItem(text, suffix)
        form = QFormLayout()
        for title, field in (
            (_("What"), self.panel),
            (_("Format"), self.kind),
            (_("Width"), self.wide),
            (_("Height"), self.tall),
        ):
            form.addRow(title, field)
            field.setAccessibleName(title)
        for side in (self.wide, self.tall):
            side.setRange(16, 30_000)
            side.setSuffix(" px")
        self.panel.currentIndexChanged.connect(self._suggest_size)
        self.kind.currentIndexChanged.connect(self._suggest_size)
        self._suggest_size()
        buttons = row(
            button(_("Copy"), self._copy),
            None,
            button(_("Cancel"), self.reject),
            button(_("Save…"), self.save, "primary"),
        )
        self.setLayout(column(form, buttons, gap=10, margin=12))
        show_dialog(self)

    def _suggest_size(self) -> None:
        width, height = figures.usual_size(1 if self.panel.currentData() else len(self._window.grid.shown))
        fineness = 2 if self.kind.currentData() == ".png" else 1
        self.wide.setValue(width * fineness)
        self.tall.setValue(height * fineness)

    def _copy(self) -> None:
        self.accept()
        try:
            copy_figure(self._window, self.panel.currentData(), (self.wide.value(), self.tall.value()))
        except InputError as error:
            self._window.store.message_sent.emit(str(error))

    def save(self) -> None:
        window, panel, size = self._window, self.panel.currentData(), (self.wide.value(), self.tall.value())
        suggestion = window.document.suggestion(self.kind.currentData(), f"-{panel or 'figure'}")
        self.accept()
        choose_destination(
            window,
            _("Export"),
            suggestion,
            self.kind.currentText(),
            lambda path: save_figure(window, path, panel, size),
        )
