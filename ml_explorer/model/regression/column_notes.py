"""Sentences on what transforms and categories do to a fit, and on the rows that it leaves out."""

import numpy as np

from ml_explorer.common.numbers import short
from ml_explorer.common.text import Message, language, later, listed
from ml_explorer.model.core.left_out import on_lesson_data, rows_left_out
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.data.cellwise import to_source, transform_of
from ml_explorer.model.regression.fit import best_fit
from ml_explorer.model.regression.row_split import split


def _dropped_rows(solution: Solution) -> list[Message]:
    data = solution.scene.data
    model = solution.scene.model
    if not split(solution).dropped or on_lesson_data(solution.scene):
        return []
    key = data, (*model.chosen, model.target), language()
    for_gaps = later("Rows left out for a missing value: {count:,}, in {names}.")
    return solution.recall("fit gaps", key, lambda: rows_left_out(data, key[1], for_gaps))


def _prediction_undone(solution: Solution) -> list[Message]:
    scene = solution.scene
    target = scene.data.column(scene.model.target)
    if not transform_of(target) or not scene.has_new_point:
        return []
    cell = float(to_source(target, np.array(best_fit(solution).hypothesis.at(scene.view.predict))))
    if np.isnan(cell):
        return []
    return [
        Message(
            "The prediction is of “{target}”. For the best fit, that means “{source}” = {value}.",
            target=target.name,
            source=scene.data.source_name(target.name),
            value=short(cell, 6),
        )
    ]


def column_notes(solution: Solution) -> list[Message]:
    model = solution.scene.model
    sentences = _dropped_rows(solution) + _prediction_undone(solution)
    if model.levels and not model.intercept:
        first_levels = listed(levels[0] for _name, levels in model.levels)
        sentences.append(
            Message("Without θ₀, {labels} has no constant term of its own.", labels=first_levels)
        )
    return sentences
