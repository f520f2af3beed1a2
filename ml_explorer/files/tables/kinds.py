"""What kind of file this is, by its first bytes, and the one table inside an archive."""

import gzip
import re
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import IO

from ml_explorer.common import limits, progress
from ml_explorer.common.text import InputError, listed
from ml_explorer.files.tables.options import SUFFIXES

_KINDS = {
    "parquet": rb"PAR1(?![A-Za-z0-9]{4})",
    "workbook": rb"\xd0\xcf\x11\xe0",
    "zip": rb"PK\x03\x04|PK\x05\x06",
    "gzip": rb"\x1f\x8b",
    "mat": rb"MATLAB 5\.0 MAT-file",
}
# Formats that are not read, each with a way to get a table out of it.
_FOREIGN = {
    rb"\$FL[23]@\(#\)": ("SPSS", "SAVE TRANSLATE /OUTFILE='data.csv' /TYPE=CSV /FIELDNAMES"),
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01": ("Stata", "export delimited data.csv"),
    rb"RD[ABX][23]\n|[BX]\n\0\0\0[\x02\x03]": ("R", 'write.csv(data, "data.csv")'),
    rb"\0{12}\xc2\xea\x81\x60": ("SAS", "PROC EXPORT DBMS=CSV"),
    rb"MATLAB 7\.3": ("MATLAB 7.3", "save -v7 data.mat"),
    rb"Octave-1-[LB]|(?s:# (?:Created by Octave|name:)(?>.*?# type:).*# name:)": (
        "Octave",
        "save -v7 data.mat",
    ),
}
_OTHER_ARCHIVE = rb"BZh[1-9]1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|(?s:.{257})ustar[\0 ]"
_BESIDE_THE_TABLE = re.compile(r"(?i)(?:^|/)(?:__MACOSX/|\.|readme|licen[cs]e)|/$")
_PIECE_BYTES = 1 << 22


def kind_of(path: Path) -> str:
    """A key of _KINDS, or "text"."""
    with path.open("rb") as file:
        start = file.read(512)
        if start.startswith((b"# Created by Octave", b"# name:")):
            start += file.read()  # its text is one table only if no second variable follows
    for pattern, (name, command) in _FOREIGN.items():
        if re.match(pattern, start):
            raise InputError(
                "Files in this format of {name} cannot be read. Save the table from there with: {command}",
                name=name,
                command=command,
            )
    if re.match(_OTHER_ARCHIVE, start):
        raise InputError("Only gz and zip archives can be read. Unpack the file, or from R use write.csv.")
    kind = next((kind for kind, pattern in _KINDS.items() if re.match(pattern, start)), "text")
    return "workbook" if kind == "zip" and _is_workbook(path) else kind


def _is_workbook(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return not {"[Content_Types].xml", "content.xml"}.isdisjoint(archive.namelist())
    except (zipfile.BadZipFile, ValueError, RuntimeError):
        raise InputError("The file is a damaged workbook or archive.") from None


def unpack(path: Path, kind: str, folder: Path) -> Path:
    """Writes the archive's one table into `folder`."""
    table = folder / path.name
    try:
        if kind == "gzip":
            with gzip.open(path) as packed:
                _copy(packed, table)
        else:
            with zipfile.ZipFile(path) as archive, archive.open(_only_table(archive)) as member:
                _copy(member, table)
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError, UnicodeError):
        raise InputError("The archive is damaged, or protected by a password.") from None
    return table


def _only_table(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    files = [file for file in archive.infolist() if not _BESIDE_THE_TABLE.search(file.filename)]
    tables = [file for file in files if PurePosixPath(file.filename).suffix.lower() in SUFFIXES] or files
    if not tables:
        raise InputError("The archive holds no table.")
    if len(tables) > 1:
        names = listed(table.filename for table in tables)
        raise InputError("The archive holds several files: {names}. Unpack it and open one.", names=names)
    # Other methods unpack without bound before any size can be checked.
    if tables[0].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("The archive is packed in an unusual way. Unpack it first.")
    limits.check_unpacked_size(tables[0].file_size)
    return tables[0]


def _copy(packed: IO[bytes] | gzip.GzipFile, path: Path) -> None:
    with path.open("wb") as file:
        while piece := packed.read(_PIECE_BYTES):
            progress.report()
            limits.check_unpacked_size(file.tell() + len(piece))
            file.write(piece)
