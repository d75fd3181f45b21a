"""Make one small run of each kind, as in saved_models/."""

import shutil
from argparse import ArgumentParser
from pathlib import Path

import keras
import networkx as nx
from sklearn.datasets import load_iris

import hypkeras as hk

parser = ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
folder = parser.parse_args().folder

for method in ("walks", "links", "paper"):
    hk.embed_graph(nx.karate_club_graph(), 3, method, labels="club").save(folder / method)
instruments = Path(__file__).with_name("instruments.csv")
hk.embed_graph(instruments, method="edges", closure=True).save(folder / "edges")

flowers, species = load_iris(return_X_y=True)
keras.utils.set_random_seed(0)
encoder = keras.Sequential([keras.layers.Dense(width, "tanh") for width in (16, 16)])
encoder.add(keras.layers.Dense(2))
for name, estimator in {
    "flat_map": hk.TSNE(random_state=0),
    "disk_map": hk.TSNE(geometry="hyperbolic", random_state=0),
    "parametric": hk.ParametricTSNE(encoder=encoder, epochs=30, random_state=0),
}.items():
    estimator.fit(flowers).save(folder / name, labels=species)

for run in folder.iterdir():  # loading needs none of these, and they would double the size
    shutil.rmtree(run / "logs")
    (run / "embedding.png").unlink()
    (run / "embedding.html").unlink()
