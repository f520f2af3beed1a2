"""A student's progress: kept beside the preferences, and written out as a CSV to hand in."""

import csv
import io
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from ml_explorer.common.reasons import reason
from ml_explorer.common.text import InputError, _
from ml_explorer.files.atomic import replacing
from ml_explorer.files.preferences import folder
from ml_explorer.files.spreadsheets import inert
from ml_explorer.model.lessons import wording
from ml_explorer.model.lessons.lesson import Lesson
from ml_explorer.model.lessons.progress import KINDS, RESULTS, Progress, Record, items_of

_DAMAGE = ValueError, RecursionError


def _path() -> Path:
    return folder("config") / "progress.json"


def _records() -> dict[str, msgspec.Raw]:
    return msgspec.json.decode(_path().read_bytes(), type=dict[str, msgspec.Raw])


def load_progress() -> Progress:
    """A damaged record costs only itself."""
    progress: Progress = {}
    with suppress(OSError, *_DAMAGE):
        for key, record in _records().items():
            with suppress(*_DAMAGE):
                progress[key] = msgspec.json.decode(record, type=Record)
    return progress


def _set_aside_if_damaged() -> None:
    """Nothing of such a file was loaded, so saving over it would lose all that could still be mended."""
    try:
        _records()
    except FileNotFoundError:
        pass
    except _DAMAGE:
        _path().replace(_path().with_suffix(".damaged.json"))


def save_progress(progress: Progress) -> None:
    try:
        _path().parent.mkdir(0o700, parents=True, exist_ok=True)
        _set_aside_if_damaged()
    except OSError as error:
        raise InputError("Your progress could not be kept: {why}.", why=reason(error)) from None
    with replacing(_path()) as file:
        file.write(msgspec.json.format(msgspec.json.encode(progress)))


def write_report(lessons: Iterable[Lesson], progress: Progress, path: Path) -> None:
    """A row for each task, question and problem of these lessons."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(
        [_("Lesson"), _("Step number"), _("Title"), _("Kind"), _("Result"), _("Wrong tries"), _("When")]
    )
    for lesson in lessons:
        for item in items_of(lesson):
            record = item.record(progress)
            writer.writerow(
                [
                    inert(wording.literal(lesson.title)),
                    item.place + 1,
                    inert(wording.plain(item.step.title)),
                    _(KINDS[item.kind]),
                    _(RESULTS[record.result]),
                    record.wrong_tries,
                    inert(record.when),
                ]
            )
    with replacing(path) as file:
        file.write(text.getvalue().encode("utf-8-sig", errors="replace"))  # the mark is for Excel
