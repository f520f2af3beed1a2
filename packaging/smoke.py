"""Tries the folder that `make bundle` made as a user would have it: moved, and with no Python."""

import argparse
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from contents import PROGRAM

THETA = [1.0, 2.0]  # of the line through the rows of `write_tables`
BEGINNINGS = {
    **{"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF", "gif": b"GIF8"},
    **{"csv": b"\xef\xbb\xbf", "py": b'"""', "m": b"%", "mlscene": b"PK"},
}


def write_tables(folder: Path) -> list[Path]:
    """The same five rows, in each kind of file that has a reader of its own."""
    import openpyxl
    import polars as pl
    from scipy.io import savemat

    names = ["房屋面积", "成交价格"]
    rows = [[1.0, 4.0], [2.0, 4.0], [3.0, 7.0], [4.0, 8.0], [5.0, 12.0]]
    files = [folder / f"房价 表.{ending}" for ending in ("csv", "xlsx", "parquet", "mat")]
    files[0].write_text(",".join(names) + "".join(f"\n{x},{y}" for x, y in rows), "gbk")
    book = openpyxl.Workbook()
    for row in [names, *rows]:
        book.worksheets[0].append(row)
    book.save(files[1])
    pl.DataFrame(rows, names, orient="row").write_parquet(files[2])
    savemat(files[3], {"X": [row[:1] for row in rows], "y": [row[1:] for row in rows]})
    return files


def require(holds: object, what: str) -> None:
    if not holds:
        raise SystemExit(f"FAILED: {what!a}")
    print(f"ok: {what}".encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding), flush=True)


def is_the_line(printed: bytes) -> bool:
    """`printed` is from `fit --json`."""
    theta = json.loads(printed)["theta"]
    return len(theta) == len(THETA) and all(map(math.isclose, theta, THETA))


class Trial:
    def __init__(self, program: list[str], folder: Path) -> None:
        self._program = program
        self._folder = folder
        kept = {key: os.environ[key] for key in ("SYSTEMROOT", "TEMP", "USERPROFILE") if key in os.environ}
        self._environment = kept | {"PATH": "", "LANG": "C.UTF-8", "ML_EXPLORER_HOME": str(folder / "home")}

    def run(self, *words: str | Path) -> bytes:
        command = [*self._program, *words]
        ended = subprocess.run(command, env=self._environment, cwd=self._folder, capture_output=True)
        complaints = [line for line in ended.stderr.splitlines() if not line.startswith(b"qemu")]
        if ended.returncode or complaints:
            raise SystemExit(f"FAILED with status {ended.returncode}: {words!a}\n{ended.stderr.decode()}")
        return ended.stdout

    def export(self, ending: str, *words: str | Path) -> None:
        out = self._folder / f"导出.{ending}"
        out.unlink(missing_ok=True)
        self.run("export", *words, "--out", out)
        require(out.read_bytes().startswith(BEGINNINGS[ending]), f"{ending} of {Path(words[-1]).name}")

    def window(self, table: Path) -> None:
        """A table that it has opened is among the recent files."""
        environment = self._environment | {"QT_QPA_PLATFORM": "offscreen"}
        remembered = self._folder / "home" / "preferences.json"
        with subprocess.Popen([*self._program, table], env=environment, stderr=subprocess.PIPE) as process:
            deadline = time.monotonic() + 300
            while process.poll() is None and not remembered.exists() and time.monotonic() < deadline:
                time.sleep(0.1)
            time.sleep(1)  # for it to be drawn
            alive = process.poll() is None
            process.kill()
            said = process.communicate()[1].decode(errors="replace")
        well = alive and remembered.exists() and "Traceback" not in said
        require(well, "the window opens a table" + ("" if well else f"\n{said}"))


def _listing(folder: Path) -> dict[Path, int]:
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


def smoke(bundle: Path, processor: str | None, every_lesson: bool) -> None:
    with tempfile.TemporaryDirectory(dir=bundle.parent) as name:
        folder = Path(name)
        moved = folder / "机器 学习"
        shutil.copytree(bundle, moved, symlinks=True, copy_function=os.link)
        before = _listing(moved)
        emulator = [str(shutil.which("qemu-x86_64")), "-cpu", processor] if processor else []
        trial = Trial([*emulator, str(moved / PROGRAM)], folder)
        tables = write_tables(folder)
        for table in tables:
            require(is_the_line(trial.run("fit", table, "--json")), f"fit {table.name}")
        for ending in BEGINNINGS:
            trial.export(ending, *["--size", "400x300"] * (ending == "gif"), tables[0])
        lessons = [lesson["name"] for lesson in json.loads(trial.run("lessons", "--json"))["lessons"]]
        for lesson in lessons if every_lesson else ["cost"]:
            trial.export("pdf", "--language", "zh_TW", "--lesson", lesson)
        trial.window(tables[1])
        require("GNU LESSER GENERAL PUBLIC" in (moved / "LICENCES.txt").read_text("utf-8"), "Qt's licence")
        require(_listing(moved) == before, "nothing is written beside the program")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bundle", type=Path)
    parser.add_argument("--processor", help="one for qemu-x86_64 to imitate, such as IvyBridge")
    parser.add_argument("--every-lesson", action="store_true", help="draws each step of each lesson")
    options = parser.parse_args()
    smoke(options.bundle.resolve(), options.processor, options.every_lesson)
