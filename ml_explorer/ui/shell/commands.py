"""What the menu entries and keys do, where that takes more than one call."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from ml_explorer.common.arrays import NO_ROWS
from ml_explorer.common.text import _
from ml_explorer.files import lessons, scene_file
from ml_explorer.files.tables.options import SUFFIXES
from ml_explorer.model.regression.edits import add_point
from ml_explorer.ui.kit.dialogs import choose_file
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.panels.regression.fit import FitPanel
from ml_explorer.ui.shell.workbench import Workbench


def _kind(title: str, *suffixes: str) -> str:
    return f"{title} ({' '.join('*' + suffix for suffix in suffixes)})"


def open_file(window: Workbench) -> None:
    kind = _kind(_("Tables, scenes and lessons"), *SUFFIXES, scene_file.SUFFIX, lessons.SUFFIX)
    choose_file(window, _("Open"), [kind], window.open, window.document.source)


def import_file(window: Workbench) -> None:
    choose_file(
        window,
        _("Import a table"),
        [_kind(_("Tables"), *SUFFIXES)],
        window.document.preview,
        window.document.source,
    )


def open_lesson(window: Workbench) -> None:
    choose_file(window, _("Open a lesson file…"), [_kind(_("Lessons"), lessons.SUFFIX, ".toml")], window.open)


def choose_sample(window: Workbench) -> None:
    from ml_explorer.ui.shell.data_gallery import DataGallery  # dialogs are imported late, for a quick start

    DataGallery(window)


def choose_lesson(window: Workbench) -> None:
    from ml_explorer.ui.shell.lesson_gallery import LessonGallery

    LessonGallery(window)


def check_run(window: Workbench) -> None:
    from ml_explorer.ui.panels.regression.check_dialog import CheckDialog

    CheckDialog(window, window.store)


def save_progress(window: Workbench) -> None:
    from ml_explorer.ui.shell import lesson_gallery

    lesson_gallery.save_progress(window)


def go_to_next_miss(window: Workbench) -> None:
    if window.course.journal.misses():
        window.course.go_to_next_miss()
    else:
        window.store.confirmed.emit(_("You have missed nothing."))


def write_lesson(window: Workbench) -> None:
    from ml_explorer.ui.shell.editor.dialog import open_editor

    open_editor(window)


def edit_copy(window: Workbench) -> None:
    """Of the lesson on show, at its step. One without a name is the draft itself."""
    course = window.course
    if course.lesson and course.lesson.name:
        window.draft.take_copy(course.lesson, course.place, lambda: write_lesson(window))
    else:
        write_lesson(window)


def paste(window: Workbench) -> None:
    window.document.open(QGuiApplication.clipboard().text())


def save(window: Workbench, ask_where: bool = False) -> None:
    """In a lesson it saves a copy of what is on show, and the user's own work stays as it is."""
    document = window.document
    scene = window.store.history.scene
    if window.course.lesson:
        document.save_copy(
            scene.but(view=scene.view.freed()), Path(window.course.lesson.name).stem or "lesson"
        )
    elif ask_where:
        document.save_as()
    else:
        document.save()


def enlarge(window: Workbench) -> None:
    """The panel that last had the pointer or the keyboard, or else the first."""
    grid = window.grid
    candidates = [panel for panel in grid.shown if panel.name == grid.latest] or grid.shown
    if candidates:
        grid.toggle_enlarged(candidates[0].name)
        candidates[0].setFocus()


def next_panel(window: Workbench) -> None:
    shown = window.grid.shown
    if shown:
        focused = next((place for place, panel in enumerate(shown) if panel.hasFocus()), -1)
        shown[(focused + 1) % len(shown)].setFocus(Qt.FocusReason.TabFocusReason)


def reset_zoom(window: Workbench) -> None:
    for panel in window.grid.shown:
        if isinstance(panel, PlotPanel):
            panel.reset_zoom()


def add_row(window: Workbench) -> None:
    """In the middle of the fit panel, or else at the columns' means."""
    store = window.store
    scene = store.history.scene
    fit = next((panel for panel in window.grid.shown if isinstance(panel, FitPanel) and panel.ready), None)
    if fit and store.up_to_date:
        middle = fit.lens.data((fit.lens.width / 2, fit.lens.height / 2))
        store.edit(_("Add points"), fit.with_point(scene, middle, middle))
    else:
        store.edit(_("Add points"), add_point(scene, {}))
    store.select(np.array([store.scene.data.size - 1]))


def step(window: Workbench, by: int) -> None:
    """The clicker: through the lesson, or else through the descent."""
    if window.presenter.blank.isVisible():
        window.presenter.blank.lift()
    elif window.course.lesson and by > 0:
        window.course.forward()
    elif window.course.lesson:
        window.course.back()
    else:
        window.playback.step_by(by)


def escape(window: Workbench) -> None:
    """Backs out of one thing, the most passing first."""
    store = window.store
    if window.presenter.blank.isVisible():
        window.presenter.blank.lift()
    elif store.frozen or store.scene != store.history.scene:
        store.revert()
    elif window.pen.nib:
        window.pen.put_down()
    elif window.status.cancel_slow_work():
        pass
    elif window.grid.enlarged:
        window.grid.toggle_enlarged(window.grid.enlarged)
    elif window.presenter.on:
        window.presenter.toggle()
    else:
        store.select(NO_ROWS)
        window.status.dismiss()
