"""`.mlscene`: a zip archive of scene.json and each column's raw values. docs/files.md has the format."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from ml_explorer.common import limits, progress
from ml_explorer.common.arrays import NO_ROWS, Floats, Ints
from ml_explorer.common.reasons import reason
from ml_explorer.common.text import InputError, verbatim
from ml_explorer.files.atomic import Stamp, replacing
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.data.cellwise import Indicator, rule_of, source_of
from ml_explorer.model.data.column import Column, Kind, Sheet
from ml_explorer.model.data.dataset import Dataset
from ml_explorer.model.data.derived import derived_column, formula_of
from ml_explorer.model.data.generators import generated_credit
from ml_explorer.model.pca.component_features import ComponentScores
from ml_explorer.model.settings.base import Index, Settings
from ml_explorer.model.settings.recipe import Recipe
from ml_explorer.model.topics import checked_scene

SUFFIX = ".mlscene"
VERSION = 2
AnyFormula = ComponentScores  # the union of every kind of Formula

_VALUE_BYTES = 8
_VALUES_PER_READ = 1 << 19
_MOST_JSON_BYTES = 1 << 26
_LABELS_PER_LINE = 20_000
# Other methods unpack without bound before any size can be checked.
_SAFE_COMPRESSION = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_SIGNS_OF_DAMAGE = (zipfile.BadZipFile, zlib.error, LookupError, ValueError, EOFError, OSError, RuntimeError)
_Side = Annotated[int, msgspec.Meta(ge=1, le=limits.COLUMNS)]


class _Version(msgspec.Struct):
    """The one key that every format has, read before any other."""

    version: int


class _ColumnEntry(Settings, frozen=True, omit_defaults=True):
    name: str
    kind: Kind
    identifier: bool
    formula: AnyFormula | None = None  # of a derived column, whose values are not stored
    output: Index = 0  # which of the formula's outputs it is


class _Table(Settings, frozen=True, omit_defaults=True):
    name: str
    rows: Index
    columns: Annotated[tuple[_ColumnEntry, ...], msgspec.Meta(min_length=1)]
    credit: str | None
    recipe: Recipe | None
    image_shape: tuple[_Side, _Side] | None
    sample: str = ""
    # Only format 1 has these. They quote skipped lines and deleted rows, so they are never written.
    notes: tuple[str, ...] = ()


class _Manifest(Settings, frozen=True):
    version: int
    table: _Table
    setup: dict[str, Any]


def _entry(column: Column) -> _ColumnEntry:
    entry = _ColumnEntry(column.name, column.kind, column.identifier)
    formula = formula_of(column)
    return entry.but(formula=formula, output=column.place) if formula else entry


def _write_labels(archive: zipfile.ZipFile, name: str, column: Column, places: Ints) -> None:
    with archive.open(name, "w", force_zip64=True) as member:
        for first in range(0, len(places), _LABELS_PER_LINE):
            progress.report()
            labels = [column.labels[place] for place in places[first : first + _LABELS_PER_LINE].tolist()]
            member.write(msgspec.json.encode(labels) + b"\n")


def _write_column(
    archive: zipfile.ZipFile, stem: str, column: Column, removed: Ints, target: Column | None
) -> None:
    values = np.array(column.values, "<f8")
    values[removed] = np.nan  # a deleted row keeps its number, which picks the held-out rows, and no more
    if column.kind == "text":
        # Labels that no row has any more are left out, and the others numbered afresh.
        present = np.isfinite(values)
        places = values[present].astype(np.intp)
        used = np.bincount(places, minlength=len(column.labels)) > 0
        if (
            target is not None
            and source_of(target) is column
            and isinstance(rule := rule_of(target), Indicator)
        ):
            used[int(rule.cell)] = True  # the model names its positive class, even if no row is left in it
        values[present] = (np.cumsum(used) - 1)[places]
        _write_labels(archive, f"{stem}.jsonl", column, np.flatnonzero(used))
    with archive.open(f"{stem}.f64", "w", force_zip64=True) as member:
        member.write(values.view(np.uint8).data)


def write_scene(archive: zipfile.ZipFile, scene: Scene, folder: str = "") -> None:
    """`folder` is empty, or ends in a slash."""
    data = scene.data
    table = _Table(
        name=data.name,
        rows=data.size,
        columns=tuple(map(_entry, data.columns)),
        credit=str(data.credit) if data.credit else None,
        recipe=data.recipe,
        image_shape=data.image_shape,
        sample=data.sample,
    )
    manifest = msgspec.json.encode(_Manifest(VERSION, table, scene.setup))
    archive.writestr(f"{folder}scene.json", msgspec.json.format(manifest))
    removed = np.concatenate([NO_ROWS, *data.removed])
    target = data.column(scene.model.target) if scene.model.target in data else None
    archive.writestr(f"{folder}removed.i64", np.sort(removed).astype("<i8").tobytes())
    for place, column in enumerate(data.columns):
        progress.report(place / len(data.columns))
        if formula_of(column) is None:
            _write_column(archive, f"{folder}columns/{place}", column, removed, target)


def save_scene(scene: Scene, path: Path, seen: Stamp | None = None) -> None:
    """With `seen`, it replaces only that version of the file."""
    with replacing(path, seen) as file, zipfile.ZipFile(file, "w") as archive:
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
        for first in range(0, len(into), _VALUES_PER_READ):
            content = member.read(_VALUES_PER_READ * _VALUE_BYTES)
            into[first : first + _VALUES_PER_READ] = np.frombuffer(content, "<f8")


def _read_labels(archive: zipfile.ZipFile, name: str, places: Floats) -> list[str]:
    labels: list[str] = []
    for line in read_member(archive, name, limits.FILE_BYTES).splitlines():
        labels += msgspec.json.decode(line, type=list[str])
    if ((places < 0) | (places >= len(labels))).any():
        raise ValueError(name)
    return labels


def _read_removed(archive: zipfile.ZipFile, name: str, rows: int) -> tuple[Ints, ...]:
    removed = np.unique(np.frombuffer(read_member(archive, name, _VALUE_BYTES * rows), "<i8"))
    if ((removed < 0) | (removed >= rows)).any():
        raise ValueError(name)
    return (removed.astype(np.intp),) if len(removed) else ()


def _read_derived(entry: _ColumnEntry, formula: AnyFormula, earlier: dict[str, Column]) -> Column:
    """Its sources come before it, so no file can make a column depend on itself."""
    table = Dataset(tuple(earlier.values()))
    sources = {table.column(name).name: table.column(name) for name in formula.sources if name in table}
    usable = len(sources) == len(formula.sources) and all(each.kind != "text" for each in sources.values())
    if not usable or entry.output >= formula.most_outputs():
        raise ValueError("table.columns.formula")
    return derived_column(table, entry.name, formula, entry.output)


def _read_columns(archive: zipfile.ZipFile, table: _Table, folder: str) -> tuple[Column, ...]:
    sheet = Sheet(np.empty((table.rows, len(table.columns)), order="F"))
    columns: dict[str, Column] = {}
    for place, entry in enumerate(table.columns):
        progress.report(place / len(table.columns))
        if entry.name in columns:
            raise ValueError("table.columns")
        values = sheet.cells[:, place]
        if entry.formula:
            values[:] = np.nan
            columns[entry.name] = _read_derived(entry, entry.formula, columns)
            continue
        stem = f"{folder}columns/{place}"
        _read_values(archive, f"{stem}.f64", values)
        labels = _read_labels(archive, f"{stem}.jsonl", values) if entry.kind == "text" else []
        columns[entry.name] = Column(entry.name, sheet, place, entry.kind, labels, entry.identifier)
    return tuple(columns.values())


def _read_table(archive: zipfile.ZipFile, table: _Table, folder: str) -> Dataset:
    limits.check_table_size(table.rows, len(table.columns))
    data = Dataset(
        columns=_read_columns(archive, table, folder),
        name=table.name,
        notes=tuple(map(verbatim, table.notes)),
        credit=None if table.credit is None else verbatim(table.credit),
        recipe=table.recipe,
        image_shape=table.image_shape,
        sample=table.sample or (table.recipe.kind if table.recipe else ""),
        removed=_read_removed(archive, f"{folder}removed.i64", table.rows),
    )
    # That data is generated is said in the reader's language, not the writer's.
    return replace(data, credit=generated_credit(data.recipe)) if data.recipe else data


def read_scene(archive: zipfile.ZipFile, folder: str = "") -> Scene:
    """Call it inside `reading_archive`, which words the errors."""
    text = read_member(archive, f"{folder}scene.json")
    check_version(msgspec.json.decode(text, type=_Version).version, VERSION)
    manifest = msgspec.json.decode(text, type=_Manifest)
    data = _read_table(archive, manifest.table, folder)
    scene = checked_scene(Scene(data).with_setup(manifest.setup))
    if manifest.version == 1 and scene.model.examples is not None:
        return scene.but(model={"first_rows": True})  # which is what its examples were
    return scene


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
        raise InputError("“{name}” could not be read: {why}.", name=path, why=reason(error)) from None
    try:
        with file, zipfile.ZipFile(file) as archive:
            members = archive.infolist()
            if any(member.compress_type not in _SAFE_COMPRESSION for member in members):
                raise ValueError("compression")
            limits.check_file_size(sum(member.file_size for member in members))
            yield archive
    except InputError:
        raise
    except _SIGNS_OF_DAMAGE as error:
        raise InputError(
            "“{name}” is damaged and cannot be opened ({why}).", name=path.name, why=error
        ) from None


def open_scene(path: Path) -> Scene:
    with reading_archive(path) as archive:
        return read_scene(archive)
