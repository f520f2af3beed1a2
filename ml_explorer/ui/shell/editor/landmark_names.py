"""What a teacher would call the landmarks that lesson files name in code."""

from ml_explorer.common.text import _, later

_LANDMARKS = {
    "point": later("A point"),
    "row": later("A row"),
    "cell": later("An entry"),
    "line": later("Middle of the line"),
    "line-end": later("End of the line"),
    "intercept": later("Intercept"),
    "slope": later("Slope"),
    "boundary": later("Boundary"),
    "new-point": later("Prediction"),
    "start": later("The start"),
    "theta": "θ",
    "step": later("The step on show"),
    "next-step": later("The next step"),
    "minimum": later("Minimum"),
    "global-minimum": later("Global minimum"),
    "local-minimum": later("Local minimum"),
    "saddle": later("Saddle"),
    "surface": later("The surface"),
    "degree": later("Degree"),
    "projection": later("Where the row lands"),
    "synthesis": later("The made-up row"),
    "band": later("Band for the line"),
    "wide-band": later("Band for a new point"),
    "fan": later("Lines of the other samples"),
    "pull": later("A point's pull"),
    "boundary-end": later("End of the boundary"),
    "steepness": later("Handle for steepness"),
    "straight-fit": later("Least-squares line"),
    "view": later("Middle of the box"),
    "plane": later("The plane"),
    "turn": later("Handle for turning"),
    "drop": later("Handle for dropping"),
    "mean": later("A class's mean"),
    "mistake": later("A row guessed wrong"),
    "target": later("The share to keep"),
    "largest": later("The largest count"),
    "minima": later("Minima of the other samples"),
    "steep-axis": later("The steep axis"),
    "flat-axis": later("The flat axis"),
    "true-positives": later("True positives"),
    "false-positives": later("False positives"),
    "false-negatives": later("False negatives"),
    "true-negatives": later("True negatives"),
    "examples": later("Number of examples"),
    "pad": later("The drawing pad"),
    "text": later("The digits read"),
    "next": later("The next pair"),
    "english": later("The English sentence"),
    "output": later("The translation"),
    "k": "K",
    "sigma-u": "Σu",
}
_NUMBERED = {
    "start": later("Start of centre {number}"),
    "centre": later("Centre {number}"),
    "component": later("Component {number}"),
    "column": later("Column {number}"),
}


def landmark_title(name: str) -> str:
    """A symbol, an entry of a matrix or a word of the translator goes by its name."""
    stem, _dash, number = name.rpartition("-")
    if stem in _NUMBERED and number.isdigit():
        return _(_NUMBERED[stem]).format(number=number)
    return _(_LANDMARKS[name]) if name in _LANDMARKS else name
