"""Writing a lesson with the editor's widgets alone, and copying the built-in ones."""

import dataclasses

import msgspec
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QWidget

from ml_explorer.files.capturing import SOLUTION, ready_problems, stage_of, with_changes
from ml_explorer.files.course import COURSE
from ml_explorer.files.lessons import built_in, read_lesson, save_lesson
from ml_explorer.files.samples import sample_scene
from ml_explorer.files.staging import faults, stage_step
from ml_explorer.model.lessons.facts import FACTS, VIEW_FACTS
from ml_explorer.model.lessons.progress import items_of, solved_count
from ml_explorer.ui.kit.prose import Prose
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.lessons.parts import AnswerBox, ChoiceButton
from ml_explorer.ui.shell.editor.dialog import LessonEditor
from ml_explorer.ui.shell.editor.faults import step_faults
from ml_explorer.ui.shell.editor.figure_names import FIGURE_GROUPS, figure_title
from ml_explorer.ui.shell.lesson_gallery import LessonGallery


def entries(menu):
    for action in menu.actions():
        yield from entries(action.menu()) if action.menu() else [action]


class Teacher:
    """Works the editor's widgets, which are named by what they edit."""

    def __init__(self, app):
        self.app = app
        app.do("write-lesson")

    @property
    def editor(self):
        return next(each for each in self.app.window.findChildren(LessonEditor) if each.isVisible())

    @property
    def lesson(self):
        return self.app.window.draft.lesson

    def widget(self, name):
        self.app.settle()
        (found,) = [each for each in self.editor.findChildren(QWidget, name) if each.isVisible()]
        assert found.isEnabled()
        return found

    def press(self, button):
        (self.widget(button) if isinstance(button, str) else button).click()
        self.app.settle()

    def tab(self, name):
        self.press(self.editor.tabs[name])

    def type(self, name, text):
        box = self.widget(name)
        box.selectAll()
        (box.insert if isinstance(box, QLineEdit) else box.insertPlainText)(text)
        self.app.settle()

    def choose(self, name, text):
        box = self.widget(name)
        box.setCurrentIndex(box.findText(text))
        self.app.settle()

    def pick(self, button, entry):
        menu = (self.widget(button) if isinstance(button, str) else button).menu()
        menu.aboutToShow.emit()
        next(each for each in entries(menu) if entry in (each.data(), each.text())).trigger()
        self.app.settle()

    def add_step(self, title, activity=None):
        self.press(self.editor.outline.add)
        self.tab("words")
        self.type("title", title)
        if activity:
            self.tab("activity")
            self.choose("activity", activity)

    def go_to(self, place):
        self.editor.outline.steps.setCurrentRow(place)
        self.app.settle()

    def faults(self):
        self.app.settle()
        return self.editor.faults.text()

    def save(self, path):
        self.press(self.editor.save)
        self.app.choose_file(path)


def set_alpha(app, alpha):
    box = app.field("alpha").findChild(QLineEdit)
    box.selectAll()
    QTest.keyClicks(box, f"{alpha}\r")
    app.settle()


def on_screen(app):
    app.settle()
    return " ".join(
        each.accessibleName() for each in app.window.reader.findChildren(Prose) if each.isVisible()
    )


def write_five_steps(teacher):
    app = teacher.app
    app.change(view={"panels": ("fit", "cost")})
    set_alpha(app, 0.01)
    QTest.keyClicks(teacher.widget("lesson.title"), "Step sizes")
    teacher.add_step("A timid step")
    teacher.type("text", "<b>{mine}</b> α = ")
    teacher.pick(teacher.editor.figures, "alpha")
    teacher.type("more", "It creeps.")
    teacher.choose("language", "简体中文")
    teacher.type("title", "步子太小")
    teacher.choose("language", "English")
    teacher.tab("picture")
    teacher.pick("point", "fit:line")

    teacher.add_step("Faster", "A task in the picture")
    teacher.type("task.text", "Get there in under 50 steps.")
    teacher.pick("task.goal.0.figure", "steps")
    teacher.type("task.goal.0.other", "5000")
    assert "already done" in teacher.faults()
    teacher.type("task.goal.0.other", "50")
    teacher.press("task.close.add")
    teacher.pick("task.close.0.figure", "steps")
    teacher.type("task.close.0.other", "200")
    teacher.type("task.hint", "Try ten times as much.")
    teacher.type("task.done", "Only {steps} steps.")
    teacher.tab("picture")
    teacher.pick("controls", "alpha")
    teacher.tab("activity")
    teacher.press("task.solution.record")
    assert "✓" not in teacher.widget("task.goal.0.now").text
    set_alpha(app, 0.5)
    assert "✓" in teacher.widget("task.goal.0.now").text
    teacher.press("keep")

    teacher.add_step("Too bold", "A question")
    teacher.type("question.text", "What happens at 3?")
    assert "Choice A is empty" in teacher.faults()
    teacher.type("question.choices.0.text", "It is quicker")
    teacher.type("question.choices.1.text", "It never arrives")
    teacher.press("question.choices.1.right")
    teacher.type("question.choices.0.why", "It overshoots.")
    teacher.press("question.reveal.record")
    set_alpha(app, 3)
    teacher.press("keep")

    teacher.add_step("By hand", "A problem to work out")
    teacher.type("problem.text", "What is {a} times {rate}?")
    teacher.go_to(0)
    teacher.go_to(3)  # its picture is shown though it has no sum yet
    assert (app.scene.descent.alpha, "A sum is still empty" in teacher.faults()) == (0.01, True)
    teacher.press("problem.numbers.add")
    teacher.press("problem.numbers.add")
    teacher.type("problem.numbers.1.name", "rate")
    teacher.choose("problem.numbers.1.kind", "one of")
    teacher.type("problem.numbers.1.list", "0.1，0.2")
    teacher.type("problem.answer", "a * rate")

    teacher.add_step("To remember", "A recap")
    teacher.type("recap.0", "Small steps are slow.")


def test_a_five_step_lesson_is_built_saved_and_taken_by_a_student(show, tmp_path):
    path = tmp_path / "mine.mllesson"
    teacher = Teacher(show(sample_scene("engel")))
    write_five_steps(teacher)
    assert [step_faults(teacher.lesson, place) for place in range(5)] == [[]] * 5
    teacher.save(path)
    saved = read_lesson(path)
    assert saved.steps[0].title == {"en": "A timid step", "zh_CN": "步子太小"}
    assert msgspec.to_builtins(saved.steps[1].task.solution) == {"descent": {"alpha": 0.5}}

    app = show()
    app.window.open(path)
    assert "<b>{mine}</b> α = 0.01" in on_screen(app)
    assert app.store.spotlight == "fit:line"
    assert app.scene.data["income"].tolist() == sample_scene("engel").data["income"].tolist()
    app.do("next")
    assert app.scene.view.controls == ("alpha",)
    set_alpha(app, 0.1)
    assert "You are close." in on_screen(app)
    set_alpha(app, 0.6)
    assert "Only " in on_screen(app)
    app.do("next")
    wrong, right = app.window.reader.findChildren(ChoiceButton)
    wrong.click()
    assert "It overshoots." in on_screen(app)
    right.click()
    app.settle()
    assert app.scene.descent.alpha == 3
    app.do("next")
    a, rate = on_screen(app).partition("What is ")[2].partition("?")[0].split(" times ")
    QTest.keyClicks(app.window.reader.findChild(AnswerBox), f"{float(a) * float(rate):.1f}\r")
    app.settle()
    app.do("next")
    assert "Small steps are slow." in on_screen(app)
    course = app.window.course
    assert solved_count(course.lesson, course.journal.progress()) == len(items_of(course.lesson)) == 3


def as_written(lesson):
    return msgspec.json.encode(
        [
            lesson.title,
            lesson.summary,
            lesson.base,
            lesson.own_table,
            lesson.cover,
            lesson.minutes,
            lesson.steps,
        ],
        order="sorted",
    )


@pytest.mark.parametrize("name", COURSE)
def test_a_copy_of_a_built_in_lesson_is_the_same_lesson(name, tmp_path):
    lesson = built_in(name)
    save_lesson(lesson, tmp_path / "copy.mllesson")
    copy = read_lesson(tmp_path / "copy.mllesson")
    assert as_written(copy) == as_written(lesson)
    for ours, theirs in zip(copy.steps, lesson.steps, strict=True):  # where the order of keys counts
        assert (ours.own_names, list(ours.table)) == (theirs.own_names, list(theirs.table))


def test_looking_at_a_copy_changes_nothing_and_an_edit_only_what_was_typed(show, tmp_path):
    app, original = show(), built_in("descent")
    gallery = LessonGallery(app.window)
    gallery.copies.menu().aboutToShow.emit()
    gallery.copies.menu().actions()[COURSE.index("descent")].trigger()
    teacher = Teacher(app)
    for place in range(len(original.steps)):
        teacher.editor.outline.steps.setCurrentRow(place)
        for tab in ("activity", "picture", "words"):
            teacher.editor.tabs[tab].click()
    assert teacher.faults() == ""
    assert teacher.lesson.steps is original.steps
    teacher.go_to(1)
    teacher.type("title", "Mine")
    teacher.tab("picture")
    teacher.press("take")
    teacher.save(tmp_path / "copy.mllesson")
    steps = list(original.steps)
    steps[1] = steps[1].but(title=steps[1].title | {"en": "Mine"})
    expected = dataclasses.replace(original, steps=tuple(steps))
    assert as_written(read_lesson(tmp_path / "copy.mllesson")) == as_written(expected)


def test_a_copy_opens_at_the_step_on_show_and_is_previewed_as_projected(show):
    app, lesson = show(size=(1366, 768)), built_in("descent")
    place = next(place for place, step in enumerate(lesson.steps) if step.lines)
    app.window.course.start(lesson, place)
    app.settle()
    app.do("edit-copy")
    teacher, theme = Teacher(app), look()
    assert (teacher.editor.outline.steps.currentRow(), teacher.lesson.name) == (place, "")
    teacher.tab("preview")
    picture = teacher.editor.area.widget().picture
    first = picture.image
    teacher.press("preview.next")
    assert picture.image != first
    teacher.press("preview.back")
    assert (picture.image, look()) == (first, theme)
    assert teacher.editor.height() < 700


def test_nothing_typed_is_lost(show, tmp_path):
    app = show()
    teacher = Teacher(app)
    teacher.add_step("One", "A task in the picture")
    teacher.type("task.text", "Half written")
    teacher.choose("activity", "A recap")
    teacher.choose("activity", "A task in the picture")
    written = teacher.lesson.steps
    assert written[0].task.text == {"en": "Half written"}
    assert "needs a figure" in teacher.faults()
    teacher.press(teacher.editor.rehearse)
    assert "once its faults are mended" in on_screen(app)
    for way_back in ("restore", "undo"):
        teacher.press(teacher.editor.outline.remove)
        app.window.appearance.change(theme="dark")
        teacher.press(teacher.editor.undo if way_back == "undo" else teacher.editor.outline.restore)
        assert teacher.lesson.steps == written
        assert not teacher.editor.outline.restore.isVisible()
    app.window.recovery.copy_now()
    app.settle()
    app.window.recovery._locks.clear()  # as when its process ends
    after = show()
    after.window.recovery.offer(pytest.fail)
    after.settle()
    after.answer("Restore")
    assert as_written(after.window.draft.lesson) == as_written(teacher.lesson)
    teacher.save(tmp_path / "half.mllesson")
    app.answer("Save as it is")
    app.window.draft.open(tmp_path / "half.mllesson")
    app.settle()
    assert teacher.widget("task.text").toPlainText() == "Half written"


def test_ready_made_problems_hold_in_a_lesson_with_a_base_of_its_own():
    lesson = dataclasses.replace(built_in("descent"), steps=ready_problems())
    assert [step_faults(lesson, place) for place in range(len(lesson.steps))] == [[]] * len(lesson.steps)


def test_a_changed_picture_still_follows_its_problems_numbers():
    lesson = dataclasses.replace(built_in("descent"), steps=ready_problems()[:1])
    stage = stage_step(lesson, 0).arrival
    stage = dataclasses.replace(stage, scene=stage.scene.but(view={"residuals": "squares"}))
    changed = with_changes(lesson, 0, stage)
    staged = stage_step(changed, 0, seed=5)
    assert (staged.arrival.scene.view.residuals, faults(changed.steps[0], staged)) == ("squares", [])


def test_a_solution_that_moves_points_is_saved_with_its_table(tmp_path):
    lesson = built_in("descent")
    place = next(place for place, step in enumerate(lesson.steps) if step.task)
    stage = stage_step(lesson, place).arrival
    scene, target = stage.scene, stage.scene.model.target
    moved = scene.but(data=scene.data.moved(scene.data.rows()[:1], {target: 7}))
    changed = with_changes(lesson, place, dataclasses.replace(stage, scene=moved), SOLUTION)
    save_lesson(changed, tmp_path / "a.mllesson")
    solved = stage_of(stage_step(read_lesson(tmp_path / "a.mllesson"), place), SOLUTION).scene
    assert solved.data[target][0] == scene.data[target][0] + 7
    assert solved.setup == scene.setup


def test_every_figure_is_offered_under_a_title_of_its_own():
    offered = [name for group in FIGURE_GROUPS.values() for name in group]
    assert sorted(offered) == sorted([*FACTS, *VIEW_FACTS])
    titles = set(map(figure_title, offered))
    assert len(titles) == len(offered)
    assert not [title for title in titles if title in offered or "{" in title]
