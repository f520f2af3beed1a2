"""Where a download starts. `ml-explorer` is the command line, and `ML Explorer` is for double-clicking."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from ml_explorer.cli import main, main_without_console

if Path(sys.argv[0]).stem.lower() == "ml-explorer":
    sys.exit(main())
if sys.platform == "darwin" and Path.cwd() == Path("/"):  # the Finder starts it there, where nobody can save
    with suppress(OSError):
        os.chdir(Path.home())
sys.exit(main_without_console())
