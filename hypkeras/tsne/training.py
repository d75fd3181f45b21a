"""From a table and a `TSNE`'s parameters to a model that is ready to fit."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import tensorflow as tf
from sklearn.utils import check_array

from hypkeras import geometry as geometries
from hypkeras.affinities import Affinities, Distance, affinities, landmarks
from hypkeras.affinities.probabilities import check_perplexities
from hypkeras.basics.checks import check_choice, check_count, check_positive
from hypkeras.basics.precision import far_offset
from hypkeras.basics.threads import CORES
from hypkeras.callbacks import StopWhenSettled
from hypkeras.data.map_steps import check_exact_size, map_steps
from hypkeras.forces.gradient import MOST_DIMENSIONS
from hypkeras.geometry import Space
from hypkeras.initializers import PrincipalComponents, SpectralLayout
from hypkeras.losses import KLDivergence
from hypkeras.models import TSNEModel
from hypkeras.neighbours.distance import as_metric
from hypkeras.runs.fitting import Plan
from hypkeras.tsne.schedule import Schedule, basic_steps, default_steps, default_width

# More would tear a flat data set's lineages, but a ball can hold a ball's distances.
_GLOBAL_WEIGHT = 2.0
_GLOBAL_WEIGHT_OF_HYPERBOLIC_DATA = 6.0


@dataclass(frozen=True, kw_only=True)
class Variant:
    """A member of the SNE family.

    Attributes:
        is_conditional: Whether the loss is a sum of each row's own divergence.
        rate: The default for each row, or for a conditional loss, which grows with them, in all.
    """

    is_gaussian: bool
    is_conditional: bool
    rate: float


# A Gaussian's pull grows with distance, so it needs a lower rate.
VARIANTS = {
    "tsne": Variant(is_gaussian=False, is_conditional=False, rate=1 / 2),
    "symmetric_sne": Variant(is_gaussian=True, is_conditional=False, rate=1 / 16),
    "sne": Variant(is_gaussian=True, is_conditional=True, rate=1 / 16),
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The parameters of `TSNE` that decide its training. It describes them."""

    n_components: int
    perplexity: Any
    early_exaggeration: float
    exaggeration: float
    learning_rate: float | str
    max_iter: int | None
    n_iter_without_progress: int
    min_grad_norm: float
    init: Any
    method: str
    angle: float
    n_jobs: int | None
    variant: str
    tail: float
    geometry: str
    width: float | None
    global_weight: float | None

    def __post_init__(self) -> None:
        check_choice("method", self.method, ("auto", "barnes_hut", "exact"))
        check_choice("variant", self.variant, VARIANTS)
        check_count("n_components", self.n_components, least=2 if self.space.curved else 1)
        check_positive("tail", self.tail)
        if isinstance(self.init, str):
            check_choice("init", self.init, ("auto", "pca", "random"))
        if not 0 <= self.angle <= 1:
            raise ValueError(f"`angle` must be between 0 and 1. Received: {self.angle!r}")
        if VARIANTS[self.variant].is_gaussian and self.tail != 1:
            raise ValueError(f"`tail` is for t-SNE; the kernel of {self.variant!r} is Gaussian.")
        if self.width is not None and not self.space.curved:
            raise ValueError("`width` is for hyperbolic maps; it would only rescale a flat one.")
        if self.method == "barnes_hut" and self.is_exact:
            raise ValueError("The method 'barnes_hut' takes t-SNE with `n_components` of 1 to 3.")
        if self.n_jobs == 0:
            raise ValueError("`n_jobs` must be positive, or negative to count back from all cores.")

    @property
    def space(self) -> Space:
        return geometries.get(self.geometry)

    @property
    def is_exact(self) -> bool:
        is_gaussian = VARIANTS[self.variant].is_gaussian
        return self.method == "exact" or is_gaussian or self.n_components > MOST_DIMENSIONS

    @property
    def threads(self) -> int:
        jobs = -1 if self.n_jobs is None else self.n_jobs
        return jobs if jobs > 0 else max(1, CORES + 1 + jobs)


@dataclass(kw_only=True)
class MapPlan(Plan):
    affinities: Affinities
    rate: float


def plan(data: Any, distance: Distance, settings: Settings, seed: int) -> MapPlan:
    """Every refusal comes before the slow work."""
    count = data.shape[0]
    variant = VARIANTS[settings.variant]
    if not as_metric(distance).takes_affinities:
        check_perplexities(settings.perplexity, count)
    if settings.is_exact:
        check_exact_size(count)
    schedule = _schedule(settings, count)
    width = default_width(count) if settings.space.curved else 1.0
    width = width if settings.width is None else check_positive("width", settings.width)
    global_weight = _global_weight(data, distance, settings)
    given_start = _given_start(settings, distance, count)

    found = affinities(
        data,
        perplexity=settings.perplexity,
        metric=distance,
        neighbours=count - 1 if settings.method == "exact" else None,
        seed=seed,
        threads=settings.threads,
    )
    if given_start is not None or settings.init == "random":
        start = given_start
    elif as_metric(distance).knows_far_distances(data):
        start = PrincipalComponents(data, metric=distance, width=width, seed=seed)
    else:
        start = SpectralLayout(found, width=width, seed=seed)
    model = TSNEModel(
        count,
        dim=int(settings.n_components),
        tail=math.inf if variant.is_gaussian else settings.tail,
        geometry=settings.geometry,
        width=width,
        exaggeration=schedule.exaggerations(),
        angle=float(settings.angle),
        grid=settings.method == "auto",
        seed=seed,
        global_weight=global_weight,
        initializer=start,
    )
    model.threads = settings.threads
    model.compile(
        schedule.optimizer(model.kernel),
        KLDivergence(conditional=variant.is_conditional),
        steps_per_execution=schedule.steps_per_epoch,
    )
    steps = map_steps(
        found,
        steps=schedule.steps,
        exact=settings.is_exact,
        conditional=variant.is_conditional,
        landmarks=landmarks(data, distance, seed) if global_weight else None,
    )

    def remaining_steps(first_epoch: int) -> tf.data.Dataset:
        return steps.skip(first_epoch * schedule.steps_per_epoch)

    stop = StopWhenSettled(
        after=schedule.exaggeration_ends,
        patience=settings.n_iter_without_progress,
        least_gradient=settings.min_grad_norm,
    )
    return MapPlan(
        model=model,
        data=remaining_steps,
        epochs=schedule.epochs,
        steps_per_epoch=schedule.steps_per_epoch,
        annealing=schedule.annealing(),
        affinities=found,
        rate=schedule.rate,
        callbacks=[stop],
    )


def _schedule(settings: Settings, count: int) -> Schedule:
    variant = VARIANTS[settings.variant]
    rate_is_given = settings.learning_rate != "auto"
    rate = variant.rate * (1 if variant.is_conditional else count)
    steps = settings.max_iter
    if steps is None:
        steps = default_steps(count, rate_is_given, are_cheap=not settings.is_exact)
    is_default = settings.max_iter is None and not rate_is_given
    return Schedule(
        steps=check_count("max_iter", steps),
        added_steps=steps - basic_steps(count) if is_default else 0,
        early_exaggeration=check_positive("early_exaggeration", settings.early_exaggeration),
        exaggeration=check_positive("exaggeration", settings.exaggeration),
        rate=check_positive("learning_rate", settings.learning_rate) if rate_is_given else rate,
        rate_is_given=rate_is_given,
    )


def _global_weight(data: Any, distance: Distance, settings: Settings) -> float:
    if settings.global_weight is not None:
        return settings.global_weight and check_positive("global_weight", settings.global_weight)
    metric = as_metric(distance)
    is_disk_tsne = settings.space.curved and not VARIANTS[settings.variant].is_gaussian
    if not (is_disk_tsne and metric.knows_far_distances(data)):
        return 0.0
    return _GLOBAL_WEIGHT_OF_HYPERBOLIC_DATA if metric.is_hyperbolic else _GLOBAL_WEIGHT


def _given_start(settings: Settings, distance: Distance, count: int) -> np.ndarray | None:
    """The positions that an array `init` stands for."""
    if isinstance(settings.init, str):
        if settings.init == "pca" and as_metric(distance).takes_distances:
            raise ValueError('The parameter init="pca" cannot be used with metric="precomputed".')
        return None
    given = check_array(settings.init, dtype=float, input_name="init")
    shape = count, settings.n_components
    if given.shape != shape:
        raise ValueError(f"`init` must have shape {shape}. Received: {given.shape}")
    is_constant = np.ptp(given, axis=0) == 0
    if is_constant.any():
        raise ValueError(
            f"Every point has the same value in column {is_constant.argmax()} of `init`, so no "
            "force could ever part them along that axis. Add a little noise, or use 'auto'."
        )
    if settings.space.curved:
        as_metric("poincare").check(given)
        return settings.space.from_coordinates(given).numpy()
    # A map has no origin of its own, and far from zero float32 could not hold its detail.
    return given - far_offset(given)
