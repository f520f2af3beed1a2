"""What each command accepts."""

import argparse
import re
from collections.abc import Callable, Iterable
from typing import Any

from ml_explorer import __version__
from ml_explorer.cli.early import Parser
from ml_explorer.common.notation import NOTATIONS
from ml_explorer.common.options import Option
from ml_explorer.common.text import LANGUAGES, _
from ml_explorer.files.tables import ImportOptions
from ml_explorer.maths.objectives import LOSSES
from ml_explorer.maths.optimisers import OPTIMISERS
from ml_explorer.model.core.topic import Flag, Topic
from ml_explorer.model.settings.regression import Descent, Model
from ml_explorer.model.topics import TOPICS

_BEFORE_THE_COMMAND = ("--language", "--notation")  # the options that may also come first


def _size(text: str) -> tuple[int, int]:
    """Such as 1600x900."""
    width, height = map(int, re.split("[x×]", text.lower()))
    return width, height


def _add_reading(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(_("reading the table (decided from the file unless given)")).add_argument
    add("--encoding", metavar="NAME", help="utf-8, gb18030, cp950, cp1252, utf-16, …")
    add("--separator", metavar="CHAR", help='",", ";", tab, " "')
    add("--decimal", choices=(".", ","), metavar=".|,")
    add("--header-row", type=int, metavar="N", help=_("the line with the names; 0 for none"))
    add("--date-order", choices=("dmy", "mdy", "ymd"))
    add("--sheet", metavar="NAME")
    add("--missing", metavar="V,W", help=_("values that stand for gaps"))
    add("--keep-values", metavar="V,W", help=_("far-off values, such as -999, that are data"))
    add("--skip-lines", metavar="6,9", help=_("lines that are not data"))
    add("--keep-lines", metavar="6,9", help=_("lines that are data, though the reader would skip them"))


def _add_options(add: Callable[..., object], options: Iterable[Option]) -> None:
    for option in options:
        kind, placeholder = (int, "N") if option.whole else (float, "X")
        add(f"--{option.name}", type=kind, metavar=placeholder, help=_(option.title))


def _add_flags(add: Callable[..., object], flags: Iterable[Flag]) -> None:
    for flag in flags:
        if flag.placeholder:
            add(f"--{flag.key}", metavar=flag.placeholder, help=_(flag.summary))
        else:
            add(f"--no-{flag.key}", dest=flag.key, action="store_false", default=None, help=_(flag.summary))


def topic_commands() -> dict[str, Topic]:
    """The topics that have a command, by its name."""
    return {topic.command.name: topic for topic in TOPICS.values() if topic.command}


def _add_model(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(_("model")).add_argument
    add("--target", metavar="COL", help=_("by default the last numeric column"))
    add("--features", metavar="A,B", help=_("by default the other numeric columns"))
    add("--degree", type=int, metavar="N")
    add("--products", metavar="A*B,C*D")
    add("--no-intercept", dest="intercept", action="store_false", default=None)
    add("--loss", choices=LOSSES, help=_("the cost; by default the squared error"))
    add("--positive", metavar="LABEL", help=_("for the logistic cost: the class that counts as 1"))
    _add_options(add, Model.options().values())
    add("--ridge", type=float, metavar="L")
    add("--scaling", choices=("standard", "range", "none"))
    add("--holdout", type=float, metavar="SHARE", help=_("keep this share of the rows out of the fit"))
    add("--seed", type=int, metavar="N", help=_("for the held-out rows and the shuffling"))
    add("--method", choices=("normal", "descent"), default="normal")
    add("--alpha", type=float, metavar="A", help=_("by default chosen from the data"))
    add("--iterations", type=int, metavar="N", help=_("by default until converged"))
    add("--variant", choices=OPTIMISERS)
    # --seed is declared above, since it is the model's too.
    _add_options(add, (option for option in Descent.options().values() if option.key != "seed"))
    add("--check", metavar="HISTORY", help=_("a file of θ or J from your own descent, to be checked"))


def _add_source(parser: argparse.ArgumentParser, required: bool) -> None:
    nargs = None if required else "?"
    parser.add_argument("file", metavar="FILE", nargs=nargs, help=_("a table or a saved scene"))
    _add_reading(parser)


def _add_window(parser: argparse.ArgumentParser) -> None:
    _add_source(parser, required=False)
    parser.add_argument("--lesson", metavar="NAME|FILE")
    parser.add_argument("--present", action="store_true", help=_("start in full screen"))
    _add_model(parser)


def _add_fit(parser: argparse.ArgumentParser) -> None:
    _add_source(parser, required=True)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--predict", metavar="1650,3", help=_("a value for each feature"))
    _add_model(parser)


def _add_pca(parser: argparse.ArgumentParser) -> None:
    _add_source(parser, required=True)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--columns", metavar="A,B")
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--components", type=int, metavar="K")
    either.add_argument("--variance", type=float, metavar="0.95")
    parser.add_argument("--no-standardize", dest="standardize", action="store_false", default=None)


def _add_export(parser: argparse.ArgumentParser) -> None:
    _add_source(parser, required=False)
    add = parser.add_argument
    add("--lesson", metavar="NAME|FILE")
    add("--out", required=True, metavar="PATH", help="png, svg, pdf, gif, csv, py, m, mlscene")
    add(
        "--panel",
        metavar="NAME",
        help=_("one panel alone; with csv, cost or contour gives the θ and J history"),
    )
    add("--size", type=_size, metavar="WxH")
    add("--step", type=int, metavar="N", help=_("the lesson's step, for anything but a whole handout"))
    add("--answers", action="store_true", help=_("the handout with its answers and the teacher's notes"))
    _add_model(parser)


def _add_lessons(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true")


def _add_topic(parser: argparse.ArgumentParser, topic: Topic) -> None:
    _add_source(parser, required=True)
    parser.add_argument("--json", action="store_true")
    if topic.settings:
        _add_options(parser.add_argument, topic.settings.options().values())
    if topic.command:
        _add_flags(parser.add_argument, topic.command.flags)


_ADD_ARGUMENTS = {
    "window": _add_window,
    "fit": _add_fit,
    "pca": _add_pca,
    "export": _add_export,
    "lessons": _add_lessons,
}


def _summaries() -> dict[str, str]:
    """Of each command that has to be named. Without one, the window opens."""
    return {
        "fit": _("Fits a linear model and prints it."),
        "pca": _("Finds the principal components and prints them."),
        **{topic.command.name: _(topic.command.summary) for topic in TOPICS.values() if topic.command},
        "export": _("Writes a figure, table, script, scene or handout."),
        "lessons": _("Lists the lessons."),
    }


def _parser(command: str) -> argparse.ArgumentParser:
    if command == "window":
        name = "ml-explorer"
        others = [f"  {each:9}{summary}" for each, summary in _summaries().items()]
        description = "\n".join([_("Opens the window. Other commands, each with --help:"), *others])
    else:
        name = f"ml-explorer {command}"
        description = _summaries()[command]
    parser = Parser(prog=name, description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser._negative_number_matcher = re.compile(r"-\.?\d")  # so that --predict -1,2 is a value
    parser.add_argument("--version", action="version", version=f"ml-explorer {__version__}")
    parser.add_argument("--language", choices=LANGUAGES)
    parser.add_argument("--notation", choices=NOTATIONS, help=_("the symbols on screen and in exports"))
    if topic := topic_commands().get(command):
        _add_topic(parser, topic)
    else:
        _ADD_ARGUMENTS[command](parser)
    return parser


def parse(words: list[str]) -> tuple[str, argparse.Namespace]:
    """The command's name, and its options."""
    place = 0
    while place < len(words) and words[place] in _BEFORE_THE_COMMAND:
        place += 2  # the option and its value
    is_named = place < len(words) and words[place] in _summaries()
    command = words.pop(place) if is_named else "window"
    return command, _parser(command).parse_args(words)


def _given(options: argparse.Namespace, keys: tuple[str, ...]) -> dict[str, Any]:
    """Those of `keys` that the user gave, as keywords for the Python interface."""
    return {key: value for key in keys if (value := getattr(options, key, None)) is not None}


def reading_options(options: argparse.Namespace) -> dict[str, Any]:
    return _given(options, ImportOptions.__struct_fields__)


def topic_options(topic: Topic, options: argparse.Namespace) -> dict[str, Any]:
    numbers = topic.settings.options() if topic.settings else {}
    flags = topic.command.flags if topic.command else ()
    return _given(options, (*numbers, *(flag.key for flag in flags)))


def model_options(options: argparse.Namespace) -> dict[str, Any]:
    return _given(options, (*Model.key_names(), "positive", *Descent.key_names()))
