"""Check my run: the verdict on a student's θ history, and the dialog that takes it."""

from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QPlainTextEdit, QWidget

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import InputError, _, later
from ml_explorer.files.tables import parse_number
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.regression.check import diagnosis, with_student_run
from ml_explorer.model.regression.edits import change_model
from ml_explorer.model.settings.check import StudentRun
from ml_explorer.ui.kit.dialogs import choose_file, show_dialog
from ml_explorer.ui.kit.theme import faded, look
from ml_explorer.ui.kit.widgets import Span, button, column, label, row
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.state.store import Store


class CheckDialog(QDialog):
    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent)
        self._store = store
        self.setWindowTitle(_("Check my run"))
        self.text, self.alpha = QPlainTextEdit(), QLineEdit()
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setPlaceholderText("0.0000  0.0000\n0.0584  0.6533\n0.0629  0.7700\n…")
        self.text.setAccessibleName(_("θ history"))
        self.text.setTabChangesFocus(True)
        self.alpha.setAccessibleName(_("The α in your code"))
        self.alpha.setPlaceholderText(_("needed to notice a factor of 2"))
        # After a check, the scene's α may be one that was only inferred from the run.
        alpha, typed = store.scene.descent.alpha, store.property("typed alpha")
        self.alpha.setText(typed if typed is not None else "" if alpha is None else f"{alpha:.12g}")
        self.problem = label(colour=look().warning, wrap=True)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.check)
        buttons.rejected.connect(self.reject)
        self.finished.connect(lambda: store.runner.cancel(self))
        how = _(
            "Paste θ after each step, as your code printed it for the data now open. "
            "Only the numbers are read; no code is run."
        )
        opener = button(_("Open a file…"), lambda: choose_file(self, _("θ history"), [], self.open_file))
        fields = row(label(_("The α in your code")), self.alpha)
        self.setLayout(
            column(
                label(how, wrap=True), self.text, fields, self.problem, row(opener, None, buttons), margin=12
            )
        )
        self.resize(look().px(520), look().px(420))
        show_dialog(self)

    def open_file(self, path: Path) -> None:
        from ml_explorer.files.theta_history import read_history

        self._store.runner.submit(self, lambda: read_history(path), self.text.setPlainText, self._refused)

    def _refused(self, error: InputError) -> None:
        self.problem.setText(str(error))

    def check(self) -> None:
        from ml_explorer.files.theta_history import history_from_text

        text, typed, scene = self.text.toPlainText(), self.alpha.text().strip(), self._store.scene
        alpha = parse_number(typed) if typed else None
        if typed and not (alpha and 0 < alpha <= 1e300):
            self.problem.setText(_("α must be a number above 0, not “{text}”.").format(text=typed))
            return

        def work() -> Scene:
            return with_student_run(scene.but(descent={"alpha": alpha}), history_from_text(text))

        self._store.runner.submit(self, work, self._done, self._refused, _("Solving…"))

    def _done(self, scene: Scene) -> None:
        self._store.setProperty("typed alpha", self.alpha.text())
        self._store.edit(_("Check my run"), scene)
        self.accept()


def _values(theta: Floats) -> str:
    return ",  ".join(short(value, 5) for value in theta[:4].tolist())


class CheckPanel(PlotPanel):
    name, title = "check", later("Check my run")
    needs, has_axes = (diagnosis,), False

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.adopt = self.add_tool(_("Use my scaling"), _("Scale the features here as your run does"))
        self.clear = self.add_tool(_("Clear"), _("Take your run off the map"))
        self.paste = self.add_tool(_("Paste…"), _("Paste or open a θ history"))
        for tool in (self.adopt, self.clear, self.paste):
            tool.setCheckable(False)
        self.paste.clicked.connect(lambda: CheckDialog(self.window(), store))
        self.clear.clicked.connect(lambda: store.edit(_("Clear"), store.scene.but(check=StudentRun())))
        self.adopt.clicked.connect(self._adopt)

    def _adopt(self) -> None:
        scene = self.store.scene
        scaled = change_model(scene, scaling=diagnosis(self.solution).scaling)
        self.store.edit(_("Use my scaling"), scaled.but(descent=scene.descent))

    def show_reason(self) -> None:
        super().show_reason()
        self.adopt.hide()
        self.clear.setVisible(bool(self.scene.check.numbers))

    def refresh(self) -> None:
        self.adopt.setVisible(
            diagnosis(self.solution).scaling in {"none", "standard", "range"} - {self.scene.model.scaling}
        )
        self.clear.setVisible(not self.adopt.isVisibleTo(self))
        super().refresh()

    def caption(self) -> list[Span]:
        slips, data = diagnosis(self.solution).slips, ("    " + self.scene.data.name, look().muted)
        if slips == ("scaling",):
            return [("≈ " + _("Right, for another scaling"), look().ink), data]
        right = not slips
        return [
            ("✓ " + _("It matches"), look().best) if right else ("✗ " + _("It differs"), look().warning),
            data,
        ]

    def describe(self) -> str:
        return " ".join(map(str, diagnosis(self.solution).sentences))

    def draw(self, sketch: Sketch) -> None:
        theme, found, width, height = (
            sketch.theme,
            diagnosis(self.solution),
            sketch.lens.width,
            sketch.lens.height,
        )
        pitch = theme.px(22)
        top = (
            sketch.paragraph(QRectF(0, 2, width, height - 2.3 * pitch), self.describe(), size=14) + pitch / 2
        )
        count, room = len(found.record.steps), int((height - top) / pitch) - 1
        first = max(min((found.first_wrong or 0) - (room > 2), count - room), 0)
        lefts, wide = (4, 0.14 * width, 0.57 * width), 0.42 * width
        colours = theme.muted, theme.ink, theme.best
        for left, text, colour in zip(lefts, (_("Step"), _("your run"), _("right θ")), colours, strict=True):
            sketch.text((left, top + pitch / 2), text, colour, 12, (0, 0.5), bold=True)
        for line, place in enumerate(range(first, min(first + room, count)), 1):
            y = top + line * pitch
            if place == found.first_wrong:
                sketch.boxes((0, y), (width, y + pitch), faded(theme.selection, 0.25))
            texts = (
                f"{found.record.steps[place]:,}",
                _values(found.record.thetas[place]),
                _values(found.right[place]),
            )
            for left, text, colour in zip(lefts, texts, colours, strict=True):
                sketch.text((left, y + pitch / 2), text, colour, 12, (0, 0.5), most=wide)
