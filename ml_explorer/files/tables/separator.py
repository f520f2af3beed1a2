"""The separator is the one that lets most of the digits read as numbers or dates."""

import re

import numpy as np

from ml_explorer.files.tables.cells import DATE, MISSING, is_word, matches, read_cells
from ml_explorer.files.tables.splitting import is_spaces, split_rows

# Ties go to the earlier. Spaces also occur inside cells, so they need a clear lead.
_WEIGHTS = {"\t": 1.0, ";": 1.0, "|": 1.0, ",": 1.0, "，": 0.9, "；": 0.9, " ": 0.8, "  ": 0.8}
_COMMENT = re.compile(r"\s*(?:#|%|//)\s")


def choose_separator(head: str, pasted: bool) -> str:
    if pasted and "\t" in head:
        return "\t"
    lines = [line for line in head.split("\n") if line.strip() and not _COMMENT.match(line)]
    sample = "\n".join(lines) + "\n"
    tried = {mark: _score(sample, mark) for mark in _WEIGHTS if mark in sample}
    # Where a mark gives every row the header's columns, spaces belong to the cells.
    marked = any(neat and not is_spaces(mark) for mark, (_digits, neat) in tried.items())
    scores = {
        mark: _WEIGHTS[mark] * digits
        for mark, (digits, _neat) in tried.items()
        if not (marked and is_spaces(mark))
    }
    # One column. Cells from a spreadsheet would have tabs if there were more.
    weight = 1.01 if pasted else 0.9
    could_win = weight * sum(map(str.isdecimal, sample)) >= max(scores.values(), default=0)
    if could_win and (absent := next((mark for mark in "\t;|" if mark not in sample), None)):
        scores[absent] = weight * _score(sample, absent, least_width=1)[0]
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else next((mark for mark in "\t;," if mark in sample), ",")


def _score(sample: str, separator: str, least_width: int = 2) -> tuple[float, bool]:
    """Also whether there is a row of names, with nearly all rows below it just as wide."""
    rows = split_rows(sample, separator, 1)
    if not len(rows.cells):
        return 0.0, False
    forms = read_cells(rows.cells)[1]
    digits = rows.cells.str.count_matches(r"\d").to_numpy()
    read = rows.per_row(digits * (forms <= DATE))
    # The first rows may be titles, whose digits say nothing.
    by_width = np.bincount(rows.counts, read * (np.arange(len(read)) >= min(len(read) // 3, 20)))
    by_width = by_width if by_width.any() else np.bincount(rows.counts, read)
    width = int(by_width.argmax())
    if width < least_width or not by_width[width]:
        return 0.0, False
    # Spreadsheets may leave off a row's trailing empty cells, but spaces cannot mark any.
    score = float(by_width[width] if is_spaces(separator) else by_width[least_width:].sum())
    first = int(np.argmax((rows.counts == width) & (read > 0)))
    named = rows.per_row(is_word(forms) | (forms == MISSING))
    # A header that does not split like the rows below it speaks against the separator.
    if first and named[first - 1] and rows.counts[first - 1] != width:
        score *= 0.6 if rows.counts[first - 1] > 1 else 0.3
    if width == 1 and first and re.search(r"[,;]\S", rows.row(first - 1)[0]):
        score *= 0.3
    headed = first > 0 and named[first - 1] == rows.counts[first - 1] == width
    cut = (is_word(forms) & matches(rows.cells, r"^[0-9]+ +[+-]?[0-9]+$")).any()  # 1,5 2,5 at its commas
    return score, bool(headed and not cut and np.mean(rows.counts[first:] == width) > 0.9)
