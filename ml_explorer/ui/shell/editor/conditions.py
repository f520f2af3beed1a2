"""Conditions such as "steps < 50", set by picking a figure and a comparison."""

import re
import unicodedata

import shiboken6
from PySide6.QtWidgets import QWidget

from ml_explorer.common.text import InputError, _
from ml_explorer.files.staging import Stage
from ml_explorer.model.lessons.editing import Address
from ml_explorer.model.lessons.facts import Condition, Values
from ml_explorer.model.lessons.wording import filled
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Caption, menu_button, row
from ml_explorer.ui.shell.editor.fields import Chooser, Form, line_box, named
from ml_explorer.ui.shell.editor.figure_names import figure_title
from ml_explorer.ui.shell.editor.pickers import fill_with_figures
from ml_explorer.ui.shell.editor.session import Session

_SIGNS = {"<": "<", "<=": "≤", ">": ">", ">=": "≥", "==": "=", "!=": "≠", "~=": "≈"}
_UNFINISHED = re.compile(r"\s*(\w*)\s*(<=|>=|==|!=|~=|<|>)?\s*(.*?)\s*", re.DOTALL)
_MOST_CONDITIONS = 12


def parts_of(source: str) -> Condition:
    """Unlike `Condition.parse`, it takes one that is half written."""
    match = _UNFINISHED.fullmatch(source)
    assert match
    return Condition(match[1], match[2] or "<", match[3])


def in_words(condition: Condition) -> str:
    return f"{figure_title(condition.name)} {_SIGNS[condition.sign]} {figure_title(condition.other)}"


class LiveValue(Caption):
    """Follows a condition's figure as the window changes."""

    def __init__(self, session: Session, address: Address, with_condition: bool = False) -> None:
        super().__init__(12)
        self._session = session
        self._condition = parts_of(session.value(address))
        self._with_condition = with_condition
        self._lane = ("live value", address, with_condition)
        self._asked: object = None
        self.setMinimumWidth(look().px(120))
        named(self, (*address, "now"))
        store = session.window.store
        store.solved.connect(self._ask)
        store.view_changed.connect(self._ask)
        self._ask()

    def follow(self, condition: Condition) -> None:
        self._condition = condition
        self._ask()

    def _ask(self) -> None:
        store = self._session.window.store
        condition = self._condition
        problem = self._session.step.problem
        stage = Stage(store.scene, store.step, store.selection)
        asked = (stage.scene, stage.step, len(stage.selection), condition)
        if asked == self._asked or not condition.name:
            return
        self._asked = asked

        def work() -> Values:
            values = stage.figures({condition.name, condition.other})
            if problem:
                problem.check()
                return {**values, **problem.draw(seed=0)}
            return values

        store.runner.submit(self._lane, work, self._show, self._show_nothing)

    def _show(self, values: Values) -> None:
        if shiboken6.isValid(self):  # its form may have gone meanwhile
            condition = self._condition
            theme = look()
            lead = in_words(condition) + "   " if self._with_condition else ""
            colour = theme.best if condition.holds(values) else theme.muted
            now = _("now {value}").format(value=filled("{value}", {"value": values.get(condition.name)}))
            self.show_spans([(lead, theme.ink), (now + " ✓" * condition.holds(values), colour)])

    def _show_nothing(self, _why: InputError) -> None:
        self._show({})


def _condition_row(form: Form, address: Address, place: int, can_go: bool, is_live: bool) -> QWidget:
    session = form.session
    own = (*address, place)
    condition = parts_of(session.value(own))
    live = LiveValue(session, own) if is_live else None

    def change(**changes: str) -> None:
        changed = parts_of(session.value(own))._replace(**changes)
        session.type_in(own, " ".join(changed))
        if live:
            live.follow(changed)

    def pick(name: str) -> None:
        session.put(own, " ".join(parts_of(session.value(own))._replace(name=name)))

    def typed(other: str) -> None:
        change(other=unicodedata.normalize("NFKC", other).replace("−", "-").replace("。", ".").strip())

    figure = menu_button(
        figure_title(condition.name) or _("Pick a figure"),
        lambda menu: fill_with_figures(menu, session.step.own_names, pick),
    )
    sign = Chooser()
    sign.addItems(list(_SIGNS.values()))
    sign.setCurrentText(_SIGNS[condition.sign])
    sign.currentIndexChanged.connect(lambda index: change(sign=list(_SIGNS)[index]))
    other = line_box(condition.other, typed)
    other.setFixedWidth(look().px(84))
    remove = form.remove_button(address, place)
    remove.setEnabled(can_go)
    line = row(
        named(figure, (*own, "figure")),
        named(sign, (*own, "sign"), _("Comparison")),
        named(other, (*own, "other"), _("A number, a word or another figure")),
        live,
        remove,
        gap=4,
    )
    line.setStretch(3, 1)
    made = QWidget()
    made.setLayout(line)
    return made


def add_conditions(form: Form, address: Address, title: str, least: int = 0, is_live: bool = True) -> None:
    """`is_live`: they are about the picture that the window shows, so each has its value beside it."""
    count = len(form.session.value(address))
    rows = [_condition_row(form, address, place, count > least, is_live) for place in range(count)]
    form.add(title, *rows, form.add_button(address, _("Add a condition"), "", _MOST_CONDITIONS))
