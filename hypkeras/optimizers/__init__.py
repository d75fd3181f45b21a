"""Public. Keras optimizers that respect curvature and touch only a batch's rows."""

from hypkeras.optimizers.gains_momentum import GainsMomentum
from hypkeras.optimizers.phases import Phases
from hypkeras.optimizers.polar_adam import PolarAdam
from hypkeras.optimizers.polar_sgd import PolarSGD
from hypkeras.optimizers.riemannian_adagrad import RiemannianAdagrad
from hypkeras.optimizers.riemannian_sgd import RiemannianSGD

__all__ = ["GainsMomentum", "Phases", "PolarAdam", "PolarSGD", "RiemannianAdagrad", "RiemannianSGD"]
