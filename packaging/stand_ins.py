"""Three DLLs that Windows has and Wine 8 lacks. They go into a Wine prefix, never into a download."""

import re
import subprocess
from pathlib import Path

MARK = "ml-explorer stand-in for Wine"  # in each one, so that bundle.py can refuse it
_TOOLS = "x86_64-w64-mingw32-"
_RANDOM_BYTES = """
int SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long count) {
    return (char) SystemFunction036(bytes, count);
}
"""


def _doing_nothing(library: str, qt: Path) -> str:
    """C for each function that Qt imports from the library. The program needs none of their work."""
    users = [qt / f"Qt6{name}.dll" for name in ("Core", "Gui")] + [
        qt / "plugins" / "platforms" / "qwindows.dll"
    ]
    listing = subprocess.check_output([f"{_TOOLS}objdump", "-p", *users], text=True)
    tables = re.findall(rf"DLL Name: {library}\.dll\n.*?\n(.*?)\n\n", listing, re.DOTALL | re.IGNORECASE)
    names = sorted({line.split()[-1] for table in tables for line in table.splitlines()})
    return "".join(f"__declspec(dllexport) void *{name}(void) {{ return 0; }}\n" for name in names)


def build_stand_ins(qt: Path, into: Path) -> None:
    """`qt` is the folder of PySide6 for Windows."""
    sources = {
        "bcryptprimitives": _RANDOM_BYTES,
        "icuuc": _doing_nothing("icuuc", qt),
        "mscms": _doing_nothing("mscms", qt),
    }
    for name, source in sources.items():
        marked = f'__declspec(dllexport) const char stand_in[] = "{MARK}";\n{source}'
        command = [f"{_TOOLS}gcc", "-shared", "-x", "c", "-", "-o", str(into / f"{name}.dll"), "-ladvapi32"]
        subprocess.run(command, input=marked, text=True, check=True)
