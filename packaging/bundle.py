"""`freeze` makes the folder that runs without Python, and `pack` the files that people download."""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import identity
from contents import INNER_FOLDER, PROGRAM, ROOT, WINDOW_PROGRAM
from stand_ins import MARK

DIST = ROOT / "dist"
MOST_BYTES = 150_000_000
_HERE = Path(__file__).resolve().parent
_PORTABLE_NOTE = """While this folder is here, ML Explorer keeps its settings in it.
只要这个文件夹还在，ML Explorer 就把设置保存在这里。
"""


def freeze(into: Path, work: Path) -> None:
    command = [sys.executable, "-m", "PyInstaller", "--noconfirm", "--log-level", "WARN"]
    command += ["--distpath", str(into), "--workpath", str(work), str(_HERE / "ml-explorer.spec")]
    # Afresh, since PyInstaller does not notice every change to the recipe or the libraries.
    shutil.rmtree(work / PROGRAM, ignore_errors=True)
    # Inflating each module would add a tenth to the start, and the download is compressed as a whole.
    subprocess.run(command, check=True, env=os.environ | {"PYINSTALLER_ZLIB_COMPRESSION_LEVEL": "0"})
    print(f"Made {into / PROGRAM}")


def download(ending: str) -> Path:
    DIST.mkdir(exist_ok=True)
    return DIST / f"{PROGRAM}-{identity.VERSION}-{ending}"


def _portable_zip(folder: Path) -> Path:
    path = download("windows-portable.zip")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(folder.rglob("*")):
            archive.write(file, WINDOW_PROGRAM / file.relative_to(folder))
        archive.writestr(f"{WINDOW_PROGRAM}/settings/README.txt", _PORTABLE_NOTE.encode("utf-8-sig"))
    return path


def _installer(folder: Path, work: Path) -> Path:
    path = download("windows-setup.exe")
    values = {
        "FOLDER": folder,
        "INNER": INNER_FOLDER,
        "OUT": path,
        "VERSION": identity.VERSION,
        "ICON": identity.icon(work, ".ico"),
        **{kind.upper(): suffix for kind, suffix in identity.SUFFIXES.items()},
    }
    usual_place = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS", "makensis.exe")
    command = [shutil.which("makensis") or str(usual_place), "-V2", "-INPUTCHARSET", "UTF8"]
    command += [f"-D{name}={value}" for name, value in values.items()]
    if sys.platform != "win32":
        command.append("-XTarget amd64-unicode")  # 64-bit Wine cannot run the usual 32-bit installer
    subprocess.run([*command, str(_HERE / "installer.nsi")], check=True)
    return path


def _linux_archive(folder: Path) -> Path:
    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid = member.gid = 0
        member.uname = member.gname = ""
        return member

    path = download(f"linux-{platform.machine()}.tar.xz")
    with tarfile.open(path, "w:xz", preset=2) as archive:
        archive.add(folder, PROGRAM, filter=anonymous)
        settings = tarfile.TarInfo(f"{PROGRAM}/settings")
        settings.type = tarfile.DIRTYPE
        settings.mode = 0o755
        archive.addfile(settings)
    return path


def _mac_archive(folder: Path) -> Path:
    path = download(f"macos-{platform.machine()}.zip")
    application = folder.with_name(f"{WINDOW_PROGRAM}.app")
    subprocess.run(["ditto", "-c", "-k", "--keepParent", application, path], check=True)  # it keeps links
    return path


def check_no_stand_ins(folder: Path) -> None:
    if found := [file.name for file in folder.rglob("*.dll") if MARK.encode() in file.read_bytes()]:
        raise SystemExit(f"Stand-ins for Wine would break real Windows: {', '.join(found)}")


def check_size(file: Path) -> None:
    size = file.stat().st_size
    if size > MOST_BYTES:
        file.unlink()
        raise SystemExit(f"{file.name} came to {size / 1e6:.0f} MB; the limit is {MOST_BYTES / 1e6:.0f}.")
    print(f"Made {file} ({size / 1e6:.0f} MB)")


def pack(folder: Path, work: Path) -> None:
    if (folder / f"{PROGRAM}.exe").exists():
        check_no_stand_ins(folder)
        check_size(_portable_zip(folder))
        check_size(_installer(folder, work))
    else:
        check_size(_mac_archive(folder) if sys.platform == "darwin" else _linux_archive(folder))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=("freeze", "pack"))
    parser.add_argument("--into", type=Path, default=DIST, help=f"where the folder {PROGRAM} is")
    parser.add_argument("--work", type=Path, required=True, help="for files made on the way")
    options = parser.parse_args()
    if options.job == "freeze":
        freeze(options.into.resolve(), options.work.resolve())
    else:
        pack(options.into.resolve() / PROGRAM, options.work.resolve())
