"""`make pictures` draws the pictures in docs/ with the app itself."""

import os
import tempfile
from pathlib import Path

import numpy as np

from ml_explorer.files.lessons import built_in
from ml_explorer.files.samples import sample_scene
from ml_explorer.model.core.defaults import demo_scene
from ml_explorer.ui.export.figures import gif_bytes
from ml_explorer.ui.shell.app import application
from ml_explorer.ui.shell.window import MainWindow
from tests.driver import Driver

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "pictures"


def dragging(app):
    """A handful of points goes down and back, then descent runs."""
    app.drag("fit", (18.3, 27), (22.6, 15))
    at = np.array(app.panel("fit").landmarks()["point"])
    app.press("fit", at)
    for angle in np.linspace(0, 2 * np.pi, 26):
        app.move("fit", at + np.array([-1.5 * np.sin(angle), 10 * (np.cos(angle) - 1)]))
        yield app.window.grab().toImage()
    app.release("fit", at)
    app.do("escape")
    for step in (0, 0, 1, 2, 3, 4, 5, 6, 8, 10, 13, 17, 22, 30, 45, 70, None):
        app.store.go_to(step)
        app.settle()
        yield app.window.grab().toImage()


def main():
    application(headless=True)
    FOLDER.mkdir(exist_ok=True)
    app = Driver(MainWindow(demo_scene(), language="en"), (1100, 660))
    (FOLDER / "drag.gif").write_bytes(gif_bytes(list(dragging(app)), pace=90))
    app.window.close_now()
    for name, scene, language in (
        ("window", demo_scene(), "en"),
        ("pca", sample_scene("digits"), "en"),
        ("lesson", demo_scene(), "zh_CN"),
    ):
        app = Driver(MainWindow(scene, language=language))
        if name == "window":
            app.change(view={"residuals": "squares"})
            app.store.go_to(14)
        elif name == "pca":
            app.do("pca")
            app.change(pca={"components": 12})
        else:
            app.present((1280, 720))
            app.window.course.start(built_in("cost"), built_in("cost").cover - 1)
        app.shoot(FOLDER / f"{name}.png")
        app.window.close_now()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["ML_EXPLORER_HOME"] = home
        main()
