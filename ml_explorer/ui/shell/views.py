"""The Views menu: a picture of each named view, and under them the panels one by one."""

import math
from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QMenu, QWidget, QWidgetAction

from ml_explorer.common.text import _
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.regression.edits import toggle_panel
from ml_explorer.model.topics import TOPICS
from ml_explorer.ui.kit.guard import guarded
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import menu_text
from ml_explorer.ui.panels import WORKSPACES, guests_of, panels_of
from ml_explorer.ui.panels.panel import Panel
from ml_explorer.ui.panels.workspace import NamedView
from ml_explorer.ui.shell.pictograms import draw_pictograms
from ml_explorer.ui.state.store import Store

_CARD = (152, 108)  # pixels
_TITLE_HEIGHT = 24
_MOST_ACROSS = 4
_ARROWS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class ViewCard(QAbstractButton):
    """Checked while its panels are those on show."""

    def __init__(self, view: NamedView, scene: Scene) -> None:
        super().__init__()
        self.view = view
        self.panels = view.panels(scene)
        self.setText(_(view.title))
        self.setAccessibleName(self.text())
        self.setCheckable(True)
        self.setChecked(self.panels == scene.view.panels)
        self.setFixedSize(*map(look().px, _CARD))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    @guarded()
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Left and right go round the cards. Up and down are left to the menu."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.click()
        elif event.key() in _ARROWS and (sheet := self.parentWidget()):
            cards = list(sheet.findChildren(ViewCard))
            cards[(cards.index(self) + _ARROWS[event.key()]) % len(cards)].setFocus()
        else:
            event.ignore()

    @guarded()
    def paintEvent(self, event: QPaintEvent) -> None:
        theme = look()
        card = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        pad = theme.px(4)
        picture = card.adjusted(pad, pad, -pad, -theme.px(_TITLE_HEIGHT))
        lit = self.isChecked() or self.hasFocus() or self.underMouse()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.accent if lit else theme.rule), 2 if self.isChecked() else 1))
            painter.setBrush(QColor(theme.paper))
            painter.drawRoundedRect(card, theme.px(6), theme.px(6))
            draw_pictograms(painter, picture, self.panels)
            painter.setFont(theme.font(12.5))
            painter.setPen(QColor(theme.accent if self.isChecked() else theme.ink))
            card.setTop(picture.bottom())
            painter.drawText(card, Qt.AlignmentFlag.AlignCenter, self.text())


def _show(menu: QMenu, store: Store, view: NamedView) -> None:
    opened: object = menu
    while isinstance(opened, QMenu):  # a menu closes by itself only for plain entries
        opened.close()
        opened = opened.parent()
    store.edit(_(view.title), view.opened(store.scene))


def _offer_views(menu: QMenu, store: Store, views: tuple[NamedView, ...]) -> None:
    cards = [ViewCard(view, store.scene) for view in views if view.suits(store.scene)]
    if not cards:
        return
    sheet = QWidget()
    grid = QGridLayout(sheet)
    grid.setSpacing(look().px(6))
    across = math.ceil(len(cards) / math.ceil(len(cards) / _MOST_ACROSS))  # rows of about one length
    for place, card in enumerate(cards):
        card.clicked.connect(lambda _on, view=card.view: _show(menu, store, view))
        grid.addWidget(card, *divmod(place, across))
    sheet.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # the arrow keys of the menu then reach the cards
    sheet.setFocusProxy(cards[0])
    holder = QWidgetAction(menu)
    holder.setDefaultWidget(sheet)
    menu.addAction(holder)


def _toggle(store: Store, name: str) -> None:
    store.edit(_("Panels"), toggle_panel(store.scene, name))


def _offer_panels(menu: QMenu, store: Store, panels: Iterable[type[Panel]]) -> None:
    for panel in panels:
        action = menu.addAction(menu_text(_(panel.title)), partial(_toggle, store, panel.name))
        action.setCheckable(True)
        action.setChecked(panel.name in store.scene.view.panels)


def _submenu(menu: QMenu, title: str) -> QMenu:
    submenu = menu.addMenu(menu_text(title))
    submenu.setFont(menu.font())
    return submenu


def fill_with_views(menu: QMenu, store: Store) -> None:
    name = store.scene.view.workspace
    _offer_views(menu, store, WORKSPACES[name].views)
    singles = _submenu(menu, _("Add or remove a panel"))
    _offer_panels(singles, store, panels_of(name))
    for guest in guests_of(name):
        submenu = _submenu(menu, _(TOPICS[guest].title))
        _offer_views(submenu, store, WORKSPACES[guest].views)
        _offer_panels(submenu, store, WORKSPACES[guest].panels)
