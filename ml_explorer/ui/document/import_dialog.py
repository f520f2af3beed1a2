"""Shows how a table would be read, and lets the user overrule any of it."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QGridLayout, QPlainTextEdit, QWidget

from ml_explorer.common.text import _
from ml_explorer.files import tables
from ml_explorer.model.core.scene import Scene
from ml_explorer.ui.kit.dialogs import show_dialog
from ml_explorer.ui.kit.table_view import TableView
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import column, discard, label, one_line
from ml_explorer.ui.panels.table import DataModel
from ml_explorer.ui.state.runner import Runner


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
        "encoding": (_("Encoding"), dict(tables.ENCODINGS)),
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


class ImportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        runner: Runner,
        source: Path | str,
        options: tables.ImportOptions,
        doubt: tables.Ambiguous | None,
    ) -> None:
        super().__init__(parent)
        self._runner, self._source, self.options, self._doubt, theme = runner, source, options, doubt, look()
        self.setWindowTitle(_("Import a table"))
        self._texts, self.boxes, form = _choices(), dict[str, QComboBox](), QGridLayout()
        for place, (key, (title, _values)) in enumerate(self._texts.items()):
            box = self.boxes[key] = QComboBox()
            box.setAccessibleName(title)
            box.setStyleSheet("QComboBox { combobox-popup: 0; }")
            box.currentIndexChanged.connect(
                lambda _place, key=key: self.choose(key, self.boxes[key].currentData())
            )
            form.addWidget(label(title), place // 3, 2 * (place % 3))
            form.addWidget(box, place // 3, 2 * (place % 3) + 1)
            form.setColumnStretch(2 * (place % 3) + 1, 1)
        self.lines, self.remark, self.table = QPlainTextEdit(), label(wrap=True), QWidget()
        self.lines.setReadOnly(True)
        self.lines.setAccessibleName(_("The start of the file"))
        self.lines.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.lines.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.lines.setFixedHeight(theme.px(110))
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel
        )
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._layout = column(self.remark, form, self.lines, self.table, self.buttons, gap=8, margin=12)
        self._layout.setStretch(3, 1)
        self.setLayout(self._layout)
        self.resize(theme.px(820), theme.px(540))
        self.finished.connect(lambda: runner.cancel(self))
        self._read()
        show_dialog(self)

    def choose(self, key: str, value: Any) -> None:
        self.options = self.options.but(**{key: value})
        self._read()

    def _read(self) -> None:
        source, options = self._source, self.options
        self.buttons.button(QDialogButtonBox.StandardButton.Open).setEnabled(False)
        read = tables.preview if isinstance(source, Path) else tables.preview_pasted
        self._runner.submit(self, lambda: read(source, options), self._show)  # type: ignore[arg-type]

    def _show(self, preview: tables.Preview) -> None:
        # A doubt that arose far down the file stands until its option is chosen.
        doubt = self._doubt if self._doubt and getattr(self.options, self._doubt.option) is None else None
        problem = preview.problem or doubt
        self._texts["sheet"][1].update({name: one_line(name) for name in preview.sheets})
        for key, box in self.boxes.items():
            values, decided, chosen = (
                self._texts[key][1],
                getattr(preview.options, key),
                getattr(self.options, key),
            )
            asked = isinstance(problem, tables.Ambiguous) and problem.option == key
            automatic = (
                _("choose…")
                if asked
                else _("automatic")
                + (f" ({values[decided]})" if decided in values and chosen is None else "")
            )
            with QSignalBlocker(box):
                box.clear()
                box.addItem(automatic)
                for value, text in values.items():
                    box.addItem(text, value)
                box.setCurrentIndex(1 + list(values).index(chosen) if chosen in values else 0)
            box.setEnabled(bool(values))
            if asked:
                box.setFocus()
        notes = " ".join(map(str, preview.data.notes)) if preview.data is not None else ""
        if isinstance(problem, tables.Ambiguous):
            title = self._texts[problem.option][0]
            notes = _("{doubt} Choose under “{title}” below.").format(doubt=problem.doubt, title=title)
        elif problem:
            notes = str(problem)
        self.remark.setText((notes or _("This is how the table will be read."))[:600])
        self.remark.setStyleSheet(f"color: {look().warning if problem else look().muted}")
        self.lines.setPlainText(
            "\n".join(f"{number:>3}  {line[:300]}" for number, line in enumerate(preview.lines, 1))
        )
        self.lines.setVisible(bool(preview.lines))
        old, self.table = self.table, QWidget()
        if preview.data is not None:
            model = DataModel(Scene(preview.data))
            self.table = TableView(model, model.cell)
        self._layout.replaceWidget(old, self.table)
        discard(old)
        self.buttons.button(QDialogButtonBox.StandardButton.Open).setEnabled(problem is None)
