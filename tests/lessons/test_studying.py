"""A student alone, a presenter with two screens, and the handouts, all through the real window."""

import csv
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from ml_explorer.cli import main
from ml_explorer.common.assets import ASSETS
from ml_explorer.files.course import SHORT_PATH
from ml_explorer.files.lessons import built_in, parse_lesson, read_lesson
from ml_explorer.files.progress import load_progress
from ml_explorer.files.samples import sample_scene
from ml_explorer.model.lessons.progress import items_of
from ml_explorer.ui.kit.prose import Prose
from ml_explorer.ui.lessons import console
from ml_explorer.ui.lessons.glossary_view import GlossaryDialog, TermCard
from ml_explorer.ui.lessons.parts import AnswerBox, ChoiceButton, FormulaView
from ml_explorer.ui.shell.lesson_gallery import LessonGallery
from tests.lessons.rules import GESTURES
from tests.lessons.shoot import shoot
from tests.lessons.walk import screen_faults

SAMPLE = Path(__file__).parents[1] / "files" / "fixtures" / "version-2.mllesson"
TASK, QUESTION, DERIVATION, PROBLEM, _OWN_TABLE, RECAP = range(6)


def studying(show, place, projector=None):
    app = show()
    if projector:
        app.present(projector)
    app.window.course.start(read_lesson(SAMPLE), place)
    app.settle()
    return app


def visible(widget, kind):
    return [each for each in widget.findChildren(kind) if each.isVisible()]


def read(widget):
    return " ".join(prose.accessibleName() for prose in visible(widget, Prose))


def press(app, widget):
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton)
    app.settle()


def press_button(app, text):
    """One of the step's own."""
    views = (app.window.reader, app.window.top_bar.activity)
    (found,) = (each for view in views for each in visible(view, QToolButton) if each.text() == text)
    press(app, found)


def type_answer(app, text):
    (box,) = visible(app.window, AnswerBox)
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, str(text))
    app.key(Qt.Key.Key_Return)


def cost_by_hand(app):
    slope = app.scene.descent.start[1]
    return (
        sum((slope * x - y) ** 2 for x, y in zip(app.scene.data["x"], app.scene.data["y"], strict=True)) / 4
    )


def results(app):
    progress = load_progress()
    return [item.record(progress).result for item in items_of(app.window.course.lesson)]


@pytest.mark.parametrize("projector", [None, (1024, 768)])
def test_a_wrong_answer_stays_with_its_reason_and_moves_nothing(show, projector):
    app = studying(show, QUESTION, projector)
    wrong, right = visible(app.window, ChoiceButton)
    places = [each.geometry() for each in (app.window.grid, wrong, right)]
    press(app, wrong)
    said = read(app.window)
    assert "What happens at" in said
    assert "Not A. A step that long lands beyond the minimum." in said
    assert "overshoots" not in said
    assert (wrong.verdict, right.verdict, app.scene.descent.alpha) == ("wrong", "open", 0.5)
    assert [each.geometry() for each in (app.window.grid, wrong, right)] == places
    press(app, right)
    assert "Right. Each step overshoots" in read(app.window)
    assert (wrong.verdict, right.verdict, app.scene.descent.alpha) == ("wrong", "right", 3)
    assert app.window.grid.geometry() == places[0]
    assert results(app)[1] == ("untried" if projector else "helped")


def test_a_task_says_when_it_is_close_and_is_done_only_at_rest(show):
    app = studying(show, TASK)

    def state(alpha, commit):
        app.store.preview(app.scene.but(descent={"alpha": alpha}))
        app.settle()
        if commit:
            app.store.commit("α")
            app.settle()
        said = read(app.window.reader)
        return results(app)[0], "You are close." in said, "✓ Only" in said

    assert [state(0.02, True), state(0.15, True)] == [("untried", False, False), ("untried", True, False)]
    assert [state(0.5, False), state(9, True)] == [("untried", False, True), ("untried", False, False)]
    assert [state(0.5, True), state(9, True)] == [("alone", False, True), ("alone", False, False)]


def test_the_hint_comes_before_the_solution(show):
    app = studying(show, TASK)
    press_button(app, "Hint")
    assert ("ten times" in read(app.window), app.scene.descent.alpha) == (True, 0.01)
    press_button(app, "Show solution")
    assert (app.scene.descent.alpha, results(app)[0]) == (0.5, "shown")


def test_a_problem_is_about_its_picture_and_fresh_numbers_can_earn_it_alone(show):
    app = studying(show, PROBLEM)
    app.window.course.chance.seed(1)
    first = read(app.window.reader)
    type_answer(app, "two")
    assert ("Type a number" in read(app.window), results(app)[2]) == (True, "untried")
    type_answer(app, 2 * cost_by_hand(app))
    assert "Divide by 2m" in read(app.window)
    assert "J =" not in read(app.window)
    type_answer(app, cost_by_hand(app))
    assert re.search(rf"Right\. J = .* = {cost_by_hand(app):g}$", read(app.window.reader))
    assert results(app)[2] == "helped"
    for _again in range(2):  # the first numbers were not seeded, and may come once more
        press_button(app, "New numbers")
        fresh = read(app.window.reader)
        type_answer(app, f"{4 * cost_by_hand(app):g}/4")
        if fresh != first:
            break
    assert (fresh != first, results(app)[2]) == (True, "alone")


def test_a_derivation_comes_a_line_at_a_time_and_goes_back(show):
    app = studying(show, DERIVATION, (1280, 720))
    lines = [line.formula for line in app.window.course.step.lines]
    plots = app.window.grid.geometry()

    def after(key):
        app.key(key)
        assert app.window.grid.geometry() == plots
        shown = [view.tex for view in visible(app.window.band, FormulaView) if view.tex]
        return shown, app.store.spotlight, app.store.step

    assert after(Qt.Key.Key_PageDown) == (lines[:1], "contour", None)
    assert after(Qt.Key.Key_PageDown) == (lines, "contour:start", 1)
    assert "sets the first step" in read(app.window.band)
    assert after(Qt.Key.Key_PageUp) == (lines[:1], "contour", None)


@pytest.mark.parametrize("key", [Qt.Key.Key_PageDown, Qt.Key.Key_Right, Qt.Key.Key_Down])
def test_the_clicker_advances_from_the_answer_box(show, key):
    app = studying(show, PROBLEM, (1280, 720))
    visible(app.window, AnswerBox)[0].setFocus()
    app.key(key)
    assert "The answer is" in read(app.window.band)
    app.key(key)
    assert app.window.course.place == PROBLEM + 1


def test_progress_is_not_earned_by_jumping_leads_back_and_saves(show, tmp_path):
    app = studying(show, RECAP)
    course = app.window.course
    assert (load_progress(), len(visible(app.window.reader, ChoiceButton))) == ({}, 3)
    press(app, visible(app.window.reader, ChoiceButton)[1])
    assert course.place == QUESTION
    press(app, visible(app.window, ChoiceButton)[0])
    course.go_to(PROBLEM)
    app.settle()
    type_answer(app, cost_by_hand(app))
    app.do("leave-lesson")
    app.do("next-miss")
    assert course.place == QUESTION
    app.do("save-progress")
    app.choose_file(tmp_path / "mine.csv")
    with (tmp_path / "mine.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [row[:6] for row in csv.reader(file)]
    assert rows[1:] == [
        ["Step sizes", "1", "A timid step", "Task", "not tried", "0"],
        ["Step sizes", "2", "A bold step", "Question", "tried, not solved", "1"],
        ["Step sizes", "4", "A cost by hand", "Problem", "solved alone", "0"],
    ]


def test_progress_that_cannot_be_written_says_so_and_is_kept_for_now(show, tmp_path, monkeypatch):
    app = studying(show, QUESTION)
    (tmp_path / "file").touch()
    monkeypatch.setenv("ML_EXPLORER_HOME", str(tmp_path / "file" / "home"))
    press(app, visible(app.window, ChoiceButton)[0])
    assert "could not be kept" in app.window.status.message.text()
    assert [item.place for item in app.window.course.journal.misses()] == [QUESTION]


def test_the_gallery_marks_what_was_solved_and_follows_the_short_path(show, qtbot):
    app, lesson = show(), built_in("hypothesis")
    course = app.window.course
    first, second, *rest = items_of(lesson)
    course.journal.note(first, "right")
    course.journal.note(second, "wrong")
    app.do("lessons")
    gallery = app.window.findChild(LessonGallery)
    assert f"●✗{'○' * len(rest)}  ·  {lesson.minutes} min" in gallery.cards["hypothesis"].about
    qtbot.waitUntil(lambda: gallery.cards["learning"].picture is not None)
    gallery.short_path.click()
    gallery.short_cards[SHORT_PATH[-1]].click()
    app.settle()
    assert (course.lesson.name, course.neighbour(course.lesson, 1)) == (SHORT_PATH[-1], None)
    for item in (second, *rest):
        course.journal.note(item, "right")
    app.do("lessons")
    gallery = app.window.findChild(LessonGallery)
    assert [name for name, card in gallery.cards.items() if "Finished" in card.about] == ["hypothesis"]
    gallery.offer_to_clear()
    app.answer("Forget")
    assert load_progress() == {}


def test_a_lesson_takes_the_users_table_only_when_asked(show):
    app = show(sample_scene("engel"), source=Path("engel.csv"))
    course, mine = app.window.course, app.scene.data
    lesson = parse_lesson("a", b"title = 't'\nown_table = true\n[[steps]]\n[[steps]]")
    course.start(lesson)
    app.settle()
    assert app.scene.data is not mine
    press(app, app.window.top_bar.navigator.own_table)
    app.do("next")
    assert (course.place, app.scene.data) == (1, mine)
    course.start(lesson)
    app.settle()
    assert app.scene.data is not mine


def test_a_term_is_a_click_away_and_the_glossary_knows_its_other_names(show):
    app = studying(show, TASK)
    links = (
        (prose, *link) for prose in visible(app.window.reader, Prose) for link in prose.paragraph().links()
    )
    prose, box = next((prose, box) for prose, key, box in links if key == "learning-rate")
    QTest.mouseClick(prose, Qt.MouseButton.LeftButton, pos=box.center().toPoint())
    assert "step size" in read(app.window.findChild(TermCard))
    app.key(Qt.Key.Key_PageDown)
    assert (visible(app.window, TermCard), app.window.course.place) == ([], QUESTION)
    app.do("glossary")
    dialog = app.window.findChild(GlossaryDialog)
    dialog.search.setText("学习速率")
    assert [key for key, entry in dialog.entries.items() if entry.isVisible()] == ["learning-rate"]


def test_only_the_presenters_own_screen_has_the_notes_and_the_answer(show, monkeypatch):
    app = studying(show, TASK, (1280, 720))
    assert not app.window.console.isVisible()
    monkeypatch.setattr(console, "own_screen", lambda _stage: QGuiApplication.primaryScreen())
    for place, private in (
        (TASK, ("a small rate creeps", "Ask for guesses", "ten times", "A bold step")),
        (QUESTION, ("The answer is B.", "beyond the minimum", "Where the step comes from")),
    ):
        app.window.course.go_to(place)
        app.settle()
        assert [text for text in private if text not in read(app.window.console)] == []
        assert [text for text in private if text in read(app.window.centralWidget())] == []
    app.window.console.activateWindow()
    app.settle()
    QTest.keyClick(app.window.console, Qt.Key.Key_PageDown)
    app.settle()
    assert "The answer is B." in read(app.window.band)
    app.do("leave-lesson")
    assert not app.window.console.isVisible()


def test_an_answer_that_brings_a_run_does_not_move_the_plots(show):
    app = show()
    app.present((1280, 720))
    app.window.course.start(read_lesson(ASSETS / "problems.toml"), 1)
    app.settle()
    plots, transport = app.window.grid.geometry(), app.window.top_bar.transport
    assert transport.isHidden()
    app.do("next")
    assert (transport.isHidden(), app.window.grid.geometry()) == (False, plots)


def test_the_walk_reports_words_that_crowd_the_plots_and_a_pointer_at_nothing(show):
    app = show()
    app.present((1024, 768))
    source = f"version = 2\ntitle = 't'\n[[steps]]\ntext = '{'word ' * 400}'\npoint = 'fit:fan'"
    found = " ".join(screen_faults(app, parse_lesson("a", source.encode())))
    assert "the words take" in found
    assert "“fit:fan” is not in the picture" in found


def test_a_picture_is_written_of_every_state(show, tmp_path):
    paths = shoot(show(size=(900, 520)), read_lesson(SAMPLE), tmp_path)
    states = (
        "start hint solved start wrong-1 answered start line-1 line-2 start hint slip-1 answered start start"
    )
    assert [path.stem[6:] for path in sorted(tmp_path.iterdir())] == states.split()
    assert len({path.read_bytes() for path in paths}) == len(paths)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="reading a PDF needs pdftotext")
def test_the_worksheet_has_no_answers_and_neither_handout_has_gestures(qapp, tmp_path):
    def printed(*options):
        assert main(["export", "--lesson", "hypothesis", "--out", str(tmp_path / "a.pdf"), *options]) == 0
        text = subprocess.run(["pdftotext", tmp_path / "a.pdf", "-"], capture_output=True, check=True).stdout
        return " ".join(text.decode().split())

    worksheet, key = printed(), printed("--answers")
    for both in ("real home that was sold", "The price cubed", "Draw a better line", "choosing parameters"):
        assert both in worksheet
        assert both in key
    for answer in ("The answer is", "not a power", "A good line:", "write it down"):
        assert (answer in worksheet, answer in key) == (False, True)
    assert GESTURES.search(worksheet + key) is None


def test_earlier_lines_keep_the_figures_of_their_own_scenes(show):
    app = show()
    steps = [
        "version = 2",
        'title = "Rates"',
        "[[steps]]",
        'data = "line"',
        *(f'[[steps.lines]]\ntext = "Rate {{alpha}}."\ndescent.alpha = {rate}' for rate in (0.1, 0.2, 0.3)),
    ]
    app.window.course.start(parse_lesson("rates", "\n".join(steps).encode()), 0)
    for _line in range(3):
        app.settle()
        app.window.course.forward()
    app.settle()
    app.change(descent={"alpha": 0.4})
    assert re.findall(r"0\.\d", read(app.window.reader)) == ["0.1", "0.2", "0.4"]
