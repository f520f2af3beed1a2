"""The little of the arguments that is read before any large library is loaded."""

import argparse
import locale
import os
import re
import sys
from typing import NoReturn

from ml_explorer.common.text import LANGUAGES


class WrongUsage(SystemExit):
    def __init__(self, message: str) -> None:
        super().__init__(2)
        self.message = message


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        print(f"{self.prog}: {message}", file=sys.stderr)
        raise WrongUsage(message)


def chosen_language(words: list[str]) -> str:
    """Needed before the help is written. The window also asks Qt and the preferences."""
    early = Parser(prog="ml-explorer", add_help=False, allow_abbrev=False)
    early.add_argument("--language", choices=LANGUAGES)
    named = [*map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG")), locale.setlocale(locale.LC_CTYPE)]
    system = next(filter(None, named), "")  # "zh_TW.UTF-8", or on Windows "Chinese (Traditional)_Taiwan.950"
    traditional = re.search("TW|HK|MO|Hant|Traditional", system)
    usual = "en" if not system.startswith(("zh", "Chinese")) else "zh_TW" if traditional else "zh_CN"
    return str(early.parse_known_args(words)[0].language or usual)
