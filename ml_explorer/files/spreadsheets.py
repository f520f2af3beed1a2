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
from ml_explorer.common.arrays import Ints
from ml_explorer.common.text import _
from ml_explorer.files.atomic import replacing
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import Table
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
_SLICE_CELLS = 400_000
Cells = np.ndarray[tuple[int, ...], np.dtype[np.float64]] | list[str]


def inert(text: str) -> str:
    """A spreadsheet evaluates a cell that starts like a formula, unless an apostrophe comes first."""
    return "'" + text if text.lstrip().startswith(_FORMULA_STARTS) or text.startswith(("\t", "\r")) else text


def tab_separated(table: Table) -> str:
    text = io.StringIO()
    csv.writer(text, "excel-tab").writerows(
        [
            inert(cell) if isinstance(cell, str) else cell if cell is None or math.isfinite(cell) else None
            for cell in row
        ]
        for row in table
    )
    return text.getvalue()


def _series(name: str, cells: Cells) -> "pl.Series":
    import polars as pl

    if isinstance(cells, list):
        return pl.Series(name, [inert(text) or None for text in cells], pl.String)
    present = np.isfinite(cells)
    numbers = pl.Series(name, np.where(present, cells, np.nan), nan_to_null=True)
    whole = np.all((cells == np.trunc(cells)) & (np.abs(cells) < 1e15), where=present)
    return numbers.cast(pl.Int64) if whole else numbers


def _write(path: Path, names: list[str], slices: Iterator[list[Cells]]) -> None:
    import polars as pl

    header = io.StringIO()
    csv.writer(header, quoting=csv.QUOTE_ALL).writerow(map(inert, names))
    with replacing(path) as file:
        file.write(
            codecs.BOM_UTF8 + header.getvalue().encode(errors="replace")
        )  # the mark tells Excel it is UTF-8
        for columns in slices:
            series = [_series(str(place), cells) for place, cells in enumerate(columns)]
            # Quoted, so that a semicolon locale cannot split a label and find a formula in it.
            piece = io.BytesIO()
            pl.DataFrame(series).write_csv(
                piece, include_header=False, line_terminator="\r\n", quote_style="non_numeric"
            )
            file.write(piece.getbuffer())


def _slices(count: int, width: int) -> Iterator[slice]:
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


def _predictions(solution: Solution, rows: Ints) -> list[Cells]:
    data, model = solution.scene.data, solution.scene.model
    loss = LOSSES[model.loss]
    scores, y = best_fit(solution).hypothesis.scores(data.take(model.inputs, rows)), data[model.target][rows]
    if not loss.link:
        return [scores, y - scores]
    found, sides, known = classes(solution), scores >= 0, np.isfinite(scores)
    predicted: Cells
    if data.column(found.column).kind == "number" and found.labels[0] is not None:
        predicted = np.where(known, np.array(found.cells, np.float64)[sides.astype(np.intp)], np.nan)
    else:
        predicted = np.array([*found.names(), ""], object)[np.where(known, sides, 2)].tolist()
    return [loss.link.probability(scores), predicted, loss.value(scores, y, {})]


@np.errstate(all="ignore")
def write_data(solution: Solution, path: Path) -> None:
    """The table, the exact fit's predictions and residuals, and the kept or plotted components' scores."""
    data = solution.scene.data
    fit = None if solution.problem([best_fit]) else best_fit(solution)
    count = 0 if solution.problem([components]) else max(kept_count(solution), max(plane(solution)) + 1)
    held = split(solution).held_out if fit else None
    added = _prediction_names(solution) if fit else []
    added += [_("held out")] * (held is not None) + [f"PC{k + 1}" for k in range(count)]
    of_topics = [each for topic in TOPICS.values() for each in topic.row_results(solution)]
    added += [name for name, _values in of_topics]
    rows = data.rows()

    def slices() -> Iterator[list[Cells]]:
        for span in _slices(len(rows), len(data.columns)):
            cells = [_cells(column, rows[span]) for column in data.columns]
            if fit:
                cells += _predictions(solution, rows[span])
            if held is not None:
                cells.append(held[rows[span]].astype(np.float64))
            if count:
                cells += list(
                    components(solution)
                    .scores([data.take(pca_columns(solution), rows[span])], slice(count))
                    .T
                )
            yield cells + [values[rows[span]] for _name, values in of_topics]

    _write(path, data.names + [name + "′" * (name in data) for name in added], slices())


@np.errstate(all="ignore")
def write_history(solution: Solution, path: Path) -> None:
    """Every step of descent: θ in the data's units, then scaled, then J. Or another topic's run."""
    if other := next(filter(None, (topic.history(solution) for topic in TOPICS.values())), None):
        _write(path, [name for name, _values in other], iter([[values for _name, values in other]]))
        return
    model, descent, design = solution.scene.model, run(solution), best_fit(solution).design
    names = [f"{theta_symbol(model, place)} {term.name}" for place, term in enumerate(terms_of(model))]
    scaled = (
        []
        if model.scaling == "none"
        else [
            f"{moved_symbol(model, place)} {term.name} ({_('scaled')})"
            for place, term in enumerate(terms_of(model))
        ]
    )

    def slices() -> Iterator[list[Cells]]:
        steps, thetas = descent.every_step()
        for span in _slices(len(steps), len(names)):
            part = thetas[span]
            yield [
                steps[span].astype(np.float64),
                *design.unscale(part).T,
                *part.T[: len(scaled)],
                descent.objective.cost(part),
            ]

    _write(path, [_("iteration"), *names, *scaled, "J"], slices())
