"""Reading drawn digits, with what is learned from the table of handwritten digits and nothing else.

A picture becomes the directions of its edges, and those become principal components. Ten ridge regressions
of degree 2 in the components each predict 1 for their own digit and 0 for the others. The highest wins.
"""

from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from ml_explorer.common.arrays import Floats, Ints
from ml_explorer.common.assets import ASSETS
from ml_explorer.maths.ink import SIDE, Glyph, edge_directions, glyphs_of, picture_of
from ml_explorer.model.core.solution import Solution, part

COMPONENTS = 40
_RIDGE = 1.0
_SPECK = 6  # in the pad's units: anything lower is not read
_CLEAR_LEAD = 0.15  # of the highest score over the next; with less, a reading is shown as a guess


@cache
def digits_table() -> tuple[Ints, Floats]:
    """Each row's digit, and its picture."""
    cells = np.loadtxt(ASSETS / "datasets" / "digits.csv", delimiter=",", skiprows=1)
    return cells[:, 0].astype(np.intp), cells[:, 1:].reshape(-1, SIDE, SIDE)


def _terms(scores: Floats) -> Floats:
    """1, each component, and each product of two."""
    first, second = np.triu_indices(scores.shape[1])
    return np.hstack([np.ones((len(scores), 1)), scores, scores[:, first] * scores[:, second]])


@dataclass(frozen=True, eq=False)
class Reader:
    mean: Floats  # of the edge directions
    axes: Floats  # (directions, components), scaled so that the first component's variance is 1
    theta: Floats  # (terms, 10)

    @classmethod
    def learn(cls, digits: Ints, pictures: Floats) -> "Reader":
        directions = edge_directions(pictures)
        mean = directions.mean(axis=0)
        variances, vectors = np.linalg.eigh(np.cov(directions.T))  # ascending
        axes = vectors[:, -COMPONENTS:] / np.sqrt(variances[-1])
        terms = _terms((directions - mean) @ axes)
        penalty = _RIDGE * np.eye(terms.shape[1])
        theta = np.linalg.solve(terms.T @ terms + penalty, terms.T @ np.eye(10)[digits])
        return cls(mean, axes, theta.astype(np.float64))

    def scores(self, pictures: Floats) -> Floats:
        """(pictures, 10)"""
        scores: Floats = _terms((edge_directions(pictures) - self.mean) @ self.axes) @ self.theta
        return scores


@cache
def _reader() -> Reader:
    return Reader.learn(*digits_table())


@dataclass(frozen=True, eq=False)
class Reading:
    glyph: Glyph
    picture: Floats
    scores: Floats  # for 0 to 9

    @property
    def digit(self) -> int:
        return int(self.scores.argmax())

    @property
    def clear(self) -> bool:
        second, first = np.sort(self.scores)[-2:]
        return bool(first - second >= _CLEAR_LEAD)


@dataclass(frozen=True, eq=False)
class Transcript:
    readings: list[Reading]  # from left to right

    @property
    def text(self) -> str:
        return "".join(str(reading.digit) for reading in self.readings)


def _read(reader: Reader, glyph: Glyph) -> Reading:
    picture = picture_of(glyph)
    return Reading(glyph, picture, reader.scores(picture[None])[0])


@part
def transcript(solution: Solution) -> Transcript:
    reader = _reader()  # even for an empty pad, so that the first stroke does not wait for it
    strokes = [np.array(stroke) for stroke in solution.scene.group("tasks").strokes]
    marks = [stroke for stroke in strokes if np.ptp(stroke, axis=0).max() >= _SPECK / 2]
    glyphs = [glyph for glyph in glyphs_of(marks) if glyph.height >= _SPECK]
    readings = []
    for place, glyph in enumerate(glyphs):
        key = [stroke.tobytes() for stroke in glyph.strokes]
        readings.append(solution.recall(("reading", place), key, partial(_read, reader, glyph)))
    return Transcript(readings)
