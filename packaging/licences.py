"""LICENCES.txt: the terms of all that a download holds. A part whose terms are not found stops the build."""

import json
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from contents import INNER_FOLDER, ROOT, libraries

Part = tuple[str, list[Path]]  # a title, and the files that hold its terms

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_QT = ("pyside6", "shiboken6")
_QT_NOTE = f"""Qt and Qt for Python (PySide6), © The Qt Company Ltd. and others

They are used unchanged, under the GNU LGPL version 3. They are separate files in {INNER_FOLDER}, which you
may replace with your own build. Their source is at https://code.qt.io, in qt/qtbase, qt/qtsvg and
pyside/pyside-setup, under the tag of the version given below.

Qt holds code by others, among them the FreeType Project, the Independent JPEG Group, HarfBuzz, ICU, libpng,
PCRE2 and zlib. https://doc.qt.io/qt-6/licenses-used-in-qt.html lists each with its copyright holders.
Qt's packages come without licence texts, so the standard ones follow."""
_QT_TEXTS = (
    "LGPL-3.0",
    "GPL-3.0",
    "FTL",
    "IJG",
    "ICU",
    "Libpng",
    "Zlib",
    "MIT",
    "BSD-2-Clause",
    "BSD-3-Clause",
)
# Fonts that libraries carry without their terms, which the fonts' own name tables hold.
_FONT_NOTICES = (0, 13)  # the copyright and the licence


def _standard_text(name: str) -> Path:
    return Path(str(metadata.distribution("spdx").locate_file(f"spdx/data/{name}.txt")))


def _own_texts(library: metadata.Distribution) -> list[Path]:
    named = [file for file in library.files or () if _LICENCE_FILE.search(str(file))]
    return [Path(str(file.locate())) for file in named if file.suffix not in (".py", ".pyc", ".pyi")]


def _library_parts() -> Iterator[Part]:
    qt = [library for library in libraries() if library.name.lower().startswith(_QT)]
    versions = ", ".join(f"{library.name} {library.version}" for library in qt)
    yield f"{_QT_NOTE}\n\n{versions}", list(map(_standard_text, _QT_TEXTS))
    for library in [*libraries(), metadata.distribution("pyinstaller")]:
        if library.name.lower().startswith(_QT):
            continue
        title = f"{library.name} {library.version}"
        if texts := _own_texts(library):
            yield title, texts
        else:  # it only names its licence
            about = library.metadata.json
            text = _standard_text(str(about.get("license_expression") or about.get("license")))
            yield f"{title}, by {about.get('author') or about.get('author_email')}", [text] * text.exists()


def _conda_parts(files: set[Path]) -> Iterator[tuple[Part, set[Path]]]:
    """Each conda package that some of `files` come from, with those files."""
    prefix = Path(sys.base_prefix)
    for record in sorted(prefix.glob("conda-meta/*.json")):
        package = json.loads(record.read_text("utf-8"))
        if held := files & {prefix / name for name in package["files"]}:
            folder = Path(package["extracted_package_dir"], "info", "licenses")
            texts = sorted(file for file in folder.rglob("*") if file.is_file())
            yield (f"{package['name']} {package['version']}", texts), held


def _python_part() -> Part:
    places = (Path(sys.base_prefix), Path(sysconfig.get_path("stdlib")))
    return f"Python {sys.version.split()[0]}", [
        file for place in places for file in place.glob("LICENSE*.txt")
    ]


def _debian_part(file: Path) -> Part:
    if sys.platform != "linux":
        return str(file), []
    owner = subprocess.run(["dpkg", "--search", f"*/{file.resolve().name}"], capture_output=True, text=True)
    package = owner.stdout.partition(":")[0]
    return package or str(file), list(Path("/usr/share/doc", package).glob("copyright"))


def _native_parts(binaries: Iterable[Path]) -> Iterator[Part]:
    """Python, and the shared libraries that came in no wheel."""
    loose = {file for file in binaries if file.is_absolute() and "site-packages" not in file.parts}
    for part, held in _conda_parts(loose):
        loose = loose - held
        yield part
    yield _python_part()
    yield from dict(
        _debian_part(file) for file in sorted(loose) if not file.is_relative_to(sys.base_prefix)
    ).items()


def _font_notices(fonts: Iterable[Path]) -> Iterator[str]:
    from fontTools.ttLib import TTFont

    for file in sorted(fonts):
        names = TTFont(file)["name"]
        yield "\n\n".join([f"The font {file.name}", *filter(None, map(names.getDebugName, _FONT_NOTICES))])


def licence_text(binaries: Iterable[Path], data: Iterable[Path]) -> str:
    """The arguments are the sources of the files in the download."""
    parts: list[Part] = [
        ("ML Explorer", [ROOT / "LICENSE"]),
        ("The sample tables", [ROOT / "assets" / "datasets" / "CREDITS.md"]),
        *_library_parts(),
        *_native_parts(binaries),
    ]
    if lacking := [title for title, texts in parts if not texts]:
        raise SystemExit(f"No licence was found for: {', '.join(lacking)}")
    sections = [
        "\n\n".join([title, *(text.read_text("utf-8", "replace").strip() for text in texts)])
        for title, texts in parts
    ]
    if fonts := [file for file in data if file.suffix in (".ttf", ".otf")]:
        sections += [*_font_notices(fonts), _standard_text("OFL-1.1").read_text("utf-8")]
    return f"\n\n{'=' * 100}\n".join(sections) + "\n"
