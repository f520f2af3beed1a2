import sys

from ml_explorer.cli import main

sys.exit(main())
