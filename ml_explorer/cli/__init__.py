"""The command line. Exit status: 0 a result, 1 descent diverged, 2 bad input, 3 a fault of the program.

The libraries are imported only once a failure to load them can be reported.
"""

import atexit
import gc
import sys
from collections.abc import Callable, Sequence

from ml_explorer.cli.early import WrongUsage, chosen_language
from ml_explorer.cli.streams import discard_output, is_closed_pipe, prepare_streams
from ml_explorer.common.interrupt import INTERRUPTED, ending_on_interrupt
from ml_explorer.common.libraries import loading
from ml_explorer.common.notation import set_notation
from ml_explorer.common.text import InputError, _, set_language

Complain = Callable[[str, str], None]  # takes a message, and details or ""


def _print_complaint(message: str, details: str) -> None:
    print(f"ml-explorer: {message}\n\n{details}".strip(), file=sys.stderr)


def _run(words: list[str]) -> int:
    set_language(chosen_language(words))
    with loading():
        from ml_explorer.files.tables import unpacker

    if len(words) == 2 and words[0] == unpacker.FLAG:  # a frozen program is its own child process
        unpacker.main(words[1])
        return 0
    with loading():
        from ml_explorer.cli import commands
        from ml_explorer.cli.arguments import parse
        from ml_explorer.files.preferences import load_preferences

    command, options = parse(words)
    set_notation(options.notation or load_preferences().notation)
    status = commands.command_named(command)(options)
    sys.stdout.flush()
    return status


def _explained(error: Exception) -> tuple[str, str]:
    """A message about an unexpected error, and the details."""
    from ml_explorer.common import failures

    failures.note(error)
    try:
        _("Close")
    except Exception:  # the translations are what cannot be loaded
        set_language("en")
    if isinstance(error, ImportError):
        what = _(
            "A part of ML Explorer could not be loaded. If it came as a zip file, extract all of it first; "
            "otherwise install it again. It needs Windows 10, macOS 14, a Linux of 2022, or later."
        )
    else:
        what = _("ML Explorer had to stop because of an unexpected error.")
    offer = _("If you report it, copy the details below. They hold none of your data.")
    return f"{what}\n{offer}", failures.details()


def main(arguments: Sequence[str] | None = None, complain: Complain = _print_complaint) -> int:
    prepare_streams()
    atexit.register(gc.freeze)  # Python would spend a tenth of a short command collecting on its way out
    try:
        with ending_on_interrupt():
            return _run(list(sys.argv[1:] if arguments is None else arguments))
    except KeyboardInterrupt:
        return INTERRUPTED
    except InputError as error:
        complain(str(error), "")
        return 2
    except MemoryError:
        complain(_("There is not enough memory for this."), "")
        return 2
    except Exception as error:
        if is_closed_pipe(error):
            discard_output()
            return 0
        if sys.flags.dev_mode:
            raise
        complain(*_explained(error))
        return 3


def main_without_console() -> int:
    """For a double-click, where nobody would see what is printed."""
    from ml_explorer.cli.alert import alert

    try:
        return main(complain=alert)
    except WrongUsage as error:
        alert(error.message)
        raise
