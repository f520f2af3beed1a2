"""A failure gets a readable message, and details with nothing of the user's in them."""

import os
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication

from ml_explorer import cli
from ml_explorer.common import failures
from ml_explorer.files import crash_log
from tests.test_end_to_end import ROOT


@pytest.fixture(autouse=True)
def _nothing_noted():
    failures._noted.clear()


def python(code):
    environment = os.environ | {"LC_ALL": "C"}
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(("library", "language"), [("numpy", "en"), ("PySide6", "en"), ("babel", "zh_CN")])
def test_a_library_that_does_not_load_is_named(library, language):
    ended = python(
        f"import sys; sys.modules[{library!r}] = None; from ml_explorer.cli import main;"
        f"sys.exit(main(['--language', {language!r}]))"
    )
    assert ended.returncode == 3
    assert "could not be loaded" in ended.stderr
    assert f"ModuleNotFoundError {library}" in ended.stderr
    assert "Traceback" not in ended.stderr


def test_details_hold_places_but_no_values_names_or_paths(monkeypatch, capsys):
    def fail(*_words, **_options):
        try:
            open(ROOT / "secret grades.csv")  # noqa: SIM115
        except OSError as error:
            raise KeyError("secret pupil") from error

    monkeypatch.setattr("ml_explorer.api.fit", fail)
    assert cli.main(["fit", "secret.csv", "--language", "en"]) == 3
    said = capsys.readouterr().err
    assert all(
        part in said for part in ("KeyError", "FileNotFoundError errno 2", "ml_explorer.cli.commands:")
    )
    assert "secret" not in said
    assert str(ROOT) not in said


@pytest.mark.parametrize(("words", "cause"), [(["absent.csv"], "absent.csv"), (["--wrong"], "--wrong")])
def test_without_a_console_the_system_shows_the_message(monkeypatch, words, cause):
    shown = []
    monkeypatch.setattr("ml_explorer.cli.alert.alert", lambda message, details="": shown.append(message))
    monkeypatch.setattr(sys, "argv", ["ml-explorer-window", *words])
    with pytest.raises(SystemExit) as stop:
        sys.exit(cli.main_without_console())
    assert (stop.value.code, len(shown), cause in shown[0]) == (2, 1, True)


def test_an_error_in_the_window_can_be_copied(qapp, monkeypatch):
    from ml_explorer.model.core.defaults import demo_scene
    from ml_explorer.ui.shell.app import new_window

    monkeypatch.setattr(sys, "excepthook", lambda *_error: None)
    window = new_window(demo_scene(), language="en", recover=False)
    try:
        float("secret")
    except ValueError:
        sys.excepthook(*sys.exc_info())
    assert "Details for a report" in window.status.message.text()
    window.commands["details"].trigger()
    next(each for each in window.findChildren(QAbstractButton) if each.text() == "Copy and close").click()
    window.close_now()
    window.deleteLater()
    copied = QApplication.clipboard().text()
    assert ("ValueError" in copied, "secret" in copied) == (True, False)


def test_a_crash_is_reported_once_by_the_next_run():
    python(
        "import faulthandler; from ml_explorer.files import crash_log;"
        "from ml_explorer.common.text import listed\n"
        "with crash_log.watching(): listed(faulthandler._sigsegv() for _ in 'x')"
    )
    with crash_log.watching() as crashed:
        assert crashed
    assert "text:" in failures.details()
    assert str(ROOT) not in failures.details()
    with crash_log.watching() as crashed:
        assert not crashed
