"""Keras optimizers that respect curvature and touch only a batch's rows."""

from hypkeras.optimizers.polar_sgd import PolarSGD
from hypkeras.optimizers.riemannian_adagrad import RiemannianAdagrad
from hypkeras.optimizers.riemannian_sgd import RiemannianSGD

__all__ = ["PolarSGD", "RiemannianAdagrad", "RiemannianSGD"]
