"""What the check says."""

from collections.abc import Iterable

from ml_explorer.common.numbers import short
from ml_explorer.common.text import Message, later
from ml_explorer.maths.checking.readings import Reading

SYMBOLS = {"theta": "θ", "cost": "J", "gradient": "∇J", "change": "Δθ", "distance": "|Δθ|"}
SCALINGS = {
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
SLIPS = {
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
    "no-x": later("The error is not multiplied by x: every θⱼ takes the same step. Sum (h − y)·xⱼ for θⱼ."),
    "stale-h": later("h is worked out only once: every step repeats the first. Compute h inside the loop."),
    "skipped-row": later(
        "The first or the last row is left out of the sum. Check the bounds of your loop, "
        "and that no row was read as a header."
    ),
    "broadcast": later(
        "h and y have different shapes: (m, 1) minus (m,) makes an m × m table of errors. "
        "Give both the same shape, with ravel() or reshape()."
    ),
    "integers": later(
        "θ is held as integers, so each update loses its fraction. Start from np.zeros(n), not from [0, 0]."
    ),
    "no-axis": later("mean() has no axis, so it gives one number for all the columns. Write mean(axis=0)."),
    "no-sigmoid": later("The sigmoid is missing: your h is θᵀx itself. Use h = 1/(1 + exp(−θᵀx))."),
    "mirrored-sigmoid": later("The sigmoid lacks its minus sign. Use h = 1/(1 + exp(−θᵀx))."),
    "squared-gradient": later(
        "The error is multiplied by h(1 − h), as for the squared error. For the cross-entropy, sum (h − y)·x."
    ),
}
# Where J has no square and no ½ to blame.
_SLIPS_OF_OTHER_COSTS = {
    "doubled": later("A factor of 2: each step is twice as long."),
}

RIGHT_FOR_THAT_COST = Message(
    "Your J is a multiple of the one used here, and your steps follow its gradient."
)
FROM_FIRST_ROW = Message("Steps are counted from the first θ that you printed.")
COST_DIFFERS = Message("But the J that you printed is not the J of these θ. Check your cost function.")
COULD_HIDE_A_SLIP = Message("Some slips would print the same numbers.")
UNKNOWN_SLIP = Message(
    "This is none of the slips known here. Check that your code uses the same data and start."
)
TOO_FEW_DIGITS = Message("These numbers fit a right run, but they are too few or too rounded to be sure.")
UNEVEN = Message("These numbers lie on the right path, but it is not clear after which steps.")
LONGER_OR_FEWER = Message(
    "These numbers fit a right run with steps left out, and also steps that are too long."
)
NO_MATCH = Message(
    "These numbers match no run that was tried. That proves no fault: your code may use another start."
)
WHAT_TO_PRINT = Message(
    "Print the step number and all of θ, to 6 digits or more, at each of the first 10 steps."
)
ONLY_COST_FITS = Message("Your J fits a right run, but the θ that you printed does not.")
OUT_OF_TIME = Message("With this cost every step has to be made, and no match was found in the time allowed.")
SENSITIVE = Message(
    "This run is so sensitive that rounding alone changes its course, so it cannot be compared to the end."
)
GIVE_ALPHA = Message("Give the α in your code as well.")


def on_slips(slips: Iterable[str], squared: bool) -> list[Message]:
    known = SLIPS if squared else SLIPS | _SLIPS_OF_OTHER_COSTS
    return [Message(known[slip]) for slip in slips if slip in known]


def agreement(reading: Reading, alpha: float) -> Message:
    """Claims no more than was printed."""
    step = int(reading.steps[-1])
    rows = int((reading.steps > 0).sum())
    symbol = Message(SYMBOLS[reading.quantity])  # rewritten each time it is shown
    if rows == 1:
        return Message(
            "Your {symbol} is right: descent with α = {alpha} has it at step {step:,}.",
            symbol=symbol,
            alpha=short(alpha),
            step=step,
        )
    if rows == step and reading.quantity == "theta":
        return Message(
            "Your run is right: all {count:,} steps match descent with α = {alpha}.",
            count=step,
            alpha=short(alpha),
        )
    return Message(
        "Your run is right: {symbol} matches descent with α = {alpha} at {count:,} steps, "
        "up to step {step:,}.",
        symbol=symbol,
        alpha=short(alpha),
        count=rows,
        step=step,
    )


def first_difference(step: int, alpha: float) -> Message:
    return Message(
        "Step {step:,} is the first to differ from descent with α = {alpha}.", step=step, alpha=short(alpha)
    )


def other_alpha(used: float, meant: float) -> Message:
    return Message(
        "Your steps have the length for α = {used}, not {alpha}.", used=short(abs(used)), alpha=short(meant)
    )


def right_if_alpha_is(used: float) -> Message:
    return Message(
        "If the α in your code is {alpha}, the run is right. Check again with it.", alpha=short(used)
    )


def no_mean_if_alpha_is(alpha: float) -> Message:
    return Message("If it is {alpha}, then 1/m is missing.", alpha=short(alpha))


def unreadable(terms: int) -> Message:
    return Message(
        "These numbers could not be read as J, or as the {terms} parameters of this model. "
        "Check that the same features are chosen here.",
        terms=terms,
    )
