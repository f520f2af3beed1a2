"""Ways to go downhill. A new one is one module and one entry here."""

from ml_explorer.maths.optimisers.adagrad import ADAGRAD
from ml_explorer.maths.optimisers.adam import ADAM
from ml_explorer.maths.optimisers.batch import BATCH
from ml_explorer.maths.optimisers.momentum import MOMENTUM
from ml_explorer.maths.optimisers.one_at_a_time import ONE_AT_A_TIME
from ml_explorer.maths.optimisers.rmsprop import RMSPROP
from ml_explorer.maths.optimisers.stochastic import MINI_BATCH, STOCHASTIC

OPTIMISERS = {
    optimiser.name: optimiser
    for optimiser in (BATCH, STOCHASTIC, MINI_BATCH, MOMENTUM, ADAGRAD, RMSPROP, ADAM, ONE_AT_A_TIME)
}
