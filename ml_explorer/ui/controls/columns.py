"""Controls that pick columns. A chosen column's transforms are offered in the same list, right below it."""

from collections.abc import Iterable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidgetItem, QMenu, QToolButton, QWidget, QWidgetAction

from ml_explorer.common.text import _
from ml_explorer.model.core.defaults import selectable_names
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.data.cellwise import TRANSFORMS
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.ui.controls.field import Choice, Field, Options
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.tick_list import TickList
from ml_explorer.ui.kit.widgets import button, column, one_line, row
from ml_explorer.ui.state.store import Store

_INDENT = "     "
_MOST_ITEMS_IN_VIEW = 20
_LIST_SIZE = 300, 280  # pixels


def transform_names(data: Dataset, name: str) -> list[str]:
    """None unless the column holds numbers, and none whose name a real column has."""
    if name not in data or data.column(data.source_name(name)).kind != "number":
        return []
    return data.cellwise_in_use(transform.name_for(data.source_name(name)) for transform in TRANSFORMS)


def _listed(data: Dataset, names: Iterable[str], chosen: Iterable[str], opened: str) -> list[str]:
    """The `names`, each followed by what is `chosen` among its transforms; the `opened` one by them all."""
    below: dict[str, dict[str, None]] = {}
    for name in data.cellwise_in_use([*transform_names(data, opened), *chosen]):
        below.setdefault(data.source_name(name), {})[name] = None
    listed = [each for name in names for each in (name, *below.pop(name, ()))]
    return listed + [name for others in below.values() for name in others]


class ColumnChoice(Choice):
    """One column of numbers."""

    def __init__(self, store: Store, title: str, path: str = "") -> None:
        super().__init__(store, title, path, self._columns)
        self.box.setMaxVisibleItems(_MOST_ITEMS_IN_VIEW)

    def _columns(self, scene: Scene) -> Options:
        chosen = self.read(scene)
        names = _listed(scene.data, selectable_names(scene.data), [chosen], opened=chosen)
        if chosen and chosen not in names:  # a category
            names.append(chosen)
        transforms = set(scene.data.cellwise_in_use(names))
        return [(name, scene.data.title(name, unit=name not in transforms)) for name in names]


def any_column(scene: Scene) -> Options:
    """Or none."""
    return [("", _("none")), *((name, scene.data.title(name)) for name in scene.data.names)]


def text_columns(scene: Scene) -> Options:
    data = scene.data
    return [(name, data.title(name)) for name in data.names if name in data.text_names]


class ColumnSet(Field):
    """A button that opens a list of columns to tick. The marked one can show its transforms."""

    def __init__(self, store: Store, title: str, path: str) -> None:
        super().__init__(store, title, path)
        self.names: list[str] = []  # of the list's items
        self._opened = ""
        self.list = TickList()
        self.list.setAccessibleName(self.title)
        self.list.setUniformItemSizes(True)
        self.list.setMinimumSize(*map(look().px, _LIST_SIZE))
        self.list.itemChanged.connect(self._ticked)
        self.list.currentRowChanged.connect(lambda _place: self._offer_transforms())
        self.transform_button = button(
            _("log, √, 1/x…"), self._open, hint=_("Transforms of the marked column")
        )
        shortcuts = row(
            button(_("All"), lambda: self.apply(self.everything(store.scene))),
            button(_("Just one"), lambda: self.apply(self.read(store.scene)[:1])),
            self.transform_button,
        )
        sheet = QWidget()
        sheet.setLayout(column(self.list, shortcuts, margin=4))
        sheet.setFont(look().font())
        self._menu = QMenu(self)
        holder = QWidgetAction(self._menu)
        holder.setDefaultWidget(sheet)
        self._menu.addAction(holder)
        self._menu.aboutToShow.connect(self._fill)
        self._menu.aboutToShow.connect(self.list.setFocus)
        self.opener = button("", kind="dropdown")
        self.opener.setMenu(self._menu)
        self.opener.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.beside_title(self.opener)

    def everything(self, scene: Scene) -> tuple[str, ...]:
        """What "All" ticks."""
        raise NotImplementedError

    def offered(self, scene: Scene) -> tuple[str, ...]:
        return selectable_names(scene.data)

    def _marked(self) -> str:
        place = self.list.currentRow()
        return self.names[place] if 0 <= place < len(self.names) else ""

    def _offer_transforms(self) -> None:
        self.transform_button.setEnabled(bool(transform_names(self.store.scene.data, self._marked())))

    def _open(self) -> None:
        self._opened = self._marked()
        self._fill()
        self.list.setFocus()

    def _fill(self) -> None:
        scene = self.store.scene
        marked = self._marked()
        data = scene.data
        chosen = self.read(scene)
        self.names = _listed(data, self.offered(scene), chosen, self._opened)
        ticked = set(chosen)
        indented = set(data.cellwise_in_use(self.names))
        with QSignalBlocker(self.list):
            # Items are reused, since one of them may be in the middle of a click.
            self.list.addItems([""] * (len(self.names) - self.list.count()))
            for place in range(self.list.count()):
                self.list.setRowHidden(place, place >= len(self.names))
            for place, name in enumerate(self.names):
                item = self.list.item(place)
                item.setText(
                    (_INDENT if name in indented else "")
                    + one_line(data.title(name, unit=name not in indented))
                )
                item.setCheckState(Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked)
            wanted = (self.names.index(name) for name in (marked, *chosen) if name in self.names)
            self.list.setCurrentRow(next(wanted, 0))
        self._offer_transforms()

    def _ticked(self, item: QListWidgetItem) -> None:
        """A transform that is ticked takes its column's place. The column can be ticked again beside it."""
        data = self.store.scene.data
        name = self.names[self.list.row(item)]
        chosen = set(self.read(self.store.scene)) ^ {name}
        if name in chosen and data.cellwise_in_use([name]):
            chosen.discard(data.source_name(name))
        self.apply(tuple(each for each in self.names if each in chosen))

    def show_scene(self, scene: Scene) -> None:
        chosen = self.read(scene)
        data = scene.data
        behind = set(map(data.source_name, data.cellwise_in_use(chosen)))
        count = len(set(self.offered(scene)).difference(behind).union(chosen))
        self.opener.setText(_("{chosen:,} of {all:,}").format(chosen=len(chosen), all=count))
        if self._menu.isVisible():
            self._fill()
