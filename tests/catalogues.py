"""`python -m tests.catalogues` brings assets/locales up to date with the strings in the source."""

from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from ml_explorer.common.assets import ASSETS

PACKAGE = Path(__file__).resolve().parents[1] / "ml_explorer"
TRANSLATED = ("zh_CN", "zh_TW")
MARKERS = dict.fromkeys(("_", "later", "Message", "InputError", "Ambiguous"))


def source_strings():
    """Each English string, with the files that use it."""
    found = {}
    for file, _line, text, _comments, _context in extract_from_dir(PACKAGE, keywords=MARKERS):
        found.setdefault(text, {})[file] = None
    return found


def catalogue(code):
    with (ASSETS / "locales" / f"{code}.po").open("rb") as file:
        return read_po(file)


if __name__ == "__main__":
    strings = source_strings()
    for code in TRANSLATED:
        old = catalogue(code)
        new = Catalog(charset="utf-8")
        for text, files in strings.items():
            new.add(
                text, old[text].string if text in old else "", [(file, None) for file in files]
            ).flags.clear()
        with (ASSETS / "locales" / f"{code}.po").open("wb") as file:
            file.write(f'# Model-written.\nmsgid ""\nmsgstr ""\n"Language: {code}\\n"\n'.encode())
            file.write(b'"Content-Type: text/plain; charset=utf-8\\n"\n\n')
            write_po(file, new, width=0, omit_header=True)
        print(
            code,
            sum(not entry.string for entry in new if entry.id),
            "of",
            len(strings),
            "strings to translate",
        )
