"""One table of commands feeds the menus, the keys and the help."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ml_explorer.common.text import _, later
from ml_explorer.files.spreadsheets import write_data, write_history
from ml_explorer.model.core.defaults import empty_scene
from ml_explorer.model.topics import tabs, topic_of
from ml_explorer.ui.lessons.glossary_view import GlossaryDialog
from ml_explorer.ui.panels.scatter_panel import delete_rows
from ml_explorer.ui.shell import commands, exporting
from ml_explorer.ui.shell.help import show_about, show_keys
from ml_explorer.ui.shell.reporting import show_details
from ml_explorer.ui.shell.workbench import Workbench

FILE = later("File")
EXPORT = later("Export")
EDIT = later("Edit")
VIEW = later("View")
RUN = later("Steps")
LESSONS = later("Lessons")
HELP = later("Help")


@dataclass(frozen=True)
class Action:
    """A command. `menu` and `text` are marked with `later`."""

    name: str
    menu: str  # none: a key alone
    text: str
    run: Callable[[Workbench], object]
    keys: tuple[str, ...] = ()
    enabled: Callable[[Workbench], object] = lambda window: True
    starts_group: bool = False  # a line is drawn above it in the menu


def _runs(window: Workbench) -> bool:
    return window.playback.run is not None


def _shows_rows(window: Workbench) -> bool:
    scene = window.store.scene
    return topic_of(scene).shows_table or scene.view.shows("fit", "table")


def _in_lesson(window: Workbench) -> bool:
    return window.course.lesson is not None


def _listed_keys() -> list[tuple[tuple[str, ...], str]]:
    """Those that no menu shows come first."""
    ordered = sorted(ACTIONS, key=lambda action: bool(action.menu))
    return [(action.keys, action.text) for action in ordered if action.keys]


ACTIONS: tuple[Action, ...] = (
    Action("new", FILE, later("Empty canvas"), lambda w: w.document.replace(empty_scene()), ("Ctrl+N",)),
    Action("open", FILE, later("Open…"), commands.open_file, ("Ctrl+O",)),
    Action("import", FILE, later("Import with options…"), commands.import_file, ("Ctrl+Shift+O",)),
    Action(
        "reimport",
        FILE,
        later("Read this table differently…"),
        lambda w: w.document.preview(w.document.source or ""),
        enabled=lambda w: w.document.source and not w.document.path,
    ),
    Action("gallery", FILE, later("Sample data…"), commands.choose_sample, ("Ctrl+D",)),
    Action("save", FILE, later("Save"), commands.save, ("Ctrl+S",), starts_group=True),
    Action("save-as", FILE, later("Save as…"), lambda w: commands.save(w, True), ("Ctrl+Shift+S",)),
    Action("quit", FILE, later("Quit"), lambda w: w.close(), ("Ctrl+Q",), starts_group=True),
    Action(
        "undo",
        EDIT,
        later("Undo"),
        lambda w: w.pen.undo() if w.pen.nib else w.store.undo(),
        ("Ctrl+Z",),
        lambda w: w.pen.can_undo if w.pen.nib else w.store.history.undo_label is not None,
    ),
    Action(
        "redo",
        EDIT,
        later("Redo"),
        lambda w: w.store.redo(),
        ("Ctrl+Shift+Z", "Ctrl+Y"),
        lambda w: w.store.history.redo_label is not None,
    ),
    Action(
        "paste", EDIT, later("Paste cells as a new table"), commands.paste, ("Ctrl+V",), starts_group=True
    ),
    Action(
        "select-all",
        EDIT,
        later("Select all points"),
        lambda w: w.store.select(w.store.scene.data.rows()),
        ("Ctrl+A",),
        _shows_rows,
        starts_group=True,
    ),
    Action("add", EDIT, later("Add a point"), commands.add_row, ("Ins", "A"), _shows_rows),
    Action(
        "delete",
        EDIT,
        later("Delete points"),
        lambda w: delete_rows(w.store, w.store.selection),
        ("Del", "Backspace"),
        lambda w: len(w.store.selection) and _shows_rows(w),
    ),
    *(
        Action(name, VIEW, topic.title, partial(Workbench.switch_to, workspace=name), (f"Ctrl+{place}",))
        for place, (name, topic) in enumerate(tabs().items(), 1)
    ),
    Action(
        "enlarge", VIEW, later("Enlarge or restore this panel"), commands.enlarge, ("F",), starts_group=True
    ),
    Action("next-panel", VIEW, later("Next panel"), commands.next_panel, ("F6",)),
    Action("reset-zoom", VIEW, later("Reset zoom"), commands.reset_zoom, ("Ctrl+0",)),
    Action(
        "present",
        VIEW,
        later("Present"),
        lambda w: w.presenter.toggle(),
        ("F5", "Shift+F5", "F11"),
        starts_group=True,
    ),
    Action(
        "blank",
        VIEW,
        later("Blank the screen"),
        lambda w: w.presenter.toggle_blank(),
        ("B", "."),
        lambda w: w.presenter.on,
    ),
    Action("next-theme", "", later("Next theme"), lambda w: w.appearance.next_theme(), ("Ctrl+T",)),
    Action(
        "halo",
        "",
        later("Highlight the pointer when presenting"),
        lambda w: w.appearance.change(pointer_highlight=not w.appearance.preferences.pointer_highlight),
        ("L",),
        lambda w: w.presenter.on,
    ),
    Action("larger", VIEW, later("Larger text"), lambda w: w.appearance.resize_text(1), ("Ctrl++", "Ctrl+=")),
    Action("smaller", VIEW, later("Smaller text"), lambda w: w.appearance.resize_text(-1), ("Ctrl+-",)),
    Action("touch", VIEW, later("Larger or smaller controls, for touch"), lambda w: w.touch.toggle()),
    Action("pen", VIEW, later("Pen"), lambda w: w.pen.toggle("pen"), ("Ctrl+P",), starts_group=True),
    Action("highlighter", VIEW, later("Highlighter"), lambda w: w.pen.toggle("highlighter"), ("Ctrl+I",)),
    Action(
        "wipe",
        VIEW,
        later("Wipe off the pen's marks"),
        lambda w: w.pen.clear(),
        ("E",),
        lambda w: w.pen.strokes,
    ),
    Action("play", RUN, later("Play or pause"), lambda w: w.playback.toggle(), ("Space",), _runs),
    Action("step-on", RUN, later("One step forward"), lambda w: w.playback.step_by(1), ("]",), _runs),
    Action("step-back", RUN, later("One step back"), lambda w: w.playback.step_by(-1), ("[",), _runs),
    Action("first", RUN, later("First step"), lambda w: w.playback.seek(0), ("Home",), _runs),
    Action("last", RUN, later("Last step"), lambda w: w.playback.to_end(), ("End",), _runs),
    Action(
        "check",
        RUN,
        later("Check my run…"),
        commands.check_run,
        ("Ctrl+K",),
        starts_group=True,
    ),
    Action(
        "figure",
        EXPORT,
        later("Figure or GIF…"),
        exporting.FigureDialog,
        ("Ctrl+E",),
    ),
    Action(
        "copy-view",
        EXPORT,
        later("Copy the view as a picture"),
        exporting.copy_figure,
        ("Ctrl+Shift+C",),
    ),
    Action(
        "export-data",
        EXPORT,
        later("Data with predictions and scores…"),
        lambda w: exporting.export_results(w, write_data, ".csv", "CSV", "-results"),
        starts_group=True,
    ),
    Action(
        "export-history",
        EXPORT,
        later("θ and J history…"),
        lambda w: exporting.export_results(w, write_history, ".csv", "CSV", "-history"),
        enabled=_runs,
    ),
    Action(
        "export-numpy",
        EXPORT,
        later("numpy script…"),
        lambda w: exporting.export_script(w, ".py", "Python"),
        starts_group=True,
    ),
    Action(
        "export-octave",
        EXPORT,
        later("Octave script…"),
        lambda w: exporting.export_script(w, ".m", "Octave"),
    ),
    Action(
        "handout",
        EXPORT,
        later("This lesson as a worksheet…"),
        exporting.export_handout,
        enabled=_in_lesson,
        starts_group=True,
    ),
    Action(
        "handout-answers",
        EXPORT,
        later("This lesson with its answers…"),
        lambda w: exporting.export_handout(w, answers=True),
        enabled=_in_lesson,
    ),
    Action(
        "lessons",
        LESSONS,
        later("All lessons…"),
        commands.choose_lesson,
        ("Ctrl+L",),
    ),
    Action("glossary", LESSONS, later("Glossary"), lambda w: GlossaryDialog(w, w.course)),
    Action("next-miss", LESSONS, later("Back to what I missed"), commands.go_to_next_miss),
    Action("save-progress", LESSONS, later("Save my progress as CSV…"), commands.save_progress),
    Action("open-lesson", LESSONS, later("Open a lesson file…"), commands.open_lesson),
    Action("write-lesson", LESSONS, later("Write your own…"), commands.write_lesson),
    Action("edit-copy", LESSONS, later("Edit a copy…"), commands.edit_copy, enabled=_in_lesson),
    Action(
        "reset-step",
        LESSONS,
        later("Put this step back as it began"),
        lambda w: w.course.go_to(w.course.place),
        ("R",),
        _in_lesson,
        True,
    ),
    Action(
        "leave-lesson",
        LESSONS,
        later("Leave the lesson"),
        lambda w: w.course.leave(),
        ("Ctrl+W",),
        _in_lesson,
    ),
    Action("keys", HELP, later("Keys and gestures"), lambda w: show_keys(w, _listed_keys()), ("?", "F1")),
    Action("details", HELP, later("Details for a report…"), show_details),
    Action("about", HELP, later("About ML Explorer"), show_about),
    Action(
        "next",
        "",
        later("Next step of the lesson, or of the run"),
        lambda w: commands.step(w, 1),
        ("PgDown", "Right", "Down"),
    ),
    Action(
        "previous",
        "",
        later("Previous step of the lesson, or of the run"),
        lambda w: commands.step(w, -1),
        ("PgUp", "Left", "Up"),
    ),
    Action("escape", "", later("Cancel a drag or slow work; leave Present mode"), commands.escape, ("Esc",)),
)


def action_text(action: Action, window: Workbench) -> str:
    history = window.store.history
    undone = later("Pen") if window.pen.nib else history.undo_label
    what = {"undo": undone, "redo": history.redo_label}.get(action.name)
    return _("{command}: {edit}").format(command=_(action.text), edit=_(what)) if what else _(action.text)
