import json
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
import tensorflow as tf
from numpy.testing import assert_allclose

import hypkeras as hk
from hypkeras_cli.main import main

GROUP = np.arange(400) // 50


@pytest.fixture(scope="module")
def words():
    """Eight groups of nodes, each fond of its own words."""
    rates = np.full((400, 200), 0.02) + 0.12 * (np.arange(200) // 25 == GROUP[:, None])
    return sp.csr_array(np.random.default_rng(0).poisson(rates))


@pytest.fixture(scope="module")
def groups():
    return hk.as_graph(nx.planted_partition_graph(8, 50, 0.05, 0.003, seed=0))


@pytest.fixture(scope="module")
def network(groups, words):
    return hk.embed_graph(groups, dim=8, features=words, verbose=0)


@pytest.fixture(scope="module")
def catalogue():
    """60 categories of 25 items. Half of the columns are loud noise that training must mute."""
    random = np.random.default_rng(0)
    centres = random.normal(size=(60, 24))

    def items(parents):
        signal = centres[parents] + 1.2 * random.normal(size=(len(parents), 24))
        return np.hstack([signal, random.normal(size=(len(parents), 24))])

    parents, new_parents = np.arange(1500) % 60, np.arange(600) % 60
    edges = [(f"item {at}", f"kind {parent}") for at, parent in enumerate(parents)]
    edges += [(f"kind {at}", "all") for at in range(60)]
    names = [child for child, _ in edges] + ["all"]
    table = pd.DataFrame(items(np.append(parents, np.arange(61) % 60)), index=names).add_prefix("x")
    embedding = hk.embed_graph(edges, dim=4, features=table, verbose=0)
    new = pd.DataFrame(items(new_parents)).add_prefix("x")
    return embedding, new, np.array([f"kind {at}" for at in new_parents]), edges, table


def first_answers(rankings):
    return map(np.array, zip(*(ranking[0] for ranking in rankings), strict=True))


def test_features_and_edges_together_beat_either(network, groups, words):
    def f1(vectors):
        return hk.evaluation.classification(vectors, GROUP, repeats=2)["micro_f1"]

    edges_alone = hk.embed_graph(groups, dim=8, verbose=0).tangent
    assert f1(network.tangent) > max(f1(edges_alone), f1(words.toarray())) + 0.05


def test_training_fits_the_edges_better_than_the_start(network, groups, words):
    start = hk.embed_graph(groups, dim=8, features=words, epochs=0, verbose=0)
    before, after = (
        hk.evaluation.reconstruction(one.points, groups.adjacency)["map"]
        for one in (start, network)
    )
    assert after > before + 0.01


def test_features_that_say_nothing_do_little_harm(groups):
    noise = np.random.default_rng(0).normal(size=(400, 50))
    with_noise, without = (
        hk.evaluation.classification(
            hk.embed_graph(groups, 8, features=one, verbose=0).tangent, GROUP
        )
        for one in (noise, None)
    )
    assert with_noise["micro_f1"] > without["micro_f1"] - 0.05


def test_an_item_without_edges_lands_in_its_group(network, groups, words):
    typical = 1.0 * (np.arange(200) // 25 == np.arange(8)[:, None])
    found, _ = first_answers(network.nearest_to(network.transform(typical)))
    assert GROUP[found].tolist() == list(range(8))
    lone = np.flatnonzero(groups.degree == 0)
    assert_allclose(network.transform(words[lone]), network.points[lone], atol=1e-4)
    assert_allclose(network.transform(words.toarray()), network.transform(words), atol=1e-4)


def test_suggested_parents_are_right_as_often_as_they_claim(catalogue):
    embedding, new, truth, edges, table = catalogue
    found, claimed = first_answers(embedding.suggest_parents(new))
    is_right = found == truth
    for some in np.array_split(np.argsort(claimed), 3):
        assert is_right[some].mean() == pytest.approx(claimed[some].mean(), abs=0.1)
    untrained = hk.embed_graph(edges, dim=4, features=table, epochs=0, verbose=0)
    assert is_right.mean() > (next(first_answers(untrained.suggest_parents(new))) == truth).mean()
    assert is_right.mean() > 0.6
    (everything,) = embedding.suggest_parents(new.iloc[0], k=9999)
    assert sum(chance for _, chance in everything) == pytest.approx(1, abs=1e-4)


def test_a_new_item_of_a_taxonomy_lies_just_beyond_its_likeliest_parent(catalogue):
    embedding, new, *_ = catalogue
    points = embedding.transform(new[:20])
    likeliest, _ = first_answers(embedding.suggest_parents(new[:20]))
    assert next(first_answers(embedding.nearest_to(points))).tolist() == likeliest.tolist()
    assert (points[:, 0] > embedding.radius[embedding.model.index.rows(likeliest)]).all()


def test_a_tiny_taxonomy_with_few_columns_in_wild_units():
    sizes = {"ant": 1, "bee": 2, "fly": 1.5, "cow": 900, "elk": 800, "yak": 850}
    edges = [(name, "big" if size > 9 else "small") for name, size in sizes.items()]
    edges += [("big", "all"), ("small", "all")]
    table = pd.DataFrame({"size": sizes | {"big": 850, "small": 1, "all": 400}})
    embedding = hk.embed_graph(edges, features=table + 1e9, verbose=0)
    found, _ = first_answers(embedding.suggest_parents(np.array([[3], [870]]) + 1e9))
    assert found.tolist() == ["small", "big"]


def test_columns_are_matched_by_title(catalogue):
    embedding, new, *_ = catalogue
    assert embedding.suggest_parents(new.iloc[:5, ::-1]) == embedding.suggest_parents(new[:5])
    with pytest.raises(ValueError, match="lacks the columns 'x3'"):
        embedding.suggest_parents(new.drop(columns="x3"))
    with pytest.raises(ValueError, match=r"the 48 columns.*Received 5"):
        embedding.transform(np.ones((1, 5)))


@pytest.mark.parametrize(
    ("index", "message"),
    [
        (list("abd"), "no row for the nodes 'c'"),
        (list("abcde"), "rows for 'e', which are not nodes"),
        (list("abcdd"), "more than one row for 'd'"),
        (range(3), "3 rows for 4 nodes, so 'd' would have none"),
        (range(6), "the rows 4, 5 would be left over"),
    ],
)
def test_wrong_rows_are_named(index, message):
    table = pd.DataFrame({"x": np.arange(len(index))}, index=index)
    with pytest.raises(ValueError, match=message):
        hk.embed_graph(nx.cycle_graph("abcd"), features=table, verbose=0)


def test_rows_in_the_wrong_order_are_found_out_and_named_rows_may_have_any(groups, words):
    order = np.random.default_rng(0).permutation(400)
    shuffled, options = groups.subgraph(order), {"dim": 8, "epochs": 0, "verbose": 0}
    with pytest.raises(ValueError, match=f"sorted by name.* {shuffled.nodes[0]}, "):
        hk.embed_graph(shuffled, features=words, **options)
    in_order = hk.embed_graph(shuffled, features=words[shuffled.nodes].toarray(), **options)
    by_name = hk.embed_graph(shuffled, features=pd.DataFrame(words.toarray()), **options)
    assert_allclose(by_name.points, in_order.points, atol=1e-4)


def test_what_features_cannot_do_is_refused(network, groups, words, club):
    for message, call in {
        "takes no `features`": lambda: hk.embed_graph(groups, 2, "paper", words),
        "from a `start`": lambda: hk.embed_graph(groups, 8, features=words, start=network),
        "needs a hierarchy": lambda: network.suggest_parents(words),
        "without features": lambda: club.transform(words),
        "NaN": lambda: network.transform(np.full((1, 200), np.nan)),
    }.items():
        with pytest.raises(ValueError, match=message):
            call()


def test_a_networks_run_places_items_without_holding_any(network, words, tmp_path):
    network.save(tmp_path / "run")
    loaded, expected = hk.load(tmp_path / "run"), network.transform(words[:9])
    assert_allclose(loaded.transform(words[:9]), expected)
    assert loaded.missing_links(0) == network.missing_links(0)
    served = tf.saved_model.load(tmp_path / "run/saved_model").signatures["transform"]
    answer = served(features=tf.constant(words[:9].toarray(), tf.float32))
    assert_allclose(answer["direction"], expected[:, 1:], atol=1e-4)
    with pytest.raises(ValueError, match="does not hold its features"):
        hk.evaluate(loaded, tasks=["links"])
    assert hk.evaluate(loaded, tasks=["links"], data=words).equals(
        hk.evaluate(network, tasks=["links"])
    )


def test_parents_from_a_shell_a_copy_and_a_saved_model(catalogue, tmp_path, monkeypatch, capsys):
    embedding, new, _, edges, table = catalogue
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(edges, columns=["child", "parent"]).to_csv("edges.csv", index=False)
    table.to_csv("features.csv")
    new[:2].set_axis(["first", "second"]).to_csv("new.csv")
    assert (
        main(["embed", "edges.csv", "-o", "run", "--dim", "4", "--features", "features.csv"]) == 0
    )
    assert main(["suggest-parents", "run", "new.csv", "-k", "3", "--json"]) == 0
    expected = [name for ranking in embedding.suggest_parents(new[:2], 3) for name, _ in ranking]
    answers = json.loads(capsys.readouterr().out)
    assert [one["parent"] for one in answers] == expected
    assert answers[3]["item"] == "second"
    pickle.loads(pickle.dumps(embedding)).model.export("copy")
    for folder in ("run/saved_model", "copy"):
        served = tf.saved_model.load(folder).signatures["suggest_parents"]
        answer = served(features=tf.constant(new[:2], tf.float32), k=tf.constant(3))
        assert [name.decode() for name in answer["nodes"].numpy().ravel()] == expected
        chances = [one["probability"] for one in answers]
        assert_allclose(np.ravel(answer["probability"]), chances, atol=1e-3)
