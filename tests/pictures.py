"""`make pictures` draws the pictures in docs/ with the app itself."""

import os
import tempfile
from pathlib import Path

import numpy as np

from ml_explorer.files.lessons import built_in
from ml_explorer.files.samples import opening_scene, sample_scene
from ml_explorer.ui.export.figures import gif_bytes
from ml_explorer.ui.shell.app import application
from ml_explorer.ui.shell.window import MainWindow
from tests.driver import Driver

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "pictures"


def dragging(app):
    """Descent runs; then a galaxy goes round in a loop."""
    for step in (0, 0, 0, 1, 1, 2, 3, 4, 5, 6, 8, 10, 13, 17, 22, 30, 45, 70, None):
        app.store.go_to(step)
        app.settle()
        yield app.window.grab().toImage()
    at = np.array(app.panel("fit").landmarks()["point"])
    app.press("fit", at)
    for angle in np.linspace(0, 2 * np.pi, 26):
        app.move("fit", at + np.array([-0.2 * (1 - np.cos(angle)), -560 * np.sin(angle)]))
        yield app.window.grab().toImage()
    app.release("fit", at)


def first_screen():
    app = Driver(MainWindow(opening_scene(), language="en"), (1280, 760))
    app.window.welcome.begin()
    app.store.go_to(4)
    return app


def components_in_the_dark():
    app = Driver(MainWindow(sample_scene("digits"), language="en"), (1280, 760))
    app.window.appearance.change(theme="dark")
    app.settle()
    app.do("pca")
    app.change(pca={"components": 12})
    return app


def lesson_in_chinese():
    app = Driver(MainWindow(opening_scene(), language="zh_CN"))
    app.window.appearance.change(theme="light")
    app.present((1280, 720))
    app.window.course.start(built_in("cost"), built_in("cost").cover - 1)
    return app


def a_derivation_on_the_projector():
    app = Driver(MainWindow(opening_scene(), language="en"))
    app.present((1280, 720))
    lesson = built_in("cost")
    place = next(place for place, step in enumerate(lesson.steps) if step.lines)
    app.window.course.start(lesson, place)
    for _line in lesson.steps[place].lines:
        app.settle()
        app.window.course.forward()
    return app


def a_student_at_work():
    app = Driver(MainWindow(opening_scene(), language="en"), (1280, 760))
    lesson = built_in("cost")
    app.window.course.start(lesson, next(place for place, step in enumerate(lesson.steps) if step.task))
    return app


def main():
    application(headless=True)
    FOLDER.mkdir(exist_ok=True)
    app = Driver(MainWindow(opening_scene(), language="en"), (1100, 660))
    (FOLDER / "drag.gif").write_bytes(gif_bytes(list(dragging(app)), pace=90))
    app.window.close_now()
    for name, opened in (
        ("window", first_screen),
        ("pca", components_in_the_dark),
        ("lesson", lesson_in_chinese),
        ("projector", a_derivation_on_the_projector),
        ("student", a_student_at_work),
    ):
        app = opened()
        app.shoot(FOLDER / f"{name}.png")
        app.window.close_now()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["ML_EXPLORER_HOME"] = home
        main()
