"""The rows on two principal components."""

from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import percent
from ml_explorer.common.text import _, later
from ml_explorer.model.components import components, pca_columns
from ml_explorer.model.scatter import Scatter, scatter_of
from ml_explorer.model.solution import Solution, part
from ml_explorer.ui.panels.plot_panel import Titles
from ml_explorer.ui.panels.scatter_panel import ScatterPanel
from ml_explorer.ui.plot.sketch import Sketch
from ml_explorer.ui.theme import look
from ml_explorer.ui.widgets import Span


@part
def projected(solution: Solution) -> Scatter:
    found = components(solution)

    def place(parts: list[Floats]) -> tuple[Floats, Floats]:
        scores = found.scores(parts, slice(2))
        return scores[:, 0], scores[:, 1] if scores.shape[1] > 1 else 0 * scores[:, 0]

    return scatter_of(solution, "pca", pca_columns(solution), found, place)


class ProjectionPanel(ScatterPanel):
    name, title = "pca", later("Principal components")
    needs = (components, projected)

    def scatter(self) -> Scatter:
        return projected(self.solution)

    def titles(self) -> Titles:
        return ("PC1", "number"), ("PC2", "number")

    def equal_scales(self) -> bool:
        return True

    def caption(self) -> list[Span]:
        shares = components(self.solution).explained[:2]
        text = ", ".join(f"PC{k + 1} {percent(share)}" for k, share in enumerate(shares))
        return [(_("Variance explained: {shares}").format(shares=text), look().ink)]

    def draw(self, sketch: Sketch) -> None:
        self.draw_rows(sketch)
