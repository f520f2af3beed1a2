"""The user's own work: where it came from, whether it is saved, and what may replace it."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from ml_explorer.common.text import InputError, _
from ml_explorer.files import scene_file, tables
from ml_explorer.files.atomic import check_not_source
from ml_explorer.files.opening import is_scene_file, read_file
from ml_explorer.files.preferences import remember_file
from ml_explorer.model.core.defaults import new_scene
from ml_explorer.model.core.history import History
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.ui.kit.dialogs import ask_to_save, choose_destination
from ml_explorer.ui.state.store import Store

Adjust = Callable[[Scene], Scene]


class Document(QObject):
    changed = Signal()  # its name, or whether it is saved
    replaced = Signal()

    def __init__(self, store: Store, window: QWidget, source: Path | None = None) -> None:
        super().__init__(window)
        self._store, self._window = store, window
        self.history = store.history  # a lesson gives the store another one for a while
        self.source = source  # the table or scene file it came from
        self.table = None if self.path else source  # still protected once there is a scene file
        self._saved: Scene | None = store.scene

    @property
    def scene(self) -> Scene:
        return self.history.scene

    @property
    def path(self) -> Path | None:
        return self.source if self.source and is_scene_file(self.source) else None

    @property
    def name(self) -> str:
        data = self.scene.data
        return self.path.name if self.path else (_(data.name) if data.credit else data.name) or _("Untitled")

    @property
    def unsaved(self) -> bool:
        """Looking at other panels is not work that could be lost."""
        return self._saved is None or self.scene.but(view=self._saved.view) != self._saved

    def suggestion(self, suffix: str, tail: str = "") -> Path:
        stem = "".join(c if c.isalnum() or c in " -_." else "_" for c in Path(self.name).stem)[:80]
        return (self.source.parent if self.source else Path.cwd()) / f"{stem or 'untitled'}{tail}{suffix}"

    def guard(self, then: Callable[[], object]) -> None:
        """Goes on once unsaved edits are saved or given up."""
        if self.unsaved:
            question = _("“{name}” has changes that are not saved.").format(name=self.name)
            ask_to_save(self._window, question, lambda: self.save(then), then)
        else:
            then()

    def adopt(self, scene: Scene, source: Path | None = None, saved: bool = True) -> None:
        self.history, self.source, self._saved = History(scene), source, scene if saved else None
        self.table = None if self.path else source
        self._store.reset(self.history)
        self.replaced.emit()
        self.changed.emit()

    def replace(
        self,
        scene: Scene,
        source: Path | None = None,
        saved: bool = True,
        then: Callable[[], object] | None = None,
    ) -> None:
        """Asks about unsaved edits first."""

        def go() -> None:
            self.adopt(scene, source, saved)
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

        def work() -> Scene:
            found = read()
            scene = adjust(found if isinstance(found, Scene) else new_scene(found))
            if source:
                remember_file(source)  # here, since it waits for the disk
            return scene

        def done(scene: Scene) -> None:
            self.replace(scene, source, saved)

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

    def save(self, then: Callable[[], object] | None = None) -> None:
        self.save_to(self.path, then) if self.path else self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        suggestion = self.suggestion(scene_file.SUFFIX)
        choose_destination(
            self._window, _("Save scene"), suggestion, _("Scenes"), lambda path: self.save_to(path, then)
        )

    def save_copy(self, scene: Scene, stem: str) -> None:
        sources = self.source, self.table

        def work(path: Path) -> None:
            check_not_source(path, *sources)
            scene_file.save_scene(scene, path)
            remember_file(path)

        def chosen(path: Path) -> None:
            self._store.write(path, lambda: work(path))

        suggestion = self.suggestion(scene_file.SUFFIX).with_stem(stem)
        choose_destination(self._window, _("Save scene"), suggestion, _("Scenes"), chosen)

    def save_to(self, path: Path, then: Callable[[], object] | None = None) -> None:
        history, scene, table = self.history, self.scene, self.table

        def work() -> None:
            check_not_source(path, table)
            scene_file.save_scene(scene, path)
            remember_file(path)

        def done() -> None:
            if history is self.history:
                self.source, self._saved = path, scene
                self.changed.emit()
            if then:
                self.guard(then)  # more may have been edited meanwhile

        self._store.write(path, work, done)
