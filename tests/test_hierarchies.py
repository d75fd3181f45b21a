import networkx as nx
import numpy as np
import pytest
import tensorflow as tf

import hypkeras as hk


def names(ranking):
    return [name for name, _ in ranking]


@pytest.fixture(scope="module", params=[True, False], ids=["closed", "direct"])
def tangled(request):
    """A random hierarchy with several roots and many second parents, and networkx's copy of it."""
    random = np.random.default_rng(0)
    pairs = [(child, int(up)) for child in range(3, 80) for up in random.choice(child, 2)]
    options = {"closure": request.param, "directed": True, "reverse": False, "epochs": 0}
    return hk.embed_graph(pairs, 3, "edges", **options, verbose=0), nx.DiGraph(pairs)


def test_relatives_are_the_true_ones_and_none_comes_before_one_on_its_way(tangled):
    embedding, truth = tangled
    for ask, graph in ((embedding.ancestors, truth), (embedding.descendants, truth.reverse())):
        direct = nx.transitive_reduction(graph)
        for node, ranking in zip(embedding.nodes, ask(embedding.nodes), strict=True):
            found = names(ranking)
            assert sorted(found) == sorted(nx.descendants(graph, node))
            assert set(found[: len(direct[node])]) == set(direct[node])
            assert all(found.index(a) < found.index(b) for a, b in graph.subgraph(found).edges)
    assert embedding.ancestors(79, k=2) == embedding.ancestors(79)[:2]
    assert embedding.ancestors(79)[0][1] == embedding.distance(79, embedding.ancestors(79)[0][0])


def test_a_common_ancestor_has_no_other_below_it(tangled):
    embedding, truth = tangled
    a, b = np.random.default_rng(1).choice(embedding.nodes, size=(2, 200)).tolist()
    for first, second, found in zip(a, b, embedding.common_ancestor(a, b), strict=True):
        shared = set.intersection(*(nx.descendants(truth, one) | {one} for one in (first, second)))
        assert found in (shared or {None})
        assert not shared or not shared & nx.ancestors(truth, found)


def test_the_saved_model_gives_the_same_ancestors(tangled, tmp_path):
    embedding, _ = tangled
    embedding.model.export(tmp_path)
    served = tf.saved_model.load(tmp_path).signatures["ancestors"]
    answer = served(nodes=tf.constant(["nobody", "79", "0"]))
    expected = [str(name).encode() for name in names(embedding.ancestors(79))]
    nothing = [b""] * len(expected)
    assert answer["nodes"].numpy().tolist() == [nothing, expected, nothing]
    assert answer["known"].numpy().tolist() == [False, True, True]
    assert served(nodes=tf.constant(["0"]))["nodes"].shape == (1, 0)


def test_similar_leaves_are_siblings_and_then_cousins(taxonomy):
    found = names(taxonomy.similar_leaves("nabca", k=9))
    assert set(found[:2]) == {"nabcb", "nabcc"}
    assert set(found[2:8]) == {f"nab{uncle}{last}" for uncle in "ab" for last in "abc"}
    assert (found[8][:2], len(found[8])) == ("na", 5)
    assert len(taxonomy.similar_leaves(["nabca"], k=999)[0]) == 80


@pytest.mark.parametrize("geometry", ["hyperbolic", "euclidean"])
@pytest.mark.parametrize("directed", [False, True])
def test_a_new_child_lies_beyond_its_parent(directed, geometry):
    tree = nx.balanced_tree(3, 5)
    source = [(child, parent) for parent, child in tree.edges] if directed else tree
    embedding = hk.embed_graph(source, geometry=geometry, epochs=1, verbose=0)
    new = [(f"child {at}", 363 - 12 * at) for at in range(30)] + [("grandchild", "child 0")]
    grown = embedding.add_nodes(new)
    radius = dict(zip(grown.nodes, grown.radius, strict=True))
    assert all(radius[child] > radius[parent] for child, parent in new)


def test_a_new_inner_node_lies_between_its_parent_and_its_child(taxonomy):
    grown = taxonomy.add_nodes([("between", "na"), ("nab", "between"), ("leaf", "between")])
    radius = dict(zip(grown.nodes, grown.radius, strict=True))
    assert radius["na"] < radius["between"] < min(radius["nab"], radius["leaf"])
    assert names(grown.ancestors("nab")) == ["between", "na", "n"]


def test_the_picture_has_direct_links_and_colours_top_branches(parents):
    scene = hk.embed_graph([*parents, ("n", "top")], epochs=0, verbose=0).scene()
    drawn = {frozenset(scene.names[row] for row in edge) for edge in scene.edges(most=9999)}
    assert drawn == set(map(frozenset, [*parents, ("n", "top")]))
    expected = [name if name == "top" else name[:2] for name in scene.names]
    assert scene.labels.texts().tolist() == expected
