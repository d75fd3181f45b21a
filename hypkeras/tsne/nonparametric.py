from __future__ import annotations

import math
import os
from collections.abc import Sequence
from functools import partial
from typing import Any, Self

import keras
import numpy as np
import scipy.sparse as sp
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from hypkeras import geometry
from hypkeras.affinities import Affinities, Distance, affinities, landmarks
from hypkeras.affinities.probabilities import check_perplexities
from hypkeras.basics.checks import check_choice, check_count, check_positive
from hypkeras.basics.threads import CORES, pieces, run_all
from hypkeras.callbacks import StopWhenSettled
from hypkeras.data.map_steps import check_exact_size, map_steps
from hypkeras.forces.gradient import MOST_DIMENSIONS
from hypkeras.initializers.maps import start
from hypkeras.losses import KLDivergence
from hypkeras.models import TSNEModel
from hypkeras.neighbours.search import (
    from_distances,
    general_search,
    is_searched_densely,
    nearest_among,
)
from hypkeras.neighbours.space import is_neighbour_graph
from hypkeras.runs.fitting import Plan, fit
from hypkeras.serving.placement import NEIGHBOURS, place, to_output
from hypkeras.tsne.estimator import MapEstimator
from hypkeras.tsne.schedule import Schedule, default_steps, default_width


class TSNE(MapEstimator):
    """t-SNE with scikit-learn's interface, trained by `models.TSNEModel`.

    docs/maps.md describes every parameter. These are the ones that scikit-learn lacks.

    Args:
        variant: `"tsne"`, or with a Gaussian kernel `"symmetric_sne"` or `"sne"`.
        tail: t-SNE's degrees of freedom. Below 1 the tail is heavier and clusters split finer.
        geometry: `"hyperbolic"` maps into the Poincaré ball.
        curvature: For `metric="poincare"`, the input's ball has curvature `-curvature`.
        width: The kernel's width in a hyperbolic map. Wider spreads it further towards the rim.
        global_weight: How much far distances count beside the KL divergence. By default 0 in a
            flat map, and in the ball 2, or 6 if the input is hyperbolic too.
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        perplexity: float | Sequence[float] = 30.0,
        early_exaggeration: float = 12.0,
        learning_rate: float | str = "auto",
        max_iter: int | None = None,
        n_iter_without_progress: int = 300,
        min_grad_norm: float = 1e-7,
        metric: Any = "euclidean",
        metric_params: dict[str, Any] | None = None,
        init: str | np.ndarray = "auto",
        verbose: int = 0,
        random_state: Any = None,
        method: str = "auto",
        angle: float = 0.7,
        n_jobs: int | None = None,
        variant: str = "tsne",
        tail: float = 1.0,
        geometry: geometry.Geometry = "euclidean",
        curvature: float = 1.0,
        width: float | None = None,
        global_weight: float | None = None,
    ) -> None:
        self.n_components = n_components
        self.perplexity = perplexity
        self.early_exaggeration = early_exaggeration
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.n_iter_without_progress = n_iter_without_progress
        self.min_grad_norm = min_grad_norm
        self.metric = metric
        self.metric_params = metric_params
        self.init = init
        self.verbose = verbose
        self.random_state = random_state
        self.method = method
        self.angle = angle
        self.n_jobs = n_jobs
        self.variant = variant
        self.tail = tail
        self.geometry = geometry
        self.curvature = curvature
        self.width = width
        self.global_weight = global_weight

    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        callbacks: Sequence[keras.callbacks.Callback] | None = None,
        log_dir: str | os.PathLike | None = None,
        checkpoint_dir: str | os.PathLike | None = None,
    ) -> Self:
        """Map the rows of `X`, or the nodes of a `GraphEmbedding`.

        Args:
            y: Labels, used only to colour the pictures in `log_dir`.
            log_dir: Where to write for TensorBoard.
            checkpoint_dir: Where to keep a checkpoint, and to go on from if there is one.
        """
        data, distance = self._read(X, reset=True)
        self.train(data, distance, log_dir, checkpoint_dir, callbacks, y)
        self._names = self._labels = self._rows = None
        if distance.metric == "precomputed":
            self.model_.remember(np.empty((data.shape[0], 0)), distance)
        elif is_searched_densely(data, distance):
            self.model_.remember(distance.dense(data), distance)
        else:
            self._rows = data.copy()
        return self

    def train(
        self,
        data: Any,
        distance: Distance,
        log_dir: str | os.PathLike | None = None,
        checkpoint_dir: str | os.PathLike | None = None,
        callbacks: Sequence[keras.callbacks.Callback] | None = None,
        labels: Any = None,
    ) -> Affinities:
        """The part of `fit` that makes the map."""
        count, seed = data.shape[0], self._seed()
        exact = self._check_parameters(count)
        schedule, every = self._schedule(count), count - 1 if self.method == "exact" else None
        found = affinities(data, self.perplexity, distance, every, seed, self._threads())
        model = self._build(count, schedule, seed, self._global_weight(data, distance))
        far = landmarks(data, distance, seed) if model.global_weight else None
        if not (isinstance(self.init, str) and self.init == "random"):
            model.embedding.table.assign(self._start(model, data, distance, found, seed))
        steps = map_steps(found, schedule.steps_per_epoch, exact, self.variant == "sne", far)
        stop = StopWhenSettled(
            schedule.exaggeration_ends, self.n_iter_without_progress, self.min_grad_norm
        )
        plan = Plan(model, lambda _: steps, schedule.steps // schedule.steps_per_epoch)
        callbacks = [stop, *(callbacks or [])]
        job = self._job(data) | {"init": self.init}
        self.history_ = fit(plan, self.verbose, log_dir, checkpoint_dir, callbacks, labels, job)
        self.model_, self.kl_divergence_ = model, self.history_[-1]["loss"]
        self.n_iter_, self.learning_rate_ = int(model.optimizer.iterations), schedule.rate
        self._keep(model.embedding.table.numpy())
        return found

    def transform(self, X: Any) -> np.ndarray:
        """Place new rows in the fixed map, each without regard to the others."""
        check_is_fitted(self)
        data, distance = self._read(X, reset=False)
        distance.check(data)
        known, k = self.model_.distance, min(NEIGHBOURS, len(self.embedding_))
        if known is not None and distance.metric != known.metric:
            raise ValueError("Give `transform` what `fit` had: both arrays, or both embeddings.")
        if distance.metric == "precomputed":
            rows, lengths = from_distances(data, k, skip_diagonal=False)
        elif known is None:
            if getattr(self, "_rows", None) is None:
                raise ValueError("A run keeps no very wide sparse rows or custom metric to search.")
            rows, lengths = general_search(self._rows, data, k, distance, self._threads())
        else:
            mapped = self.model_.memory.rows.numpy()
            rows, lengths = nearest_among(
                mapped, distance.dense(data), k, distance, self._threads()
            )
        width, lengths = self.model_.embedding.kernel.width, lengths.astype(float)
        tasks = [
            partial(place, self._positions[rows[some]], lengths[some], self.geometry, width)
            for some in pieces(len(rows), 2500)
        ]
        return to_output(np.vstack(run_all(tasks, self._threads())), self.geometry).numpy()

    def _read(self, X: Any, reset: bool) -> tuple[Any, Distance]:
        distance = Distance(self.metric, self.curvature, self.metric_params or {})
        if hasattr(X, "tangent") and hasattr(X, "graph"):  # a GraphEmbedding, at full precision
            if distance.metric not in ("euclidean", "poincare") or self.curvature != 1:
                raise ValueError("A graph embedding brings its own metric: leave that unset.")
            hyperbolic = X.geometry == "hyperbolic"
            X, distance = X.tangent, Distance("tangent" if hyperbolic else "euclidean")
        small = getattr(X, "dtype", None) in (np.uint8, np.int8, np.int16, np.uint16, np.float16)
        dtypes = [np.float32] if small else [np.float64, np.float32]
        options = {"accept_sparse": "csr", "dtype": dtypes, "ensure_all_finite": False}
        data = validate_data(self, X, reset=reset, **options)
        return sp.csr_array(data) if sp.issparse(data) else data, distance

    def _check_parameters(self, count: int) -> bool:
        """Refuse bad parameters before any slow work, and say whether the loss is the exact one."""
        check_choice("method", self.method, ("auto", "barnes_hut", "exact"))
        check_choice("variant", self.variant, ("tsne", "symmetric_sne", "sne"))
        check_choice("geometry", self.geometry, geometry.GEOMETRIES)
        check_count("n_components", self.n_components, 1 + (self.geometry == "hyperbolic"))
        check_perplexities(self.perplexity, count)
        check_positive("tail", self.tail)
        if isinstance(self.init, str):
            check_choice("init", self.init, ("auto", "pca", "random"))
            if self.init == "pca" and self.metric == "precomputed":
                raise ValueError(
                    'The parameter init="pca" cannot be used with metric="precomputed".'
                )
        if not 0 <= self.angle <= 1:
            raise ValueError(f"`angle` must be between 0 and 1. Received: {self.angle!r}")
        if self.variant != "tsne" and self.tail != 1:
            raise ValueError(f"`tail` is for t-SNE; the kernel of {self.variant!r} is Gaussian.")
        if self.width is not None and self.geometry != "hyperbolic":
            raise ValueError("`width` is for hyperbolic maps; it would only rescale a flat one.")
        fast = self.variant == "tsne" and self.n_components <= MOST_DIMENSIONS
        if self.method == "barnes_hut" and not fast:
            raise ValueError("The method 'barnes_hut' takes t-SNE with `n_components` of 1 to 3.")
        exact = self.method == "exact" or not fast
        if exact:
            check_exact_size(count)
        return exact

    def _schedule(self, count: int) -> Schedule:
        steps = default_steps(count) if self.max_iter is None else self.max_iter
        given = self.learning_rate != "auto"
        # A Gaussian's pull grows with distance, and SNE's loss is a sum over the rows.
        rate = {"tsne": count / 2, "symmetric_sne": count / 16, "sne": 1 / 16}[self.variant]
        return Schedule(
            check_count("max_iter", steps),
            check_positive("early_exaggeration", self.early_exaggeration),
            check_positive("learning_rate", self.learning_rate) if given else rate,
            given,
        )

    def _global_weight(self, data: Any, distance: Distance) -> float:
        if self.global_weight is not None:
            return self.global_weight and check_positive("global_weight", self.global_weight)
        suited = (self.geometry, self.variant) == ("hyperbolic", "tsne")
        if not suited or is_neighbour_graph(data, distance):
            return 0.0
        # More would tear a flat data set's lineages, but a ball can hold a ball's distances.
        return 6.0 if distance.metric in ("poincare", "tangent") else 2.0

    def _build(self, count: int, schedule: Schedule, seed: int, weight: float) -> TSNEModel:
        width = default_width(count) if self.geometry == "hyperbolic" else 1.0
        width = width if self.width is None else self.width
        model = TSNEModel(
            count,
            int(self.n_components),
            self.tail if self.variant == "tsne" else math.inf,
            self.geometry,
            width,
            schedule.exaggerations(),
            float(self.angle),
            grid=self.method == "auto",
            seed=seed,
            global_weight=weight,
        )
        model.threads = self._threads()
        loss = KLDivergence(conditional=self.variant == "sne")
        model.compile(
            schedule.optimizer(width, self.geometry == "hyperbolic"),
            loss,
            steps_per_execution=schedule.steps_per_epoch,
        )
        return model

    def _start(
        self, model: TSNEModel, data: Any, distance: Distance, found: Affinities, seed: int
    ) -> Any:
        if isinstance(self.init, str):
            return model.embedding.kernel.width * start(
                data, distance, found, self.n_components, seed
            )
        given = check_array(self.init, input_name="init")
        if given.shape != (shape := model.embedding.table.shape):
            raise ValueError(f"`init` must have shape {tuple(shape)}. Received: {given.shape}")
        if self.geometry == "euclidean":
            return given
        Distance("poincare").check(given)
        return Distance("poincare").coordinates(given)

    def _threads(self) -> int:
        cores = CORES
        if self.n_jobs == 0:
            raise ValueError("`n_jobs` must be positive, or negative to count back from all cores.")
        jobs = -1 if self.n_jobs is None else self.n_jobs
        return jobs if jobs > 0 else max(1, cores + 1 + jobs)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == "precomputed"
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags
