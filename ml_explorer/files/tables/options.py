"""What the user may override when a table is read, and what the reader hands back to ask."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ml_explorer.common.text import InputError, Message, later
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.settings.base import Index, Settings

Decimal = Literal[".", ","]
DateOrder = Literal["dmy", "mdy", "ymd"]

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
SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".data", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet")


class ImportOptions(Settings, frozen=True):
    """None leaves the choice to the reader."""

    encoding: str | None = None
    separator: str | None = None  # " " is any run of white space, "  " a run of two or more
    decimal: Decimal | None = None
    header_row: Index | None = None  # a line or sheet row, counted from 1; 0 for no header
    date_order: DateOrder | None = None
    sheet: str | None = None


AUTOMATIC = ImportOptions()


class Ambiguous(InputError):
    """The table reads in more than one way; setting `option` to one of `choices` settles it."""

    def __init__(
        self,
        template: str,
        remedy: Message,
        /,
        *,
        option: str,
        choices: Iterable[str | int],
        **values: object,
    ) -> None:
        """`remedy` names the command line's option; the import preview shows the `doubt` alone."""
        self.doubt = Message(template, **values)
        both = later("{doubt} {remedy}")
        super().__init__(both, doubt=self.doubt, remedy=remedy)
        self.option, self.choices = option, tuple(choices)


@dataclass(frozen=True)
class Preview:
    options: ImportOptions  # with what the start of the file decides filled in
    sheets: tuple[str, ...] = ()
    data: Dataset | None = None
    lines: tuple[str, ...] = ()
    problem: InputError | None = None
