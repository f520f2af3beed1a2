"""Several numbers in one phrase."""

from collections.abc import Iterable


def in_a_row(numbers: Iterable[str]) -> str:
    """Written numbers with commas between, or semicolons if they hold commas: "102,124; 31,729"."""
    texts = list(numbers)
    separator = "; " if any("," in text for text in texts) else ", "
    return separator.join(texts)
