"""Seeded random actions on a real window. A long run: `python -m tests.ui.monkey 100000 [SEED]`.

Panels, controls, commands and lessons are taken from the program's own lists, so new ones are walked too.
"""

import ctypes
import gc
import os
import random
import sys
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

import msgspec
import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QSlider,
    QSpinBox,
    QWidget,
)

from ml_explorer.common.notation import NOTATIONS
from ml_explorer.files.course import COURSE
from ml_explorer.files.lessons import built_in
from ml_explorer.files.samples import SAMPLE_NAMES, sample_scene
from ml_explorer.model.core.defaults import empty_scene, new_scene
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.data.cellwise import source_of
from ml_explorer.model.pca.components import components
from ml_explorer.model.regression.edits import toggle_panel
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.runs import run
from ml_explorer.ui.panels import PANELS, WORKSPACES, needs_by_panel
from ml_explorer.ui.plot.motion import MILLISECONDS, Motion
from ml_explorer.ui.shell import exporting
from ml_explorer.ui.shell.actions import ACTIONS
from ml_explorer.ui.shell.views import fill_with_views
from ml_explorer.ui.shell.window import MainWindow
from ml_explorer.ui.state import collector
from tests.driver import NO_KEY, Driver
from tests.oracles import dataset
from tests.ui.monkey_hands import Hands

SIZE = (900, 560)  # painting is most of the cost
# These open a dialog or build the window again, which takes as long as dozens of other actions.
SLOW_COMMANDS = (
    *("gallery", "lessons", "glossary", "keys", "about", "details", "figure", "check", "write-lesson"),
    *("new", "paste", "copy-view", "present", "next-theme", "larger", "smaller", "touch"),
    *("open", "import", "reimport", "save-as", "open-lesson", "save-progress", "handout", "handout-answers"),
    *("export-data", "export-history", "export-numpy", "export-octave"),
)
NEVER = ("quit", "save", "pen", "highlighter")  # `close`, `open_file` and `pen` do these
COMMANDS = (
    *(action.name for action in ACTIONS if action.name not in SLOW_COMMANDS + NEVER),
    *("undo", "undo", "regression", "next", "next", "escape"),
)
KEYS = [
    getattr(Qt.Key, f"Key_{name}")
    for name in ("N", "P", "H", "Up", "Down", "Left", "Right", "Return", "Plus", "Minus", "0", "Tab")
]
EXTREMES = ("0", "-1", "1e300", "1e-300", "1e15", "abc", "", "3, 4", "0.5", "2", "1/3", "nan", "<b>")
CONTROLS = (QAbstractButton, QComboBox, QSlider, QSpinBox, QLineEdit, QAbstractItemView)


class _Heap(ctypes.Structure):
    _fields_ = (("counts", ctypes.c_size_t * 10),)


def allocated():
    """Bytes in use, without the free memory that glibc keeps for each thread it has seen."""
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = _Heap
    counts = mallinfo().counts
    return counts[4] + counts[7]


class Monkey(Hands):
    def __init__(self, seed, folder):
        super().__init__(
            random.Random(seed), Driver(MainWindow(sample_scene("house-prices"), language="en"), SIZE)
        )
        self.rng = np.random.default_rng(seed)
        self.folder = Path(folder)
        self.seconds, self.counts = Counter(), Counter()  # of each kind of action
        self.seen = set()  # the panels that have been on show
        self._checked = None
        weights = {
            **{self.drag: 18, self.hover: 8, self.wheel: 3, self.zoom: 2, self.key: 8, self.fingers: 5},
            **{self.pen: 2, self.context_menu: 2, self.command: 16, self.control: 20, self.cell: 2},
            **{self.panel: 5, self.view: 2, self.table: 2, self.lesson: 1.5, self.activity: 4},
            **{self.transition: 2, self.resize: 0.5, self.open_file: 0.5, self.cancel: 2},
            **{self.look: 0.2, self.dialog: 0.4, self.export: 0.1, self.close: 0.1},
        }
        self.actions, self.weights = list(weights), list(weights.values())

    def interrupt(self):
        if self.random.random() < 0.08:
            actions = [self.command, self.key, self.table, self.lesson, self.look, self.close]
            self.random.choices(actions, [10, 5, 2, 2, 0.5, 0.5])[0]()
            QApplication.processEvents()

    def command(self):
        self.app.window.commands[self.random.choice(COMMANDS)].trigger()

    def control(self):
        window = self.app.window
        places = (
            window.sidebar,
            window.sidebar,
            window.grid,
            window.status,
            window.top_bar,
            window.welcome_band,
        )
        self._work_a_control(self.random.choice([place for place in places if place.isVisible()]))

    def activity(self):
        """Answers, hints, solutions, derivations and the way on, for the student and the presenter."""
        window = self.app.window
        if not window.course.lesson:
            self.control()
            return
        places = window.band, window.reader, window.top_bar, window.console
        self._work_a_control(self.random.choice([place for place in places if place and place.isVisible()]))

    def _work_a_control(self, place):
        found = [each for each in place.findChildren(QWidget) if isinstance(each, CONTROLS)]
        # Qt's file dialog answers a wrong name with a message that waits for a click.
        found = [each for each in found if not isinstance(each.window(), QFileDialog)]
        widget = self.random.choice(
            [each for each in found if each.isVisible() and each.isEnabled()] or [None]
        )
        if isinstance(widget, QAbstractButton):
            menu = hasattr(widget, "menu") and widget.menu()
            self._choose_from(menu) if menu else widget.click()
        elif isinstance(widget, QComboBox) and widget.count():
            widget.setCurrentIndex(self.random.randrange(widget.count()))
            widget.activated.emit(widget.currentIndex())
        elif isinstance(widget, QSlider):
            # The last stops of the size slider are slow, not different.
            top = widget.maximum() - 2 * (widget.parent().objectName() == "control:size")
            widget.setValue(self.random.randint(0, max(top, 0)))
        elif isinstance(widget, QSpinBox):
            widget.setValue(self.random.choice([0, 1, 2, 3, 40, 2500]))
        elif isinstance(widget, QLineEdit) and not isinstance(widget.parent(), QAbstractSpinBox):
            self._type_in(widget)
        elif isinstance(widget, QAbstractItemView):
            self._work_a_list(widget)

    def _type_in(self, box):
        box.selectAll()
        QTest.keyClicks(box, self.random.choice(EXTREMES) + "\r")

    def _work_a_list(self, view):
        """Clicks a cell or an entry, and types in it if it allows that."""
        QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, NO_KEY, self.point_in(view.viewport()))
        QTest.keyClick(view, Qt.Key.Key_F2)
        for editor in view.findChildren(QLineEdit):
            if editor.isVisible() and editor.hasFocus():
                self._type_in(editor)

    def _choose_from(self, menu):
        menu.aboutToShow.emit()
        entries = [each for each in menu.actions() if each.isEnabled() and not each.isSeparator()]
        if entries:
            entry = self.random.choice(entries)
            self._choose_from(entry.menu()) if entry.menu() else entry.trigger()

    def context_menu(self):
        self.right_click()
        if isinstance(menu := QApplication.activePopupWidget(), QMenu):
            self._choose_from(menu)

    def key(self):
        if panel := self.random.choice(self.app.window.grid.shown or [None]):
            panel.setFocus()
            held = self.random.choice([NO_KEY, Qt.KeyboardModifier.ShiftModifier])
            QTest.keyClick(panel, self.random.choice(KEYS), held)

    def panel(self):
        """One that has had nothing to show so far gets a table that may suit it."""
        scene = self.app.scene
        unseen = sorted(set(PANELS) - self.seen) if self.random.random() < 0.5 else ()
        if unseen:
            name = self.random.choice(unseen)
            workspace = next((key for key, each in WORKSPACES.items() if PANELS[name] in each.panels), "pca")
            scene = sample_scene(self.random.choice(["penguins", "digits", "two-classes"]))
            self.app.window.document.adopt(scene.but(view={"workspace": workspace, "panels": (name,)}))
        else:
            names = scene.view.panels if len(scene.view.panels) > 3 else sorted(PANELS)
            self.app.store.edit("panel", toggle_panel(scene, self.random.choice(names)))

    def view(self):
        menu = QMenu(self.app.window)
        fill_with_views(menu, store=self.app.store)
        self._choose_from(menu)
        menu.deleteLater()

    def transition(self):
        """An animated change, painted part of the way, with another action before it has ended."""
        appearance = self.app.window.appearance
        appearance.change_for_now(animate=True)
        for _ in range(2):
            self.random.choice([self.command, self.control, self.activity, self.view, self.drag])()
            self.settle()
            for motion in self.app.window.findChildren(Motion):
                if motion.under_way:
                    motion.setCurrentTime(self.random.randrange(MILLISECONDS))
            QApplication.processEvents()
        appearance.change_for_now(animate=False)

    def cancel(self):
        """As when a solve is slow: what is ready is shown, and then the user may give up."""
        self.random.choice([self.table, self.view, self.control, self.panel])()
        store = self.app.store
        by_panel = list(needs_by_panel(store.scene).values())
        quick = self.random.sample(by_panel, self.random.randint(0, len(by_panel)))
        partly = solve(store.scene, [need for needs in quick for need in needs])
        partly = partly.so_far(store.needs(store.scene))
        store.publish(partly)
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self.app.window.repaint()
        # The window's own thread has not taken on any of the slow work.
        taken_on = [need.__name__ for need in partly.pending - partly.missing(partly.pending)]
        assert not taken_on, taken_on
        if "solve" in store.runner.running:
            self.random.choice([store.give_up, self.drag, self.key, self.control])()

    def _odd_scene(self):
        rows, rng = self.random.choice([1, 2, 3, 12, 12, 3000]), self.rng
        makers = (
            lambda: rng.normal(size=rows) * 10.0 ** rng.choice([-300, -150, -15, 0, 0, 0, 15, 140, 300]),
            lambda: 1.7e15 + np.arange(rows),
            lambda: np.full(rows, rng.choice([0, 14.62])),
            lambda: np.where(rng.random(rows) < 0.4, np.nan, rng.integers(0, 3, rows)),
            lambda: rng.normal(size=rows),
        )
        return new_scene(
            dataset(**{f"<i>c{j}": self.random.choice(makers)() for j in range(self.random.randint(1, 5))})
        )

    def table(self):
        makers = (
            [self._odd_scene] * 3
            + [empty_scene]
            + [lambda: sample_scene(self.random.choice(SAMPLE_NAMES))] * 3
        )
        scene = self.random.choice(makers)()
        view = self.app.scene.view
        self.app.window.document.adopt(scene.but(view={"panels": view.panels, "workspace": view.workspace}))

    def cell(self):
        scene = self.app.scene
        if len(scene.data) and not self.app.store.frozen:
            name = scene.model.target if self.random.random() < 0.5 else ""
            column = source_of(scene.data.column(name or scene.data.names[0]))  # log(y) has no cells
            if column in scene.data.derived:  # which the table does not let anyone type in
                return
            value = (
                self.random.choice([np.nan, 0, 1e300, -1e120, 1e-300, 7]) if column.kind != "text" else np.nan
            )
            changed = column.assigned(self.rng.choice(scene.data.rows(), 1), value)
            self.app.store.edit("cell", scene.but(data=scene.data.with_columns(changed)))

    def lesson(self):
        lesson = built_in(self.random.choice(COURSE))
        place = self.random.randrange(len(lesson.steps))
        self.app.window.course.start(lesson, place, self.random.random() < 0.5)

    def zoom(self):
        if panel := self.plot():
            panel.zoom(10 ** self.random.uniform(-9, 9), (self.random.uniform(0, 300), 50))
            panel.pan(self.random.uniform(-500, 500), 20)

    def resize(self):
        self.app.window.resize(self.random.randint(600, 1300), self.random.randint(400, 760))

    def look(self):
        window = self.app.window
        self.random.choice(
            [
                lambda: window.appearance.change(language=self.random.choice(["en", "zh_CN", "zh_TW"])),
                lambda: window.appearance.change(theme=self.random.choice(["light", "dark", "projector"])),
                lambda: window.appearance.change(notation=self.random.choice(list(NOTATIONS))),
                lambda: window.appearance.resize_text(self.random.choice([-1, 1])),
                window.presenter.toggle,
            ]
        )()

    def open_file(self):
        path = self.folder / "saved.mlscene"
        window = self.app.window
        window.open(path) if self.random.random() < 0.5 else window.document.save_to(path)

    def dialog(self):
        self.app.window.commands[self.random.choice(SLOW_COMMANDS)].trigger()
        self.settle()
        for _ in range(3):
            dialogs = [each for each in self._dialogs() if not isinstance(each, QFileDialog)]
            if dialogs:
                self._work_a_control(dialogs[-1])

    def _dialogs(self):
        collector.rest_for(self)  # a collection could delete a widget that Qt has already listed
        windows = QApplication.topLevelWidgets()
        collector.release(self)
        return [each for each in windows if isinstance(each, QDialog) and each.isVisible()]

    def export(self):
        suffix = self.random.choice(["png", "svg", "pdf", "gif"])
        exporting.save_figure(self.app.window, self.folder / f"figure.{suffix}", "", (400, 300))
        QApplication.processEvents()

    def close(self):
        """In the middle of whatever is going on."""
        window = self.app.window
        self.app.store.edit("busy", self.app.store.history.scene.but(descent={"iterations": 99}))
        scene = self.app.scene
        window.close_now()
        window.deleteLater()
        self.app = Driver(MainWindow(scene), SIZE)

    def act(self):
        action = self.random.choices(self.actions, self.weights)[0]
        began = time.process_time()
        action()
        if self.random.random() < 0.15:  # a second action before the first is solved
            self.random.choice([self.command, self.control, self.key, self.drag])()
        self.settle()
        while in_the_way := QApplication.activePopupWidget() or next(iter(self._dialogs()), None):
            in_the_way.close()
            in_the_way.hide()
            self.settle()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.check()
        self.counts[action.__name__] += 1
        self.seconds[action.__name__] += time.process_time() - began
        return action.__name__

    def check(self):
        app = self.app
        shown = app.solution
        assert shown.scene == app.scene
        assert [p.name for p in app.window.grid.shown if p.solution is not shown] == []
        self.seen.update(panel.name for panel in app.window.grid.shown if panel.ready)
        if shown is not self._checked:
            self._checked = shown
            self._compare(shown, solve(app.scene))

    def _compare(self, shown, fresh):
        app = self.app
        setup = app.scene.setup
        reopened = Scene(app.scene.data).with_setup(msgspec.json.decode(msgspec.json.encode(setup)))
        changed = [(setup[key], group) for key, group in reopened.setup.items() if group != setup[key]]
        assert not changed, changed
        if not app.scene.data.derived:  # those are worked out anew on the way, which makes another table
            assert reopened == app.scene.but(drag=None)
        for part, figure in ((best_fit, "theta"), (run, "costs"), (components, "eigenvalues")):
            if part in shown.results and not (app.scene.drag or shown.provisional):
                both = (getattr(part(each), figure) for each in (shown, fresh))
                np.testing.assert_allclose(*both, rtol=1e-12, err_msg=str(setup))
            elif part in shown.refusals:
                assert fresh.problem([part])

    def census(self):
        """Back on the first table, since a large one and its undo steps rightly take memory."""
        self.app.window.course.leave()
        self.app.window.document.adopt(sample_scene("house-prices"))
        self.app.settle()
        gc.collect()
        # Unlike the resident size, Pss counts a font that is mapped twice only once.
        sizes = dict(line.split()[:2] for line in Path("/proc/self/smaps_rollup").read_text().splitlines())
        return {
            "MB": int(sizes["Pss:"]) // 1024,
            "MB allocated": allocated() >> 20,
            "threads": threading.active_count(),
            "widgets": len(QApplication.allWidgets()),
            "objects": len(gc.get_objects()),
        }


def main(count, seed=0):
    import faulthandler
    import traceback
    import warnings

    from PySide6.QtCore import qInstallMessageHandler

    from ml_explorer.ui.shell.app import application

    faulthandler.enable()
    faults = {}
    done = 0

    def fault(text):
        faults[text] = faults.get(text, 0) + 1
        if faults[text] == 1:
            print(f"action {done}: {text}", flush=True)

    warnings.simplefilter("error", RuntimeWarning)
    sys.excepthook = lambda kind, error, trace: fault(
        "".join(traceback.format_tb(trace)[-12:]) + kind.__name__ + str(error)[:2000]
    )
    qInstallMessageHandler(lambda _kind, _where, text: "plugin does not support" in text or fault(text))
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ML_EXPLORER_HOME"] = folder
        application(headless=True)
        monkey = Monkey(seed, folder)
        for done in range(1, count + 1):
            faulthandler.dump_traceback_later(120, exit=True)
            try:
                began = time.process_time()
                name = monkey.act()
                if (seconds := time.process_time() - began) > 1:
                    print(f"action {done}: {name} took {seconds:.1f} s in {monkey.app.scene.view.panels}")
            except Exception:
                sys.excepthook(*sys.exc_info())
            if done % max(count // 20, 250) == 0:
                print(done, monkey.census(), flush=True)
        monkey.app.window.close_now()
    for name, seconds in monkey.seconds.most_common():
        print(f"{name}: {monkey.counts[name]} times, {1000 * seconds / monkey.counts[name]:.0f} ms each")
    print("panels never shown:", sorted(set(PANELS) - monkey.seen))
    print(f"{sum(faults.values())} faults of {len(faults)} kinds")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
