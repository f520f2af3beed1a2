"""The course's own rules, which docs/lesson-format.md lists. Each function yields a lesson's faults."""

import re
import unicodedata

from ml_explorer.common.text import LANGUAGES, InputError, set_language
from ml_explorer.files.course import COURSE, glossary
from ml_explorer.files.staging import faults
from ml_explorer.model.lessons import wording
from ml_explorer.model.lessons.text import PLACEHOLDER, names_in_maths, pieces, quoted_names
from ml_explorer.ui.lessons.checks import check_handwritten, check_step, fault_text

SEEDS = 6  # sets of numbers with which each problem is staged
GESTURES = re.compile(
    r"\b(drag|dragg(ed|ing)|drags|click\w*|tap|hover\w*|sliders?|mouse|pointer|button)\b"
    "|拖|点击|单击|双击|點擊|點選|按一下|按[钮鈕]|滑[块塊桿杆]|鼠标|滑鼠|指针|游標",
    re.IGNORECASE,
)
MAY_NAME_GESTURES = ("task.text", "task.hint", "notes")
# By key, without the numbers of lists. Whatever is not here is not projected.
LONGEST = {
    "title": 48,
    "text": 150,
    "lines.text": 150,
    "recap": 80,
    "question.choices.text": 36,
    **dict.fromkeys(("task.text", "question.text", "problem.text"), 120),
    **dict.fromkeys(("task.hint", "task.done", "question.explain", "question.choices.why"), 170),
    **dict.fromkeys(("problem.hint", "problem.working", "problem.slips.why"), 170),
}


def _texts(lesson):
    """(step number, step, key, language, source) of every text. One without languages counts as English."""
    for number, step in enumerate(lesson.steps, 1):
        for key, text in step.texts():
            for code, source in ({"en": text} if isinstance(text, str) else text).items():
                yield number, step, key, code, source


def _prose(source):
    """Without its mathematics and figures."""
    return " ".join(PLACEHOLDER.sub(" ", piece.text) for piece in pieces(source) if not piece.is_maths)


def untrue(lesson):
    """Claims, solutions, problems and names."""
    for place, step in enumerate(lesson.steps):
        for seed in range(SEEDS if step.problem else 1):
            try:
                staged = check_step(lesson, place, seed)
                found = [f"step {place + 1}, {key}: {fault_text(key)}" for key in faults(step, staged)]
                if not found and seed == 0:
                    check_handwritten(lesson, place, staged)
            except InputError as error:
                found = [str(error)]
            if found:
                numbers = step.problem.draw(seed) if step.problem else ""
                yield from (f"{each} {numbers}" for each in found)
                break


def untranslated(lesson):
    texts = [("title", lesson.title), ("summary", lesson.summary)]
    for number, step in enumerate(lesson.steps, 1):
        texts += [(f"step {number}, {key}", text) for key, text in step.texts()]
    for where, text in texts:
        if isinstance(text, str):
            if re.search("[a-z]{3}", _prose(text)):
                yield f"{where}: not translated"
        elif text.keys() != LANGUAGES.keys():
            yield f"{where}: needs {', '.join(LANGUAGES)}"
        elif len({frozenset([*quoted_names(each), *names_in_maths(each)]) for each in text.values()}) > 1:
            yield f"{where}: the languages quote different figures"


def _lacking(step):
    """The keys that a step of the course must have, and lacks."""
    wanted = {"title": step.title, "claims": step.claims}
    if step.task:
        wanted |= {f"task.{key}": step.task.value(key) for key in ("hint", "solution", "done")}
    if step.question:
        wanted |= {f"question.{key}": step.question.value(key) for key in ("explain", "claims")}
        for number, choice in enumerate(step.question.choices, 1):
            wanted[f"question.choices.{number}.why"] = choice.why or number == step.question.answer
    if step.problem:
        wanted |= {f"problem.{key}": step.problem.value(key) for key in ("hint", "working")}
    for number, line in enumerate(step.lines, 1):
        wanted |= {f"lines.{number}.{key}": line.value(key) for key in ("formula", "text")}
        wanted[f"lines.{number}.point"] = line.point or not line.is_empty
    return [key for key, value in wanted.items() if not value]


def incomplete(lesson):
    if not lesson.minutes:
        yield "the lesson needs minutes"
    if not 5 <= len(lesson.steps) <= 14:
        yield "the lesson needs 5 to 14 steps"
    if not lesson.steps[-1].recap:
        yield "the last step must be a recap"
    for key in ("task", "question", "problem"):
        if not any(step.value(key) for step in lesson.steps):
            yield f"the lesson needs a {key}"
    for number, step in enumerate(lesson.steps, 1):
        yield from (f"step {number}: needs {key}" for key in _lacking(step))
        if step.task and step.question:
            yield f"step {number}: has both a task and a question"


def _length(source):
    """A figure counts as four characters, and a Chinese character as two."""
    shown = wording.plain(source, dict.fromkeys(quoted_names(source), "0000"))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in shown)


def wordy(lesson):
    for number, _step, key, code, source in _texts(lesson):
        longest = LONGEST.get(re.sub(r"\.\d+", "", key))
        if longest and _length(source) > longest:
            yield f"step {number}, {key}.{code}: {_length(source)} characters, and the most is {longest}"


def unfit_for_paper(lesson):
    for number, _step, key, code, source in _texts(lesson):
        if key not in MAY_NAME_GESTURES and (gesture := GESTURES.search(_prose(source))):
            yield f"step {number}, {key}.{code}: “{gesture[0]}” makes no sense in a handout"


def terms_out_of_order(lesson):
    terms = glossary()
    name = lesson.name.removesuffix(".toml")
    later = set(COURSE[COURSE.index(name) + 1 :]) if name in COURSE else set()
    own = terms.by_lesson.get(name, {})
    lesson_of = {key: each for each, keys in terms.by_lesson.items() for key in keys}
    defined_at = {key: number for number, step in enumerate(lesson.steps, 1) for key in step.defines}
    yield from (f"no step defines “{key}”" for key in own if key not in defined_at)
    yield from (f"“{key}” is defined in {lesson_of[key]}" for key in defined_at if key not in own)
    used = set()
    for number, step, key, code, source in _texts(lesson):
        prose = "" if key == "notes" else _prose(source)
        for use in terms.uses(prose, code, but=step.everyday):
            used.add((number, code, use.key))
            where = f"step {number}, {key}.{code}: “{prose[use.start : use.end]}” ({use.key})"
            if lesson_of[use.key] in later:
                yield f"{where} is not defined until the lesson {lesson_of[use.key]}"
            elif use.key in own and number < defined_at.get(use.key, 0):
                yield f"{where} is not defined until step {defined_at[use.key]}"
    for key, number in defined_at.items():
        for code in LANGUAGES:
            if (number, code, key) not in used:
                yield f"step {number}: defines “{terms.terms[key].name[code]}” but never says it"


def all_faults(lesson):
    """A lesson of version 1 is held only to being true and translated."""
    set_language("en")
    rules = [untrue, untranslated]
    if lesson.version > 1:
        rules += [incomplete, wordy, unfit_for_paper, terms_out_of_order]
    return [fault for rule in rules for fault in rule(lesson)]
