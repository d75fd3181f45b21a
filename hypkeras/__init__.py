"""Hyperbolic graph embeddings and t-SNE, as ordinary and fast Keras models."""

import hypkeras.basics.backend  # noqa: F401 (it must check Keras before anything else uses it)
from hypkeras import (
    affinities,
    callbacks,
    data,
    evaluation,
    geometry,
    initializers,
    layers,
    losses,
    models,
    optimizers,
    plots,
)
from hypkeras.files.graph_file import as_graph, read_graph
from hypkeras.files.vector_file import read_vectors
from hypkeras.graph_embedding.embed import embed_graph
from hypkeras.graph_embedding.embedding import GraphEmbedding
from hypkeras.graphs.graph import Graph
from hypkeras.results import evaluate, load
from hypkeras.tsne import TSNE, ParametricTSNE, map_anndata

__all__ = [
    "TSNE",
    "Graph",
    "GraphEmbedding",
    "ParametricTSNE",
    "affinities",
    "as_graph",
    "callbacks",
    "data",
    "embed_graph",
    "evaluate",
    "evaluation",
    "geometry",
    "initializers",
    "layers",
    "load",
    "losses",
    "map_anndata",
    "models",
    "optimizers",
    "plots",
    "read_graph",
    "read_vectors",
]
