"""Users' bytes as text. Every reader of a text file gets its encoding here."""

import io
import locale
from typing import BinaryIO

from ml_explorer.common import progress

_PIECE_BYTES = 1 << 18
_CANDIDATES = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs", "cp1252")
# Each further candidate steals short headers from the others, so it joins only where Windows uses it.
_LOCAL_CANDIDATES = ("cp932", "cp949", "cp1250", "cp1251")
# Python's names for what chardet finds. Excel's Big5 is cp950.
_CODECS = {"utf-8": "utf_8", "utf-8-sig": "utf_8", "utf-16": "utf_16", "big5hkscs": "cp950"}


def decode(content: bytes) -> str:
    """The text of a whole file, without its byte-order mark. Bytes that are not valid become �."""
    return content.decode(guess_encoding(io.BytesIO(content)), errors="replace").removeprefix("\ufeff")


def guess_encoding(file: BinaryIO) -> str:
    """The name of a Python codec. It is only a guess unless it starts with "utf"."""
    lines = _telling_lines(file)
    if not lines:  # all is ASCII, so there is nothing to guess
        return "utf_8"
    import chardet

    local = [name for name in _LOCAL_CANDIDATES if name == locale.getencoding()]
    found = chardet.detect(lines, include_encodings=[*_CANDIDATES, *local], compat_names=False)
    name = found["encoding"] or "utf-8"  # binary data has no encoding
    return _CODECS.get(name, name)


def _telling_lines(file: BinaryIO) -> bytes:
    """The first lines that are not ASCII.

    Rows of digits tell nothing, and 300 of them drown a name. Chardet's `max_bytes` cannot do this:
    a small one misses words further down, and a large one lets the digits in.
    """
    file.seek(0)
    while piece := file.read(_PIECE_BYTES):
        progress.report()
        if not piece.isascii():
            lines = (piece + file.readline(_PIECE_BYTES)).splitlines(keepends=True)
            return b"".join(line for line in lines if not line.isascii())
    return b""
