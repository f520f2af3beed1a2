"""Prints every fault of some lessons: python -m tests.lessons.check cost [--figures]."""

import argparse
import sys
from statistics import median

from ml_explorer.common.text import InputError
from ml_explorer.files.course import COURSE
from ml_explorer.files.lessons import find_lesson
from ml_explorer.files.staging import stage_step
from ml_explorer.model.lessons import wording
from tests.lessons.rules import all_faults, untrue
from tests.lessons.walk import PROJECTORS, SCREENS, offscreen_window, on_every_projector, screen_faults


def print_figures(lesson):
    for place, step in enumerate(lesson.steps):
        staged = stage_step(lesson, place)
        stages = {"start": staged.arrival, "solved": staged.solved, "revealed": staged.revealed}
        stages |= {f"line {number}": stage for number, stage in enumerate(staged.lines, 1)}
        for state, stage in stages.items():
            if stage:
                values = staged.values(step, stage)
                names = [*sorted(step.fact_names()), *staged.numbers]
                listed = ", ".join(wording.filled(f"{name} = {{{name}}}", values) for name in names)
                print(f"step {place + 1}, {state}: {listed}")


def faults_of(name, figures):
    try:
        lesson = find_lesson(name)
        if figures:
            print_figures(lesson)
        found = all_faults(lesson)
        if any(untrue(lesson)):  # it may not even open
            return found
        for code, size, projected in SCREENS:
            with offscreen_window(size, code, projected) as app:
                found += screen_faults(app, lesson)
        with offscreen_window(PROJECTORS[0], "en", projected=False) as app:
            more, shares = on_every_projector(app, [lesson])
        found += more[lesson.name]
        for (width, height), each in shares.items():
            if each:
                print(f"{name} at {width} × {height}: a median of {median(each):.0%} is inside the axes")
        return found
    except InputError as error:
        return [str(error)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", default=COURSE, help="names or files; all if none is given")
    parser.add_argument("--figures", action="store_true", help="print the figures of every step")
    options = parser.parse_args()
    failed = False
    for name in options.lessons:
        found = faults_of(name, options.figures)
        print(f"{name}: {len(found)} faults", *found, sep="\n  ")
        failed = failed or bool(found)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
