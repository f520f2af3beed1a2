"""Takes a real window through every state of a lesson, and finds what is wrong on screen."""

import os
import tempfile
from contextlib import contextmanager
from functools import partial
from itertools import product
from unittest.mock import patch

from msgspec.structs import replace
from PySide6.QtCore import QSizeF
from PySide6.QtWidgets import QAbstractButton, QWidget

from ml_explorer.common.text import LANGUAGES, language
from ml_explorer.files.staging import stage_step
from ml_explorer.model.core.defaults import demo_scene
from ml_explorer.model.lessons.arithmetic import value_of
from ml_explorer.model.lessons.text import PLACEHOLDER
from ml_explorer.ui.kit.formula import formula_size
from ml_explorer.ui.kit.prose import Prose
from ml_explorer.ui.kit.theme import TOUCH_TARGET, look
from ml_explorer.ui.lessons.parts import FormulaView
from ml_explorer.ui.shell.app import application
from ml_explorer.ui.shell.window import MainWindow
from tests.driver import Driver
from tests.legibility import faults_of, share_inside_axes

SMALLEST_TYPE = 12  # before the projector's enlargement
MOST_FOR_WORDS = 0.3  # of the projector's height
LEAST_FOR_PLOTS = 0.4  # of the projector's screen inside the axes, in a step that holds only plots
PROJECTORS = ((1920, 1080), (1024, 768), (1366, 768))
# Language, size, and whether it is presented. Between them: each language, both shapes, both views.
SCREENS = (("en", (1024, 768), True), ("zh_TW", (1366, 768), True), ("zh_CN", (1280, 720), False))


@contextmanager
def offscreen_window(size, code, projected):
    """For the commands. It keeps away from the user's own preferences and progress."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home:
        os.environ["ML_EXPLORER_HOME"] = home
        application()
        app = Driver(MainWindow(demo_scene(), language=code), size)
        try:
            if projected:
                app.present(size)
            yield app
        finally:
            app.window.close_now()


def states(app, lesson):
    """Takes the window to each state of each step, as a user would, and yields (step number, state)."""
    course = app.window.course
    course.chance.seed(0)
    for place, step in enumerate(lesson.steps):
        course.start(lesson, place)
        app.settle()
        yield place + 1, "start"
        for name, act in _moves(course, step):
            act()
            app.settle()
            yield place + 1, name


def _moves(course, step):
    live = course.live
    for number in range(1, len(step.lines) + 1):
        yield f"line-{number}", course.forward
    if live.has_hint_left:
        yield "hint", live.give_hint
    if question := step.question:
        for number, choice in enumerate(question.choices, 1):
            if choice.why and number != question.answer:
                yield f"wrong-{number}", partial(live.choose, number)
        yield "answered", partial(live.choose, question.answer)
    if problem := step.problem:
        numbers = live.staged.numbers
        for number, slip in enumerate(problem.slips, 1):
            yield f"slip-{number}", partial(live.submit, _typed(value_of(slip.answer, numbers), problem))
        yield "answered", partial(live.submit, _typed(numbers["answer"], problem))
    if step.task and step.task.solution:
        yield "solved", live.show_solution


def _typed(number, problem):
    return f"{round(number, problem.decimals):.10g}"


def _pointer_faults(app):
    point = app.store.spotlight
    name, _colon, landmark = point.partition(":")
    view = app.scene.view
    if name and name not in (*view.panels, *(view.controls or ())):
        yield f"“{point}” is not on show"
    elif landmark and landmark not in app.panel(name).landmarks():
        yield f"“{point}” is not in the picture"


def _drawn_size(formula):
    """Its type size, once it has shrunk to fit."""
    natural = formula_size(formula.tex, formula.type_size)
    fitted = formula_size(formula.tex, formula.type_size, QSizeF(formula.size()))
    return formula.type_size * fitted.width() / max(natural.width(), 1)


def _text_faults(view):
    """Nothing is cut off, squeezed, or left as a placeholder."""
    page = view.keeper.page
    for prose in filter(Prose.isVisible, page.findChildren(Prose)):
        words = prose.accessibleName()
        if prose.paragraph().height > prose.height() + 1 or not page.rect().contains(prose.geometry()):
            yield f"cut off: {words}"
        elif prose.paragraph().em < look().px(SMALLEST_TYPE):
            yield f"too small: {words}"
        if any(PLACEHOLDER.search(run.text) for run in prose.runs if not run.is_maths):
            yield f"a brace is left in: {words}"
    for formula in filter(FormulaView.isVisible, page.findChildren(FormulaView)):
        if formula.tex and _drawn_size(formula) < SMALLEST_TYPE:
            yield f"too long to read: {formula.tex}"
    for button in filter(QAbstractButton.isVisible, page.findChildren(QAbstractButton)):
        if min(button.width(), button.height()) < TOUCH_TARGET or not page.rect().contains(button.geometry()):
            yield f"too small for a finger, or cut off: {button.accessibleName()}"


def state_faults(app, state):
    window = app.window
    if state == "start" or state.startswith("line"):
        yield from _pointer_faults(app)
    yield from faults_of(window)
    share = share_inside_axes(window)
    if window.presenter.on and share is not None and share < LEAST_FOR_PLOTS:
        yield f"only {share:.0%} of the screen is inside the axes, and the least is {LEAST_FOR_PLOTS:.0%}"
    for view in filter(QWidget.isVisible, (window.band, window.top_bar.activity, window.reader)):
        yield from _text_faults(view)
    bar = window.reader.verticalScrollBar()
    if window.reader.isVisible() and bar.value() != (0 if state == "start" else bar.maximum()):
        yield "the newest words are scrolled out of view"
    if window.band.isVisible() and window.course.lesson.version > 1:
        strips = filter(QWidget.isVisible, (window.band, window.top_bar.activity))
        share = sum(strip.height() for strip in strips) / window.height()
        if share > MOST_FOR_WORDS:
            yield f"the words take {share:.0%} of the screen, and the most is {MOST_FOR_WORDS:.0%}"


def screen_faults(app, lesson):
    """In the window as it is: its language, its size, and presenting or not."""
    began = None
    for number, state in states(app, lesson):
        found = list(state_faults(app, state))
        band, reader = app.window.band, app.window.reader
        room = band.height() if band.isVisible() else reader.width()
        began = room if state == "start" else began
        if room != began:
            found.append("the words moved the plots")
        yield from (f"step {number}, {state} ({language()}): {fault}" for fault in found)


@contextmanager
def _staged_once():
    staged = {}

    def remembered(lesson, place, seed):
        if (lesson.name, place) not in staged:
            staged[lesson.name, place] = stage_step(lesson, place, seed=seed)
        return staged[lesson.name, place]

    with (
        patch("ml_explorer.ui.lessons.own_table.stage_step", remembered),
        patch("ml_explorer.ui.lessons.course.Course._look_ahead"),
    ):
        yield


def on_every_projector(app, lessons):
    """Each step as it begins, in every language.

    Gives each lesson's faults by its name, and the shares inside the axes by the projector's size.
    """
    faults = {lesson.name: [] for lesson in lessons}
    shares = {size: [] for size in PROJECTORS}
    steps = [(lesson, place) for lesson in lessons for place in range(len(lesson.steps))]
    window = app.window
    window.setUpdatesEnabled(False)  # what is drawn is recorded, so nothing need be painted
    with _staged_once():
        for code, size in product(LANGUAGES, PROJECTORS):
            window.course.leave()
            window.appearance.preferences = replace(window.appearance.preferences, language=code)
            app.present(size)
            for lesson, place in steps:
                window.course.chance.seed(place)
                window.course.start(lesson, place)
                app.settle()
                where = f"step {place + 1} ({code}, {size[0]} × {size[1]})"
                faults[lesson.name] += [f"{where}: {fault}" for fault in state_faults(app, "start")]
                if (share := share_inside_axes(window)) is not None:
                    shares[size].append(share)
    return faults, shares
