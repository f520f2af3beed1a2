"""Gradient descent. A new variant is one module and one entry here."""

from ml_explorer.maths.optimisers import batch, momentum, one_at_a_time, stochastic

VARIANTS = {
    variant.name: variant
    for variant in (
        batch.BATCH,
        stochastic.STOCHASTIC,
        stochastic.MINI_BATCH,
        momentum.MOMENTUM,
        one_at_a_time.ONE_AT_A_TIME,
    )
}
