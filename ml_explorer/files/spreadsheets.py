"""Tables that a spreadsheet opens correctly, and in which users' text stays text."""

import codecs
import csv
import io
import math
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.text import _
from ml_explorer.files.atomic import replacing
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import Table, Value
from ml_explorer.model.data.column import Column
from ml_explorer.model.pca.components import components, kept_count, pca_columns
from ml_explorer.model.pca.projection import plane
from ml_explorer.model.regression.classes import classifies
from ml_explorer.model.regression.fit import best_fit, classes
from ml_explorer.model.regression.row_split import split
from ml_explorer.model.regression.runs import run
from ml_explorer.model.regression.terms import moved_symbol, terms_of, theta_symbol
from ml_explorer.model.settings.regression import indicator_name
from ml_explorer.model.topics import TOPICS

if TYPE_CHECKING:
    import polars as pl

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_SLICE_CELLS = 400_000  # written at once
_LARGEST_WHOLE = 1e15  # a spreadsheet keeps 15 digits

Cells = Floats | list[str]  # of one column


def inert(text: str) -> str:
    """A spreadsheet evaluates a cell that starts like a formula, unless an apostrophe comes first."""
    return "'" + text if text.lstrip().startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r")) else text


def _for_clipboard(cell: Value) -> Value:
    if isinstance(cell, str):
        return inert(cell)
    is_gap = cell is None or not math.isfinite(cell)
    return None if is_gap else cell


def tab_separated(table: Table) -> str:
    """For pasting into a spreadsheet."""
    text = io.StringIO()
    csv.writer(text, "excel-tab").writerows(map(_for_clipboard, row) for row in table)
    return text.getvalue()


def _series(name: str, cells: Cells) -> "pl.Series":
    """Gaps become empty cells, and a column of whole numbers gets no decimal point."""
    import polars as pl

    if isinstance(cells, list):
        return pl.Series(name, [inert(text) or None for text in cells], pl.String)
    present = np.isfinite(cells)
    numbers = pl.Series(name, np.where(present, cells, np.nan), nan_to_null=True)
    whole = np.all((cells == np.trunc(cells)) & (np.abs(cells) < _LARGEST_WHOLE), where=present)
    return numbers.cast(pl.Int64) if whole else numbers


def _write(path: Path, names: list[str], slices: Iterator[list[Cells]]) -> None:
    """Each slice is a run of rows, as one `Cells` for each name."""
    import polars as pl

    header = io.StringIO()
    csv.writer(header, quoting=csv.QUOTE_ALL).writerow(map(inert, names))
    with replacing(path) as file:
        file.write(codecs.BOM_UTF8)  # the mark tells Excel it is UTF-8
        file.write(header.getvalue().encode(errors="replace"))
        for columns in slices:
            series = [_series(str(place), cells) for place, cells in enumerate(columns)]
            # Quoted, so that a semicolon locale cannot split a label and find a formula in it.
            piece = io.BytesIO()
            pl.DataFrame(series).write_csv(
                piece, include_header=False, line_terminator="\r\n", quote_style="non_numeric"
            )
            file.write(piece.getbuffer())


def _slices(count: int, width: int) -> Iterator[slice]:
    """Cuts `count` rows of `width` cells into runs, and reports the progress through them."""
    height = max(_SLICE_CELLS // width, 1)
    for first in range(0, count, height):
        progress.report(first / count)
        yield slice(first, first + height)


def _cells(column: Column, rows: Ints) -> Cells:
    return column.values[rows] if column.kind == "number" else [column.text(row) for row in rows.tolist()]


def _prediction_names(solution: Solution) -> list[str]:
    model = solution.scene.model
    if not classifies(model):
        return [_("predicted {name}").format(name=model.target), _("residual")]
    found = classes(solution)
    return [
        _("probability of {name}").format(name=indicator_name(found.column, found.labels[1])),
        _("predicted {name}").format(name=found.column),
        _("cross-entropy"),
    ]


def _predicted_classes(solution: Solution, scores: Floats) -> Cells:
    """As the target column writes them. A row without a score gets a gap."""
    found = classes(solution)
    sides = (scores >= 0).astype(np.intp)
    known = np.isfinite(scores)
    if solution.scene.data.column(found.column).kind == "number" and found.labels[0] is not None:
        return np.where(known, np.array(found.cells, np.float64)[sides], np.nan)
    names = np.array(found.names(), object)
    labels: list[str] = np.where(known, names[sides], "").tolist()
    return labels


def _predictions(solution: Solution, rows: Ints) -> list[Cells]:
    """A column for each of `_prediction_names`."""
    data = solution.scene.data
    model = solution.scene.model
    loss = LOSSES[model.loss]
    scores = best_fit(solution).hypothesis.scores(data.take(model.inputs, rows))
    y = data[model.target][rows]
    if not loss.link:
        return [scores, y - scores]
    return [loss.link.probability(scores), _predicted_classes(solution, scores), loss.value(scores, y, {})]


def _components_to_write(solution: Solution) -> int:
    """How many: those that are kept, and enough to include the two that are plotted."""
    if solution.problem([components]):
        return 0
    return max(kept_count(solution), max(plane(solution)) + 1)


def _scores(solution: Solution, rows: Ints, count: int) -> list[Cells]:
    """A column for each of the first `count` components."""
    cells = solution.scene.data.take(pca_columns(solution), rows)
    return list(components(solution).scores([cells], slice(count)).T)


@np.errstate(all="ignore")
def write_data(solution: Solution, path: Path) -> None:
    """The table, the exact fit's predictions and residuals, and the kept or plotted components' scores."""
    data = solution.scene.data
    has_fit = not solution.problem([best_fit])
    held_out = split(solution).held_out if has_fit else None
    component_count = _components_to_write(solution)
    of_topics = [each for topic in TOPICS.values() for each in topic.row_results(solution)]

    added = _prediction_names(solution) if has_fit else []
    if held_out is not None:
        added.append(_("held out"))
    added += [f"PC{k + 1}" for k in range(component_count)]
    added += [name for name, _values in of_topics]
    added = [f"{name}′" if name in data else name for name in added]  # the user's column keeps its name

    def columns_at(rows: Ints) -> list[Cells]:
        columns = [_cells(column, rows) for column in data.columns]
        if has_fit:
            columns += _predictions(solution, rows)
        if held_out is not None:
            columns.append(held_out[rows].astype(np.float64))
        if component_count:
            columns += _scores(solution, rows, component_count)
        return columns + [values[rows] for _name, values in of_topics]

    every_row = data.rows()
    spans = _slices(len(every_row), len(data.columns))
    _write(path, data.names + added, (columns_at(every_row[span]) for span in spans))


def _write_descent(solution: Solution, path: Path) -> None:
    model = solution.scene.model
    descent = run(solution)
    design = best_fit(solution).design
    is_scaled = model.scaling != "none"
    terms = list(enumerate(terms_of(model)))
    names = [f"{theta_symbol(model, place)} {term.name}" for place, term in terms]
    if is_scaled:
        remark = _("scaled")
        names += [f"{moved_symbol(model, place)} {term.name} ({remark})" for place, term in terms]

    def slices() -> Iterator[list[Cells]]:
        steps, thetas = descent.every_step()
        for span in _slices(len(steps), len(terms)):
            scaled = thetas[span]
            columns: list[Cells] = [steps[span].astype(np.float64), *design.unscale(scaled).T]
            if is_scaled:
                columns += list(scaled.T)
            yield [*columns, descent.objective.cost(scaled)]

    _write(path, [_("iteration"), *names, "J"], slices())


@np.errstate(all="ignore")
def write_history(solution: Solution, path: Path) -> None:
    """Every step of descent: θ in the data's units, then scaled, then J. Or another topic's run."""
    for topic in TOPICS.values():
        if history := topic.history(solution):
            columns: list[Cells] = [values for _name, values in history]
            _write(path, [name for name, _values in history], iter([columns]))
            return
    _write_descent(solution, path)
