"""Map handwritten digits with the Keras parts alone, and export a model that places new ones."""

from argparse import ArgumentParser
from pathlib import Path

from sklearn.datasets import load_digits

import hypkeras as hk

parser = ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path, help="a new folder")
(folder := parser.parse_args().folder).mkdir(parents=True)

pixels, digits = load_digits(return_X_y=True)
steps = hk.data.map_steps(hk.affinities.affinities(pixels, perplexity=30), steps=50)
exaggeration = hk.optimizers.Phases(steps=[50, 100], values=[12, 1])
model = hk.models.TSNEModel(len(pixels), exaggeration=exaggeration, seed=0)
model.compile(hk.optimizers.GainsMomentum(learning_rate=100.0), hk.losses.KLDivergence())
board = hk.callbacks.EmbeddingBoard(folder / "logs", digits)
model.fit(steps, epochs=8, callbacks=[board], shuffle=False)

model.remember(pixels)
model.save(folder / "model.keras")
model.export(folder / "saved_model")
print(hk.evaluation.map_quality(pixels, model.points).overall)
