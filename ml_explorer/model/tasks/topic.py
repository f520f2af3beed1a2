"""Transcription and translation as a topic without a tab."""

from ml_explorer.common.text import later
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.core.topic import Fact, Topic
from ml_explorer.model.settings.tasks import Tasks
from ml_explorer.model.tasks.sentences import in_script
from ml_explorer.model.tasks.transcription import transcript
from ml_explorer.model.tasks.translation import ENGLISH, translated, word_matrix


def _number_read(solution: Solution) -> int | None:
    text = transcript(solution).text
    return int(text) if text else None


FACTS: dict[str, Fact] = {
    "digits_read": lambda s: len(transcript(s).readings),
    "text_read": lambda s: transcript(s).text,
    "number_read": _number_read,  # for goals, which compare numbers
    "sentence_pairs": lambda s: word_matrix(s).pairs,
    "vocabulary": lambda s: len(ENGLISH),
    "words_decided": lambda s: word_matrix(s).decided,
    "translated": lambda s: in_script("".join(word or "?" for word in translated(s).output)),
    "translation_outcome": lambda s: translated(s).outcome,
    "sentence_seen": lambda s: int(translated(s).seen),
}

TASKS = Topic(
    name="tasks",
    title=later("Other tasks"),
    first_panels=lambda scene: ("transcription", "word-matrix", "translation"),
    settings=Tasks,
    facts=FACTS,
    shows_table=False,
    has_tab=False,
)
