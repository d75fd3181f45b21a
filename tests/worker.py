"""Trains each kind of model under one strategy, and prints its weights and its score."""

import json
import os

import keras
import networkx as nx
import numpy as np
import tensorflow as tf
from sklearn.datasets import make_blobs

import hypkeras as hk
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graph_embedding.training import plan

if "TF_CONFIG" in os.environ:
    strategy = tf.distribute.MultiWorkerMirroredStrategy()
else:
    halves = [tf.config.LogicalDeviceConfiguration()] * 2
    tf.config.set_logical_device_configuration(tf.config.list_physical_devices("CPU")[0], halves)
    strategy = tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"])

results = {"replicas": strategy.num_replicas_in_sync}
with strategy.scope():
    for method in ("walks", "edges", "paper"):
        found = hk.embed_graph(
            nx.karate_club_graph(), 4, method, epochs=1, learning_rate=0.1, verbose=0
        )
        results[method] = {"points": found.tangent, "loss": found.history[-1]["loss"]}
        results[method]["steps"] = found.model.optimizer.iterations.numpy().item()
    planned = plan(found.graph, Settings(method="walks", dim=4, seed=0))
    results["first_walk"] = next(planned.data(0).as_numpy_iterator())[0][0]
    rows = make_blobs(300, 8, centers=4, random_state=0)[0]
    tsne = hk.ParametricTSNE(encoder=keras.layers.Dense(2), epochs=1, random_state=0).fit(rows)
    results["parametric"] = {"points": tsne.embedding_, "loss": tsne.history_[-1]["loss"]}
print(json.dumps(results, default=np.ndarray.tolist))
