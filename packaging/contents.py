"""What a download holds. It follows pyproject.toml, so a new dependency needs no entry here."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path, PurePath

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = "ml-explorer"
WINDOW_PROGRAM = "ML Explorer"
INNER_FOLDER = "_ml-explorer"
LANGUAGES = [catalogue.stem for catalogue in (ROOT / "assets" / "locales").glob("*.po")]

# There is room for one build of polars, so it is the one that runs on every processor.
_LEFT_OUT = {"polars-runtime-32"}
# PyInstaller knows what these need. Any other library is taken whole, with its data.
_KNOWN_TO_PYINSTALLER = {
    "PIL",
    "PySide6",
    "babel",
    "numpy",
    "polars",
    "psutil",
    "pyqtgraph",
    "scipy",
    "shiboken6",
}
_UNUSED_MODULES = (
    *("ssl", "_ssl", "_hashlib", "tkinter", "sqlite3", "curses", "readline", "pydoc_data"),
    *("PySide6.QtNetwork", "PySide6.QtDBus", "PIL._avif", "PIL._webp", "PIL._imagingft", "PIL._imagingcms"),
)
_UNUSED_FILES = re.compile(
    r"""opengl32sw | /icons/peegee/ | pyqtgraph/colors/maps/
    | plugins/(egldeviceintegrations|generic|xcbglintegrations|wayland-graphics-integration-client)/
    | plugins/.*(gtk3|eglfs|linuxfb|minimal|vkkhr|vnc|direct2d|virtualkeyboard)
    | plugins/imageformats/(?!.*q(svg|ico)\.)
    | Qt6(Network|Egl|Pdf|Qml|Quick|Virtual)
    | ^(api-ms-win-|ucrtbase\.dll)  # part of Windows 10
    """,
    re.VERBOSE,
)
_TRANSLATION = re.compile(r"(?:translations/(?=.*\.qm)(?:qtbase_)?|babel/locale-data/)(\w+)\.")
# Linux: Python's own needs, and what Qt needs but a desktop often lacks. The rest has to be the system's.
LINUX_LIBRARIES = [
    *("libffi*", "libbz2*", "liblzma*", "libz.*", "libzstd*", "libmpdec*", "libuuid*", "libxkbcommon*"),
    *(f"libxcb-{name}.*" for name in ("cursor", "icccm", "image", "keysyms", "render-util", "util", "xkb")),
]


def libraries() -> list[metadata.Distribution]:
    """The dependencies, and theirs, on this system."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    waiting = [(line, {""}) for line in project["dependencies"]]
    found: dict[str, metadata.Distribution] = {}
    while waiting:
        line, extras = waiting.pop()
        wanted = Requirement(line)
        name = canonicalize_name(wanted.name)
        applies = not wanted.marker or any(wanted.marker.evaluate({"extra": extra}) for extra in extras)
        if applies and name not in _LEFT_OUT and (name not in found or wanted.extras):
            found[name] = metadata.distribution(name)
            waiting += [(each, {"", *wanted.extras}) for each in found[name].requires or ()]
    return [found[name] for name in sorted(found)]


def _modules_of(library: metadata.Distribution) -> set[str]:
    """Its top-level packages and modules."""
    code = [file for file in library.files or () if file.suffix in (".py", ".so", ".pyd")]
    tops = {file.parts[0].partition(".")[0] for file in code if not file.parts[0].endswith(".libs")}
    return tops - {""}


def _library_modules() -> set[str]:
    return {module for library in libraries() for module in _modules_of(library)}


def whole_modules() -> list[str]:
    return sorted(_library_modules() - _KNOWN_TO_PYINSTALLER)


def _unused_scipy() -> list[str]:
    """Its packages that none of our imports loads. PyInstaller would reach them all through rare branches."""
    sources = [file.read_text("utf-8") for file in (ROOT / "ml_explorer").rglob("*.py")]
    nodes = [node for source in sources if "scipy" in source for node in ast.walk(ast.parse(source))]
    imports = [ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    script = [line for line in imports if "scipy" in line]
    script += [
        "import scipy, sys",
        "print(*(n for n in scipy.submodules if f'scipy.{n}' not in sys.modules))",
    ]
    unused = subprocess.check_output([sys.executable, "-c", "\n".join(script)], text=True)
    return [f"scipy.{name}" for name in unused.split()]


def excluded_modules() -> list[str]:
    """Libraries try to import pandas and the like, so whatever else is installed has to be kept out."""
    installed = {module for library in metadata.distributions() for module in _modules_of(library)}
    needed = _library_modules() | set(sys.stdlib_module_names) | {"ml_explorer", "PyInstaller"}
    return [*sorted(installed - needed), *_UNUSED_MODULES, *_unused_scipy()]


def is_wanted(name: str) -> bool:
    """`name` is a file's path inside the download."""
    name = PurePath(name).as_posix()
    if translation := _TRANSLATION.search(name):
        # Babel's data for zh_TW builds on those for zh_Hant_TW, zh_Hant and root.
        families = {"root", *(code.partition("_")[0] for code in LANGUAGES)}
        return translation[1].partition("_")[0] in families or translation[1] in (
            "en",
            "en_US",
            "en_US_POSIX",
        )
    return not _UNUSED_FILES.search(name)
