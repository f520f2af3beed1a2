"""The dialog that takes what a student's code printed."""

from pathlib import Path

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QPlainTextEdit, QWidget

from ml_explorer.common.text import InputError, _
from ml_explorer.files.theta_history import history_from_text, read_history
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.regression.check import meant_alpha, with_student_run
from ml_explorer.model.settings.check import StudentRun
from ml_explorer.ui.kit.dialogs import choose_file, show_dialog
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import button, column, label, row
from ml_explorer.ui.panels.regression.alpha import typed_alpha
from ml_explorer.ui.state.store import Store

_EXAMPLE = "0.0000  0.0000\n0.0584  0.6533\n0.0629  0.7700\n…"


class CheckDialog(QDialog):
    """It closes once there is a verdict, which the panel then shows. Text that cannot be read stays here."""

    def __init__(self, parent: QWidget, store: Store) -> None:
        super().__init__(parent)
        self._store = store
        self.setWindowTitle(_("Check my run"))

        self.text = QPlainTextEdit()
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setPlaceholderText(_EXAMPLE)
        self.text.setAccessibleName(_("θ history"))
        self.text.setTabChangesFocus(True)

        self.alpha = QLineEdit()
        self.alpha.setAccessibleName(_("The α in your code"))
        self.alpha.setPlaceholderText(_("needed to notice a factor of 2"))
        if alpha := meant_alpha(store.scene):
            self.alpha.setText(f"{alpha:.12g}")

        self.problem = label(colour=look().warning, wrap=True)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.check)
        buttons.rejected.connect(self.reject)
        self.finished.connect(lambda: store.runner.cancel(self))

        how = _(
            "Paste what your code printed for the data now open: θ, J or both, with or without labels. "
            "θ after each step tells the most. No code is run."
        )
        opener = button(_("Open a file…"), lambda: choose_file(self, _("θ history"), [], self.open_file))
        fields = row(label(_("The α in your code")), self.alpha)
        footer = row(opener, None, buttons)
        self.setLayout(column(label(how, wrap=True), self.text, fields, self.problem, footer, margin=12))
        self.resize(look().px(520), look().px(420))
        show_dialog(self)

    def open_file(self, path: Path) -> None:
        self._store.runner.submit(self, lambda: read_history(path), self.text.setPlainText, self._refused)

    def check(self) -> None:
        try:
            alpha = typed_alpha(self.alpha.text())
        except InputError as error:
            self._refused(error)
            return
        text = self.text.toPlainText()
        # The α that an earlier check guessed goes with it, for the same α may now have been typed.
        scene = self._store.scene.but(descent={"alpha": alpha}, check=StudentRun())

        def work() -> Scene:
            return with_student_run(scene, history_from_text(text))

        self._store.runner.submit(self, work, self._done, self._refused, _("Solving…"))

    def _refused(self, error: InputError) -> None:
        self.problem.setText(str(error))

    def _done(self, scene: Scene) -> None:
        self._store.edit(_("Check my run"), scene)
        self.accept()
