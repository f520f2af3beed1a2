"""The regression controls that need more than a setting's path."""

import re

from PySide6.QtWidgets import QLineEdit

from ml_explorer.common.numbers import short
from ml_explorer.common.options import log_stops
from ml_explorer.common.text import InputError, _, later
from ml_explorer.files.inputs import typed_inputs
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.data.column import date_text, time_text
from ml_explorer.model.regression.cost_map import shown_pair
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.options import split_at_commas
from ml_explorer.model.regression.predicting import Answer, answers_for, asked_names
from ml_explorer.model.regression.row_split import split
from ml_explorer.model.regression.runs import run
from ml_explorer.model.regression.terms import moved_symbol, terms_of
from ml_explorer.ui.controls.field import (
    Choice,
    Field,
    Options,
    Slider,
    Toggle,
)
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Caption, column, one_line, tip
from ml_explorer.ui.panels.regression.prediction_intervals import PredictionIntervals
from ml_explorer.ui.state.store import Store


class PairChoice(Choice):
    def __init__(self, store: Store, title: str, axis: int) -> None:
        super().__init__(store, title, "", parameter_options)
        self._axis = axis

    def _pair(self) -> list[int]:
        solution = self.store.solution
        return list(solution.results.get(shown_pair, (0, 1)) if solution else (0, 1))

    def read(self, scene: Scene) -> int:
        return self._pair()[self._axis]

    def show_solution(self, solution: Solution) -> None:
        if self.box.currentIndex() != self.read(solution.scene):
            self.show_scene(self.store.scene)

    def write(self, scene: Scene, value: int) -> Scene:
        pair = self._pair()
        if pair[1 - self._axis] == value:
            pair.reverse()
        pair[self._axis] = value
        return scene.but(view={"pair": tuple(pair)})


class StopEarly(Toggle):
    def read(self, scene: Scene) -> bool:
        return scene.descent.stop != "never"

    def write(self, scene: Scene, value: bool) -> Scene:
        return scene.but(descent={"stop": "converged" if value else "never"})


class Examples(Slider):
    def __init__(self, store: Store) -> None:
        super().__init__(store, later("Training examples"), "model.examples", [1])
        self._most = 1

    def write(self, scene: Scene, value: int) -> Scene:
        return scene.but(model={"examples": value if value < self._most else None})

    def show_solution(self, solution: Solution) -> None:
        if (rows := solution.results.get(split)) and rows.available not in (0, self._most):
            self._most = rows.available
            self.show_scene(self.store.scene)

    def show_scene(self, scene: Scene) -> None:
        most = self._most
        stops = sorted(
            {*range(1, min(most, 30)), *(round(n) for n in log_stops(30, max(most, 30)) if n < most), most}
        )
        self.show_value(min(scene.model.examples or most, most), stops)


def _typed_words(text: str, count: int) -> list[str]:
    """Labels may hold spaces, and in "1,650, 3" only one comma separates; the first split that fits wins."""
    if count == 1:
        return [text]
    splits = (
        re.split(r";|,\s", text),
        text.replace(";", " ").replace(", ", " ").split(),
        split_at_commas(text),
        re.split(r"[;,\s]+", text),
    )
    return [word.strip() for word in next((words for words in splits if len(words) == count), [])]


def _spelled(scene: Scene, name: str, answer: Answer) -> str:
    if isinstance(answer, str):
        return scene.data.label_title(name, answer)
    kind = scene.data.column(name).kind
    if kind == "date":
        return date_text(answer).replace(" ", "T")
    return time_text(answer) if kind == "time" else f"{answer:.14g}"


class Predict(Field):
    def __init__(self, store: Store) -> None:
        super().__init__(store, later("Predict for"), "view.predict")
        self.typed = QLineEdit()
        self.exact = Caption(12)
        self.descended = Caption(12)
        self.intervals = PredictionIntervals()
        self.typed.editingFinished.connect(self._typed)
        holder = Field(store, later("Predict for"))
        holder.beside_title(self.typed)
        self.setLayout(column(holder, self.exact, self.descended, self.intervals, gap=1))

    def _typed(self) -> None:
        if not self.typed.isModified():
            return
        self.typed.setModified(False)
        scene = self.store.scene
        text = self.typed.text().replace("，", ",").strip()
        try:
            inputs = typed_inputs(scene, _typed_words(text, len(asked_names(scene)))) if text else ()
            self.apply(scene.view.patched({"predict": inputs}).predict)
        except InputError as error:
            self.store.message_sent.emit(str(error))

    def show_scene(self, scene: Scene) -> None:
        asked = asked_names(scene)
        names = one_line(", ".join(map(scene.data.title, asked[:20])))
        self.typed.setPlaceholderText(names)
        self.typed.setToolTip(tip(names))
        if not self.typed.isModified():
            answers = answers_for(scene, scene.view.predict)
            words = (_spelled(scene, name, answer) for name, answer in zip(asked, answers, strict=False))
            self.typed.setText(", ".join(words))
        self.exact.setVisible(bool(scene.view.predict))
        self.intervals.show_scene(scene)

    def show_solution(self, solution: Solution) -> None:
        wanted = solution.scene.view.predict
        theme = look()
        exact = descended = None
        if best_fit in solution.results and solution.scene.has_new_point:
            fit = best_fit(solution)
            path = solution.results.get(run)
            exact = fit.hypothesis.at(wanted) if fit.separable == "no" else None
            if path and path.status != "diverged":
                descended = fit.design.hypothesis(path.thetas[-1]).at(wanted)
        squared = solution.scene.model.loss == "squared"
        name = _("normal equation: {value}") if squared else _("best fit: {value}")
        self.exact.show_spans([(name.format(value=short(exact, 7)), theme.best)])
        self.intervals.show_solution(solution)
        self.descended.setVisible(bool(wanted) and run in solution.results)
        self.descended.show_spans([(_("descent: {value}").format(value=short(descended, 7)), theme.current)])


def parameter_options(scene: Scene) -> Options:
    return [
        (place, f"{moved_symbol(scene.model, place)} {term.title(scene.data)}")
        for place, term in enumerate(terms_of(scene.model))
    ]
