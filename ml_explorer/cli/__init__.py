"""The command line. Exit status: 0 a result, 1 descent diverged, 2 bad input."""

import io
import os
import sys
from collections.abc import Sequence

from ml_explorer.cli import commands
from ml_explorer.cli.arguments import chosen_language, parse
from ml_explorer.common.text import InputError, _, set_language
from ml_explorer.files.tables import unpacker


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if len(words) == 2 and words[0] == unpacker.FLAG:  # a frozen program is its own child process
        unpacker.main(words[1])
        return 0
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # an old console cannot show θ
    set_language(chosen_language(words))
    command, options = parse(words)
    try:
        status = commands.command_named(command)(options)
        sys.stdout.flush()
    except InputError as error:
        print(f"ml-explorer: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print("ml-explorer: " + _("There is not enough memory for this."), file=sys.stderr)
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    return status
