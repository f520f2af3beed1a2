"""The form of a problem: its numbers, its sum, and the usual slips."""

import re
from functools import partial

import msgspec
from PySide6.QtWidgets import QBoxLayout, QMenu, QWidget

from ml_explorer.common.text import _
from ml_explorer.files.capturing import ready_problems
from ml_explorer.model.lessons import wording
from ml_explorer.model.lessons.lesson import Step
from ml_explorer.model.lessons.problem import Slip
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import button, label, menu_button, menu_text, row
from ml_explorer.ui.shell.editor.conditions import add_conditions
from ml_explorer.ui.shell.editor.fields import Chooser, Form, line_box, named
from ml_explorer.ui.shell.editor.session import Session

_NUMBERS = ("problem", "numbers")
_SLIPS = ("problem", "slips")
_MOST_NUMBERS = 40
_MOST_SLIPS = 8
_MOST_DECIMALS = 6
_RANGE = re.compile(r"(.*?) to (.*?)(?: by (.*))?")
_FIRST_RULES = ("1 to 5", "1 or 2", "")  # of a range, a list and a sum


def _take_ready(session: Session, ready: Step) -> None:
    """It brings its own picture. The step keeps the words that it has."""
    kept = ("title", "text", "more", "notes", "formula", "code", "defines", "everyday")
    words = {key: session.step.value(key) for key in kept if session.step.value(key)}
    session.put((), msgspec.structs.replace(ready, **words))
    session.show_picture()


def _offer_ready(session: Session, menu: QMenu) -> None:
    for step in ready_problems():
        menu.addAction(menu_text(wording.plain(step.title)), partial(_take_ready, session, step))


def _with_number(session: Session, place: int, name: str | None, rule: str | None) -> dict[str, str]:
    """None keeps the name or the rule. A name that is taken gets a space, which is then a fault."""
    entries = list(session.value(_NUMBERS).items())
    old_name, old_rule = entries.pop(place)
    name = old_name if name is None else name.strip()
    while name in dict(entries):
        name += " "
    entries.insert(place, (name, old_rule if rule is None else rule))
    return dict(entries)


def _rule_boxes(session: Session, place: int, rule: str) -> tuple[int, list[QWidget]]:
    """Which of `_FIRST_RULES` it is like, and the boxes for it."""

    def write(changed: str) -> None:
        session.type_in(_NUMBERS, _with_number(session, place, None, changed))

    def write_range(_typed: str) -> None:
        first, last, stride = (box.text().strip() for box in ends)
        write(f"{first} to {last}" + (f" by {stride}" if stride else ""))

    def write_list(typed: str) -> None:
        write(" or ".join(re.findall(r"[^\s,，、]+", typed)))

    if match := _RANGE.fullmatch(rule):
        titles = (_("Smallest"), _("Largest"), _("In steps of"))
        ends = [
            named(line_box(match[part + 1] or "", write_range, title), (*_NUMBERS, place, part), title)
            for part, title in enumerate(titles)
        ]
        return 0, list(ends)
    if " or " in rule:
        box = line_box(rule.replace(" or ", ", "), write_list, "2, 4, 5")
        return 1, [named(box, (*_NUMBERS, place, "list"), _("one of"))]
    return 2, [named(line_box(rule, write, "2*a - b"), (*_NUMBERS, place, "sum"), _("worked out as"))]


def _number_row(form: Form, place: int, name: str, rule: str) -> QBoxLayout:
    session = form.session

    def rename(typed: str) -> None:
        session.type_in(_NUMBERS, _with_number(session, place, typed, None))

    def change_kind(index: int) -> None:
        session.put(_NUMBERS, _with_number(session, place, None, _FIRST_RULES[index]))

    def remove() -> None:
        entries = enumerate(session.value(_NUMBERS).items())
        session.put(_NUMBERS, dict(entry for each, entry in entries if each != place))

    name_box = named(line_box(name.strip(), rename), (*_NUMBERS, place, "name"), _("Name of the number"))
    name_box.setFixedWidth(look().px(60))
    index, boxes = _rule_boxes(session, place, rule)
    kind = named(Chooser(), (*_NUMBERS, place, "kind"), _("How it is chosen"))
    kind.addItems([_("in a range"), _("one of"), _("worked out as")])
    kind.setCurrentIndex(index)
    kind.currentIndexChanged.connect(change_kind)
    return row(name_box, kind, *boxes, form.remove_button(_NUMBERS, place, remove), gap=4)


def _add_numbers(form: Form) -> None:
    session = form.session
    numbers = session.value(_NUMBERS)

    def add() -> None:
        now = session.value(_NUMBERS)
        names = (*"abcdefgh", *(f"a{number}" for number in range(_MOST_NUMBERS)))
        session.put(_NUMBERS, now | {next(name for name in names if name not in now): _FIRST_RULES[0]})

    more = named(button("+ " + _("Add a number"), add, "quiet"), (*_NUMBERS, "add"))
    more.setEnabled(len(numbers) < _MOST_NUMBERS)
    rows = [_number_row(form, place, *entry) for place, entry in enumerate(numbers.items())]
    form.add(_("Its numbers, drawn afresh each time"), *rows, row(more, None))


def _add_answer(form: Form) -> None:
    address = ("problem", "decimals")
    decimals = named(Chooser(), address, _("Decimals"))
    decimals.addItems([str(count) for count in range(_MOST_DECIMALS + 1)])
    decimals.setCurrentIndex(form.session.value(address))
    decimals.currentIndexChanged.connect(partial(form.session.type_in, address))
    answer = form.plain_box(("problem", "answer"), "(a + b) / 2")
    title = _("The answer, as a sum: + - * / ^ ( ) abs sqrt exp ln min max mean")
    answer.setAccessibleName(title)
    form.add(title, row(answer, label(_("Decimals")), decimals))


def add_problem(form: Form) -> None:
    session = form.session
    ready = menu_button(_("Take a ready-made problem"), partial(_offer_ready, session))
    form.add("", row(named(ready, ("problem", "ready")), None))
    form.add_text(
        ("problem", "text"), _("The problem. {a} quotes a number, and \\val{a} does in mathematics")
    )
    _add_numbers(form)
    _add_answer(form)
    form.add_text(("problem", "hint"), _("Hint"))
    form.add_text(("problem", "working"), _("The working, shown afterwards"))
    slips = [
        part
        for place in range(len(session.value(_SLIPS)))
        for part in (
            row(
                form.plain_box((*_SLIPS, place, "answer"), _("The wrong sum")),
                form.remove_button(_SLIPS, place),
            ),
            form.text_box((*_SLIPS, place, "why"), _("Why it is wrong"), 2),
        )
    ]
    form.add(_("Usual slips"), *slips, form.add_button(_SLIPS, _("Add a slip"), Slip("", ""), _MOST_SLIPS))
    add_conditions(form, ("problem", "require"), _("Draw again until"), is_live=False)
    form.add(_("The picture, once it is answered"), form.recorder(("problem", "reveal"), _("Set it up…")))
    add_conditions(form, ("problem", "claims"), _("What must then be true"), is_live=False)
