"""`embed_graph`: from edges to a trained embedding in one call."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import keras

from hypkeras.basics.labels import Labels
from hypkeras.basics.names import NodeIndex
from hypkeras.basics.progress import stage
from hypkeras.callbacks import EmbeddingBoard
from hypkeras.files.label_file import graph_labels
from hypkeras.graph_embedding.choice import choose
from hypkeras.graph_embedding.embedding import GraphEmbedding
from hypkeras.graph_embedding.features.rows import for_nodes
from hypkeras.graph_embedding.features.training import FeatureJob
from hypkeras.graph_embedding.preparation import prepare, read
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graph_embedding.training import plan
from hypkeras.graphs.graph import Graph
from hypkeras.runs.fitting import fit


def embed_graph(
    graph: Any,
    dim: int = 2,
    method: str = "auto",
    features: Any = None,
    *,
    directed: bool | None = None,
    closure: bool | None = None,
    reverse: bool | None = None,
    largest_component: bool = False,
    geometry: str = "hyperbolic",
    epochs: int | None = None,
    learning_rate: float | None = None,
    p: float = 1.0,
    q: float = 1.0,
    start: GraphEmbedding | None = None,
    labels: Any = None,
    seed: int | None = 0,
    verbose: int = 1,
    log_dir: str | os.PathLike | None = None,
    checkpoint_dir: str | os.PathLike | None = None,
    callbacks: Sequence[keras.callbacks.Callback] | None = None,
) -> GraphEmbedding:
    """Train a point for each node with `model.fit`.

    Args:
        graph: A `Graph`, a networkx graph, a sparse matrix, a table or list of edges, or a path.
        dim: The dimension of the space, at least 2.
        method: `"walks"` for communities and classifiers' features, `"edges"` for a faithful
            map of a network, a tree or a hierarchy, `"links"` for the edges that are missing, or
            `"paper"` for the protocol of Chamberlain et al. `"auto"` gives a hierarchy or a tree
            `"edges"`, and any other graph `"walks"`.
        features: Numbers that describe the nodes, for `transform` and `suggest_parents`: an array
            or sparse matrix in the order of the nodes, a DataFrame indexed by name, or a file.
        directed: Whether edges run one way; by default as `graph` says. For `"edges"` they then
            run from child to ancestor.
        closure: Derive every ancestor from direct parents; by default in any hierarchy that is
            recognised as one. Implies `directed`.
        reverse: The edges run from parent to child; by default as the header or the shape says.
            Implies `directed`.
        largest_component: Drop the nodes outside the largest connected component.
        geometry: `"euclidean"` trains the same model in flat space, as a baseline.
        epochs: At most 30 by default, by the method and the graph; `"walks"` stops when its loss
            levels off. 0 gives the initialisation alone.
        learning_rate: The first rate, which later falls. By default it follows from the graph.
        p: node2vec's return parameter.
        q: node2vec's in-out parameter.
        start: An embedding of an earlier state of the graph, to go on training from.
        labels: For pictures and evaluation, never for training: a node attribute's name, a file,
            a mapping by name, or a sequence in the order of the nodes.
        seed: The same seed gives the same points on the same CPU.
        verbose: 0 hides what was read and the progress bar.
        log_dir: Where to write for TensorBoard.
        checkpoint_dir: Where to keep a checkpoint, and to go on from if there is one.
        callbacks: For `fit`. A `LearningRateScheduler` takes the place of the falling rate.

    Example:

    ```python
    embedding = hk.embed_graph(nx.les_miserables_graph(), dim=8, epochs=2, verbose=0)
    print(embedding.nearest("Valjean", k=3))
    ```
    """
    asked = Settings(
        method=method,
        dim=dim,
        geometry=geometry,
        epochs=epochs,
        learning_rate=learning_rate,
        p=p,
        q=q,
        seed=seed,
        closure=closure,
        reverse=reverse,
        largest_component=largest_component,
    )
    with stage("Preparing the graph", verbose):
        given = read(graph, asked, directed)
        choice = choose(given, asked, directed, start)
        settings, prepared = choice.settings, prepare(given, choice)
    if labels is not None:  # those in row order follow the graph as it was given
        is_read, labels = isinstance(labels, Labels), graph_labels(labels, given)
        if prepared.nodes is not given.nodes:
            labels = labels.take(NodeIndex(given.nodes).rows(prepared.nodes)).in_use()
        if verbose and labels.unknown and not is_read:
            print(f"Read {labels.describe()}.", file=sys.stderr)
    # Whoever made a `Graph` has seen what it holds.
    if verbose and not (isinstance(graph, Graph) and graph.describe() == prepared.describe()):
        print(f"Embedding {prepared.describe()}.", file=sys.stderr)
    if verbose and settings.reason:
        print(f"{settings.describe()}.", file=sys.stderr)
    feature_job = None
    if features is not None:
        with stage("Preparing the features", verbose):
            feature_job = FeatureJob(prepared, settings, for_nodes(features, given, prepared))
    del given  # training needs its memory

    adjacency = prepared.adjacency
    run = partial(
        fit,
        verbose=verbose,
        log_dir=log_dir,
        checkpoint_dir=checkpoint_dir,
        callbacks=callbacks,
        labels=labels,
        job={
            **vars(replace(settings, reason="")),
            "graph": (adjacency.indptr, adjacency.indices, adjacency.data),
            "start": start and start.points,
            "features": feature_job and feature_job.projected,
        },
    )
    if feature_job is not None and feature_job.hops:
        if start is not None:
            raise ValueError("Points that come from `features` cannot go on from a `start`.")
        model, history, encoder = feature_job.train_points(run)
        if log_dir is not None:  # there was no table to draw until now
            EmbeddingBoard(log_dir, labels).replay(model, history=[])
        return GraphEmbedding(model, prepared, settings, labels, history, encoder=encoder)
    with stage("Initialising", verbose):
        planned = plan(prepared, settings, earlier=None if start is None else start.model)
    history = run(planned)
    parents = None if feature_job is None else feature_job.train_parents(verbose)
    return GraphEmbedding(planned.model, prepared, settings, labels, history, encoder=parents)
