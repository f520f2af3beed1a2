"""How the groups of a text column look in the fit panel."""

from ml_explorer.common.text import _
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.regression.grouping import HELD_OUT, WAITING, Grouping, group_title
from ml_explorer.ui.kit.theme import look, mixed
from ml_explorer.ui.plot.cloud import Styles
from ml_explorer.ui.plot.legend import Key
from ml_explorer.ui.plot.shapes import GROUP_SHAPES, Shape

WAITING_TINT = 0.25  # of its group's colour, for a row that is not used yet


def _style(grouped: Grouping, place: int) -> tuple[str, Shape]:
    if place == len(grouped.groups):
        return look().muted, "cross"
    return look().serial(place), GROUP_SHAPES[place % len(GROUP_SHAPES)]


def group_styles(grouped: Grouping) -> Styles:
    """A held-out row is a ring in its group's colour."""
    colours: list[str] = []
    shapes: list[Shape] = []
    for place, role in grouped.kinds:
        colour, shape = _style(grouped, place)
        colours.append(mixed(look().paper, colour, WAITING_TINT) if role == WAITING else colour)
        shapes.append("ring" if role == HELD_OUT else shape)
    return Styles(colours, shapes, grouped.codes)


def group_keys(scene: Scene, grouped: Grouping, with_names: bool) -> list[Key]:
    titles = [*(group_title(scene, group) for group in grouped.groups), _("other")]
    places = dict.fromkeys(place for place, _role in grouped.kinds)
    keys: list[Key] = [(titles[place], *_style(grouped, place)) for place in places if with_names]
    roles = {role for _place, role in grouped.kinds}
    if HELD_OUT in roles:
        keys.append((_("held out"), look().muted, "ring"))
    if WAITING in roles:
        keys.append((_("not used yet"), mixed(look().paper, look().muted, WAITING_TINT), "dot"))
    return keys
