"""Wording and styles that the regression panels share."""

from ml_explorer.common.numbers import short
from ml_explorer.common.text import _
from ml_explorer.maths.optimisers import OPTIMISERS
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.regression.fan import Fan
from ml_explorer.model.regression.row_split import split
from ml_explorer.model.regression.runs import PinnedRun
from ml_explorer.model.regression.terms import moved_symbol, term_count, terms_of
from ml_explorer.model.settings.regression import Model
from ml_explorer.ui.kit.theme import look, mixed
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.plot.cloud import Styles


def theta_title(data: Dataset, model: Model, place: int) -> str:
    """For an axis, which always shows the θ that descent moves."""
    names = {"theta": moved_symbol(model, place), "term": terms_of(model)[place].title(data)}
    return ("{theta} ({term})" if model.scaling == "none" else _("{theta} ({term}, scaled)")).format(**names)


def slice_remark(model: Model, path: bool) -> list[Span]:
    remark = (
        _("A slice through the minimum; the path is its shadow.")
        if path
        else _("A slice through the minimum.")
    )
    return [(remark, look().muted)] if term_count(model) > 2 else []


def row_styles(solution: Solution) -> Styles:
    groups, theme = split(solution).groups, look()
    if groups is None:
        return Styles([theme.data])
    waiting = mixed(theme.paper, theme.rule, 0.6)
    return Styles([theme.data, theme.serial(1), waiting], ["dot", "diamond", "dot"], groups)


def pin_title(scene: Scene, pinned: PinnedRun) -> str:
    words = [f"α = {short(pinned.run.alpha, 3)}"]
    if pinned.pin.descent.variant != scene.descent.variant:
        words.append(_(OPTIMISERS[pinned.pin.descent.variant].title))
    if pinned.pin.scaling != scene.model.scaling:
        words.append(_("unscaled") if pinned.pin.scaling == "none" else _("scaled"))
    return ", ".join(words)


def outcome_text(status: str, steps_needed: int | None) -> str:
    if status == "diverged":
        return _("diverges")
    return _("does not settle") if steps_needed is None else _("{count:,} steps").format(count=steps_needed)


def fan_title(drawn: Fan) -> str:
    title = _("resamples: {count}") if drawn.resampled else _("other samples: {count}")
    return title.format(count=len(drawn))
