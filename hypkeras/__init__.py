"""Hyperbolic graph embeddings and t-SNE, as ordinary and fast Keras models."""

from hypkeras import (
    affinities,
    callbacks,
    data,
    evaluation,
    geometry,
    layers,
    losses,
    models,
    optimizers,
    plots,
)
from hypkeras.embed import embed_graph
from hypkeras.embedding import GraphEmbedding
from hypkeras.estimators import TSNE, ParametricTSNE, map_anndata
from hypkeras.files.graph_file import as_graph, read_graph
from hypkeras.files.vector_file import read_vectors
from hypkeras.graphs.graph import Graph
from hypkeras.loading import load
from hypkeras.report import evaluate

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
