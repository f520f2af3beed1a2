"""The system libraries and fonts that Qt needs on Linux.

This file uses only the standard library: the Makefile runs it before anything is installed.
"""

import ctypes
import importlib.util
import os
import shutil
import subprocess
import sys

# Shared object: Debian and Ubuntu package.
DRAWING = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
WAYLAND = {"libwayland-cursor.so.0": "libwayland-cursor0"}
# fontconfig's name for a language: a package that covers it.
FONTS = {"en": "fonts-dejavu-core", "zh-cn": "fonts-noto-cjk"}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_packages(libraries: dict[str, str]) -> list[str]:
    return [
        package for library, package in libraries.items() if sys.platform == "linux" and not _loads(library)
    ]


def x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return not failed


def install_command(packages: list[str]) -> str:
    return f"sudo apt-get update && sudo apt-get install -y {' '.join(packages)}"


def _has_font(language: str) -> bool:
    return bool(
        shutil.which("fc-list")
        and subprocess.run(["fc-list", f":lang={language}"], capture_output=True).stdout
    )


def install(programs: list[str]) -> int:
    """Installs what is missing where it may, and otherwise prints the command. `programs` are extras."""
    if sys.platform != "linux":
        return 0
    needed = missing_packages(DRAWING | X11 | WAYLAND)
    wanted = [package for language, package in FONTS.items() if not _has_font(language)]
    wanted += ["fontconfig"] * bool(wanted)
    wanted += [each.partition("=")[2] for each in programs if not shutil.which(each.partition("=")[0])]
    needed += [] if importlib.util.find_spec("ensurepip") else ["python3-venv"]
    if not needed + wanted:
        return 0
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    if shutil.which("apt-get") and (
        not sudo
        or (shutil.which("sudo") and not subprocess.run([*sudo, "true"], capture_output=True).returncode)
    ):
        apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        subprocess.run([*apt, "update"])
        if not subprocess.run(
            [*apt, "install", "-y", "--no-install-recommends", *needed, *wanted]
        ).returncode:
            return 0
    print(
        f"Some system packages are missing. On Debian or Ubuntu, run:\n  {install_command(needed + wanted)}",
        file=sys.stderr,
    )
    return 1 if needed else 0


if __name__ == "__main__":
    sys.exit(install(sys.argv[1:]))
