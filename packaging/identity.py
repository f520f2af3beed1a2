"""The name, icon and kinds of file by which each system knows the program."""

import sys
from pathlib import Path
from typing import Any

from contents import ROOT, WINDOW_PROGRAM

sys.path.insert(0, str(ROOT))

from ml_explorer.common.version import VERSION
from ml_explorer.files import lessons, scene_file

SUFFIXES = {"scene": scene_file.SUFFIX, "lesson": lessons.SUFFIX}
__all__ = ["SUFFIXES", "VERSION", "icon", "looks", "mac_application"]


def icon(folder: Path, suffix: str) -> str:
    """Draws it into the folder, in the format of the suffix."""
    from PIL import Image
    from PySide6.QtGui import QImage

    folder.mkdir(parents=True, exist_ok=True)
    picture, path = folder / "icon.png", folder / f"icon{suffix}"
    if not QImage(str(ROOT / "assets" / "icon.svg")).save(str(picture)):
        raise SystemExit("Qt could not draw the icon.")
    Image.open(picture).save(path)
    return str(path)


def looks(folder: Path, name: str) -> dict[str, Any]:
    """Options of PyInstaller's EXE. Windows shows the description in "Open with" and the task manager."""
    if sys.platform != "win32":
        return {}
    from PyInstaller.utils.win32 import versioninfo as info

    texts = {"FileDescription": name, "ProductName": WINDOW_PROGRAM, "ProductVersion": VERSION}
    table = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in texts.items()])
    english_unicode = info.VarStruct("Translation", [0x409, 0x4B0])
    kids = [info.StringFileInfo([table]), info.VarFileInfo([english_unicode])]
    return {"icon": icon(folder, ".ico"), "version": info.VSVersionInfo(info.FixedFileInfo(), kids)}


def mac_application(folder: Path) -> dict[str, Any]:
    """Options of PyInstaller's BUNDLE."""
    kinds = [
        {
            "CFBundleTypeName": f"{WINDOW_PROGRAM} {kind}",
            "CFBundleTypeExtensions": [suffix.lstrip(".")],
            "CFBundleTypeRole": "Editor",
        }
        for kind, suffix in SUFFIXES.items()
    ]
    properties = {
        "CFBundleDocumentTypes": kinds,
        "CFBundleExecutable": WINDOW_PROGRAM,
        "LSBackgroundOnly": False,
    }
    return {"icon": icon(folder, ".icns"), "version": VERSION, "info_plist": properties}
