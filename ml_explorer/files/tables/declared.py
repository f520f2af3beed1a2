"""Text formats that declare their columns: ARFF, and Orange's three header rows."""

import re

from ml_explorer.common.text import InputError
from ml_explorer.files.tables.grid import Layout
from ml_explorer.files.tables.text_grid import TextGrid

_ATTRIBUTE = re.compile(r"""(?i)\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*(\{|\w*)""")
_ORANGE_TYPE = re.compile(r"|[cdst]|continuous|discrete|string|time|\S+(?: \S+)+")
_ORANGE_FLAGS = re.compile(r"(?: *(?:[cmiw]|class|meta|ignore|weight|\S+=\S*)(?!\S))*")


def declared_layout(grid: TextGrid) -> Layout | None:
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
