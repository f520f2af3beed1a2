"""Lines of an exported script."""

from typing import NamedTuple


class Code(NamedTuple):
    """The same thing in both of the languages that scripts are written in."""

    numpy: str
    octave: str
