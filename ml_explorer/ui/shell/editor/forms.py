"""The forms of a step: its words, its picture, and what there is to do in it."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import msgspec
from PySide6.QtWidgets import QCheckBox, QRadioButton

from ml_explorer.common.text import _, later
from ml_explorer.files.capturing import SOLUTION
from ml_explorer.model.lessons.attempt import LETTERS
from ml_explorer.model.lessons.lesson import Choice, Line, Question, Step, Task
from ml_explorer.model.lessons.problem import Problem
from ml_explorer.ui.kit.widgets import button, row
from ml_explorer.ui.shell.editor.conditions import add_conditions
from ml_explorer.ui.shell.editor.fields import Chooser, Form, named
from ml_explorer.ui.shell.editor.pickers import controls_picker, pointer_picker, terms_picker
from ml_explorer.ui.shell.editor.problem_form import add_problem
from ml_explorer.ui.shell.editor.session import Session

_CHOICES = ("question", "choices")
_FEWEST_CHOICES = 2
_MOST_LINES = 12
_MOST_POINTS = 6  # of a recap


def words_form(session: Session) -> Form:
    form = Form(session)
    form.add_text(("title",), _("Title of the step"), 1)
    form.add_text(("text",), _("A sentence or two for the projector. Mathematics goes between $ signs"), 3)
    form.add_text(("more",), _("The fuller explanation, for students and handouts"), 4)
    form.add_text(("notes",), _("Notes for yourself"))
    form.add(_("Formula"), form.formula_box(("formula",)))
    form.add(_("Code"), form.plain_box(("code",), _("Code"), 2))
    form.add(_("Terms of the glossary that it defines"), row(terms_picker(session, "defines"), None))
    form.add(_("Terms that it uses in their everyday sense"), row(terms_picker(session, "everyday"), None))
    return form


def picture_form(session: Session) -> Form:
    form = Form(session)
    change = named(button(_("Change it in the window…"), partial(session.record, ())), ("record",))
    take = named(button(_("Use the current view"), session.take_view), ("take",))
    plays = named(QCheckBox(_("It plays by itself")), ("play",))
    plays.setChecked(session.step.play)
    plays.toggled.connect(partial(session.type_in, ("play",)))
    form.add(_("The picture as the step opens"), row(change, take, None), plays)
    form.add(_("The controls that students get"), row(controls_picker(session), None))
    form.add(_("The gold ring"), row(pointer_picker(session, ("point",)), None))
    add_conditions(form, ("claims",), _("What must be true of the picture, for the words to be right"))
    return form


def _remove_choice(session: Session, place: int) -> None:
    """The right answer stays the same choice."""
    question = session.value(("question",))
    choices = (*question.choices[:place], *question.choices[place + 1 :])
    answer = question.answer - (place + 1 < question.answer)
    session.put(("question",), question.but(choices=choices, answer=answer))


def _add_question(form: Form) -> None:
    session = form.session
    question = session.value(("question",))
    form.add_text(("question", "text"), _("The question"))
    for place, choice in enumerate(question.choices):
        is_right = place + 1 == question.answer
        mark = named(QRadioButton(LETTERS[place]), (*_CHOICES, place, "right"))
        mark.setChecked(is_right)
        mark.clicked.connect(lambda _on, number=place + 1: session.put(("question", "answer"), number))
        remove = form.remove_button(_CHOICES, place, partial(_remove_choice, session, place))
        remove.setEnabled(len(question.choices) > _FEWEST_CHOICES and not is_right)
        parts = [row(mark, form.text_box((*_CHOICES, place, "text"), _("A choice")), remove)]
        if choice.why or not is_right:
            why = row(form.text_box((*_CHOICES, place, "why"), _("Why it is wrong"), 2))
            why.insertSpacing(0, mark.sizeHint().width() + why.spacing())
            parts.append(why)
        form.add("" if place else _("The choices. Mark the right one"), *parts)
    form.add("", form.add_button(_CHOICES, _("Add a choice"), Choice(""), len(LETTERS)))
    form.add_text(("question", "explain"), _("The explanation, once it is answered"))
    form.add(_("The picture, once it is answered"), form.recorder(("question", "reveal"), _("Set it up…")))
    add_conditions(form, ("question", "claims"), _("What must then be true"), is_live=False)


def _add_task(form: Form) -> None:
    form.add_text(("task", "text"), _("What to do"))
    add_conditions(form, ("task", "goal"), _("It is done when"), least=1)
    add_conditions(form, ("task", "close"), _("The student is close when"))
    form.add(_("The solution"), form.recorder(SOLUTION, _("Do it in the window…")))
    form.add_text(("task", "hint"), _("Hint"))
    form.add_text(("task", "done"), _("What the student has found"))
    form.add_text(("task", "paper"), _("What a handout asks instead"))


def _add_lines(form: Form) -> None:
    session = form.session
    for place in range(len(session.step.lines)):
        line = ("lines", place)
        picture = form.recorder(line, _("Change the picture…"))
        picture.insertWidget(0, pointer_picker(session, (*line, "point")))
        form.add(
            _("Line {number}").format(number=place + 1),
            row(form.formula_box((*line, "formula")), form.remove_button(("lines",), place)),
            form.text_box((*line, "text"), _("Its sentence"), 2),
            picture,
        )
        add_conditions(form, (*line, "claims"), _("What must then be true"), is_live=False)
    form.add("", form.add_button(("lines",), _("Add a line"), Line(), _MOST_LINES))


def _add_recap(form: Form) -> None:
    points = [
        row(form.text_box(("recap", place), _("A point to remember")), form.remove_button(("recap",), place))
        for place in range(len(form.session.step.recap))
    ]
    form.add("", *points, form.add_button(("recap",), _("Add another"), "", _MOST_POINTS))


class _Activity(NamedTuple):
    title: str  # marked with `later`
    blank: Any
    add_to: Callable[[Form], None]


# By their keys in a step.
ACTIVITIES = {
    "question": _Activity(later("A question"), Question("", (Choice(""), Choice("")), 1), _add_question),
    "task": _Activity(later("A task in the picture"), Task("", ("",)), _add_task),
    "problem": _Activity(later("A problem to work out"), Problem("", {}, ""), add_problem),
    "lines": _Activity(later("A derivation"), (Line(),), _add_lines),
    "recap": _Activity(later("A recap"), ("",), _add_recap),
}


def _choose_activity(session: Session, keys: list[str]) -> None:
    """What was written for another kind comes back if that is chosen again."""
    step = session.step
    session.set_aside |= {key: step.value(key) for key in ACTIVITIES if step.value(key)}
    none = {key: Step().value(key) for key in ACTIVITIES}
    chosen = {key: session.set_aside.get(key, ACTIVITIES[key].blank) for key in keys}
    session.put((), msgspec.structs.replace(step, **none | chosen))


def activity_form(session: Session) -> Form:
    form = Form(session)
    present = [key for key in ACTIVITIES if session.step.value(key)]
    kinds = {_("Nothing to do"): [], **{_(each.title): [key] for key, each in ACTIVITIES.items()}}
    if len(present) > 1:  # only a file can have asked for that
        kinds[" + ".join(_(ACTIVITIES[key].title) for key in present)] = present
    kind = named(Chooser(), ("activity",), _("Activity"))
    kind.addItems(list(kinds))
    kind.setCurrentIndex(list(kinds.values()).index(present))
    kind.currentTextChanged.connect(lambda title: _choose_activity(session, kinds[title]))
    form.add("", row(kind, None))
    for key in present:
        ACTIVITIES[key].add_to(form)
    return form
