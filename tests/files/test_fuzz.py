"""Damaged scenes, lessons, tables and θ histories either load and solve, or get a message."""

import gzip
import io
import json
import random
import tomllib
import zipfile
from pathlib import Path

import pytest
import tomli_w

from ml_explorer.common.assets import ASSETS
from ml_explorer.common.text import InputError
from ml_explorer.files.preferences import Preferences, load_preferences
from ml_explorer.files.progress import load_progress, save_progress
from ml_explorer.files.scene_file import open_scene
from ml_explorer.files.tables import ImportOptions, preview, read_table, text_grid
from ml_explorer.files.theta_history import history_from_text
from ml_explorer.model.lessons.progress import Record
from ml_explorer.model.regression.check import with_student_run
from ml_explorer.ui.lessons.checks import checked_lesson
from tests.oracles import scene_of

FIXTURES = Path(__file__).parent / "fixtures"
ODD = [
    0,
    1,
    -1,
    7,
    2**31,
    10**18,
    1e300,
    1e-300,
    0.5,
    "",
    "x",
    "species",
    "{",
    "{steps}",
    True,
    False,
    [],
    {},
    [[]],
    [0, 99],
    ["fit", "?"],
    [[1, 2], [3]],
]


def mutated_bytes(content, chance):
    content = bytearray(content)
    for _ in range(chance.randint(1, 4)):
        place = chance.choice(
            [chance.randrange(len(content)), chance.randrange(200), -chance.randrange(1, 900)]
        )
        content[place : place + chance.choice([0, 1, 1, 1, 50]) or None] = chance.randbytes(
            chance.choice([0, 1, 1, 1])
        )
    return bytes(content)


def mutate_value(tree, chance):
    key = chance.choice(list(tree) if isinstance(tree, dict) else range(len(tree)))
    if isinstance(tree[key], dict | list) and tree[key] and chance.random() < 0.9:
        mutate_value(tree[key], chance)
    else:
        tree[key] = chance.choice(ODD)


def outcomes(attempt, count):
    """How many were taken and how many refused; any other exception fails the test."""
    refused = 0
    for seed in range(count):
        try:
            attempt(random.Random(seed))
        except InputError as error:
            refused += bool(str(error))
    return count - refused, refused


def test_scenes(show, tmp_path):
    from ml_explorer.ui.panels import PANELS

    app, path, whole = show(), tmp_path / "a.mlscene", (FIXTURES / "version-1.mlscene").read_bytes()

    def attempt(chance):
        with zipfile.ZipFile(io.BytesIO(whole)) as old, zipfile.ZipFile(path, "w") as new:
            manifest = json.loads(old.read("scene.json"))
            manifest["setup"]["view"]["panels"] = chance.sample(sorted(PANELS.keys() - {"race"}), 3)
            mutate_value(manifest["setup"] if chance.random() < 0.7 else manifest, chance)
            for name in old.namelist():
                new.writestr(name, json.dumps(manifest) if name == "scene.json" else old.read(name))
        if chance.random() < 0.4:
            path.write_bytes(mutated_bytes(whole, chance))
        app.window.document.adopt(open_scene(path))
        app.settle()

    assert min(outcomes(attempt, 400)) > 20


def test_lessons(qapp, tmp_path):
    def attempt(chance):
        content = (
            ASSETS / "lessons" / f"{chance.choice(['cost', 'singular', 'pca', 'matrices'])}.toml"
        ).read_bytes()
        lesson = tomllib.loads(content.decode())
        lesson["steps"] = chance.sample(lesson["steps"], 1)
        mutate_value(lesson["steps"] if chance.random() < 0.7 else lesson, chance)
        path = tmp_path / "a.toml"
        path.write_bytes(
            tomli_w.dumps(lesson).encode() if chance.random() < 0.9 else mutated_bytes(content, chance)
        )
        if chance.random() < 0.2:
            path = tmp_path / "a.mllesson"
            path.write_bytes(mutated_bytes((FIXTURES / "version-1.mllesson").read_bytes(), chance))
        checked_lesson(str(path))

    assert min(outcomes(attempt, 400)) > 20


PIECES = [
    "0",
    "1",
    "2",
    "0.5",
    "-3e-4",
    "1e999",
    "1e-999",
    "9" * 200,
    "nan",
    " ",
    " ",
    " ",
    "\n",
    "\n",
    ",",
    "[",
    "]",
    ";",
    "theta =\n",
    "1.0e+05 *\n",
    "Columns 3:\n",
    "é",
]


@pytest.mark.parametrize("scaling", ["none", "standard"])
def test_histories(scaling):
    scene = scene_of([1, 2, 4], [2, 3, 7], scaling=scaling)

    def attempt(chance):
        with_student_run(scene, history_from_text("".join(chance.choices(PIECES, k=chance.randint(0, 14)))))

    assert min(outcomes(attempt, 120)) > 10


TABLE_CASES = 100
TABLES = Path(__file__).parent / "tables"
CELLS = [
    *'",;\t \n\n#%$0',
    "2,5",
    "1.234",
    "-999",
    "Total",
    "Mean",
    "SD",
    "1/2/03",
    "9:05",
    "2020Q1",
    "NA",
    "年",
]
OPTIONS = [{}, {}, {}, {"decimal": ","}, {"header_row": 2}, {"keep_lines": (1, 3)}, {"missing": ("1", "x")}]


def test_tables(tmp_path, monkeypatch):
    paths = sorted(TABLES.glob("*/*.*"))
    samples = [
        path for path in paths if path.suffix in (".csv", ".txt", ".tab", ".arff") and path.stat().st_size
    ]

    def attempt(chance):
        content, path = bytearray(chance.choice(samples).read_bytes()), tmp_path / "table"
        for _ in range(chance.choice([1, 2, 4, 12])):
            place = chance.randrange(len(content) + 1)
            piece = chance.choice(CELLS).encode() if chance.random() < 0.9 else chance.randbytes(1)
            content[place : place + chance.choice([0, 1, 4, 40])] = piece
        path.write_bytes(gzip.compress(content) if chance.random() < 0.1 else content)
        monkeypatch.setattr(text_grid, "SLICE", chance.choice([60, 10**6, 10**6]))
        options = ImportOptions(**chance.choice(OPTIONS))
        if chance.random() < 0.1:
            preview(path, options)
        data = read_table(path, options)
        assert {len(column) for column in data.columns} == {len(data)}
        assert all(map(str, data.notes))

    assert min(outcomes(attempt, TABLE_CASES)) > 3


def test_settings_that_are_nested_without_end_do_not_stop_the_start(tmp_path, monkeypatch):
    monkeypatch.setenv("ML_EXPLORER_HOME", str(tmp_path))
    for name in ("preferences.json", "progress.json"):
        (tmp_path / name).write_text('{"a":' * 50_000)
    assert (load_preferences(), load_progress()) == (Preferences(), {})


def test_a_damaged_record_of_progress_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setenv("ML_EXPLORER_HOME", str(tmp_path))
    (tmp_path / "progress.json").write_text('{"a": {"result": "aloe"}, "b": {"result": "alone"}}')
    assert load_progress() == {"b": Record("alone")}


def test_a_progress_file_that_cannot_be_read_is_not_saved_over(tmp_path, monkeypatch):
    monkeypatch.setenv("ML_EXPLORER_HOME", str(tmp_path))
    cut_short = '{"a": {"result": "alone"}, "b": {"res'
    (tmp_path / "progress.json").write_text(cut_short)
    save_progress({"c": Record("helped")})
    assert load_progress() == {"c": Record("helped")}
    assert (tmp_path / "progress.damaged.json").read_text() == cut_short
