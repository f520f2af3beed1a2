"""A lesson's words as runs for `Prose`, with the glossary's terms marked."""

from ml_explorer.common.text import _, language
from ml_explorer.files.course import glossary
from ml_explorer.model.lessons import wording
from ml_explorer.model.lessons.attempt import Reply
from ml_explorer.model.lessons.facts import Values
from ml_explorer.model.lessons.lesson import Step
from ml_explorer.model.lessons.problem import Numbers, Problem
from ml_explorer.model.lessons.text import Piece, Text
from ml_explorer.ui.kit.prose import Prose, Run
from ml_explorer.ui.kit.theme import look


def gap() -> str:
    """Between sentences. Chinese punctuation brings its own."""
    return " " if language() == "en" else ""


def runs_of(text: Text, values: Values, terms_of: Step | None = None, colour: str = "") -> list[Run]:
    """With `terms_of`, the first use of each term is a link, in bold if that step defines it."""
    runs: list[Run] = []
    linked: set[str] = set()
    for piece in wording.shown(text, values):
        if piece.is_maths or terms_of is None:
            runs.append(Run(piece.text, piece.is_maths, colour))
            continue
        end = 0
        for use in glossary().uses(piece.text, language(), but=terms_of.everyday):
            if use.key not in linked:
                linked.add(use.key)
                is_new = use.key in terms_of.defines
                runs.append(Run(piece.text[end : use.start], colour=colour))
                runs.append(Run(piece.text[use.start : use.end], colour=colour, bold=is_new, link=use.key))
                end = use.end
        runs.append(Run(piece.text[end:], colour=colour))
    return [run for run in runs if run.text]


def reply_runs(reply: Reply, values: Values, terms_of: Step | None = None) -> list[Run]:
    theme = look()
    colour = {"right": theme.best, "wrong": theme.warning, "help": theme.accent}[reply.tone]
    lead = Run(f"{reply.lead} ", colour=colour, bold=True)
    return [lead, *runs_of(reply.text, reply.values or values, terms_of)]


def problem_runs(
    problem: Problem, numbers: Numbers, values: Values, terms_of: Step | None = None
) -> list[Run]:
    """It says so if the answer may be rounded."""
    runs = runs_of(problem.text, values, terms_of, look().accent)
    if problem.needs_rounding(numbers):
        unit = f"{10**-problem.decimals:.{problem.decimals}f}"
        runs.append(Run(gap() + _("Round to the nearest {unit}.").format(unit=unit), colour=look().muted))
    return runs


def spoken(runs: list[Run]) -> str:
    return wording.as_plain(tuple(Piece(run.text, run.is_maths) for run in runs))


def say(prose: Prose, runs: list[Run]) -> None:
    prose.show_runs(runs, spoken(runs))
