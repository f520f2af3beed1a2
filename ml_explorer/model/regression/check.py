"""Check my run: where a student's θ history leaves the right path, and which slip explains it."""

import math
from dataclasses import dataclass

import numpy as np

from ml_explorer.common import limits, progress
from ml_explorer.common.arrays import Floats
from ml_explorer.common.numbers import short
from ml_explorer.common.text import InputError, Message, later
from ml_explorer.maths.linear.summary import lengths
from ml_explorer.maths.slips import Program, Record, Update, records, roundest
from ml_explorer.model.core.scene import Scene
from ml_explorer.model.core.solution import Solution, part, solve
from ml_explorer.model.regression.edits import set_start, show_panel
from ml_explorer.model.regression.fit import best_fit, bowl, term_extremes
from ml_explorer.model.settings.check import StudentRun

_MOST_TERMS = 100
_UPDATES: tuple[Update, ...] = ("simultaneous", "in turn", "in reverse", "no x0")
_SCALINGS = {
    "none": later("Features are scaled differently: your run uses them unscaled."),
    "standard": later("Features are scaled differently: your run uses (x − μ)/s."),
    "population": later(
        "Features are scaled differently: your s divides by m (numpy's default), not by m − 1."
    ),
    "range": later("Features are scaled differently: your run uses (x − μ)/(max − min)."),
    "min-max": later("Features are scaled differently: your run uses (x − min)/(max − min)."),
    "centred": later("Features are scaled differently: your run subtracts μ but does not divide."),
    "uncentred": later("Features are scaled differently: your run divides by s but does not subtract μ."),
}
_SLIPS = {
    "not-simultaneous": later(
        "The update is not simultaneous: each θⱼ is computed from θ values already changed in the same step. "
        "Compute the whole gradient first."
    ),
    "no-x0": later("There is no x₀ column: θ₀ never takes part. Put a column of ones in front of X."),
    "no-mean": later("1/m is missing: each step is m times too long. Divide the sum by m."),
    "doubled": later("A factor of 2: each step is twice as long. The 2 from the square cancels the ½ in J."),
    "halved": later("A factor of 2: each step is half as long. The gradient has 1/m, not 1/(2m)."),
    "wrong-sign": later(
        "Wrong sign: the run climbs. Subtract α times the gradient, with the error as h − y."
    ),
}


@dataclass(frozen=True, eq=False)
class Diagnosis:
    record: Record
    alpha: float  # the α that was meant: the scene's, or else the one the run suggests
    right: Floats  # what the record's rows should have been
    first_wrong: int | None  # a row of the record
    slips: tuple[str, ...]  # ("unknown",) when none is recognised
    scaling: str  # theirs
    sentences: tuple[Message, ...]


def _scalings(solution: Solution) -> dict[str, tuple[Floats, Floats]]:
    """(centre, spread) by name, the scene's own first."""
    design, (low, high) = best_fit(solution).design, term_extremes(solution)
    mean = design.raw[0] / design.raw[0, 0]
    deviation, zeros = lengths(design.raw[1:]) / max(design.count - 1, 1) ** 0.5, 0 * mean
    centred = zeros if not design.intercept else mean
    choices = {
        "none": (zeros, zeros + 1),
        "standard": (centred, deviation),
        "population": (centred, lengths(design.raw[1:]) / design.count**0.5),
        "range": (centred, high - low),
        "min-max": (low * design.intercept, high - low),
        "centred": (centred, zeros + 1),
        "uncentred": (zeros, deviation),
    }
    spared = np.arange(len(mean)) < design.intercept
    return {
        name: (np.where(spared, 0, choices[name][0]), np.where(design.constant, 1, choices[name][1]))
        for name in dict.fromkeys([design.scaling, *choices])
    }


def _programs(solution: Solution) -> list[Program]:
    """The right one first, then by the number of slips."""
    design, programs = best_fit(solution).design, []
    for name, (centre, spread) in _scalings(solution).items():
        matrix = (design.raw - design.raw[:, :1] * centre) / spread
        hessian = matrix.T @ matrix / design.count + np.diag(bowl(solution).penalties)
        updates = _UPDATES if design.intercept else _UPDATES[:-1]
        programs += [Program(update, name, hessian, design.y @ matrix / design.count) for update in updates]
    return sorted(programs, key=lambda p: (p.update != "simultaneous") + (p.scaling != design.scaling))


def _recognise(
    programs: list[Program], readings: list[Record], alpha: float | None, count: int
) -> tuple[Program, Record, float] | None:
    for known in (True, False) if alpha else (False,):
        for program in programs:
            progress.report()
            for record in readings:
                if known and alpha:
                    tries = (
                        sign * alpha * factor for sign in (1, -1) for factor in (1, count, 2, 0.5, 2 * count)
                    )
                    used = next((each for each in tries if program.explains(each, record)), None)
                else:
                    used = roundest(program, record, count)
                if used:
                    return program, record, used
    for record in (spaced for reading in readings for spaced in reading.spaced_out()):
        progress.report()
        used = alpha or roundest(programs[0], record, count)
        if used and used > 0 and programs[0].explains(used, record):
            return programs[0], record, used
    return None


def _digits(value: float) -> int:
    return next((n for n in (1, 2, 3) if math.isclose(float(f"{value:.{n}g}"), value, rel_tol=1e-9)), 4)


def _step_slips(ratio: float, count: int) -> list[str]:
    sizes = {
        1.0: [],
        2.0: ["doubled"],
        0.5: ["halved"],
        float(count): ["no-mean"],
        2.0 * count: ["no-mean", "doubled"],
    }
    size = next(
        (slips for factor, slips in sizes.items() if math.isclose(abs(ratio), factor, rel_tol=1e-9)),
        ["other-alpha"],
    )
    return ["wrong-sign"] * (ratio < 0) + (size if abs(ratio) != 1 else [])


def _diagnose(solution: Solution) -> Diagnosis:
    scene, design = solution.scene, best_fit(solution).design
    terms, count, meant = len(design.columns), design.count, scene.descent.alpha
    if terms > _MOST_TERMS:
        raise InputError("A run can be checked for up to {limit} parameters.", limit=_MOST_TERMS)
    widths = {len(row) for row in (*scene.check.numbers, *scene.check.precision)}
    whole = len(widths) == 1 and 0 not in widths and len(scene.check.numbers) == len(scene.check.precision)
    start = np.append(scene.descent.start, np.zeros(terms))[:terms]
    readings = records(np.array(scene.check.numbers), np.array(scene.check.precision), start) if whole else []
    if not readings:
        raise InputError(
            "The history does not fit this model, which has {terms} parameters. It needs at least one step, "
            "with θ on each line; check that the same features are chosen here.",
            terms=terms,
        )
    programs = _programs(solution)
    correct, found = programs[0], _recognise(programs, readings, meant, count)
    if found:
        program, record, used = found
        alpha = meant or (abs(used) / count if _digits(used / count) < _digits(used) else abs(used))
        slips = {"simultaneous": [], "no x0": ["no-x0"]}.get(program.update, ["not-simultaneous"])
        slips += _step_slips(used / alpha, count) + ["scaling"] * (program.scaling != design.scaling)
    else:
        # The reading that stays right the longest.
        tries = [(each, meant or abs(correct.likely_alpha(each.first(1)) or 0.01)) for each in readings]
        record, alpha = max(
            tries, key=lambda each: np.append(correct.misses(each[1], each[0]) > 1, True).argmax()
        )
        program, used, slips = correct, alpha, ["unknown"]
    wrong = np.flatnonzero(correct.misses(alpha, record) > 1)
    if not len(wrong):
        slips, program = [], correct
    sentences = [Message(_SLIPS[slip]) for slip in slips if slip in _SLIPS]
    if "other-alpha" in slips:
        sentences.append(
            Message(
                "Your steps have the length for α = {used}, not {alpha}.",
                used=short(abs(used)),
                alpha=short(alpha),
            )
        )
    if "scaling" in slips:
        sentences.append(Message(_SCALINGS[program.scaling]))
    if slips == ["scaling"]:
        sentences.append(Message("For features scaled that way, every step is right."))
    if "unknown" in slips:
        sentences.append(
            Message(
                "This is none of the slips known here. Check that your code uses the same data and start."
            )
        )
    if slips:
        lead = Message(
            "Step {step:,} is the first to differ from descent with α = {alpha}.",
            step=int(record.steps[wrong[0]]),
            alpha=short(alpha),
        )
    else:
        lead = Message(
            "Your run is right: all {count:,} steps match descent with α = {alpha}.",
            count=int(record.steps[-1]),
            alpha=short(alpha),
        )
    first_wrong = int(wrong[0]) if slips else None
    return Diagnosis(
        record,
        alpha,
        correct.path(alpha, record),
        first_wrong,
        tuple(slips),
        program.scaling,
        (lead, *sentences),
    )


@part
def diagnosis(solution: Solution) -> Diagnosis:
    scene = solution.scene
    if not scene.check.numbers:
        raise InputError("Paste the θ history from your own Octave or numpy code to have it checked.")
    key = (scene.data, scene.model, scene.check, scene.descent.alpha, scene.descent.start)
    # Their run was made on the data as it stood, so a drag changes nothing until it ends.
    return solution.recall(
        "diagnosis", key, lambda: _diagnose(solve(scene.but(drag=None)) if scene.drag else solution)
    )


@part
def student_path(solution: Solution) -> Floats:
    """Their θ, start included, in the scene's scaled coordinates."""
    found, design = diagnosis(solution), best_fit(solution).design
    thetas = np.vstack([found.record.start, found.record.thetas])
    if found.scaling == design.scaling:
        return thetas
    centre, spread = _scalings(solution)[found.scaling]
    thetas /= spread
    thetas[:, 0] -= thetas @ centre
    return design.scale(thetas)


def with_student_run(scene: Scene, history: StudentRun) -> Scene:
    """Shows their run beside the right one: same start, same α, as many steps."""
    scene = scene.but(check=history)
    found = diagnosis(solve(scene))
    steps = min(int(found.record.steps[-1]), limits.ITERATIONS)
    scene = set_start(scene, found.record.start).but(
        descent={"variant": "batch", "iterations": steps, "stop": "never"}
    )
    panels = (
        ("check", "contour", "fit", "cost")
        if scene.view.workspace != "regression" or "pca" in scene.view.panels
        else scene.view.panels
    )
    scene = scene.but(
        descent={"alpha": min(max(found.alpha, 1e-300), 1e300)},
        view={"workspace": "regression", "panels": panels, "path": True},
    )
    return show_panel(scene, "check")
