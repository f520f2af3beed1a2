"""Windows Python under Wine, for building and testing the Windows download on Linux.

    python packaging/wine.py RIG ARGUMENT…

brings the rig in that folder up to date with pyproject.toml, and runs its Python with the arguments.
"""

import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from contents import ROOT
from stand_ins import build_stand_ins

_PYTHON = "3.13"
_FONTS = ("DejaVu Sans", "DejaVu Sans:bold", "DejaVu Sans Mono", "Noto Sans CJK SC")


def windows_path(path: Path) -> str:
    """Wine's drive Z is the whole of this machine."""
    return "Z:" + str(path.resolve()).replace("/", "\\")


@contextmanager
def virtual_screen(size: str = "1366x768") -> Iterator[str]:
    """Gives a value for DISPLAY."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        assert server.stdout
        try:
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def _relay(pipe: int) -> None:
    with suppress(OSError):  # it has been closed
        while printed := os.read(pipe, 4096):
            os.write(sys.stdout.fileno(), printed)


class Prefix:
    """One imitation of a Windows 10 PC."""

    def __init__(self, folder: Path, display: str) -> None:
        self.folder = folder
        self.drive = folder / "drive_c"
        # Nothing that steers this machine's Python or Qt may reach the other one.
        inherited = {key: value for key, value in os.environ.items() if not key.startswith(("PYTHON", "QT_"))}
        self.environment = inherited | {
            "DISPLAY": display,
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(folder),
            "WINEDEBUG": "-all",
            # No offers to download .NET or a browser, no debugger, and no entries in this desktop's menus.
            "WINEDLLOVERRIDES": "ucrtbase,mscms=n,b;mscoree,mshtml,winedbg.exe,winemenubuilder.exe=",
        }

    def start(self, *words: str | Path, cwd: Path = ROOT) -> subprocess.Popen[bytes]:
        """With pipes, since Python under Wine cannot use any other kind of stream."""
        pipe = subprocess.PIPE
        command = ["wine", *words]
        return subprocess.Popen(
            command, env=self.environment, cwd=cwd, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT
        )

    def run(self, *words: str | Path) -> int:
        """Passes on what it prints, and gives its exit status."""
        process = self.start(*words)
        assert process.stdin
        assert process.stdout
        process.stdin.close()
        # Not until the pipe ends: a helper that Wine starts on the way may hold it open for good.
        relay = threading.Thread(target=_relay, args=(process.stdout.fileno(),), daemon=True)
        relay.start()
        status = process.wait()
        relay.join(timeout=2)
        return status

    @contextmanager
    def running(self) -> Iterator[None]:
        """Wine's services start apart from any program, or they would hold its pipes open."""
        self.folder.mkdir(parents=True, exist_ok=True)
        if subprocess.run(["wineserver", "--persistent"], env=self.environment).returncode:
            raise SystemExit(f"Wine is busy. Wait, or end it: WINEPREFIX={self.folder} wineserver --kill")
        try:
            for command in (["wineboot"], ["winecfg", "-v", "win10"]):
                quiet = subprocess.DEVNULL
                subprocess.run(
                    ["wine", *command], env=self.environment, stdout=quiet, stderr=quiet, check=True
                )
            yield
        finally:
            subprocess.run(["wineserver", "--kill"], env=self.environment)
            subprocess.run(["wineserver", "--wait"], env=self.environment)

    def complete(self, python: Path) -> None:
        """Adds what Windows has and Wine lacks: three DLLs, Microsoft's C library, and fonts."""
        system = self.drive / "windows" / "system32"
        for replaced in ("mscms.dll", "ucrtbase.dll"):
            (system / replaced).unlink(missing_ok=True)
        build_stand_ins(python / "Lib" / "site-packages" / "PySide6", system)
        shutil.copy(python / "ucrtbase.dll", system)
        for font in _FONTS:
            file = subprocess.check_output(["fc-match", "--format=%{file}", font], text=True)
            shutil.copy(file, self.drive / "windows" / "Fonts")


def windows_python(rig: Path) -> Path:
    """The folder of a Python for Windows that has all the dependencies."""
    python = rig / "windows" / "python"
    if not (python / "python.exe").exists():
        if not shutil.which("micromamba"):
            raise SystemExit("Install micromamba, which fetches Python for Windows from conda-forge.")
        create = ["micromamba", "create", "--yes", "--quiet", "--root-prefix", str(rig / "mamba")]
        create += ["--platform", "win-64", "--prefix", str(python), "--channel", "conda-forge"]
        subprocess.run([*create, f"python={_PYTHON}"], check=True)
    (python / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)  # it hangs under Wine, and Python can do without
    # Not pip, which would choose the dependencies of this system.
    install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--cache-dir", str(rig / "uv")]
    install += ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", _PYTHON]
    install += [
        "--only-binary",
        ":all:",
        "--no-binary",
        "spdx",
        "--target",
        str(python / "Lib" / "site-packages"),
    ]
    install += ["--requirements", str(ROOT / "pyproject.toml"), "--extra", "test", "--extra", "bundle"]
    subprocess.run(install, check=True)
    return python


def main(rig: Path, arguments: list[str]) -> int:
    python = windows_python(rig)
    with virtual_screen() as display:
        prefix = Prefix(rig / "windows" / "prefix", display)
        # conda keeps ffi-8.dll and its like in a folder that only its activation puts on the path.
        prefix.environment["WINEPATH"] = f"{windows_path(python)};{windows_path(python / 'Library' / 'bin')}"
        prefix.environment["PYTHONPATH"] = windows_path(ROOT)
        with prefix.running():
            prefix.complete(python)
            return prefix.run(python / "python.exe", *arguments)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))
