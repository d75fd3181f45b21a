"""The public data sets, which live beside the checkout. docs/data.md gives their sources."""

import gzip
import hashlib
import os
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import scipy.sparse as sp
from sklearn.decomposition import PCA

SHARED = Path(os.environ.get("HYPKERAS_SHARED", Path(__file__).parents[2] / "shared"))
GRAPHS, VECTORS = SHARED / "data/graphs", SHARED / "data/vectors"
FASHION = Path("/usr/share/datasets/fashion-mnist")  # from Debian's dataset-fashion-mnist
CACHE = Path(tempfile.gettempdir()) / "hypkeras-benchmarks"
# Each graph's file, and the file or attribute that holds its labels.
SOURCES = {
    "karate": ("karate/karate.gml", GRAPHS / "karate/karate_labels.txt"),
    "polbooks": ("polbooks/polbooks.gml", "value"),
    "football": ("football/football.gml", "value"),
    "adjnoun": ("adjnoun/adjnoun.gml", "value"),
    "polblogs": ("polblogs/polblogs.gml", "value"),
    "cora": ("cora/cora_edgelist.txt", GRAPHS / "cora/cora_labels.txt"),
    "pubmed": ("pubmed/pubmed_edges.txt", GRAPHS / "pubmed/pubmed_labels.txt"),
    "blogcatalog": ("blogcatalog/blogcatalog.mat", "group"),
    "airport": ("airport/airport_edges.txt", None),
    "as-22july06": ("as-22july06/as-22july06.gml.gz", None),
    "grqc": ("grqc/grqc.txt.gz", None),
    "diseasome": ("diseasome/diseasome.txt.gz", None),
    "dblp": ("com_dblp/com_dblp.npz", None),
    "disease": ("disease_lp/disease_lp.edges.csv", None),
    "mammals": ("wordnet_mammals/mammal_closure.tsv", None),
    "nouns": ("wordnet_nouns/noun_closure.tsv.gz", None),
}


def check_files():
    """Name each file that is absent, or is not the one that the published figures come from."""
    for line in Path(__file__).with_name("data.sha256").read_text().splitlines():
        expected, name = line.split()
        path = SHARED / "data" / name
        if not path.exists():
            print(f"Missing: {path}")
        elif hashlib.sha256(path.read_bytes()).hexdigest() != expected:
            print(f"Its checksum differs: {path}")


@cache
def graph(name):
    """Without isolated nodes, and undirected unless it is a hierarchy."""
    import hypkeras as hk  # a worker must choose its core and its strategy first

    path = GRAPHS / SOURCES[name][0]
    if name == "dblp":
        return hk.as_graph(np.load(path)["edges"])
    whole = hk.read_graph(path, directed=name in ("mammals", "nouns"))
    return whole.subgraph(np.flatnonzero(whole.degree))


@cache
def component(name):
    return graph(name).largest_component()


def node_labels(name):
    from hypkeras.files.label_file import graph_labels

    if name == "dblp":
        return _largest_venues()
    return graph_labels(SOURCES[name][1], graph(name)).members.toarray()


def _largest_venues():
    """Which of the 100 largest venues each author has published in; most are in none."""
    authors, venues = np.load(GRAPHS / SOURCES["dblp"][0])["labels"].T
    largest = np.argsort(-np.bincount(venues), kind="stable")[:100]
    members = sp.csc_array((np.ones(len(authors), bool), (authors, venues)))[:, largest]
    members.resize(len(graph("dblp").nodes), len(largest))
    return members.toarray()[graph("dblp").nodes]


def images(name):
    """Rows of pixels and their classes, with the 10,000 test rows last."""
    if name == "mnist":
        with np.load(VECTORS / "mnist/mnist.npz") as stored:
            return stored["x"], stored["y"]

    def read(kind, header):
        files = (FASHION / f"{part}-{kind}-ubyte.gz" for part in ("train", "t10k"))
        parts = (gzip.decompress(file.read_bytes())[header:] for file in files)
        return np.frombuffer(b"".join(parts), np.uint8)

    return read("images-idx3", 16).reshape(-1, 784), read("labels-idx1", 8)


def vectors(name):
    """50 principal components in float32, and the classes."""
    path = VECTORS / "pbmc3k/pbmc3k.npz" if name == "pbmc3k" else CACHE / f"{name}.npz"
    if not path.exists():
        pixels, classes = images(name)
        CACHE.mkdir(exist_ok=True)
        np.savez(path, x=PCA(50).fit_transform(pixels / 255).astype(np.float32), y=classes)
    with np.load(path) as stored:
        return stored["x"], stored["y"]
