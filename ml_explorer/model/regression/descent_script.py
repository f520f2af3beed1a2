"""A run of descent, as a script."""

import textwrap

import numpy as np

from ml_explorer.common.text import InputError
from ml_explorer.maths.optimisers.run import Run
from ml_explorer.maths.optimisers.shuffling import shuffled_order
from ml_explorer.model.core.script import Script
from ml_explorer.model.core.solution import Solution
from ml_explorer.model.regression.landscape import landscape_of, landscape_run

_MOST_SHUFFLED_ROWS = 20_000_000


def write_descent(script: Script, path: Run) -> None:
    """Up to the step on show. It needs gradient_of(theta), or gradient_on(theta, B) for a random run."""
    optimiser = path.optimiser
    options = path.plan.options
    steps = int(path.steps[path.index_of(script.step)])
    start = path.plan.start.tolist()
    script.comment(f"Gradient descent ({optimiser.name}), {steps} steps")
    script.code(f"alpha = {path.alpha!r}")
    script.code(f"theta = np.array({start})", f"theta = {start}';")
    if optimiser.batch_size:
        size = optimiser.batch_size(options)
        if steps * size > _MOST_SHUFFLED_ROWS:
            raise InputError("This run visits too many rows to write out in a script. Use fewer iterations.")
        order = shuffled_order(path.objective.count, int(options["seed"]), 0, max(steps, 1) * size)
        script.matrix("batches", order.reshape(-1, size).astype(np.float64) + script.octave)
    else:
        for key, value in options.items():
            script.code(f"{key} = {value!r}")
    for name in optimiser.running:
        script.code(f"{name} = 0")
    script.code(f"for t in range(1, {steps} + 1):", f"for t = 1:{steps}")
    if optimiser.random:
        script.code(
            "    gradient_of = lambda theta: gradient_on(theta, batches[t - 1].astype(int))",
            "    gradient_of = @(theta) gradient_on(theta, batches(t, :));",
        )
    script.code(*(textwrap.indent(code, "    ") for code in optimiser.code))
    script.code("", "end")


def write_landscape(script: Script, solution: Solution) -> None:
    landscape = landscape_of(solution.scene)
    path = landscape_run(solution)
    script.comment(f"A made-up cost ({landscape.name})")
    script.name_parameters(has_intercept=len(landscape.box) > 1)
    script.code(*landscape.script())
    if path.optimiser.random:
        script.matrix("tilts", landscape.tilts)
        script.code(
            "level = gradient_of\ngradient_on = lambda theta, B: level(theta) + tilts[B].mean(axis=0)",
            "level = gradient_of;\ngradient_on = @(theta, B) level(theta) + mean(tilts(B, :), 1)';",
        )
    write_descent(script, path)
    script.show("theta_landscape", "theta")
    script.show("J_landscape", "J(theta)")
