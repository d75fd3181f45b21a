"""Use the table of a hierarchy inside another Keras model, which predicts each node's depth."""

from argparse import ArgumentParser

import keras
import numpy as np

import hypkeras as hk

parser = ArgumentParser(description=__doc__)
parser.add_argument("run", help="as written by training.taxonomy")
embedding = hk.load(parser.parse_args().run)

table = embedding.model.embedding
table.trainable = False
model = keras.Sequential([keras.Input((), dtype="int32"), table, keras.layers.Dense(16, "relu")])
model.add(keras.layers.Dense(1))
model.compile(keras.optimizers.Adam(0.02), "mean_absolute_error")

rows, depth = np.arange(len(embedding.nodes)), np.diff(embedding.graph.adjacency.indptr)
history = model.fit(rows, depth, epochs=50, verbose=0).history
print(f"Mean error in depth: {history['loss'][0]:.2f} at first, {history['loss'][-1]:.2f} at last")
