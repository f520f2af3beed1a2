"""The two intervals under the prediction that was typed."""

from PySide6.QtWidgets import QWidget

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import _
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.uncertainty import predicted_intervals, uncertainty
from ml_explorer.ui.kit.theme import look
from ml_explorer.ui.kit.widgets import Caption, column, tip


def _filled(template: str, ends: Floats | None) -> str:
    return "" if ends is None else template.format(low=short(ends[0, 0]), high=short(ends[0, 1]))


class PredictionIntervals(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.mean = Caption(12)
        self.new_point = Caption(12)
        self.setLayout(column(self.mean, self.new_point, gap=1))

    def show_scene(self, scene: Scene) -> None:
        """A lesson shows them only together with the bands."""
        self.setVisible(bool(scene.view.predict) and (not scene.view.in_lesson or scene.view.bands))

    def show_solution(self, solution: Solution) -> None:
        mean = new_point = reason = ""
        if self.isVisibleTo(self.window()) and best_fit in solution.results:
            if found := predicted_intervals(solution):
                mean = _filled(_("95 %, mean: {low} to {high}"), found.mean)
                new_point = _filled(_("95 %, new point: {low} to {high}"), found.prediction)
            elif problem := solution.problem([uncertainty]):
                mean = _("no interval for this model")
                reason = str(problem)
        self.mean.show_spans([(mean, look().muted)])
        self.new_point.show_spans([(new_point, look().muted)])
        self.setToolTip(tip(reason))
