"""Prints the tables of docs/performance.md. Run it on an otherwise idle machine."""

import argparse
import os
import platform
import tempfile
from importlib import import_module
from importlib.metadata import version

from tests.benchmarks.measuring import ORANGE_BENCH, Report

GROUPS = {
    "frames": "window",
    "transitions": "window",
    "costs_and_optimisers": "window",
    "pca_and_lessons": "window",
    "space": "window",
    "million": "window",
    "stalls": "window",
    "solvers": "solvers",
    "wide": "wide",
    "kmeans": "clustering",
    "starting": "processes",
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("groups", nargs="*", help=f"some of: {', '.join(GROUPS)}")
parser.add_argument(
    "--orange", default=os.environ.get("ORANGE"), help="the python of an environment that has Orange"
)
options, report = parser.parse_args(), Report()
packages = ", ".join(
    f"{name} {version(name)}"
    for name in ("numpy", "PySide6-Essentials", "pyqtgraph", "polars", "scikit-learn")
)
print(
    f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}, "
    f"Python {platform.python_version()}, {packages}"
)
if options.orange and ORANGE_BENCH.exists():
    report.orange = options.orange
else:
    print("Orange is not compared: that needs ORANGE=path/to/its/python and ../shared/orange_bench.py.")
with tempfile.TemporaryDirectory() as home:
    os.environ |= {
        "ML_EXPLORER_HOME": home,
        "QT_QPA_PLATFORM": "offscreen",
        "QT_LOGGING_RULES": "default.warning=false",
    }
    for group in options.groups or GROUPS:
        getattr(import_module(f"tests.benchmarks.{GROUPS[group]}"), group)(report)
print(f"\nTargets missed: {report.missed}")
