"""Controls that pick columns."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QToolButton, QWidget, QWidgetAction

from ml_explorer.common.text import _
from ml_explorer.model.core.defaults import selectable_names
from ml_explorer.model.core.scene import Scene
from ml_explorer.ui.controls.field import Field, Options
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import button, column, one_line, row
from ml_explorer.ui.state.store import Store


def column_options(scene: Scene) -> Options:
    return [(name, name) for name in selectable_names(scene.data)]


class ColumnSet(Field):
    """A button that opens a list of columns to tick."""

    def __init__(self, store: Store, title: str, path: str) -> None:
        super().__init__(store, title, path)
        self.list = QListWidget()
        self.list.setAccessibleName(self.title)
        self.list.setUniformItemSizes(True)
        self.list.itemChanged.connect(self._ticked)
        sheet, menu = QWidget(), QMenu(self)
        shortcuts = row(
            button(_("All"), lambda: self.apply(self.everything(store.scene))),
            button(_("Just one"), lambda: self.apply(self.read(store.scene)[:1])),
        )
        sheet.setLayout(column(self.list, shortcuts, margin=4))
        sheet.setFont(look().font())
        holder = QWidgetAction(menu)
        holder.setDefaultWidget(sheet)
        menu.addAction(holder)
        menu.aboutToShow.connect(self._fill)
        menu.aboutToShow.connect(self.list.setFocus)
        self.opener = button("")
        self.opener.setMenu(menu)
        self.opener.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._menu = menu
        self.beside_title(self.opener)

    def everything(self, scene: Scene) -> tuple[str, ...]:
        raise NotImplementedError

    def _fill(self) -> None:
        names, chosen = selectable_names(self.store.scene.data), set(self.read(self.store.scene))
        with QSignalBlocker(self.list):
            if self.list.count() != len(names):
                self.list.clear()
                self.list.addItems([""] * len(names))
            for place, name in enumerate(names):
                item = self.list.item(place)
                item.setText(one_line(name))
                item.setCheckState(Qt.CheckState.Checked if name in chosen else Qt.CheckState.Unchecked)

    def _ticked(self, item: QListWidgetItem) -> None:
        names = selectable_names(self.store.scene.data)
        chosen = set(self.read(self.store.scene)) ^ {names[self.list.row(item)]}
        self.apply(tuple(name for name in names if name in chosen))

    def show_scene(self, scene: Scene) -> None:
        counts = {"chosen": len(self.read(scene)), "all": len({*self.everything(scene), *self.read(scene)})}
        self.opener.setText(_("{chosen:,} of {all:,}").format(**counts) + " ▾")
        if self._menu.isVisible():
            self._fill()
