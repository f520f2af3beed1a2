"""The formulas, typeset, each with the current step's numbers."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt

from ml_explorer.common.notation import rewritten
from ml_explorer.common.text import _, later, translated
from ml_explorer.maths.optimisers.batch import BATCH
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.landscape import only_landscape, shown_run
from ml_explorer.model.regression.runs import theta_at
from ml_explorer.model.regression.terms import form_of
from ml_explorer.model.settings.view import Formula
from ml_explorer.ui.kit.formula import draw_formula
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Span
from ml_explorer.ui.panels.plot_panel import PlotPanel
from ml_explorer.ui.panels.regression.formula_page import FORMULA_GROWTH, TITLE_SHRINK, Page, Row, page_for
from ml_explorer.ui.panels.regression.formulas import (
    Formulas,
    Numbers,
    live_numbers,
    solves_normal_equation,
    typeset_formulas,
)
from ml_explorer.ui.panels.regression.shared import conversion
from ml_explorer.ui.panels.tiling import Wish
from ml_explorer.ui.plot.geometry import Point
from ml_explorer.ui.plot.gesture import Gesture
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.state.store import Store

_TITLES = {"hypothesis": later("Hypothesis"), "cost": later("Cost"), "update": later("Update")}
_PRIMES = later("θ′ goes with the scaled x′")
_MEANINGS = {  # by how each is written in an optimiser's formula
    "v_j": later("v remembers past slopes"),
    "s_j": later("s remembers squared slopes"),
    "^t": later("t counts the steps"),
    r"\epsilon": later("ε is tiny, to avoid dividing by 0"),
}
_NOTE_SIZE = 11.5
_NOTE_LINE = 16  # pixels
_FIRST_TO_GO: tuple[Formula, ...] = ("normal", "hypothesis", "cost")  # where the panel is too small for all
_MEASURING_SIZE = 40
_SLACK = 1.02  # small letters are not quite in proportion to large ones


@dataclass(frozen=True)
class _Arrangement:
    names: tuple[Formula, ...]  # the sections that there is room for
    most_lines: int  # of numbers for one formula
    page: Page


def _ways_to_shorten(formulas: Formulas) -> Iterator[tuple[tuple[Formula, ...], int]]:
    """The sections to show, and for how many θⱼ to work out the update: the fullest first."""
    names = tuple(formulas)
    yield names, 2
    yield names, 1
    for dropped in _FIRST_TO_GO:
        if dropped in names and len(names) > 1:
            names = tuple(name for name in names if name != dropped)
            yield names, 2
            yield names, 1


class MathematicsPanel(PlotPanel):
    name = "mathematics"
    title = later("The mathematics")
    wish = Wish(shape=1.3, share=1.15)
    needs = (shown_run, typeset_formulas)
    has_axes = False
    can_be_rough = True

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        # Room for numbers only ever grows while the formulas stay, so that they do not jump in playback.
        self._widths: dict[str, int] = {}
        self._arranged: tuple[object, _Arrangement] | None = None

    def subject(self) -> object:
        return typeset_formulas(self.solution), self.scene.model

    def turn_to_new_subject(self) -> None:
        self._widths = {}
        super().turn_to_new_subject()

    def _conversion(self) -> list[str]:
        if only_landscape(self.scene):
            return []
        design = best_fit(self.solution).design
        theta = theta_at(self.solution, self.store.step)
        return conversion(self.scene.model, design, theta, list(range(min(len(theta), 2))))

    def caption(self) -> list[Span]:
        theme = look()
        path = shown_run(self.solution)
        now = path.steps[path.index_of(self.store.step)]
        spans = [
            (_("step {step:,} / {last:,}").format(step=now, last=path.last_step) + "    ", theme.current)
        ]
        if not only_landscape(self.scene) and self.scene.model.scaling != "none":
            spans.append((rewritten(translated(_PRIMES), form_of(self.scene.model)), theme.muted))
        return spans

    def describe(self) -> str:
        numbers = live_numbers(self.solution, self.store.step)
        lines = [line for section in numbers.values() for row in section for line in row]
        return "\n".join(lines + self._conversion())

    def gesture_at(self, at: Point) -> Gesture | None:
        lines = self._conversion()
        return Gesture(hint="\n".join(lines), cursor=Qt.CursorShape.ArrowCursor) if lines else None

    def _note(self) -> str:
        """Names the optimiser, unless it is plain descent, and says what its own symbols stand for."""
        optimiser = shown_run(self.solution).optimiser
        if optimiser is BATCH or "update" not in typeset_formulas(self.solution):
            return ""
        meanings = [_(meaning) for symbol, meaning in _MEANINGS.items() if symbol in optimiser.formula]
        return "  ·  ".join([_(optimiser.title), *meanings])

    def _note_height(self, sketch: Sketch) -> int:
        lines = math.ceil(1.1 * sketch.measure(self._note(), _NOTE_SIZE) / sketch.lens.width)
        return lines * sketch.theme.px(_NOTE_LINE)

    def _arrange(self, sketch: Sketch, formulas: Formulas, numbers: Numbers) -> _Arrangement:
        theme = sketch.theme
        lens = sketch.lens
        counts = {}
        for name, section in formulas.items():
            for tex, lines in zip(section, numbers[name], strict=True):
                widest = max((sketch.measure(line, _MEASURING_SIZE) for line in lines), default=0)
                width = math.ceil(_SLACK * widest / theme.px(_MEASURING_SIZE))
                self._widths[tex] = max(width, self._widths.get(tex, 0))
                counts[tex] = len(lines)
        room = lens.height - self._note_height(sketch)
        key = counts, dict(self._widths), lens.width, room, theme.scale
        if self._arranged and self._arranged[0] == key:
            return self._arranged[1]
        ways = list(_ways_to_shorten(formulas))
        for names, most in ways:
            sections = tuple(
                tuple(Row(tex, min(counts[tex], most), self._widths[tex]) for tex in formulas[name])
                for name in names
            )
            # Where some are left out, a last line says so.
            height = room - (theme.px(_NOTE_LINE) if len(names) < len(formulas) else 0)
            if page := page_for(sections, lens.width, height, last_resort=(names, most) == ways[-1]):
                break
        assert page is not None
        self._arranged = key, _Arrangement(names, most, page)
        return self._arranged[1]

    def _title_of(self, name: Formula) -> str:
        if name in _TITLES:
            return _(_TITLES[name])
        return _("Normal equation") if solves_normal_equation(self.solution) else _("Minimum")

    def draw(self, sketch: Sketch) -> None:
        theme = sketch.theme
        width = sketch.lens.width
        formulas = typeset_formulas(self.solution)
        numbers = live_numbers(self.solution, self.store.step)
        arranged = self._arrange(sketch, formulas, numbers)
        page = arranged.page
        boxes = zip(page.formulas, page.numbers, strict=True)
        for name, top, title_top in zip(arranged.names, page.tops, page.titles, strict=True):
            if top > page.tops[0]:
                sketch.segments((0, round(top) + 0.5), (width, round(top) + 0.5), theme.rule, 0)
            if page.titled:
                sketch.text(
                    (0, title_top), self._title_of(name), theme.muted, page.size * TITLE_SHRINK, (0, 0)
                )
            colour = {"cost": theme.residual, "normal": theme.best}.get(name, theme.current)
            for tex, lines in zip(formulas[name], numbers[name], strict=True):
                formula_box, text_box = next(boxes)
                draw_formula(sketch.painter, tex, formula_box, page.size * FORMULA_GROWTH, 0)
                text = "\n".join(lines[: arranged.most_lines])
                sketch.text((text_box.left(), text_box.top()), text, colour, page.size, (0, 0))
        foot = sketch.lens.height - self._note_height(sketch)
        if note := self._note():
            sketch.paragraph(QRectF(0, foot, width, sketch.lens.height - foot), note, theme.muted, _NOTE_SIZE)
        if len(arranged.names) < len(formulas):
            more = _("Enlarge the panel to see the other formulas.")
            sketch.text((width, foot), more, theme.muted, 11, (1, 1))
