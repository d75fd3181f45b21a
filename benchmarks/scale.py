"""Large inputs, each in a process of its own so that its peak memory shows."""

import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

import hypkeras as hk
from benchmarks.inputs import vectors
from benchmarks.measuring import apart, process, row, table, timed


def write_scale_free(path, nodes, edges):
    """Chung and Lu's model with a degree exponent of 2.5. Every node begins an edge."""
    random = np.random.default_rng(0)
    ends = (nodes * random.random((2, edges)) ** 3).astype(int)
    ends[0, :nodes] = np.arange(nodes)
    source, target = random.permutation(nodes)[ends]
    pyarrow.csv.write_csv(pa.table({"source": source, "target": target}), path)


def embed_star(leaves):
    edges = np.column_stack([np.zeros(leaves, int), np.arange(1, leaves + 1)])
    return timed(hk.embed_graph, edges, 16, p=0.5, q=2, epochs=1, verbose=0)[1]


def map_copies(count):
    """Copies of MNIST, each shifted by about the spread of the data."""
    data, random = vectors("mnist")[0], np.random.default_rng(0)
    shifts = random.normal(0, data.std(), (count // len(data) + 1, 1, 50)).astype(np.float32)
    hk.TSNE(random_state=0).fit(data[:10_000])  # loads the compiled loops
    return timed(hk.TSNE(random_state=0).fit, (data + shifts).reshape(-1, 50)[:count])[1]


def graphs():
    table("File to run folder, 16 dimensions", "Seconds", "Peak GB")
    for nodes in (300_000, 3_000_000):
        with tempfile.TemporaryDirectory() as folder:
            write_scale_free(path := Path(folder) / "edges.csv", nodes, 10 * nodes)
            command = "hypkeras_cli", "embed", path, "-o", Path(folder) / "run", "--dim", 16
            row(f"{nodes:,} nodes, {10 * nodes:,} edges", *process(*command))


def star():
    table("A star of a million leaves", "Seconds", "Peak GB")
    row("one epoch of node2vec walks", *apart(embed_star, 1_000_000)[::2])


def maps():
    table("t-SNE, 50 columns", "Seconds", "Peak GB")
    for count in (70_000, 1_000_000):
        row(f"{count:,} rows", *apart(map_copies, count)[::2])


PARTS = graphs, star, maps
