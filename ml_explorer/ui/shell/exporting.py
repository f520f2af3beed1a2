"""The Export menu."""

from collections.abc import Callable, Generator, Hashable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QSpinBox

from ml_explorer.common.text import InputError, _
from ml_explorer.files.atomic import check_not_source
from ml_explorer.files.scripts import write_script
from ml_explorer.model.core.solution import Solution, solve
from ml_explorer.model.lessons.lesson import Lesson
from ml_explorer.ui.export import figures
from ml_explorer.ui.export.figures import Figure, Size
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


def _saving(path: Path) -> str:
    return _("Saving {name}…").format(name=path.name)


def _draw_in_slices(window: Workbench, path: Path, work: Generator[None, None, None]) -> None:
    runner = window.store.runner
    job = runner.follow(("write", path), _saving(path))
    slices = Slices(window, work, window.store.message_sent.emit, job.progress)
    slices.stopped.connect(lambda: runner.stop_following(job))


def _once_solved(
    window: Workbench,
    panel: str,
    size: Size | None,
    lane: Hashable,
    title: str,
    then: Callable[[Callable[[], Figure]], None],
) -> None:
    """Gives `then` a way to make the figure of what is on show now. Any solving is left to a worker."""
    store = window.store
    stage = store.stage
    shown = store.solution
    strokes = window.pen.strokes
    scene = figures.figure_scene(stage.scene, panel)
    history = store.history

    def make_figure(solution: Solution) -> Figure:
        figure = Figure(stage, panel, size, solution)
        figure.strokes = strokes
        if store.history is history and not store.switching:  # or the zoom belongs to other data
            with figures.looking_like(figure.theme):
                for copy in figure.grid.shown:
                    if original := window.grid.panels.get(copy.name):
                        copy.look_like(original)
        return figure

    def solved(solution: Solution) -> None:
        then(partial(make_figure, solution))

    if figures.can_be_drawn(shown, scene):
        solved(shown)
    else:
        store.runner.submit(lane, lambda: figures.solved_for_figure(scene, shown), solved, title=title)


def copy_figure(window: Workbench, panel: str = "", size: Size | None = None) -> None:
    def copy(make_figure: Callable[[], Figure]) -> None:
        try:
            with make_figure() as figure:
                QGuiApplication.clipboard().setImage(figure.image())
        except InputError as error:
            window.store.message_sent.emit(str(error))
        else:
            window.store.confirmed.emit(_("Picture copied"))

    width, height = figures.usual_size(1 if panel else len(window.store.scene.view.panels))
    window.store.runner.cancel("copy")
    _once_solved(window, panel, size or (2 * width, 2 * height), "copy", _("Copying the picture…"), copy)


def save_figure(window: Workbench, path: Path, panel: str = "", size: Size | None = None) -> None:
    suffix = path.suffix.lower()

    def draw(make_figure: Callable[[], Figure]) -> Generator[None, None, None]:
        encode: Callable[[], bytes]  # on a worker
        with make_figure() as figure:
            if suffix == ".gif":
                frames: list[QImage] = []
                for frame in figure.frames():
                    frames.append(frame)
                    yield
                encode = partial(figures.gif_bytes, frames)
            elif suffix in (".svg", ".pdf"):
                encode = partial(bytes, figure.vector(suffix))
            else:
                encode = partial(figures.png_bytes, figure.image())
        _write(window, path, lambda: figures.write_bytes(path, encode()))

    def begin(make_figure: Callable[[], Figure]) -> None:
        _draw_in_slices(window, path, draw(make_figure))

    _once_solved(window, panel, size, ("write", path), _saving(path), begin)


def save_handout(window: Workbench, lesson: Lesson, path: Path, answers: bool) -> None:
    from ml_explorer.ui.export.handout import Handout

    def work() -> Generator[None, None, None]:
        handout = Handout(lesson, window.document.scene if window.course.own_table else None, answers)
        yield from handout.steps(window.store.runner.waiting_for)
        content = handout.content
        _write(window, path, lambda: figures.write_bytes(path, content))

    _draw_in_slices(window, path, work())


def export_handout(window: Workbench, answers: bool = False) -> None:
    lesson = window.course.lesson
    if lesson is None:
        return
    stem = (Path(lesson.name).stem or "lesson") + ("-answers" if answers else "")
    suggestion = window.document.suggestion(".pdf").with_name(f"{stem}.pdf")
    choose_destination(
        window, _("Export"), suggestion, "PDF", lambda path: save_handout(window, lesson, path, answers)
    )


class FigureDialog(QDialog):
    def __init__(self, window: Workbench) -> None:
        super().__init__(window)
        self._window = window
        self.setWindowTitle(_("Export a figure"))
        self.panel = QComboBox()
        self.kind = QComboBox()
        self.wide = QSpinBox()
        self.tall = QSpinBox()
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
        copy_figure(self._window, self.panel.currentData(), (self.wide.value(), self.tall.value()))

    def save(self) -> None:
        window = self._window
        panel = self.panel.currentData()
        size = (self.wide.value(), self.tall.value())
        suggestion = window.document.suggestion(self.kind.currentData(), f"-{panel or 'figure'}")
        self.accept()
        choose_destination(
            window,
            _("Export"),
            suggestion,
            self.kind.currentText(),
            lambda path: save_figure(window, path, panel, size),
        )
