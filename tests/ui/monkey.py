"""Seeded random actions on a real window. A long run: `python -m tests.ui.monkey 100000`."""

import ctypes
import gc
import os
import random
import sys
import tempfile
import threading
from pathlib import Path

import msgspec
import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QDialog, QLineEdit, QSlider, QSpinBox

from ml_explorer.files.course import COURSE
from ml_explorer.files.lessons import built_in
from ml_explorer.files.samples import SAMPLE_NAMES, sample_scene
from ml_explorer.model.core.defaults import empty_scene, new_scene
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import solve
from ml_explorer.model.pca.components import components
from ml_explorer.model.regression.edits import toggle_panel
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.runs import run
from ml_explorer.ui.panels import PANELS
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.shell import exporting
from ml_explorer.ui.shell.window import MainWindow
from tests.driver import NO_BUTTON, NO_KEY, Driver
from tests.oracles import dataset

COMMANDS = (
    *(
        "undo",
        "undo",
        "redo",
        "select-all",
        "add",
        "delete",
        "regression",
        "regression",
        "pca",
        "matrices",
        "enlarge",
    ),
    *(
        "next-panel",
        "reset-zoom",
        "play",
        "step-on",
        "step-back",
        "first",
        "last",
        "next",
        "next",
        "previous",
    ),
    *("escape", "reset-step", "leave-lesson", "blank"),
)
DIALOGS = (
    "gallery",
    "lessons",
    "keys",
    "about",
    "figure",
    "check",
    "write-lesson",
    "new",
    "copy-view",
    "paste",
)
KEYS = [
    getattr(Qt.Key, f"Key_{name}")
    for name in ("N", "P", "H", "Up", "Left", "Return", "Plus", "Minus", "0", "Tab")
]
EXTREMES = ("0", "-1", "1e300", "1e-300", "1e15", "abc", "", "3, 4", "0.5", "nan", "<b>")


class _Heap(ctypes.Structure):
    _fields_ = (("counts", ctypes.c_size_t * 10),)


def allocated():
    """Bytes in use, without the free memory that glibc keeps for each thread it has seen."""
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = _Heap
    counts = mallinfo().counts
    return counts[4] + counts[7]


class Monkey:
    def __init__(self, seed, folder):
        self.random, self.rng, self.folder = random.Random(seed), np.random.default_rng(seed), Path(folder)
        self.app = Driver(MainWindow(sample_scene("house-prices"), language="en"))
        weights = {
            self.drag: 20,
            self.command: 20,
            self.control: 22,
            self.key: 6,
            self.panel: 8,
            self.table: 4,
        }
        weights |= {self.lesson: 3, self.cell: 2, self.zoom: 3, self.resize: 1, self.open_file: 1}
        weights |= {self.look: 0.6, self.dialog: 0.6, self.export: 0.4, self.close: 0.3}
        self.actions, self.weights = list(weights), list(weights.values())

    def _plot(self):
        plots = [p for p in self.app.window.grid.shown if isinstance(p, PlotPanel) and p.ready]
        return self.random.choice(plots) if plots else None

    def _somewhere(self, panel):
        return panel.lens.data(self.rng.uniform(-0.1, 1.1, 2) * (panel.lens.width, panel.lens.height))

    def drag(self):
        """With anything else happening in the middle of it."""
        if panel := self._plot():
            app, name = self.app, panel.name
            at = self.random.choice([*panel.landmarks().values(), self._somewhere(panel)])
            app.send(QEvent.Type.MouseMove, name, at, NO_BUTTON, NO_BUTTON)
            kind = (
                QEvent.Type.MouseButtonDblClick
                if self.random.random() < 0.1
                else QEvent.Type.MouseButtonPress
            )
            app.send(kind, name, at)
            for _ in range(self.random.randrange(4)):
                app.send(QEvent.Type.MouseMove, name, at := self._somewhere(panel), NO_BUTTON)
                if self.random.random() < 0.5:
                    app.settle()
                if self.random.random() < 0.08:
                    self.random.choice(
                        [self.command, self.table, self.lesson, self.look, self.close, self.key]
                    )()
                    QApplication.processEvents()
                if app is not self.app or app.window.grid.panels.get(name) is not panel:
                    self.app.store.revert()
                    return
            app.send(QEvent.Type.MouseButtonRelease, name, at, buttons=NO_BUTTON)

    def command(self):
        self.app.window.commands[self.random.choice(COMMANDS)].trigger()

    def control(self):
        kinds = (QAbstractButton, QComboBox, QSlider, QSpinBox, QLineEdit)
        window = self.app.window
        places = (
            window.sidebar,
            window.grid,
            window.status,
            window.band,
            window.reader,
            window.top_bar.activity,
            window.top_bar.transport,
            window.top_bar.controls,
        )
        found = [w for place in places for kind in kinds for w in place.findChildren(kind) if w.isVisible()]
        widget = self.random.choice(found or [None])
        if isinstance(widget, QAbstractButton) and not (hasattr(widget, "menu") and widget.menu()):
            widget.click()
        elif isinstance(widget, QComboBox) and widget.count():
            widget.setCurrentIndex(self.random.randrange(widget.count()))
        elif isinstance(widget, QSlider):
            # The last stops of the size slider are slow, not different.
            top = widget.maximum() - 2 * (widget.parent().objectName() == "control:size")
            widget.setValue(self.random.randint(0, max(top, 0)))
        elif isinstance(widget, QSpinBox):
            widget.setValue(self.random.choice([0, 1, 3, 40, 2500]))
        elif isinstance(widget, QLineEdit) and not isinstance(widget.parent(), QSpinBox):
            widget.selectAll()
            QTest.keyClicks(widget, self.random.choice(EXTREMES) + "\r")

    def key(self):
        if panel := self._plot():
            panel.setFocus()
            QTest.keyClick(
                panel,
                self.random.choice(KEYS),
                self.random.choice([NO_KEY, Qt.KeyboardModifier.ShiftModifier]),
            )

    def panel(self):
        scene = self.app.scene
        names = scene.view.panels if len(scene.view.panels) > 4 else sorted(PANELS)
        self.app.store.edit("panel", toggle_panel(scene, self.random.choice(names)))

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
            column = scene.data.column(
                scene.model.target if self.random.random() < 0.5 else scene.data.names[0]
            )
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
        if panel := self._plot():
            panel.zoom(10 ** self.random.uniform(-9, 9), (self.random.uniform(0, 300), 50))
            panel.pan(self.random.uniform(-500, 500), 20)

    def resize(self):
        self.app.window.resize(self.random.randint(600, 1500), self.random.randint(400, 900))

    def look(self):
        window = self.app.window
        self.random.choice(
            [
                lambda: window.appearance.change(language=self.random.choice(["en", "zh_CN", "zh_TW"])),
                lambda: window.appearance.change(theme=self.random.choice(["light", "dark", "projector"])),
                lambda: window.appearance.change(animate=self.random.random() < 0.5),
                lambda: window.appearance.resize_text(self.random.choice([-1, 1])),
                window.presenter.toggle,
            ]
        )()

    def open_file(self):
        path = self.folder / "saved.mlscene"
        window = self.app.window
        window.open(path) if self.random.random() < 0.5 else window.document.save_to(path)

    def dialog(self):
        self.app.window.commands[self.random.choice(DIALOGS)].trigger()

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
        self.app = Driver(MainWindow(scene))

    def act(self):
        self.random.choices(self.actions, self.weights)[0]()
        if self.random.random() < 0.25:  # a second action before the first is solved
            self.random.choice([self.command, self.control, self.key, self.drag])()
        self.app.settle()
        for dialog in self.app.window.findChildren(QDialog):
            if dialog.isVisible():
                dialog.reject()
        self.app.settle()
        self.check()

    def check(self):
        app = self.app
        shown, fresh = app.solution, solve(app.scene)
        assert shown.scene == app.scene
        assert Scene(app.scene.data).with_setup(
            msgspec.json.decode(msgspec.json.encode(app.scene.setup))
        ) == app.scene.but(drag=None)
        assert [p.name for p in app.window.grid.shown if p.solution is not shown] == []
        for part, figure in ((best_fit, "theta"), (run, "costs"), (components, "eigenvalues")):
            if part in shown.results and not app.scene.drag:
                assert getattr(part(shown), figure) == pytest.approx(
                    getattr(part(fresh), figure), rel=1e-12, abs=0
                )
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

    faults = {}

    def fault(text):
        faults[text] = faults.get(text, 0) + 1
        if faults[text] == 1:
            print(f"action {done}: {text}", flush=True)

    warnings.simplefilter("error", RuntimeWarning)
    sys.excepthook = lambda kind, error, trace: fault(
        "".join(traceback.format_tb(trace)[-12:]) + kind.__name__ + str(error)[:60]
    )
    qInstallMessageHandler(lambda _kind, _where, text: "plugin does not support" in text or fault(text))
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ML_EXPLORER_HOME"] = folder
        application(headless=True)
        monkey = Monkey(seed, folder)
        for done in range(1, count + 1):
            faulthandler.dump_traceback_later(60, exit=True)
            try:
                monkey.act()
            except Exception:
                sys.excepthook(*sys.exc_info())
            if done % max(count // 20, 1) == 0:
                print(done, monkey.census(), flush=True)
        monkey.app.window.close_now()
    print(f"{sum(faults.values())} faults of {len(faults)} kinds")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
