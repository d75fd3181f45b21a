"""Make one small run of each kind, as in saved_models/."""

import shutil
from argparse import ArgumentParser
from pathlib import Path

import keras
import networkx as nx
import numpy as np
from sklearn.datasets import load_iris
from sklearn.feature_extraction.text import HashingVectorizer

import hypkeras as hk

parser = ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
folder = parser.parse_args().folder

for method in ("walks", "links", "paper"):
    hk.embed_graph(nx.karate_club_graph(), 3, method, labels="club").save(folder / method)
instruments = Path(__file__).with_name("instruments.csv")
hk.embed_graph(instruments).save(folder / "edges")
letters = HashingVectorizer(analyzer="char", n_features=32)
features = letters.transform(hk.read_graph(instruments).nodes)
hk.embed_graph(instruments, features=features).save(folder / "parents")
hk.embed_graph(nx.karate_club_graph(), 3, features=np.eye(34)).save(folder / "features")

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
table = hk.read_vectors(load_iris(as_frame=True).frame, scale=True)
hk.TSNE(random_state=0).fit(table).save(folder / "table", keep_rows=True)

for run in folder.iterdir():  # loading needs none of these, and they would double the size
    shutil.rmtree(run / "logs")
    (run / "embedding.png").unlink()
    (run / "embedding.html").unlink()
