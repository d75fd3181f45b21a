import os
import warnings
from collections.abc import Sequence
from dataclasses import fields
from typing import Any, Self

import keras
import numpy as np
import scipy.sparse as sp
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from hypkeras.affinities import Affinities, Distance
from hypkeras.basics.keras_workarounds import on_host
from hypkeras.basics.progress import stage
from hypkeras.neighbours.distance import as_metric
from hypkeras.neighbours.precomputed import are_affinities
from hypkeras.runs.fitting import fit
from hypkeras.tsne.about import About, is_graph_embedding
from hypkeras.tsne.estimator import QUALITY_NEIGHBOURS
from hypkeras.tsne.row_keeper import RowKeeper
from hypkeras.tsne.training import Settings, plan

_TAKEN_AS_AFFINITIES = (
    "The graph's larger values belong to its closer pairs, so they are taken as affinities and not "
    'as distances. Give metric="affinity" to say so.'
)
_EXACT_IN_FLOAT32 = np.uint8, np.int8, np.uint16, np.int16, np.float16


class TSNE(RowKeeper):
    """t-SNE with scikit-learn's interface, trained by `models.TSNEModel`.

    Args:
        n_components: The dimension of the map. 1 to 3 take the fast path, and more the exact loss.
        perplexity: The effective number of neighbours. The probabilities of several are averaged.
        early_exaggeration: It holds for at most a sixth of the steps, and fades over as many.
        exaggeration: What it fades to. From 2 to 4, clusters tighten and continua stay whole.
        learning_rate: `"auto"` rises to half the number of rows as exaggeration fades, and falls
            at the end. A number is held constant, with scikit-learn's momentum and gains.
        max_iter: The number of steps. By default from 250 to 800, by the number of rows, or 1,000
            with a numeric `learning_rate`.
        n_iter_without_progress: Stop after this many steps without a lower loss.
        min_grad_norm: Stop once the gradient is this short.
        metric: `"euclidean"`, `"cosine"`, `"manhattan"` and `"poincare"` are fast. `"precomputed"`
            takes all distances or a sparse neighbour graph, and `"affinity"` a graph of weights.
            scikit-learn's others are slower.
        metric_params: Passed on to one of scikit-learn's metrics.
        init: `"auto"` is principal components, or their like for precomputed distances. Also
            `"pca"`, `"random"`, or an array `(count, n_components)` like `embedding_`.
        verbose: Show a progress bar.
        random_state: The same one gives the same map on the same CPU, on any number of threads.
        method: `"auto"` takes a grid or a tree, whichever is cheaper at each step. Also
            `"barnes_hut"` or `"exact"`.
        angle: The tree's accuracy; smaller is finer.
        n_jobs: Threads for neighbours and forces; by default all cores.
        variant: `"tsne"`, or with a Gaussian kernel `"symmetric_sne"` or `"sne"`.
        tail: t-SNE's degrees of freedom. Below 1 the tail is heavier and clusters split finer.
        geometry: `"hyperbolic"` maps into the Poincaré ball.
        curvature: For `metric="poincare"`, the input's ball has curvature `-curvature`.
        width: The kernel's width in a hyperbolic map. Wider spreads it further towards the rim.
        global_weight: How much far distances count beside the KL divergence. By default 0 in a
            flat map, and in the ball 2, or 6 if the input is hyperbolic too.

    Attributes:
        embedding_: The map as the model holds it now, `(count, n_components)`.
        kl_divergence_: At the last step.
        metric_: The name of the metric that the input was measured by.
        model_: The trained Keras model.
        history_: The logs of each epoch.

    Example:

    ```python
    rows = np.random.default_rng(0).normal(size=(300, 10))
    tsne = hk.TSNE(random_state=0).fit(rows[:250])
    placed = tsne.transform(rows[250:])
    ```
    """

    def __init__(
        self,
        n_components: int = 2,
        *,
        perplexity: float | Sequence[float] = 30.0,
        early_exaggeration: float = 12.0,
        exaggeration: float = 1.0,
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
        geometry: str = "euclidean",
        curvature: float = 1.0,
        width: float | None = None,
        global_weight: float | None = None,
    ) -> None:
        self.n_components = n_components
        self.perplexity = perplexity
        self.early_exaggeration = early_exaggeration
        self.exaggeration = exaggeration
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

    @on_host()
    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        callbacks: Sequence[keras.callbacks.Callback] | None = None,
        log_dir: str | os.PathLike | None = None,
        checkpoint_dir: str | os.PathLike | None = None,
    ) -> Self:
        """Make the map.

        Args:
            X: Rows `(count, columns)`, dense or sparse, what `read_vectors` gives, a
                `GraphEmbedding`, or `Affinities`.
            y: Labels, for pictures and evaluation, never for training.
            callbacks: For the model's `fit`, in epochs of 50 steps.
            log_dir: Where to write for TensorBoard.
            checkpoint_dir: Where to keep a checkpoint, and to go on from if there is one.
        """
        data, distance = self._read(X, reset=True)
        about = About.of(X, y)
        with stage("Finding neighbours", self.verbose):
            planned = plan(data, distance, self.training_settings(), self._seed())
        self.history_ = fit(
            planned,
            verbose=self.verbose,
            log_dir=log_dir,
            checkpoint_dir=checkpoint_dir,
            callbacks=callbacks,
            labels=about.labels,
            # A function is known only by what it does.
            job={
                **self._job(data),
                "init": self.init,
                "metric": callable(self.metric) and planned.affinities.packed.data,
            },
        )
        self.model_ = planned.model
        self.kl_divergence_ = self.history_[-1]["loss"]
        self.n_iter_ = int(self.model_.optimizer.iterations)
        self.learning_rate_ = planned.rate
        self.neighbours_ = planned.affinities.nearest(QUALITY_NEIGHBOURS)
        self.metric_ = distance.metric if isinstance(distance.metric, str) else None
        del planned  # its affinities are large, and the rows are about to be copied
        self._describe(about)
        self._remember(data, distance)
        return self

    @property
    def _threads(self) -> int:
        return self.training_settings().threads

    def training_settings(self) -> Settings:
        """The parameters that decide training, checked."""
        return Settings(**{one.name: getattr(self, one.name) for one in fields(Settings)})

    def flat_twin(self) -> Self:
        return super().flat_twin().set_params(width=None)

    @property
    def _positions(self) -> np.ndarray:
        return self.model_.embedding.table.numpy()

    @_positions.setter
    def _positions(self, positions: np.ndarray) -> None:
        self.model_.embedding.table.assign(positions)

    def _distance(self) -> Distance:
        return Distance(self.metric, self.curvature, self.metric_params or {})

    def _read(self, X: Any, reset: bool) -> tuple[Any, Distance]:
        distance = self._distance()
        X = self._numbers(X, reset)
        if isinstance(X, Affinities):
            X, distance = sp.csr_array(X.conditional), Distance("affinity")
        elif self.metric == "precomputed" and reset and are_affinities(X):
            warnings.warn(_TAKEN_AS_AFFINITIES, stacklevel=4)
            distance = Distance("affinity")
        elif not reset and getattr(self, "metric_", None) == "affinity":
            distance = Distance("affinity")
        if is_graph_embedding(X):  # its tangent vectors lose no precision near the rim
            if distance not in (Distance("euclidean"), Distance("poincare")):
                raise ValueError("A graph embedding brings its own metric: leave that unset.")
            distance = Distance(X.model.space.tangent_metric)
            X = X.tangent
        is_narrow = getattr(X, "dtype", None) in _EXACT_IN_FLOAT32
        data = validate_data(
            self,
            X,
            reset=reset,
            accept_sparse="csr",
            dtype=[np.float32] if is_narrow else [np.float64, np.float32],
            ensure_all_finite=False,  # the metric's own check names the row
        )
        return sp.csr_array(data) if sp.issparse(data) else data, distance

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        takes_distances = as_metric(self.metric).takes_distances
        tags.input_tags.pairwise = takes_distances
        tags.input_tags.positive_only = takes_distances
        tags.input_tags.sparse = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags
