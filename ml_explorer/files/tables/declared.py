"""Formats that declare their columns: ARFF, Orange's three header rows, and Octave's variables."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ml_explorer.common import limits
from ml_explorer.common.text import InputError, Message, listed
from ml_explorer.files.decoding import decode
from ml_explorer.files.tables.grid import Grid, Layout
from ml_explorer.files.tables.memory import from_columns
from ml_explorer.files.tables.options import Findings
from ml_explorer.files.tables.text_grid import TextGrid
from ml_explorer.model.data.dataset import Dataset

_ATTRIBUTE = re.compile(r"""(?i)\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*(\{|\w*)""")
_ORANGE_TYPE = re.compile(r"|[cdst]|continuous|discrete|string|time|\S+(?: \S+)+")
_ORANGE_FLAGS = re.compile(r"(?: *(?:[cmiw]|class|meta|ignore|weight|\S+=\S*)(?!\S))*")
_OCTAVE_VARIABLE = re.compile(r"# name: (\w+)\s+# type: (.*?)\r?\n((?:#(?! name).*\n)*)([^#]*)")


def find_layout(grid: Grid, findings: Findings) -> Layout | None:
    if not isinstance(grid, TextGrid) or findings.given.header_row is not None:
        return None
    return _arff_layout(grid) if grid.is_arff else _orange_layout(grid)


def _arff_layout(grid: TextGrid) -> Layout:
    names: list[str] = []
    texts = set()
    lines = enumerate(grid.all_lines(), 1)
    for number, line in lines:
        if found := _ATTRIBUTE.match(line):
            if found[4].lower() in ("{", "string"):
                texts.add(len(names))
            names.append(found[1] or found[2] or found[3] or "")
        elif names and line.strip().lower().startswith("@data"):
            first_row = next((text.strip() for _, text in lines if text.strip()[:1] not in ("", "%")), "")
            if first_row.startswith("{"):
                raise InputError("Sparse ARFF files cannot be read. Save the table from Weka as CSV.")
            return Layout(len(names), number + 1, names=names, texts=texts)
    raise InputError("The ARFF file lacks its @attribute or @data lines.")


def _orange_layout(grid: TextGrid) -> Layout | None:
    """Names, types and flags. What is not a continuous feature or class is read as text."""
    head = grid.head(1)
    if len(head.lines) < 4:
        return None
    names, types, flags = ([cell.strip() for cell in head.row(row)] for row in range(3))
    declared = all(map(_ORANGE_TYPE.fullmatch, types)) and all(map(_ORANGE_FLAGS.fullmatch, flags))
    if not declared or {"c", "continuous"}.isdisjoint(types):
        return None
    roles = [{word[0] for word in cell.split() if "=" not in word} for cell in flags]
    texts = {place for place, kind in enumerate(types) if kind not in ("", "c", "continuous", "t", "time")}
    texts |= {place for place, role in enumerate(roles) if role - {"c"}}
    target = next((place for place, role in enumerate(roles) if "c" in role), None)
    return Layout(len(names), int(head.lines[3]), names=names, texts=texts, target=target)


def octave_variables(path: Path) -> dict[str, Any]:
    """From the text that Octave's `save` writes by default. None for all but plain matrices."""
    variables = {}
    for name, kind, sizes, rows in _OCTAVE_VARIABLE.findall(decode(path.read_bytes())):
        plain = kind in ("matrix", "scalar") and "ndims" not in sizes and rows.strip()
        try:
            variables[name] = (
                np.loadtxt(re.sub(r"\bNA\b", "nan", rows).splitlines(), ndmin=2) if plain else None
            )
        except ValueError:
            raise InputError("The file “{name}” is damaged.", name=path.name) from None
    return variables


def from_variables(variables: Mapping[str, Any], findings: Findings) -> Dataset:
    """The main variable is X, or else the largest. Those with as many rows join it, and y comes last."""
    usable = {name: cells for name, cells in variables.items() if np.ndim(cells) == 2 and cells.size}
    matrices = {name: cells.T if len(cells) == 1 else cells for name, cells in usable.items()}
    if not matrices:
        raise InputError("The table has no column of numbers.")
    main = max(matrices, key=lambda name: (name == "X", matrices[name].size))
    height = len(matrices[main])
    used = [name for name in matrices if len(matrices[name]) == height]
    used.sort(key=lambda name: (name in ("y", "Y"), name != main))
    limits.check_table_size(height, sum(matrices[name].shape[1] for name in used))
    if others := [name for name in variables if name not in used]:
        findings.note(
            Message(
                "Variables left out, as they are not matrices with the {count:,} rows of “{name}”: {names}.",
                count=height,
                name=main,
                names=listed(others),
            )
        )
    header, columns = [], []
    for name in used:
        width = matrices[name].shape[1]
        header += [f"{name}{place + 1}" for place in range(width)] if width > 1 else [name]
        columns += list(matrices[name].T)
    return from_columns(header, columns, findings)
