"""Takes a real window through a lesson."""

import os
import tempfile
from contextlib import contextmanager

from ml_explorer.files.staging import stage_step
from ml_explorer.model.core.defaults import demo_scene
from ml_explorer.ui.export.figures import Figure
from ml_explorer.ui.shell.app import application
from ml_explorer.ui.shell.window import MainWindow
from tests.driver import Driver


@contextmanager
def offscreen_window(size=(1280, 720), language="en"):
    """For the commands. It keeps away from the user's own preferences and progress."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home:
        os.environ["ML_EXPLORER_HOME"] = home
        application()
        app = Driver(MainWindow(demo_scene(), language=language), size)
        try:
            yield app
        finally:
            app.window.close_now()


def screen_faults(_app, lesson):
    """Whatever is pointed at must be in the picture."""
    for place, step in enumerate(lesson.steps):
        staged = stage_step(lesson, place)
        for part, stage in zip((step, *step.lines), (staged.arrival, *staged.lines), strict=True):
            name, _colon, landmark = part.point.partition(":")
            view = stage.scene.view
            if name and name not in (*view.panels, *(view.controls or ())):
                yield f"step {place + 1}: “{part.point}” is not on show"
            elif landmark:
                with Figure(stage, name) as figure:
                    if landmark not in figure.grid.shown[0].landmarks():
                        yield f"step {place + 1}: “{part.point}” is not in the picture"
