# PyInstaller's recipe. bundle.py runs it.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata, is_package

sys.path[:0] = [SPECPATH, str(Path(SPECPATH).parent)]

import contents
import identity
from licences import licence_text

data = [(str(contents.ROOT / "assets"), "ml_explorer/assets")]
hidden = contents.whole_modules()
for package in filter(is_package, contents.whole_modules()):
    data += collect_data_files(package, excludes=["**/*.pyi", "**/*.h"])
    hidden += collect_submodules(package, on_error="ignore")
for library in contents.libraries():
    data += copy_metadata(library.name)  # versions for a report, and the lists of what each library holds

found = Analysis(
    [str(Path(SPECPATH, "launcher.py"))],
    pathex=[str(contents.ROOT)],
    datas=data,
    hiddenimports=hidden,
    excludes=contents.excluded_modules(),
)
if sys.platform == "linux":
    found.exclude_system_libraries(contents.LINUX_LIBRARIES)
binaries = [entry for entry in found.binaries if contents.is_wanted(entry[0])]
files = [entry for entry in found.datas if contents.is_wanted(entry[0])]
licences = licence_text([Path(entry[1]) for entry in binaries], [Path(entry[1]) for entry in files])
modules = PYZ(found.pure)


def program(name, **options):
    looks = identity.looks(Path(workpath), name)
    inner = contents.INNER_FOLDER
    return EXE(modules, found.scripts, exclude_binaries=True, name=name, contents_directory=inner, **looks, **options)


# Windows decides from the file whether a console opens, so it needs two programs. macOS starts the last one.
programs = [program(contents.PROGRAM, console=True, hide_console="hide-early" if sys.platform == "win32" else None)]
if sys.platform != "linux":
    programs.append(program(contents.WINDOW_PROGRAM, console=False))
collected = COLLECT(*programs, binaries, files, name=contents.PROGRAM)

folder = Path(DISTPATH, contents.PROGRAM)
(folder / "LICENCES.txt").write_text(licences, "utf-8-sig")
if sys.platform == "linux":
    (folder / contents.WINDOW_PROGRAM).symlink_to(contents.PROGRAM)
if sys.platform == "darwin":
    notice = [("LICENCES.txt", str(folder / "LICENCES.txt"), "DATA")]
    BUNDLE(collected, notice, name=f"{contents.WINDOW_PROGRAM}.app", **identity.mac_application(Path(workpath)))
