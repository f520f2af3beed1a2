"""Presents a lesson on three screens in every language, and reports what a class could not read.

python -m tests.walk cost                   a built-in lesson, or the path of a lesson file
python -m tests.walk cost --pictures /tmp/x also saves each screen; --language and --screen narrow it
"""

import argparse
import os
import statistics
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from unittest.mock import patch

from ml_explorer.common.text import LANGUAGES
from ml_explorer.files.staging import stage_step
from ml_explorer.model.core.defaults import demo_scene
from ml_explorer.ui.lessons.checks import checked_lesson
from ml_explorer.ui.shell.app import application
from ml_explorer.ui.shell.window import MainWindow
from tests.driver import Driver
from tests.legibility import faults_of, share_inside_axes

SCREENS = ((1920, 1080), (1024, 768), (1366, 768))
LEAST_SHARE = 0.4  # of the screen that lies inside the axes, in a step that holds only plots


@dataclass
class Findings:
    faults: list[str] = field(default_factory=list)
    shares: dict = field(default_factory=dict)  # by screen: of each step that holds only plots


@contextmanager
def _staged_once():
    staged = {}

    def remembered(lesson, place):
        if place not in staged:
            staged[place] = stage_step(lesson, place)
        return staged[place]

    with (
        patch("ml_explorer.ui.lessons.course.stage_step", remembered),
        patch("ml_explorer.ui.lessons.course.Course._look_ahead"),
    ):
        yield


def _pointing_faults(app, step):
    panel, _colon, landmark = step.point.partition(":")
    view = app.scene.view
    if panel and panel not in (*view.panels, *(view.controls or ())):
        return [f"it points at {panel}, which is not on show"]
    if landmark and landmark not in app.panel(panel).landmarks():
        return [f"it points at {step.point}, which is not in the picture"]
    return []


def _clicks(app, lesson):
    """Goes through by the clicker. Yields the step's place, and how many clicks it has had."""
    course = app.window.course
    course.start(lesson)
    app.settle()
    for place, step in enumerate(lesson.steps):
        if place:
            app.do("next")
        assert course.place == place
        yield place, 0
        for clicks, _part in enumerate(filter(None, (step.question, step.task and step.task.solution)), 1):
            app.do("next")
            assert course.place == place
            yield place, clicks


def walk(app, lesson, languages=LANGUAGES, screens=SCREENS, pictures=None):
    found = Findings()
    app.window.setUpdatesEnabled(
        pictures is not None
    )  # what is drawn is recorded, so nothing need be painted
    with _staged_once():
        for language, screen in ((language, screen) for language in languages for screen in screens):
            app.window.appearance.change(language=language)
            app.present(screen)
            for place, clicks in _clicks(app, lesson):
                where = f"{language}-{screen[0]}-step-{place + 1}" + "+" * clicks
                faults = faults_of(app.window)
                if not clicks:
                    faults += _pointing_faults(app, lesson.steps[place])
                if (share := share_inside_axes(app.window)) is not None:
                    found.shares.setdefault(screen, []).append(share)
                    if share < LEAST_SHARE:
                        faults.append(f"only {share:.0%} of the screen is inside the axes")
                found.faults += [f"{where}: {fault}" for fault in faults]
                if pictures:
                    app.shoot(pictures / f"{where}.png")
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("lessons", nargs="+")
    parser.add_argument("--pictures", type=Path)
    parser.add_argument("--language", choices=LANGUAGES)
    parser.add_argument("--screen", type=int, choices=[width for width, _height in SCREENS])
    options = parser.parse_args()
    languages = [options.language] if options.language else LANGUAGES
    screens = [screen for screen in SCREENS if options.screen in (None, screen[0])]
    application(headless=True)
    failed = False
    for name in options.lessons:
        folder = options.pictures and options.pictures / Path(name).stem
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
        app = Driver(MainWindow(demo_scene()))
        found = walk(app, checked_lesson(name), languages, screens, folder)
        app.window.close_now()
        for fault in found.faults:
            print(name, fault)
        for (width, height), shares in found.shares.items():
            median = statistics.median(shares)
            print(f"{name} at {width} × {height}: {median:.0%} inside the axes, at least {min(shares):.0%}")
        failed |= bool(found.faults)
    return failed


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["ML_EXPLORER_HOME"] = home
        raise SystemExit(main())
