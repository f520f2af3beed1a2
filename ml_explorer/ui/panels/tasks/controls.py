"""The controls of translation, shown while one of its panels is."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QLineEdit

from ml_explorer.common.text import later
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.settings.tasks import MOST_LETTERS, PAIR_COUNT
from ml_explorer.model.tasks.sentences import UNSEEN
from ml_explorer.ui.controls.field import Control, Field, Slider, shows
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import column, label
from ml_explorer.ui.state.store import Store

_SECTION = later("Translation")


class Sentence(Field):
    """Typed, or chosen from the sentences that are never learned from."""

    def __init__(self, store: Store) -> None:
        super().__init__(store, later("English sentence"), "tasks.sentence")
        self.typed = QLineEdit(maxLength=MOST_LETTERS)
        self.box = QComboBox()
        self.box.setLineEdit(self.typed)
        self.box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.box.setCompleter(None)  # type: ignore[arg-type]
        self.box.addItems([english for english, _chinese in UNSEEN])
        self.box.setFont(look().font())
        self.box.setAccessibleName(self.title)
        self.box.editTextChanged.connect(lambda text: self.apply(text, merge=True))
        self.setLayout(column(label(self.title), self.box, gap=2))

    def show_scene(self, scene: Scene) -> None:
        if self.box.currentText() != self.read(scene):
            with QSignalBlocker(self.box):
                self.box.setEditText(self.read(scene))


def _pairs(store: Store) -> Field:
    return Slider(store, later("Sentence pairs"), "tasks.pairs", range(PAIR_COUNT + 1))


CONTROLS = (
    Control("pairs", _SECTION, _pairs, shows("translation", "word-matrix", "sentence-pairs")),
    Control("sentence", _SECTION, Sentence, shows("translation")),
)
