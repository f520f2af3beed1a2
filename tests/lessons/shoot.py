"""Writes a picture of every state of every step: python -m tests.lessons.shoot cost /tmp/cost --present."""

import argparse
from pathlib import Path

from ml_explorer.common.text import LANGUAGES
from ml_explorer.files.lessons import find_lesson
from tests.lessons.walk import offscreen_window, states

PICTURE = "[0-9][0-9]-[0-9][0-9]-*.png"


def shoot(app, lesson, folder):
    """Returns the files, whose names sort in the order of the lesson. Those of an earlier run are removed."""
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.glob(PICTURE):
        stale.unlink()
    paths = []
    count = 0
    for number, state in states(app, lesson):
        count = 0 if state == "start" else count + 1
        paths.append(folder / f"{number:02}-{count:02}-{state}.png")
        app.shoot(paths[-1])
    return paths


def write_sheets(paths, across=2, down=3):
    """Several pictures to a sheet, to look through quickly."""
    from PIL import Image

    for stale in paths[0].parent.glob("sheet-[0-9]*.png"):
        stale.unlink()
    for number, first in enumerate(range(0, len(paths), across * down), 1):
        pictures = [Image.open(path) for path in paths[first : first + across * down]]
        width, height = (side + 8 for side in pictures[0].size)
        sheet = Image.new("RGB", (width * across, height * -(-len(pictures) // across)), "grey")
        for place, picture in enumerate(pictures):
            sheet.paste(picture, (place % across * width + 4, place // across * height + 4))
        sheet.save(paths[0].with_name(f"sheet-{number}.png"))
        print(paths[0].with_name(f"sheet-{number}.png"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lesson", help="a name or a file")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--language", choices=LANGUAGES, default="en")
    parser.add_argument("--size", default="1280x720", metavar="WxH")
    parser.add_argument("--present", action="store_true", help="the projector, not the student's screen")
    parser.add_argument("--sheets", action="store_true", help="also six pictures to a sheet")
    options = parser.parse_args()
    size = tuple(map(int, options.size.split("x")))
    with offscreen_window(size, options.language, options.present) as app:
        paths = shoot(app, find_lesson(options.lesson), options.folder)
    print(*paths, sep="\n")
    if options.sheets:
        write_sheets(paths)


if __name__ == "__main__":
    main()
