"""Least squares learns which word gives which, from sentences whose words are only counted.

Each pair is a row. X counts its English words, Y its Chinese words, and W is the shortest minimum of
|XW − Y|². Row i of W is then what English word i adds to a Chinese sentence.
"""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from ml_explorer.common.arrays import Floats
from ml_explorer.common.text import InputError
from ml_explorer.model.core.solution import Solution, part
from ml_explorer.model.tasks.sentences import PAIRS, UNSEEN

MOST_WORDS = 8
_DECIMALS = 9  # weights that agree so far are equal


def words_of(sentence: str) -> list[str]:
    """English words are matched without case or punctuation."""
    return ["I" if word == "i" else word for word in re.findall(r"\w+", sentence.lower())]


# The English is in the order in which the pairs bring it in, and the Chinese in one that gives nothing away.
ENGLISH = list(dict.fromkeys(word for english, _chinese in PAIRS for word in words_of(english)))
CHINESE = sorted({word for _english, chinese in PAIRS for word in chinese.split()})
_KNOWN = {tuple(words_of(english)): chinese.split() for english, chinese in (*PAIRS, *UNSEEN)}


def _counts(sentences: list[list[str]], vocabulary: list[str]) -> Floats:
    counts = [[sentence.count(word) for word in vocabulary] for sentence in sentences]
    return np.array(counts, np.float64).reshape(-1, len(vocabulary))


@dataclass(frozen=True, eq=False)
class WordMatrix:
    pairs: int  # how many it has learned from
    weights: Floats  # (English words, Chinese words)

    def choice(self, word: str) -> str | None:
        """The Chinese word with the greatest weight; None for a tie, or a word that was never seen."""
        if word not in ENGLISH:
            return None
        row = self.weights[ENGLISH.index(word)]
        return CHINESE[int(row.argmax())] if np.count_nonzero(row == row.max()) == 1 else None

    def has_seen(self, word: str) -> bool:
        return word in ENGLISH and bool(self.weights[ENGLISH.index(word)].any())

    @property
    def decided(self) -> int:
        """The number of English words that have a choice."""
        return sum(self.choice(word) is not None for word in ENGLISH)


@cache
def learned(pairs: int) -> WordMatrix:
    english = _counts([words_of(sentence) for sentence, _chinese in PAIRS[:pairs]], ENGLISH)
    chinese = _counts([sentence.split() for _english, sentence in PAIRS[:pairs]], CHINESE)
    weights = np.linalg.lstsq(english, chinese)[0]
    return WordMatrix(
        pairs, np.round(weights, _DECIMALS).astype(np.float64) + 0.0
    )  # adding 0 turns −0 into 0


@part
def word_matrix(solution: Solution) -> WordMatrix:
    return learned(solution.scene.group("tasks").pairs)


@dataclass(frozen=True)
class Translation:
    words: list[str]
    output: list[str | None]  # one for each word; None where the matrix has no choice
    right: list[str] | None  # known only for our own sentences
    seen: bool  # the sentence is among the pairs that were learned from

    @property
    def outcome(self) -> str:
        """One of "incomplete", "unchecked", "right", "order" (right but for that) and "wrong"."""
        if None in self.output:
            return "incomplete"
        if self.right is None:
            return "unchecked"
        if self.output == self.right:
            return "right"
        return "order" if sorted(map(str, self.output)) == sorted(self.right) else "wrong"


@part
def translated(solution: Solution) -> Translation:
    """Word by word, in the English order: counts say nothing of order."""
    matrix = word_matrix(solution)
    words = words_of(solution.scene.group("tasks").sentence)
    if not 1 <= len(words) <= MOST_WORDS:
        raise InputError("Type an English sentence of 1 to {most} words.", most=MOST_WORDS)
    seen = any(words == words_of(english) for english, _chinese in PAIRS[: matrix.pairs])
    return Translation(words, [matrix.choice(word) for word in words], _KNOWN.get(tuple(words)), seen)
