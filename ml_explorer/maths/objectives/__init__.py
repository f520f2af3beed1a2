"""What descent can minimise. A new cost of a table's rows is one module and one entry here."""

from ml_explorer.maths.objectives.absolute import ABSOLUTE
from ml_explorer.maths.objectives.huber import HUBER
from ml_explorer.maths.objectives.logistic import LOGISTIC
from ml_explorer.maths.objectives.squared import SQUARED

LOSSES = {loss.name: loss for loss in (SQUARED, ABSOLUTE, HUBER, LOGISTIC)}
