import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from PIL import Image

from ml_explorer.cli import main

TABLES = Path(__file__).parent / "files" / "tables" / "samples"
EXPECTED = json.loads((TABLES / "expected.json").read_text("utf-8"))
CLEAN = str(TABLES / "clean.csv")
NO_DISPLAY = {
    k: v for k, v in os.environ.items() if k not in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY")
}


@pytest.fixture
def cli(capsys, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")

    def run(*words):
        try:
            status = main(list(map(str, words)))
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return status, json.loads(out, parse_constant=pytest.fail) if out and "--json" in words else out, err

    return run


def process(*words, **environment):
    command = [sys.executable, "-m", "ml_explorer", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, env=NO_DISPLAY | environment, timeout=120)


@pytest.mark.parametrize("name", EXPECTED)
def test_tables_as_people_save_them(cli, name):
    status, result, error = cli("fit", TABLES / name, "--json")
    expected = dict(EXPECTED[name])
    if expected.pop("refused", False):
        assert (status, result, error.count("\n")) == (2, "", 1)
        return
    result |= {"slope": result["theta"][1]}
    assert expected.pop("notice_has", "") in " ".join(result["notices"])
    for key, value in expected.items():
        assert result[key] == (pytest.approx(value, rel=1e-9) if key in ("theta", "slope") else value)


def test_statuses(cli):
    exact = cli("fit", CLEAN, "--json", "--predict", "-1650,3")[1]
    assert exact["prediction"] == pytest.approx(np.dot(exact["theta"], [1, -1650, 3]))
    status, converged, _ = cli("fit", CLEAN, "--json", "--method", "descent")
    assert (status, converged["status"], converged["theta"]) == (
        0,
        "converged",
        pytest.approx(exact["theta"], rel=1e-9),
    )
    status, unfinished, _ = cli("fit", CLEAN, "--json", "--method", "descent", "--iterations", 3)
    assert (status, unfinished["status"], unfinished["iterations"]) == (0, "unfinished", 3)
    status, diverged, _ = cli("fit", CLEAN, "--json", "--method", "descent", "--alpha", 5)
    assert (status, diverged["status"], diverged["theta"]) == (1, "diverged", None)


def test_readable_output_in_each_language(cli):
    assert "154.4432173" in cli("fit", CLEAN)[1]
    assert "eigenvalue" in cli("pca", CLEAN)[1]
    assert "特徵值" in cli("pca", CLEAN, "--language", "zh_TW")[1]
    listed = cli("lessons", "--json", "--language", "zh_CN")[1]["lessons"]
    titles = {lesson["name"]: lesson["title"] for lesson in listed}
    assert len(titles) == 21
    assert "学习率" in titles["learning-rate"]


def test_pca_options(cli):
    result = cli("pca", CLEAN, "--json", "--columns", " AREA,rooms", "--components", 9)[1]
    assert (result["columns"], sum(result["eigenvalues"])) == (["area", "rooms"], pytest.approx(2))
    assert len(cli("pca", CLEAN, "--json", "--variance", 0.5, "--no-standardize")[1]["components"]) == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["fit", "nowhere.csv"], "nowhere.csv"),
        (["fit", CLEAN, "--target", "cost"], "no column “cost”"),
        (["fit", CLEAN, "--degree", 21], "limit is 20"),
        (["fit", CLEAN, "--degree", 0], "degree"),
        (["fit", CLEAN, "--iterations", 10**8], "10,000,000"),
        (["fit", CLEAN, "--alpha", "nan"], "alpha"),
        (["fit", CLEAN, "--ridge", -1], "ridge"),
        (["fit", CLEAN, "--predict", "1"], "“area”, “rooms”"),
        (["fit", CLEAN, "--predict", "a,b"], "“a” is not a number"),
        (["fit", CLEAN, "--scaling", "big"], "--scaling"),
        (["pca", CLEAN, "--variance", 95], "variance"),
        (["pca", CLEAN, "--components", 0], "components"),
        (["export", CLEAN, "--out", CLEAN], "came from"),
        (["export", CLEAN, "--out", "a.doc"], "must end in"),
        (["export", "--lesson", "magic", "--out", "a.pdf"], "no lesson “magic”"),
        (["fti"], "fti"),
    ],
)
def test_bad_input_gets_one_message(cli, words, cause):
    status, out, error = cli(*words)
    assert (status, out, error.count("\n")) == (2, "", 1)
    assert cause in error


def test_a_saved_scene_serves_as_a_file(cli, tmp_path):
    options = ("--features", "area", "--degree", 2)
    assert cli("export", CLEAN, "--out", tmp_path / "a.mlscene", *options)[0] == 0
    assert (
        cli("fit", tmp_path / "a.mlscene", "--json")[1]["theta"]
        == cli("fit", CLEAN, "--json", *options)[1]["theta"]
    )


def test_fitting_does_not_import_qt():
    code = f"import sys; from ml_explorer.cli import main; main(['fit', {CLEAN!r}]);"
    code += "sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_without_a_display_it_says_what_to_do_and_still_exports(tmp_path):
    ended = process()
    assert (ended.returncode, "no display" in ended.stderr) == (2, True)
    ended = process("export", CLEAN, "--out", tmp_path / "a.png", "--size", "900x333")
    assert (ended.returncode, ended.stderr, Image.open(tmp_path / "a.png").size) == (0, "", (900, 333))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks Qt's libraries")
def test_a_missing_library_is_named(cli, monkeypatch):
    from ml_explorer.ui import system

    monkeypatch.setitem(system.DRAWING, "libnot-there.so.1", "libnot-there1")
    status, _out, error = cli()
    assert (status, "apt-get install -y libnot-there1" in error) == (2, True)


@pytest.mark.parametrize(("suffix", "program"), [("svg", "rsvg-convert"), ("pdf", "pdftoppm")])
def test_vector_figures_look_like_the_picture_in_another_renderer(qapp, cli, tmp_path, suffix, program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    for ending in ("png", suffix):
        assert cli("export", CLEAN, "--out", tmp_path / f"a.{ending}")[0] == 0
    arguments = (
        ["a.svg", "-o", "b.png"] if suffix == "svg" else ["-png", "-r", "96", "-singlefile", "a.pdf", "b"]
    )
    subprocess.run([program, *arguments], cwd=tmp_path, check=True)
    ours, theirs = (
        np.asarray(Image.open(tmp_path / n).convert("RGB").resize((300, 195)), float)
        for n in ("a.png", "b.png")
    )
    assert np.abs(ours - theirs).mean() < 0.15 * np.abs(ours - 255).mean()
    last_panel = np.asarray(Image.open(tmp_path / "b.png").convert("L"))[430:, 620:] < 215
    assert (last_panel.sum(axis=1).max() > 400, last_panel.sum(axis=0).max() > 250) == (True, True), "no axes"


def test_gif_and_handout(qapp, cli, tmp_path):
    assert cli("export", CLEAN, "--out", tmp_path / "a.gif", "--panel", "contour")[0] == 0
    assert Image.open(tmp_path / "a.gif").n_frames > 10
    assert cli("export", "--lesson", "cost", "--out", tmp_path / "a.pdf", "--language", "zh_CN")[0] == 0
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    text = subprocess.run(
        ["pdftotext", tmp_path / "a.pdf", "-"], capture_output=True, encoding="utf-8"
    ).stdout
    assert "代价" in text
    assert "{" not in text


def test_a_sheet_of_notes_is_passed_over_and_export_reports_what_it_skipped(cli, tmp_path):
    book = openpyxl.Workbook()
    for sheet, rows in (
        (book.active, [["version"], [3]]),
        (book.create_sheet("Sales"), [["x", "y"], [1, 2], [2, "soon"], [3, 7], [4, 9]]),
    ):
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    status, out, _error = cli("export", tmp_path / "a.xlsx", "--out", tmp_path / "a.csv")
    assert (status, "“Sales” was read" in out, "soon" in out.splitlines()[0]) == (0, True, True)
