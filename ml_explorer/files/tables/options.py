"""What the user may override when a table is read, and what the reader hands back."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from msgspec import Meta

from ml_explorer.common.text import InputError, Message, later
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.settings.base import Index, Settings

Decimal = Literal[".", ","]
DateOrder = Literal["dmy", "mdy", "ymd"]
Line = Annotated[int, Meta(ge=1, le=2**31)]
Source = Path | str  # a file, or the text of pasted cells

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16 LE",
    "utf_16_be": "UTF-16 BE",
    "gb18030": "GBK / GB18030",
    "cp950": "Big5",
    "cp1252": "Windows-1252",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "cp932": "Shift JIS",
    "cp949": "EUC-KR",
    "mac_roman": "Mac Roman",
}
_TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".data", ".tab", ".arff")
SUFFIXES = (*_TEXT_SUFFIXES, ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".mat", ".gz", ".zip")
LIST_OPTIONS = ("missing", "keep_values", "skip_lines", "keep_lines")


class ImportOptions(Settings, frozen=True):
    """None leaves the choice to the reader. Lines and sheet rows count from 1."""

    encoding: str | None = None
    separator: str | None = None  # " " is any run of white space, "  " a run of two or more
    decimal: Decimal | None = None
    header_row: Index | None = None  # 0 for no header
    date_order: DateOrder | None = None
    sheet: str | None = None
    missing: tuple[str, ...] = ()  # numbers and words that stand for gaps
    keep_values: tuple[str, ...] = ()  # numbers that are data, however far off
    skip_lines: tuple[Line, ...] = ()
    keep_lines: tuple[Line, ...] = ()

    def patched(self, changes: Mapping[str, Any]) -> Self:
        """A list may also come as one value, or as one string with commas."""
        lists = {key: _listed(key, changes[key]) for key in LIST_OPTIONS if key in changes}
        options = super().patched({**changes, **lists})
        if both := set(options.skip_lines) & set(options.keep_lines):
            raise InputError("Line {line} cannot be both skipped and kept.", line=min(both))
        return options


def _listed(key: str, given: Any) -> list[str] | list[int]:
    if isinstance(given, str):
        given = given.replace("，", ",").split(",")
    words = [str(item).strip() for item in (given if isinstance(given, Iterable) else [given])]
    words = [word for word in words if word]
    if not key.endswith("_lines"):
        return words
    for word in words:
        if not (word.isdecimal() and len(word) < 10 and int(word)):
            raise InputError("“{text}” is not a line number. Lines count from 1.", text=word)
    return sorted(set(map(int, words)))


AUTOMATIC = ImportOptions()


class Ambiguous(InputError):
    """The table reads in more than one way; setting `option` to one of `choices` settles it."""

    def __init__(
        self, template: str, remedy: Message, /, *, option: str, choices: Iterable[object], **values: object
    ) -> None:
        """`remedy` names the command line's option; the import preview shows the `doubt` alone."""
        self.doubt = Message(template, **values)
        both = later("{doubt} {remedy}")
        super().__init__(both, doubt=self.doubt, remedy=remedy)
        self.option = option
        self.choices = tuple(choices)


class Offer(Message):
    """A note with its remedy: to read `source` again with `options`, or to choose the option `asks`."""

    def __init__(
        self, note: Message, label: Message, source: Source, options: ImportOptions, asks: str = ""
    ) -> None:
        super().__init__(note.template, **note.values)
        self.hint = note.hint
        self.label = label
        self.source = source
        self.options = options
        self.asks = asks


@dataclass
class Findings:
    """What one reading has learnt. After a refusal it still serves the import preview."""

    given: ImportOptions
    source: Source = ""
    decided: dict[str, Any] = field(default_factory=dict)  # options that the file settled
    notes: list[Message] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    lines: tuple[str, ...] = ()  # the start of the file
    kept: dict[int, bool] = field(default_factory=dict)  # whether each of those lines is a row of data
    data: Dataset | None = None
    problem: InputError | None = None

    @property
    def options(self) -> ImportOptions:
        return self.given.but(**self.decided)

    def note(self, message: Message) -> None:
        self.notes.append(message)

    def offer(self, message: Message, label: Message, asks: str = "", **more: tuple[object, ...]) -> None:
        """`more` is added to the options that are lists."""
        lists = {key: (*getattr(self.given, key), *items) for key, items in more.items()}
        self.notes.append(Offer(message, label, self.source, self.given.but(**lists), asks))
