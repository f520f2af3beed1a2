"""Shows how a table would be read, and lets the user overrule any of it."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QLineEdit,
    QListWidgetItem,
    QWidget,
)

from ml_explorer.common.text import InputError, _
from ml_explorer.files import tables
from ml_explorer.files.tables.options import ENCODINGS, Findings, Source
from ml_explorer.model.core.scene import Scene
from ml_explorer.ui.kit.dialogs import show_dialog
from ml_explorer.ui.kit.table_view import TableView
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.tick_list import TickList
from ml_explorer.ui.kit.widgets import column, discard, label, one_line
from ml_explorer.ui.panels.table import DataModel
from ml_explorer.ui.state.runner import Runner

_PER_ROW = 3  # controls
_LONGEST_LINE = 300
_LONGEST_REMARK = 600


def _choices() -> dict[str, tuple[str, dict[Any, str]]]:
    separators = {
        ",": _("comma"),
        ";": _("semicolon"),
        "\t": _("tab"),
        " ": _("spaces"),
        "  ": _("two or more spaces"),
        "|": "|",
    }
    return {
        "encoding": (_("Encoding"), dict(ENCODINGS)),
        "separator": (_("Separator"), separators),
        "decimal": (_("Decimal mark"), {".": _("point") + ": 1,234.5", ",": _("comma") + ": 1.234,5"}),
        "header_row": (
            _("Header"),
            {0: _("none")} | {n: _("line {number}").format(number=n) for n in range(1, 101)},
        ),
        "date_order": (
            _("Date order"),
            {"dmy": _("day, month, year"), "mdy": _("month, day, year"), "ymd": _("year, month, day")},
        ),
        "sheet": (_("Sheet"), {}),
    }


def _lists() -> dict[str, tuple[str, str]]:
    """The title of each option that is typed, and an example."""
    return {
        "missing": (_("Missing values"), "-200, n.d."),
        "skip_lines": (_("Skip lines"), "6, 9"),
        "keep_lines": (_("Keep lines"), "6, 9"),
        "keep_values": (_("Keep values"), "-999"),
    }


class ImportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        runner: Runner,
        source: Source,
        options: tables.ImportOptions,
        doubt: tables.Ambiguous | None,
    ) -> None:
        super().__init__(parent)
        self._runner = runner
        self._source = source
        self._doubt = doubt
        self.options = options
        self._texts = _choices()
        self.boxes = {key: self._box(key) for key in self._texts}
        self.fields = {key: self._field(key) for key in _lists()}
        self.remark = label(wrap=True)
        self.lines = TickList()
        self.lines.setAccessibleName(_("The start of the file"))
        self.lines.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.lines.setUniformItemSizes(True)
        self.lines.itemChanged.connect(self._ticked)
        self._hint = label(_("The ticked lines are read as rows."), 12, colour=look().muted)
        self.table = QWidget()
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel
        )
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._layout = column(
            self.remark, self._form(), self._hint, self.lines, self.table, self.buttons, gap=8, margin=12
        )
        self._layout.setStretchFactor(self.lines, 1)
        self._layout.setStretchFactor(self.table, 1)
        self.setLayout(self._layout)
        self.setWindowTitle(_("Import a table"))
        self.resize(look().px(980), look().px(620))
        self.finished.connect(lambda: runner.cancel(self))
        self._read()
        show_dialog(self)

    def _box(self, key: str) -> QComboBox:
        box = QComboBox()
        box.setAccessibleName(self._texts[key][0])
        box.setStyleSheet("QComboBox { combobox-popup: 0; }")
        box.currentIndexChanged.connect(lambda: self.choose(key, box.currentData()))
        return box

    def _field(self, key: str) -> QLineEdit:
        title, example = _lists()[key]
        field = QLineEdit(_spelled(getattr(self.options, key)))
        field.setAccessibleName(title)
        field.setPlaceholderText(_("such as {example}").format(example=example))
        field.textEdited.connect(self._typed)
        return field

    def _form(self) -> QGridLayout:
        form = QGridLayout()
        for place, control in enumerate([*self.boxes.values(), *self.fields.values()]):
            row, across = divmod(place, _PER_ROW)
            form.addWidget(label(control.accessibleName()), row, 2 * across)
            form.addWidget(control, row, 2 * across + 1)
            form.setColumnStretch(2 * across + 1, 1)
        return form

    def choose(self, key: str, value: Any) -> None:
        self.options = self.options.but(**{key: value})
        self._typed()

    def _typed(self) -> None:
        try:
            self.options = self.options.patched({key: field.text() for key, field in self.fields.items()})
        except InputError as error:
            self._runner.cancel(self)
            self._say(str(error), refused=True)
        else:
            self._read()

    def _ticked(self, item: QListWidgetItem) -> None:
        """A second click on a line leaves it to the reader again."""
        line = self.lines.row(item) + 1
        wanted = item.checkState() == Qt.CheckState.Checked
        key, opposite = ("keep_lines", "skip_lines") if wanted else ("skip_lines", "keep_lines")
        key = opposite if line in getattr(self.options, opposite) else key
        self.fields[key].setText(_spelled(sorted({*getattr(self.options, key)} ^ {line})))
        self._typed()

    def _read(self) -> None:
        source = self._source
        options = self.options
        self.buttons.button(QDialogButtonBox.StandardButton.Open).setEnabled(False)
        self._runner.submit(self, lambda: tables.preview(source, options), self._show)

    def _say(self, text: str, refused: bool) -> None:
        self.remark.setText(text[:_LONGEST_REMARK])
        self.remark.setStyleSheet(f"color: {look().warning if refused else look().muted}")
        self.buttons.button(QDialogButtonBox.StandardButton.Open).setEnabled(not refused)

    def _show(self, found: Findings) -> None:
        if found.given != self.options:  # a newer reading follows
            return
        # A doubt that arose far down the file stands until its option is chosen.
        doubt = self._doubt if self._doubt and getattr(self.options, self._doubt.option) is None else None
        problem = found.problem or doubt
        asked = problem.option if isinstance(problem, tables.Ambiguous) else ""
        self._texts["sheet"][1].update({name: one_line(name) for name in found.sheets})
        for key in self.boxes:
            self._fill_box(key, getattr(found.options, key), key == asked)
        if isinstance(problem, tables.Ambiguous):
            question = _("{doubt} Choose under “{title}” below.")
            self._say(question.format(doubt=problem.doubt, title=self._texts[asked][0]), refused=True)
        elif problem or found.data is None:
            self._say(str(problem), refused=True)
        else:
            notes = " ".join(map(str, found.data.notes))
            self._say(notes or _("This is how the table will be read."), refused=False)
        self._fill_lines(found)
        old = self.table
        self.table = QWidget()
        if found.data is not None:
            model = DataModel(Scene(found.data))
            self.table = TableView(model, model.cell)
        self._layout.replaceWidget(old, self.table)
        discard(old)

    def _fill_box(self, key: str, decided: Any, asked: bool) -> None:
        box = self.boxes[key]
        values = self._texts[key][1]
        chosen = getattr(self.options, key)
        automatic = _("choose…") if asked else _("automatic")
        if not asked and chosen is None and decided in values:
            automatic += f" ({values[decided]})"
        with QSignalBlocker(box):
            box.clear()
            box.addItem(automatic)
            for value, text in values.items():
                box.addItem(text, value)
            box.setCurrentIndex(1 + list(values).index(chosen) if chosen in values else 0)
        box.setEnabled(bool(values))
        if asked:
            box.setFocus()

    def _fill_lines(self, found: Findings) -> None:
        """The items stay from one reading to the next, so that the list keeps its place."""
        with QSignalBlocker(self.lines):
            while self.lines.count() > len(found.lines):
                self.lines.takeItem(self.lines.count() - 1)
            self.lines.addItems([""] * (len(found.lines) - self.lines.count()))
            for number, line in enumerate(found.lines, 1):
                item = self.lines.item(number - 1)
                item.setText(f"{number:>4}  {one_line(line[:_LONGEST_LINE].expandtabs(4))}")
                kept = found.kept.get(number)
                state = Qt.CheckState.Checked if kept else Qt.CheckState.Unchecked
                item.setData(Qt.ItemDataRole.CheckStateRole, None if kept is None else state)
        self.lines.setVisible(bool(found.lines))
        self._hint.setVisible(bool(found.kept))


def _spelled(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))
