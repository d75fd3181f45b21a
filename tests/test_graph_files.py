import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse as sp

import hypkeras as hk
from tests.reading import edges

PATH = {("a", "b"): 1.5, ("b", "c"): 2}


@pytest.mark.parametrize(
    "text",
    [
        "a b 1.5\nb   c 2",
        "a\tb\t1.5\r\nb\tc\t2\r\n",
        "\ufeffsource,target,weight\ra,b,1.5\rb,c,2\r",
        "Source;Target;Weight\n\na;b;1,5\n;;\nb;c;2\n",
        '"a", "b", "1.5"\n"b", "c", "2"\n',
        "# a note\n% another\na b 1.5\n# more\nb c 2\n",
        "#source target weight\na b 1.5\nb c 2\n",
        "Friends in 2020,,\n,,\nfrom,to,weight\na,b,1.5\nb,c,2\n",
        "Id,TARGET,SOURCE,Type,timestamp,Weight\n1,b,a,Undirected,99,1.5\n2,c,b,Undirected,98,2\n",
        "protein1 protein2 fusion combined_score\na b 0 1.5\nb c 7 2\n",
        ",source,target,weight\n0,a,b,1.5\n1,b,c,2\n",
        "a b {'weight': 1.5}\nb c {'weight': 2}\n",
        '*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n*Arcs\n*Edges\n1 2 1.5\n2 3 2\n',
        'graph [ node [ id 1 label "a" ] node [ id 2 label "b" ] node [ id 3 label "c" ]\n'
        "edge [ source 1 target 2 value 1 ] edge [ source 1 target 2 value 0.5 ]\n"
        "edge [ source 2 target 3 value 2 ] ]",
        '<gexf xmlns="http://www.gephi.org/gexf" version="1.0"><graph><nodes>'
        '<node id="0" label="a"/><node id="1" label="b"/><node id="2" label="c"/></nodes><edges>'
        '<edge id="0" source="0" target="1" weight="1.5"/>'
        '<edge id="1" source="1" target="2" weight="2"/></edges></graph></gexf>',
    ],
)
@pytest.mark.parametrize("name", ["graph", "graph.csv.gz"])
def test_text_as_people_save_it(read, text, name):
    assert edges(read(text, name)) == PATH


@pytest.mark.parametrize("write", [nx.write_gml, nx.write_graphml, nx.write_gexf, nx.write_pajek])
@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_what_networkx_writes(write, kind, tmp_path):
    write(kind([(*ends, {"weight": weight}) for ends, weight in PATH.items()]), tmp_path / "graph")
    graph = hk.read_graph(tmp_path / "graph")
    assert (edges(graph), graph.directed) == (PATH, kind is nx.DiGraph)


def test_matrices_and_parquet(tmp_path):
    matrix = sp.csr_array([[0, 1.5, 0], [1.5, 0, 2], [0, 2, 0]])
    scipy.io.mmwrite(tmp_path / "a.mtx", matrix)
    scipy.io.savemat(tmp_path / "a.mat", {"network": matrix, "group": sp.eye_array(3).tocsc()})
    sp.save_npz(tmp_path / "a.npz", matrix)
    pd.DataFrame({"src": [0, 1], "dst": [1, 2], "weight": [1.5, 2]}).to_parquet(tmp_path / "a.pq")
    for path in tmp_path.iterdir():
        np.testing.assert_array_equal(hk.read_graph(path).adjacency.toarray(), matrix.toarray())


def test_a_matrix_whose_rows_and_columns_are_named_a_little_differently(read):
    rows = "a,0,1.5,0\nb,1.5,0,2\nc,0,2,0\n"
    assert edges(read(",A,B,C\n" + rows)) == PATH
    with pytest.raises(ValueError, match="'c', 'see' name only a row or only a column"):
        read(",a,b,see\n" + rows)


def test_names_survive_exactly(read):
    names = ["007", "1e3", "NA", "null", "Zoë", "12345678901234567890", "Smith, J. R."]
    assert read("".join(f'"{name}",7\n' for name in names)).nodes == [*names, "7"]
    assert read(f"1 {10**12}\n").nodes == [1, 10**12]


def test_banners_are_believed(read):
    assert read(
        "# Directed graph (each unordered pair once)\n# FromNodeId\tToNodeId\n1\t2\n"
    ).directed
    assert edges(read("% asym unweighted\n% 2 3 3\n1 2 1 999\n3 2 1 998\n")) == {
        (1, 2): 1,
        (3, 2): 1,
    }


def test_a_titled_id_or_time_is_no_weight(read):
    assert not read("source,target,timestamp,id\na,b,1700000000,5\n").weighted
    assert read("a b 1700000000\nb c 1700000500\n").report["ignored"] == [3]


def test_options_settle_what_the_file_leaves_open(read):
    text = "w1,left,right\n1.5,a,b\n2,b,c\n"
    assert edges(read(text, source="left", target="right", weight="w1")) == PATH
    assert edges(read("1 2 3\n2 3\n4\n", format="adjlist")) == {(1, 2): 1, (1, 3): 1, (2, 3): 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("source,target\n", "empty"),
        ("1 2 3\n2 3\n", "Line 2.*--format adjlist"),
        ("1 2 3\n2 1 3\n3 1 2\n", "weights, or each row may list"),
        ("x,y,z\na,b,c\nd,e,f\nNew,Old,Used\n", "--source and --target"),
        ("target,weight\na,1.5\nb,2\n", "--source and --target"),
        ("a,b,1\nb,c,-2\n", "Line 2.*negative"),
        ("source,target,weight\na,b,1\nb,c,\n", "Line 3.*missing"),
        ("source,target\na,b\n,c\n", "Line 3.*both a source and a target"),
        ('a,b\n"b,c\n', "Line 2.*quotes"),
        ("a\tb\t1,200\n", "decimals or thousands"),
        ("Zoë,b\n".encode("cp1252"), "UTF-8"),
        (f"%%MatrixMarket matrix coordinate pattern general\n{10**12} {10**12} 1\n1 2\n", "up to"),
    ],
)
def test_an_ambiguous_or_bad_file_gets_its_cause(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("name", "nodes", "count"),
    [
        ("karate/karate.gml", 34, 78),
        ("polblogs/polblogs.gml", 1490, 16_715),
        ("cora/cora_edgelist.txt", 2708, 5278),
        ("blogcatalog/blogcatalog.mat", 10_312, 333_983),
        ("blogcatalog/bc_adjlist.txt.gz", 10_312, 333_983),
        ("wordnet_nouns/noun_hypernyms.tsv.gz", 82_115, 84_427),
    ],
)
def test_public_graphs_have_their_published_sizes(shared, name, nodes, count):
    graph = hk.read_graph(shared.GRAPHS / name, directed=False)
    assert (len(graph.nodes), graph.edge_count) == (nodes, count)


def test_a_link_to_an_undeclared_node_is_named(tmp_path):
    document = {"nodes": [{"id": "a"}, {"id": "b"}], "links": [{"source": "a", "target": "c"}]}
    (tmp_path / "graph.json").write_text(json.dumps(document))
    with pytest.raises(ValueError, match="name 'c', which are not among its nodes"):
        hk.read_graph(tmp_path / "graph.json")
