"""Menus from which to pick a figure, a pointer, the controls and the glossary's terms."""

from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtWidgets import QMenu, QToolButton

from ml_explorer.common.text import _, listed
from ml_explorer.files.course import glossary
from ml_explorer.model.lessons.editing import Address
from ml_explorer.model.lessons.text import words
from ml_explorer.ui.kit.widgets import menu_button, menu_text, shortened
from ml_explorer.ui.panels import CONTROLS, PANELS, controls_of
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.shell.editor.fields import named
from ml_explorer.ui.shell.editor.figure_names import FIGURE_GROUPS, figure_title
from ml_explorer.ui.shell.editor.landmark_names import landmark_title
from ml_explorer.ui.shell.editor.session import Session

_LONGEST_CAPTION = 48  # characters on a button
_SCROLLING = "QMenu { menu-scrollable: 1; }"


def _entry(menu: QMenu, title: str, name: str, pick: Callable[[], object], on: bool | None = None) -> None:
    action = menu.addAction(menu_text(title), pick)
    action.setData(name)
    action.setCheckable(on is not None)
    action.setChecked(bool(on))


def _picker(caption: str, address: Address, fill: Callable[[QMenu], None]) -> QToolButton:
    made = named(menu_button(shortened(caption, _LONGEST_CAPTION), fill), address)
    made.menu().setStyleSheet(_SCROLLING)
    return made


def fill_with_figures(menu: QMenu, own: Iterable[str], pick: Callable[[str], object]) -> None:
    """`own` are the numbers of the step's problem."""
    for name in own:
        _entry(menu, name, name, partial(pick, name))
    for title, names in FIGURE_GROUPS.items():
        group = menu.addMenu(_(title))
        group.setStyleSheet(_SCROLLING)
        for name in names:
            _entry(group, figure_title(name), name, partial(pick, name))


def _control_title(session: Session, name: str) -> str:
    """Only its field knows."""
    if name not in CONTROLS:
        return name
    field = CONTROLS[name].make(session.window.store)
    field.setParent(session.window)
    field.deleteLater()
    return field.title or name


def _step_controls(session: Session) -> list[str] | None:
    """None stands for all of them."""
    chosen = (session.draft.lesson.base.view | session.step.view).get("controls", [])
    return None if chosen is False else list(chosen)


def _relevant_controls(session: Session) -> list[str]:
    scene = session.window.store.scene
    return [control.name for control in controls_of(scene.view.workspace) if control.relevant(scene)]


def controls_picker(session: Session) -> QToolButton:
    chosen = _step_controls(session)
    ticked = chosen or []

    def choose(controls: list[str] | bool) -> None:
        session.put(("view",), session.step.view | {"controls": controls})

    def fill(menu: QMenu) -> None:
        _entry(menu, _("No controls"), "none", partial(choose, []), chosen == [])
        _entry(menu, _("All controls"), "all", partial(choose, False), chosen is None)
        sections: dict[str, QMenu] = {}
        for name in dict.fromkeys([*_relevant_controls(session), *filter(CONTROLS.get, ticked)]):
            section = CONTROLS[name].section
            if section not in sections:
                sections[section] = menu.addMenu(_(section)) if section else menu
            toggled = [each for each in ticked if each != name] if name in ticked else [*ticked, name]
            title = _control_title(session, name)
            _entry(sections[section], title, name, partial(choose, toggled), name in ticked)

    titles = listed(_control_title(session, name) for name in ticked) if ticked else _("No controls")
    return _picker(_("All controls") if chosen is None else titles, ("controls",), fill)


def _pointer_title(session: Session, point: str) -> str:
    target, _colon, landmark = point.partition(":")
    if target not in PANELS:
        return _control_title(session, target) or _("Point at nothing")
    title = _(PANELS[target].title)
    return f"{title} › {landmark_title(landmark)}" if landmark else title


def pointer_picker(session: Session, address: Address) -> QToolButton:
    """Offers what the window shows now, and the step's controls."""
    store = session.window.store

    def choose(point: str) -> None:
        session.put(address, point)
        if session.has_window:
            store.spotlight = point
            store.edited.emit()
            store.view_changed.emit()

    def fill(menu: QMenu) -> None:
        _entry(menu, _("Point at nothing"), "", partial(choose, ""))
        for panel in session.window.grid.shown:
            parts = menu.addMenu(menu_text(_(panel.title)))
            _entry(parts, _("The whole panel"), panel.name, partial(choose, panel.name))
            allowed = panel.landmark_names
            for name in panel.landmarks() if isinstance(panel, PlotPanel) and panel.ready else ():
                if allowed is None or name in allowed:
                    point = f"{panel.name}:{name}"
                    _entry(parts, landmark_title(name), point, partial(choose, point))
        controls = _step_controls(session)
        for name in _relevant_controls(session) if controls is None else controls:
            _entry(menu, _control_title(session, name), name, partial(choose, name))

    return _picker(_pointer_title(session, session.value(address)), address, fill)


def terms_picker(session: Session, key: str) -> QToolButton:
    """`key` is "defines" or "everyday"."""
    chosen: tuple[str, ...] = session.value((key,))
    titles = {term: words(each.name) for term, each in glossary().terms.items()}

    def fill(menu: QMenu) -> None:
        for term in sorted(titles, key=lambda each: (each not in chosen, titles[each].casefold())):
            toggled = tuple(each for each in chosen if each != term) if term in chosen else (*chosen, term)
            _entry(menu, titles[term], term, partial(session.put, (key,), toggled), term in chosen)

    caption = listed(titles.get(term, term) for term in chosen) if chosen else _("No terms")
    return _picker(caption, (key,), fill)
