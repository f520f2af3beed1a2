"""A teacher's first hour with the Windows downloads, in a fresh Wine prefix: no Python, code page 936.

    python packaging/walk.py RIG

It stops at the first thing that fails, and leaves screenshots to look at in dist/walk.
"""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np

from bundle import DIST, download
from contents import INNER_FOLDER
from desktop import Desktop
from ml_explorer.files.lessons import parse_lesson, save_lesson
from ml_explorer.files.scene_file import open_scene
from ml_explorer.ui.export.figures import PICTURE_SUFFIXES
from ml_explorer.ui.kit.theme import THEMES
from ml_explorer.ui.shell.actions import ACTIONS, EXPORT
from smoke import BEGINNINGS, is_the_line, require, write_tables
from wine import Prefix, virtual_screen, windows_python

_USER = "王 老师"
_LESSON = """title = "第一课"
[base]
data = "line"
recipe = { size = 8, seed = 585 }
view = { panels = ["fit"] }
[[steps]]
title = "拖动一个点"
text = "看看直线怎样跟着变。"
"""


class Walk:
    def __init__(self, prefix: Prefix, desktop: Desktop) -> None:
        self.prefix = prefix
        self.desktop = desktop
        self.home = prefix.drive / "users" / _USER
        self.installed = self.home / "AppData" / "Local" / "Programs" / "ML Explorer"
        self.documents = prefix.drive / "教学 资料"
        self.documents.mkdir()
        self.tables = write_tables(self.documents)

    def on_c(self, path: Path) -> str:
        return "C:\\" + str(path.relative_to(self.prefix.drive)).replace("/", "\\")

    def output(self, *words: str | Path) -> bytes:
        return self.prefix.start(*words, cwd=self.documents).communicate()[0]

    def double_click(self, path: Path) -> None:
        self.prefix.start("start", self.on_c(path), cwd=self.documents)

    def shortcuts(self) -> list[Path]:
        return list(self.home.glob("AppData/Roaming/Microsoft/Windows/Start Menu/Programs/ML Explorer.lnk"))

    def associations(self) -> list[bool]:
        known = self.output("reg", "query", r"HKCU\Software\Classes")
        return [suffix in known for suffix in (b".mlscene", b".mllesson")]

    def save_in_dialog(self, name: str) -> Path:
        path = self.documents / name
        self.desktop.enter(self.on_c(path))
        self.desktop.until(f"{name} is written", path.exists)
        self.desktop.wait_for("— ML Explorer")
        require(path.read_bytes().startswith(BEGINNINGS[path.suffix[1:]]), f"{name} is saved")
        return path

    def quit(self) -> None:
        self.desktop.keys("ctrl+q")
        self.desktop.until("it closes", lambda: b"ML Explorer.exe" not in self.output("tasklist"))

    def install(self) -> None:
        code_page = self.output(
            "reg", "query", r"HKLM\System\CurrentControlSet\Control\Nls\CodePage", "/v", "ACP"
        )
        require(b"936" in code_page, "the code page is 936")
        self.prefix.start(download("windows-setup.exe"))
        self.desktop.wait_for("ML Explorer")
        self.desktop.shoot("installer")
        self.desktop.keys("Return")
        self.desktop.until("it installs", self.shortcuts)
        self.desktop.shoot("installed")
        self.desktop.keys("Return")  # Finish, which starts the program
        self.desktop.wait_for("— ML Explorer")
        self.desktop.shoot("first-window")
        require(len(self.desktop.titles()) == 1, "one window opens, and no console")
        self.quit()
        require(all(self.associations()), "scenes and lessons are associated")
        # Windows reads a user's associations together with the machine's. Wine 8 reads only the machine's.
        self.output("reg", "copy", r"HKCU\Software\Classes", r"HKLM\Software\Classes", "/s", "/f")

    def teach(self) -> None:
        lesson = self.documents / "第一课.mllesson"
        save_lesson(parse_lesson("first.toml", _LESSON.encode()), lesson)
        self.double_click(lesson)
        self.desktop.wait_for("第一课")
        self.desktop.shoot("lesson")
        self.desktop.dialog("ctrl+s")
        self.desktop.shoot("save-dialog")
        before = open_scene(self.save_in_dialog("之前.mlscene")).data
        dot = self.desktop.until("a dot is drawn", lambda: self.desktop.dot(THEMES["light"].data))
        assert dot
        self.desktop.drag(dot, (0, 100))
        self.desktop.shoot("dragged")
        self.desktop.dialog("ctrl+s")
        after = open_scene(self.save_in_dialog("之后.mlscene")).data
        moved = np.sign(after[after.names[-1]] - before[before.names[-1]])
        require(sorted(moved) == [-1] + [0] * (len(moved) - 1), "the drag moved one point down")
        self.desktop.keys("F5")
        self.desktop.shoot("present")
        self.desktop.keys("F5")
        self.desktop.settle()
        self.quit()

    def open_tables(self) -> None:
        self.double_click(self.documents / "之后.mlscene")
        self.desktop.wait_for("之后.mlscene")
        for table in reversed(self.tables):
            self.desktop.dialog("ctrl+o")
            self.desktop.enter(self.on_c(table))
            self.desktop.wait_for(table.name)
            self.desktop.shoot(f"table-{table.suffix[1:]}")

    def export(self) -> None:
        for place, suffix in enumerate(PICTURE_SUFFIXES):
            self.desktop.dialog("ctrl+e")
            self.desktop.keys("Tab", *["Down"] * place)  # the format
            self.desktop.dialog("shift+Tab", "shift+Tab", "space")  # round to the last button, Save
            self.save_in_dialog(f"图{suffix}")
        entries = [action.name for action in ACTIONS if action.menu == EXPORT]
        for entry, name in (
            ("export-data", "结果.csv"),
            ("export-numpy", "fit.py"),
            ("export-octave", "fit.m"),
        ):
            self.desktop.dialog("alt+x", *["Down"] * entries.index(entry), "Return")
            self.save_in_dialog(name)
        self.desktop.dialog("ctrl+s")
        saved = open_scene(self.save_in_dialog("房价.mlscene")).data
        require(list(saved.names) == ["房屋面积", "成交价格"], "the GBK names are kept")
        self.desktop.shoot("saved")
        self.quit()

    def command_line(self) -> None:
        program = self.installed / "ml-explorer.exe"
        for table in self.tables:
            require(is_the_line(self.output(program, "fit", table.name, "--json")), f"fit {table.name}")
        require("θ" in self.output(program, "fit", self.tables[0].name).decode(), "results are in UTF-8")
        self.output(program, "export", "--lesson", "cost", "--out", "讲义.pdf")
        require((self.documents / "讲义.pdf").exists(), "a handout")

    def uninstall(self) -> None:
        own = self.installed / "我的课.mllesson"
        own.touch()
        self.prefix.start(self.installed / "Uninstall ML Explorer.exe")
        self.desktop.wait_for("ML Explorer")
        self.desktop.keys("Return")
        self.desktop.until("only the user's file is left", lambda: list(self.installed.iterdir()) == [own])
        self.desktop.shoot("uninstalled")
        self.desktop.keys("Return")
        require(not self.shortcuts() and not any(self.associations()), "no shortcut or association is left")

    def carry(self) -> None:
        stick = self.prefix.drive / "我的 U 盘"
        with zipfile.ZipFile(download("windows-portable.zip")) as archive:
            archive.extractall(stick)
        folder = stick / "ML Explorer"
        self.double_click(folder / "ML Explorer.exe")
        self.desktop.wait_for("— ML Explorer")
        self.desktop.keys("ctrl+t")
        settings = folder / "settings" / "preferences.json"
        self.desktop.until("the settings are beside the program", settings.exists)
        self.desktop.shoot("portable")
        self.quit()
        require(json.loads(settings.read_bytes())["theme"] == "dark", "the portable copy keeps its settings")
        (folder / INNER_FOLDER / "PySide6" / "Qt6Widgets.dll").unlink()
        self.double_click(folder / "ML Explorer.exe")
        self.desktop.until("a damaged copy says so", lambda: self.desktop.front() == "ML Explorer")
        self.desktop.shoot("damaged")


def main(rig: Path) -> None:
    python = windows_python(rig)
    pictures, folder, locales = DIST / "walk", rig / "windows" / "fresh-prefix", rig / "windows" / "locales"
    for emptied in (pictures, folder, locales):
        shutil.rmtree(emptied, ignore_errors=True)
        emptied.mkdir(parents=True)
    subprocess.run(["localedef", "-i", "zh_CN", "-f", "UTF-8", locales / "zh_CN.UTF-8"], check=True)
    with virtual_screen() as display:
        desktop, prefix = Desktop(display, pictures), Prefix(folder, display)
        prefix.environment |= {"LOCPATH": str(locales), "LC_ALL": "zh_CN.UTF-8", "USER": _USER}
        prefix.environment.pop("ML_EXPLORER_HOME", None)
        subprocess.Popen(
            ["openbox"], env=desktop.environment, stderr=subprocess.DEVNULL
        )  # ends with the screen
        with prefix.running():
            prefix.complete(python)
            walk = Walk(prefix, desktop)
            walk.install()
            walk.teach()
            walk.open_tables()
            walk.export()
            walk.command_line()
            walk.uninstall()
            walk.carry()
            shutil.copytree(walk.documents, pictures / "files")
    print(f"Now look at the pictures in {pictures}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
