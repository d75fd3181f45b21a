"""What `method="auto"` chooses, and that nothing the user says is overruled."""

import networkx as nx
import pandas as pd
import pytest

import hypkeras as hk


def embed(source, **options):
    return hk.embed_graph(source, **{"epochs": 0, "verbose": 0, **options})


def arcs(embedding):
    nodes = embedding.nodes
    return {(nodes[a], nodes[b]) for a, b in zip(*embedding.graph.adjacency.nonzero(), strict=True)}


def closed(pairs):
    return set(nx.transitive_closure_dag(nx.DiGraph(pairs)).edges)


def turned(pairs):
    return [pair[::-1] for pair in pairs]


def written(folder, header, pairs):
    lines = [header] * bool(header) + [",".join(pair) for pair in pairs]
    (folder / "edges.csv").write_text("\n".join(lines))
    return folder / "edges.csv"


@pytest.mark.parametrize(
    ("header", "is_turned", "options"),
    [
        ("child,parent", False, {}),
        ("parent,child", True, {}),
        ("parent,child", True, {"reverse": True}),
        ("", False, {}),
        ("", True, {}),
        ("", True, {"reverse": True}),
        ("source,target", True, {"closure": True}),
        ("", False, {"directed": True}),
        ("child,parent", False, {"method": "edges"}),
    ],
)
@pytest.mark.parametrize("read", [str, hk.read_graph], ids=["path", "graph"])
def test_a_hierarchy_is_closed_the_right_way_up(
    two_parents, header, is_turned, options, read, tmp_path
):
    pairs = two_parents if header.count("parent") else two_parents[:130]
    path = written(tmp_path, header, turned(pairs) if is_turned else pairs)
    embedding = embed(read(path), **options)
    assert embedding.settings.method == "edges"
    assert arcs(embedding) == closed(pairs)


def test_objects_are_recognised_as_files_are(parents):
    frame = pd.DataFrame(turned(parents), columns=["Parent", "Child"])
    for source in (frame, parents, list(closed(parents)), nx.DiGraph(turned(parents))):
        assert arcs(embed(source)) == closed(parents)


def citations():
    return [(max(edge), min(edge)) for edge in nx.powerlaw_cluster_graph(300, 3, 0.5, seed=0).edges]


@pytest.mark.parametrize(
    ("source", "method"),
    [
        (nx.balanced_tree(3, 3), "edges"),
        (list(nx.balanced_tree(3, 3).edges), "edges"),
        (nx.path_graph(9), "edges"),
        (nx.karate_club_graph(), "walks"),
        (citations(), "walks"),
        (nx.DiGraph(citations()), "walks"),
        (nx.DiGraph((user, f"item {user % at}") for user in range(99) for at in (5, 7)), "walks"),
    ],
)
def test_other_graphs_are_no_hierarchies(source, method):
    embedding = embed(source)
    assert (embedding.settings.method, embedding.settings.closure) == (method, False)
    with pytest.raises(ValueError, match="needs a hierarchy"):
        embedding.ancestors(1)


def test_an_explicit_argument_wins(parents, tmp_path):
    path = written(tmp_path, "child,parent", parents)
    both_ways = {*parents, *turned(parents)}
    assert arcs(embed(path, method="walks")) == arcs(embed(path, directed=False)) == both_ways
    assert arcs(embed(path, closure=False)) == set(parents)
    assert arcs(embed(path, method="edges", directed=True)) == set(parents)
    assert arcs(embed(path, reverse=True)) == closed(turned(parents))
    assert arcs(embed(turned(parents), reverse=False, directed=True)) == closed(turned(parents))
    assert embed(path, p=2).settings.method == "walks"


def test_a_start_keeps_its_method(parents, taxonomy):
    assert arcs(embed(parents, dim=5, start=taxonomy)) == closed(parents)
    assert embed(parents, start=embed(parents, method="links")).settings.method == "links"


def test_a_cycle_under_a_hierarchys_header_is_named_with_a_way_out(tmp_path):
    path = written(tmp_path, "child,parent", ["ab", "bc", "ca"])
    with pytest.raises(ValueError, match=r"'a' -> 'b' -> 'c' -> 'a'.*directed=False"):
        embed(path)
    assert embed(path, directed=False).settings.method == "walks"


def test_the_run_says_what_it_chose_and_keeps_that(parents, tmp_path, capsys):
    embed(written(tmp_path, "child,parent", parents), verbose=1).save(tmp_path / "run")
    said = "Method 'edges', with the closure: its header shows a hierarchy"
    assert said in capsys.readouterr().err
    assert hk.load(tmp_path / "run").settings.describe() == said


def test_new_edges_are_read_as_the_first_were_unless_they_have_a_header(parents):
    embedding = embed(turned(parents))
    titled = pd.DataFrame({"child": ["new"], "parent": ["nab"]})
    for edges in ([("nab", "new")], titled):
        assert embedding.add_nodes(edges).ancestors("new")[0][0] == "nab"
    with pytest.raises(ValueError, match="'new' above 'nab'"):
        embedding.add_nodes([("new", "nab")])
