"""Runs that a release wrote must open, and answer alike, in every later one."""

from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris

import hypkeras as hk

SAVED = Path(__file__).parents[1] / "saved_models"


def opened(name):
    folder = SAVED / name
    served = tf.saved_model.load(folder / "saved_model")
    return hk.load(folder), np.load(folder / "embedding.npz"), served


@pytest.mark.parametrize(
    "name", ["walks", "edges", "paper", "walks_v2", "edges_v2", "links_v2", "paper_v2"]
)
def test_a_graph_run(name):
    run, stored, served = opened(name)
    assert (run.settings.method, run.nodes) == (name.split("_")[0], stored["nodes"].tolist())
    assert_allclose(run.poincare, stored["poincare"], atol=1e-12)
    assert run.model.optimizer.iterations > 0
    node = run.nodes[0]
    answer = served.signatures["nearest"](nodes=tf.constant([str(node)]), k=tf.constant(3))
    assert_allclose(answer["distance"][0], [distance for _, distance in run.nearest(node, 3)])


@pytest.mark.parametrize("name", ["walks", "edges", "paper"])
def test_a_graph_run_of_version_1_takes_todays_questions_and_starts_a_new_one(name):
    run, *_ = opened(name)
    assert run.missing_links(k=1)[0][2] > 0
    assert len(run.communities()) == len(run.nodes)
    later = hk.embed_graph(run.graph, method=name, start=run, epochs=0, verbose=0)
    assert later.nearest(run.nodes[0], 1)[0][0] in dict(run.nearest(run.nodes[0], 5))


@pytest.mark.parametrize("version", ["", "_v2"])
@pytest.mark.parametrize("kind", ["flat_map", "disk_map", "parametric"])
def test_a_map_run(kind, version):
    run, stored, served = opened(kind + version)
    assert_allclose(run.embedding_, stored["points"], atol=1e-12)
    rows = load_iris().data.astype(np.float32) + 0.013
    answer = served.signatures["transform"](x=tf.constant(rows))
    assert_allclose(run.transform(rows), answer["points"], atol=1e-3)


def test_a_tables_run_that_keeps_its_rows():
    run, _, served = opened("table_v2")
    table = load_iris(as_frame=True).data + 0.013
    answer = served.signatures["transform"](x=tf.constant(table, tf.float32))
    assert_allclose(run.transform(table.iloc[:, ::-1]), answer["points"], atol=1e-3)


def test_a_taxonomys_run_with_features():
    run, _, served = opened("parents_v2")
    row = np.eye(32, dtype=np.float32)[:1]
    answer = served.signatures["suggest_parents"](features=tf.constant(row), k=tf.constant(3))
    chances = [chance for _, chance in run.suggest_parents(row, k=3)[0]]
    assert_allclose(chances, answer["probability"][0], atol=1e-4)


def test_a_networks_run_with_features():
    run, _, served = opened("features_v2")
    row = np.eye(34, dtype=np.float32)[:1]
    answer = served.signatures["transform"](features=tf.constant(row))
    assert_allclose(run.transform(row)[:, 1:], answer["direction"], atol=1e-4)
