"""`.mlscene`: a zip archive of scene.json and each column's raw little-endian float64 values."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from ml_explorer.common import limits, progress
from ml_explorer.common.arrays import NO_ROWS, Floats, Ints
from ml_explorer.common.text import InputError, verbatim
from ml_explorer.files.atomic import replacing
from ml_explorer.model.core.scene import Scene, Setup
from ml_explorer.model.data.column import Column, Kind, Sheet
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.data.generators import generated_credit
from ml_explorer.model.regression.options import checked_scene
from ml_explorer.model.settings.base import Index, Settings
from ml_explorer.model.settings.recipe import Recipe

SUFFIX = ".mlscene"
VERSION = 1
_SLICE_BYTES = 1 << 22
_MOST_JSON_BYTES = 1 << 26
_LABELS_PER_LINE = 20_000
_Side = Annotated[int, msgspec.Meta(ge=1, le=limits.COLUMNS)]


class _Stamp(msgspec.Struct):
    version: int


class _ColumnEntry(Settings, frozen=True):
    name: str
    kind: Kind
    identifier: bool


class _Table(Settings, frozen=True):
    name: str
    rows: Index
    columns: Annotated[tuple[_ColumnEntry, ...], msgspec.Meta(min_length=1)]
    notes: tuple[str, ...]
    credit: str | None
    recipe: Recipe | None
    image_shape: tuple[_Side, _Side] | None


class _Manifest(Settings, frozen=True):
    version: int
    table: _Table
    setup: Setup


def _write_column(archive: zipfile.ZipFile, stem: str, column: Column, removed: Ints) -> None:
    values = np.array(column.values, "<f8")
    values[removed] = np.nan  # a deleted row keeps its number, which picks the held-out rows, and no more
    if column.kind == "text":
        present = np.isfinite(values)
        used = np.bincount(values[present].astype(np.intp)) > 0
        values[present] = (np.cumsum(used) - 1)[values[present].astype(np.intp)]
        places = np.flatnonzero(used)
        with archive.open(f"{stem}.jsonl", "w", force_zip64=True) as member:
            for first in range(0, len(places), _LABELS_PER_LINE):
                progress.report()
                labels = [column.labels[place] for place in places[first : first + _LABELS_PER_LINE].tolist()]
                member.write(msgspec.json.encode(labels) + b"\n")
    with archive.open(f"{stem}.f64", "w", force_zip64=True) as member:
        member.write(values.tobytes() if not len(values) else values.data.cast("B"))


def write_scene(archive: zipfile.ZipFile, scene: Scene, folder: str = "") -> None:
    data = scene.data
    entries = tuple(_ColumnEntry(c.name, c.kind, c.identifier) for c in data.columns)
    credit = str(data.credit) if data.credit else None
    table = _Table(
        data.name, data.size, entries, tuple(map(str, data.notes)), credit, data.recipe, data.image_shape
    )
    manifest = msgspec.json.encode(_Manifest(VERSION, table, scene.setup))
    archive.writestr(f"{folder}scene.json", msgspec.json.format(manifest))
    removed = np.concatenate([NO_ROWS, *data.removed])
    archive.writestr(f"{folder}removed.i64", np.sort(removed).astype("<i8").tobytes())
    for place, column in enumerate(data.columns):
        progress.report(place / len(data.columns))
        _write_column(archive, f"{folder}columns/{place}", column, removed)


def save_scene(scene: Scene, path: Path) -> None:
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        write_scene(archive, scene.dropped())


def read_member(archive: zipfile.ZipFile, name: str, most: int = _MOST_JSON_BYTES) -> bytes:
    with archive.open(name) as member:
        if archive.getinfo(name).file_size > most:
            raise ValueError(f"{name} > {most:,} B")
        return member.read(most + 1)


def _read_values(archive: zipfile.ZipFile, name: str, into: Floats) -> None:
    if archive.getinfo(name).file_size != into.nbytes:
        raise ValueError(f"{name} ≠ {into.nbytes:,} B")
    with archive.open(name) as member:
        for first in range(0, len(into), _SLICE_BYTES // 8):
            into[first : first + _SLICE_BYTES // 8] = np.frombuffer(member.read(_SLICE_BYTES), "<f8")


def _read_table(archive: zipfile.ZipFile, table: _Table, folder: str) -> Dataset:
    limits.check_table_size(table.rows, len(table.columns))
    if len({entry.name for entry in table.columns}) < len(table.columns):
        raise ValueError("table.columns")
    sheet, columns = Sheet(np.empty((table.rows, len(table.columns)), order="F")), []
    for place, entry in enumerate(table.columns):
        progress.report(place / len(table.columns))
        stem, values, labels = f"{folder}columns/{place}", sheet.cells[:, place], []
        _read_values(archive, f"{stem}.f64", values)
        if entry.kind == "text":
            for line in read_member(archive, f"{stem}.jsonl", limits.FILE_BYTES).splitlines():
                labels += msgspec.json.decode(line, type=list[str])
            if ((values < 0) | (values >= len(labels))).any():
                raise ValueError(f"{stem}.jsonl")
        columns.append(Column(entry.name, sheet, place, entry.kind, labels, entry.identifier))
    removed = np.unique(np.frombuffer(read_member(archive, f"{folder}removed.i64", 8 * table.rows), "<i8"))
    if ((removed < 0) | (removed >= table.rows)).any():
        raise ValueError("removed.i64")
    return Dataset(
        tuple(columns),
        table.name,
        tuple(map(verbatim, table.notes)),
        None if table.credit is None else verbatim(table.credit),
        table.recipe,
        table.image_shape,
        (removed.astype(np.intp),) if len(removed) else (),
    )


def read_scene(archive: zipfile.ZipFile, folder: str = "") -> Scene:
    text = read_member(archive, f"{folder}scene.json")
    check_version(msgspec.json.decode(text, type=_Stamp).version, VERSION)
    manifest = msgspec.json.decode(text, type=_Manifest)
    data = _read_table(archive, manifest.table, folder)
    if data.recipe:
        data = replace(data, credit=generated_credit(data.recipe))
    return checked_scene(Scene(data).with_setup(manifest.setup))


def check_version(found: int, newest: int) -> None:
    if found > newest:
        raise InputError(
            "This file was saved by a newer ML Explorer (format {found}; this one reads up to {newest}). "
            "Update the program to open it.",
            found=found,
            newest=newest,
        )


@contextmanager
def reading_archive(path: Path) -> Iterator[zipfile.ZipFile]:
    """Whatever is wrong with the archive or its members comes out as an InputError."""
    try:
        limits.check_file_size(path.stat().st_size)
        file = path.open("rb")
    except OSError as error:
        raise InputError("“{name}” could not be read: {why}.", name=path, why=error.strerror) from None
    try:
        with file, zipfile.ZipFile(file) as archive:
            # Other methods unpack without bound before any size can be checked.
            if any(
                i.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for i in archive.infolist()
            ):
                raise ValueError("compression")
            limits.check_file_size(sum(info.file_size for info in archive.infolist()))
            yield archive
    except InputError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        LookupError,
        ValueError,
        EOFError,
        OSError,
        RuntimeError,
    ) as error:
        raise InputError(
            "“{name}” is damaged and cannot be opened ({why}).", name=path.name, why=error
        ) from None


def open_scene(path: Path) -> Scene:
    with reading_archive(path) as archive:
        return read_scene(archive)
