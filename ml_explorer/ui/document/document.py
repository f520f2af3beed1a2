"""The user's own work: where it came from, whether it is saved, and what may replace it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ml_explorer.common.text import InputError, _
from ml_explorer.files import scene_file, tables
from ml_explorer.files.atomic import Stamp, check_not_source, stamp_of
from ml_explorer.files.opening import is_scene_file, read_file
from ml_explorer.files.preferences import remember_file
from ml_explorer.files.tables.options import Offer
from ml_explorer.model.core.defaults import new_scene, with_data
from ml_explorer.model.core.history import History
from ml_explorer.model.core.looking import same_work
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.ui.document.saving import Saver, Then
from ml_explorer.ui.kit.dialogs import ask_to_save, choose_destination
from ml_explorer.ui.state.store import Store

Adjust = Callable[[Scene], Scene]  # applies the command line's options to a scene just read
_LONGEST_STEM = 80


class Document(QObject):
    changed = Signal()  # its name, or whether it is saved
    replaced = Signal()  # by another document

    def __init__(self, store: Store, window: QWidget, source: Path | None = None) -> None:
        super().__init__(window)
        self._store = store
        self._window = window
        self._saver = Saver(store, window)
        self.history = store.history  # a lesson gives the store another one for a while
        self.source = source  # the table or scene file it came from
        self.table = None if self.path else source  # still protected once there is a scene file
        self._saved: Scene | None = store.scene  # None: no file holds this work
        if source:
            self._saver.remember(source, stamp_of(source))

    @property
    def scene(self) -> Scene:
        return self.history.scene

    @property
    def path(self) -> Path | None:
        """The scene file that Save writes to."""
        return self.source if self.source and is_scene_file(self.source) else None

    @property
    def seen(self) -> Stamp | None:
        """The version of that file which this window last read or wrote."""
        return self._saver.seen(self.path) if self.path else None

    @property
    def name(self) -> str:
        if self.path:
            return self.path.name
        return self.scene.data.shown_name or _("Untitled")

    @property
    def unsaved(self) -> bool:
        """Looking at other panels, or ticking what they show, is not work that could be lost."""
        return self._saved is None or not same_work(self.scene, self._saved)

    def suggestion(self, suffix: str, tail: str = "") -> Path:
        """A name for a new file, beside the one that the work came from."""
        stem = Path(self.name).stem
        safe = "".join(letter if letter.isalnum() or letter in " -_." else "_" for letter in stem)
        folder = self.source.parent if self.source else Path.cwd()
        return folder / f"{safe[:_LONGEST_STEM] or 'untitled'}{tail}{suffix}"

    def guard(self, then: Then) -> None:
        """Goes on once unsaved edits are saved or given up."""
        if self.unsaved:
            question = _("“{name}” has changes that are not saved.").format(name=self.name)
            ask_to_save(self._window, question, lambda: self.save(then), then)
        else:
            then()

    def adopt(
        self, scene: Scene, source: Path | None = None, saved: bool = True, seen: Stamp | None = None
    ) -> None:
        """Without asking. `seen` is the version of `source` that the scene came from."""
        self.history = History(scene)
        self.source = source
        self._saved = scene if saved else None
        if source:
            self._saver.remember(source, seen or stamp_of(source))
        self.table = None if self.path else source
        self._store.reset(self.history)
        self.replaced.emit()
        self.changed.emit()

    def replace(
        self,
        scene: Scene,
        source: Path | None = None,
        saved: bool = True,
        then: Then | None = None,
        seen: Stamp | None = None,
    ) -> None:
        """Asks about unsaved edits first."""

        def go() -> None:
            self.adopt(scene, source, saved, seen)
            if then:
                then()

        self.guard(go)

    def load(
        self,
        read: Callable[[], Scene | Dataset],
        name: str,
        source: Path | None = None,
        refused: Callable[[InputError], None] | None = None,
        adjust: Adjust = lambda scene: scene,
        saved: bool = True,
    ) -> None:
        """Asks about unsaved edits only once the new data is known to be good."""

        def work() -> tuple[Scene, Stamp | None]:
            seen = stamp_of(source) if source else None  # first, so that a change during reading counts
            found = read()
            scene = adjust(found if isinstance(found, Scene) else new_scene(found))
            if source:
                remember_file(source)  # here, since it waits for the disk
            return scene, seen

        def done(opened: tuple[Scene, Stamp | None]) -> None:
            scene, seen = opened
            self.replace(scene, source, saved, seen=seen)

        self._store.runner.cancel("open")
        self._store.runner.submit("open", work, done, refused, _("Opening {name}…").format(name=name))

    def open(
        self,
        source: Path | str,
        options: tables.ImportOptions | None = None,
        adjust: Adjust = lambda scene: scene,
    ) -> None:
        """A file, or the text of pasted cells."""
        chosen = options or tables.ImportOptions()

        def refused(error: InputError) -> None:
            if isinstance(error, tables.Ambiguous):
                self.preview(source, chosen, error, adjust)
            else:
                self._store.message_sent.emit(str(error))

        if isinstance(source, Path):
            self.load(lambda: read_file(source, chosen), source.name, source, refused, adjust)
        else:
            self.load(
                lambda: tables.read_pasted(source, chosen),
                _("pasted cells"),
                None,
                refused,
                adjust,
                saved=False,
            )

    def preview(
        self,
        source: Path | str,
        options: tables.ImportOptions | None = None,
        doubt: tables.Ambiguous | None = None,
        adjust: Adjust = lambda scene: scene,
    ) -> None:
        from ml_explorer.ui.document.import_dialog import ImportDialog

        dialog = ImportDialog(
            self._window, self._store.runner, source, options or tables.ImportOptions(), doubt
        )
        dialog.accepted.connect(lambda: self.open(source, dialog.options, adjust))

    def take_offer(self, offer: Offer) -> None:
        """Reads the table again as a note on it offers, after the import preview if there is a choice."""
        from ml_explorer.ui.document.import_dialog import ImportDialog

        if not offer.asks:
            self._read_again(offer, offer.options)
            return
        dialog = ImportDialog(self._window, self._store.runner, offer.source, offer.options, None)
        dialog.accepted.connect(lambda: self._read_again(offer, dialog.options))
        dialog.boxes[offer.asks].setFocus()

    def _read_again(self, offer: Offer, options: tables.ImportOptions) -> None:
        """As one step that can be undone, which keeps the settings unless their columns are gone."""
        source = offer.source
        store = self._store
        history = self._store.history

        def work() -> Dataset:
            if isinstance(source, Path):
                return tables.read_table(source, options)
            return tables.read_pasted(source, options)

        def done(data: Dataset) -> None:
            if store.history is not history:  # another document has been opened meanwhile
                return
            old = store.scene.data
            if old.removed or any(column.changes for column in old.columns):
                # The edits are not in the file, so they get the chance to be saved.
                self.replace(new_scene(data), source if isinstance(source, Path) else None, saved=False)
            else:
                store.edit(str(offer.label), with_data(store.scene, data))

        def refused(error: InputError) -> None:
            if isinstance(error, tables.Ambiguous):
                self.preview(source, options, error)
            else:
                store.message_sent.emit(str(error))

        store.runner.submit("open", work, done, refused, _("Opening {name}…").format(name=self.name))

    def save(self, then: Then | None = None) -> None:
        if self.path:
            self.save_to(self.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then | None = None) -> None:
        suggestion = self.suggestion(scene_file.SUFFIX)
        choose_destination(
            self._window, _("Save scene"), suggestion, _("Scenes"), lambda path: self.save_to(path, then)
        )

    def save_copy(self, scene: Scene, stem: str) -> None:
        """Saves another scene, such as a lesson's, and leaves the document as it is."""
        sources = self.source, self.table

        def work(path: Path) -> None:
            check_not_source(path, *sources)
            scene_file.save_scene(scene, path)
            remember_file(path)

        def chosen(path: Path) -> None:
            self._store.write(path, lambda: work(path))

        suggestion = self.suggestion(scene_file.SUFFIX).with_stem(stem)
        choose_destination(self._window, _("Save scene"), suggestion, _("Scenes"), chosen)

    def save_to(self, path: Path, then: Then | None = None) -> None:
        history = self.history
        scene = self.scene
        table = self.table

        def write(seen: Stamp | None) -> None:
            check_not_source(path, table)
            scene_file.save_scene(scene, path, seen)
            remember_file(path)

        def saved() -> None:
            if history is self.history:  # or another document has been opened meanwhile
                self.source = path
                self._saved = scene
                self.changed.emit()
            if then:
                self.guard(then)  # more may have been edited meanwhile

        self._saver.save(path, write, saved, elsewhere=lambda: self.save_as(then))
