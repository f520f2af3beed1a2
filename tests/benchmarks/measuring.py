"""Timing and reporting. Every figure is a ratio to something else measured in the same run."""

import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

ORANGE_BENCH = Path(__file__).resolve().parents[3] / "shared" / "orange_bench.py"
# numpy and scipy each bring a BLAS, whose idle threads spin for a while and would slow the other's turn.
_REST_SECONDS = 0.15
rng = np.random.default_rng()  # fresh data and shapes on every run


def about(rows):
    return int(rows * rng.uniform(0.97, 1.03))


def table(rows, features, order="F"):
    """Mildly correlated features with their own offsets and units, then the target."""
    cells = np.empty((rows, features + 1), order=order)
    shared, target = rng.normal(size=rows), rng.normal(size=rows)
    for j in range(features):
        column = rng.normal(size=rows) + 0.5 * shared
        target += column * rng.uniform(0.5, 2)
        cells[:, j] = (column + rng.uniform(-3, 8)) * 10 ** rng.uniform(-1, 2)
    cells[:, -1] = target
    return cells


def wide_table(rows, columns, order="C"):
    """Like pictures or spectra: forty patterns of falling strength, some noise, and an offset."""
    strengths = 1 / np.arange(1, 41)
    cells = (rng.normal(size=(rows, 40)) * strengths) @ rng.normal(size=(40, columns))
    cells += 0.3 * rng.normal(size=cells.shape) + rng.uniform(-3, 8, columns)
    return np.asarray(cells, order=order)


def once(work):
    began = time.perf_counter()
    work()
    return 1e3 * (time.perf_counter() - began)


def median_ms(work, repeats=7):
    """After one warm-up, and with fewer repeats of slow work."""
    first = once(work)
    return float(np.median([once(work) for _ in range(repeats if first < 1000 else 2)]))


def turn_about(*works, turns=5, seconds=1.5):
    """Each one's median milliseconds. They take turns, so that a drift in the machine's speed cancels.

    Quick work is repeated within its turn, and slow work gets fewer turns.
    """
    firsts = [once(work) for work in works]  # which also warms them up
    turns = int(np.clip(1e3 * seconds // sum(firsts), 2, turns))
    repeats = [int(np.clip(20 // first, 1, 40)) for first in firsts]
    times = [[] for _ in works]
    for _ in range(turns):
        for work, count, taken in zip(works, repeats, times, strict=True):
            time.sleep(_REST_SECONDS)
            taken += [once(work) for _ in range(count)]
    return [float(np.median(taken)) for taken in times]


def orange_ms(python, cases, rows):
    """The sum of Orange's medians for these cases. Only those of its widgets depend on `rows`."""
    command = [python, ORANGE_BENCH, "--cases", ",".join(cases), "--sizes", str(rows), "--repeats", "5"]
    environment = os.environ | {"PYQTGRAPH_QT_LIB": "PyQt6"}  # ours is PySide6
    results = json.loads(subprocess.run(command, capture_output=True, check=True, env=environment).stdout)
    return sum(results[case].get(str(rows), results[case])["median_ms"] for case in cases)


@dataclass
class Report:
    orange: str | None = None  # the python of an environment that has it
    missed: int = 0

    def section(self, title):
        print(
            f"\n### {title}\n\n| work | ours | against | ratio | target |\n|---|--:|---|--:|---|", flush=True
        )

    def _row(self, work, ours, against, ratio, target, met):
        self.missed += not met
        print(
            f"| {work} | {ours} | {against} | {ratio} | {target}{'' if met else ' **missed**'} |", flush=True
        )

    def note(self, work, value, unit="ms", most=None):
        self._row(
            work,
            f"{value:,.1f} {unit}",
            "",
            "",
            f"≤ {most} {unit}" if most is not None else "",
            most is None or value <= most,
        )

    def within(self, work, ours, name, base, most=None, unit="ms"):
        ratio = ours / base
        self._row(
            work,
            f"{ours:,.1f} {unit}",
            name,
            f"{ratio:.2f}×",
            f"≤ {most}×" if most else "",
            not most or ratio <= most,
        )

    def faster(self, work, ours, name, theirs, least=None):
        ratio = theirs / ours
        target = f"≥ {least}×" if least else ""
        self._row(
            work,
            f"{ours:,.2f} ms",
            f"{name}, {theirs:,.1f} ms",
            f"{ratio:,.1f}× as fast",
            target,
            not least or ratio >= least,
        )

    def against_orange(self, work, timed, cases, least, rows=100):
        """`timed()` gives our milliseconds. It runs before and after Orange, so that a drift cancels."""
        before = timed()
        if not self.orange:
            self.note(work, before)
            return
        theirs = orange_ms(self.orange, cases, rows)
        self.faster(work, (before + timed()) / 2, f"Orange {' + '.join(cases)}", theirs, least)
