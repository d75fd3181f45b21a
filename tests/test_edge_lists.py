"""Edge lists whose header, ends or rows could be mistaken. In the texts, ` / ` breaks a line."""

# ruff: noqa: E501

import json
import shlex

import networkx as nx
import pytest

import hypkeras as hk
from hypkeras.files.refusal import AmbiguousFileError, flags
from hypkeras_cli.arguments import build_parser
from tests.reading import arcs, edges


def lines(text):
    return text.replace(" / ", "\n") + "\n"


def pairs(text):
    ends = (pair.split("-") for pair in text.split())
    return {
        tuple(int(end) if end.isdecimal() and end[0] != "0" else end for end in pair)
        for pair in ends
    }


STRING = "stringId_A,stringId_B,preferredName_A,preferredName_B,ncbiTaxonId,score,nscore,fscore"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("child,parent / 2,1.0 / 3,1.0 / 4,2.0", "2-1 3-1 4-2"),
        ("person1,person2,start,end / ann,bob,2001,2005", "ann-bob"),
        (
            "start,end,who,whom / 2001,2005,ann,bob / 2005,2007,bob,cat / 2001,2003,cat,ann",
            "ann-bob bob-cat cat-ann",
        ),
        ("child,parent,from,to / a,b,1990,1999 / b,c,1999,2004", "a-b b-c"),
        (
            "source,target / #2020,#news / #news,#art / #100days,#art",
            "#2020-#news #news-#art #100days-#art",
        ),
        (
            "node3 node4 / node4 node5 / node1 node2 / node2 node3",
            "node3-node4 node4-node5 node1-node2 node2-node3",
        ),
        ("user1,user2 / user2,user3", "user1-user2 user2-user3"),
        ("user1,user2 / user3,user4 / user4,user5", "user1-user2 user3-user4 user4-user5"),
        ("user1,user2 / ann,bob / bob,cat", "ann-bob bob-cat"),
        ("0,1 / ann,bob / bob,cat", "ann-bob bob-cat"),
        ("from,to / ann,bob / from,to / bob,cat", "ann-bob bob-cat"),
        ("0,ann,bob / 1,bob,cat", "ann-bob bob-cat"),
        ("0021 part_of 0377 / 0022 kind_of 0021", "0021-0377 0022-0021"),
        ("11 1 12 / 12 2 13 / 13 1 14 / 14 2 11", "11-12 12-13 13-14 14-11"),
        ("head\trelation\ttail / a\tlikes\tb / c\tlikes\td", "a-b c-d"),
        ("a b likes / b c likes / c a hates", "a-b b-c c-a"),
        ("a -> b / c -> d", "a-b c-d"),
        ("Source,Target,Sign / a,b,1 / b,c,-1 / c,a,1", "a-b c-a"),
        ("% sym dynamic / 1 2 +1 10 / 2 3 +1 11 / 1 2 -1 12 / 3 4 +1 13", "2-3 3-4"),
        ("employee,manager / ann,bob / bob,cat", "ann-bob bob-cat"),
        ("to_user,from_user / bob,ann / cat,bob", "ann-bob bob-cat"),
        ("Quelle;Ziel;Gewicht / a;b;1,5 / b;c;2", "a-b b-c"),
        ("Kto;Kogo / anna;ola / ola;ewa / ewa;anna / ewa;iza", "anna-ola ola-ewa ewa-anna ewa-iza"),
        (
            "date,home,away,goals / 2020-01-02,x,y,3 / 2020-01-09,y,z,1 / 2020-01-16,z,x,3",
            "x-y y-z z-x",
        ),
        (f"{STRING} / P1,P2,A,B,9606,0.9,0,0 / P2,P3,B,C,9606,0.5,0,0", "P1-P2 P2-P3"),
        ("4 5 / 11 12 / 12 13 / 13 14 / 14 11 / 11 13", "11-12 12-13 13-14 14-11 11-13"),
        ("a,b / b,c /  / Source: a survey", "a-b b-c"),
    ],
)
def test_the_edges_are_those_that_were_meant(read, text, expected):
    assert arcs(read(lines(text))) == pairs(expected)


def test_names_that_look_alike_stay_apart_and_are_pointed_out(read):
    assert "alike, such as 'Ann', 'ANN.'" in read(lines("Ann,Bob / ANN.,Cat / Bob,Cat")).describe()


def test_sif_lists_several_neighbours(read):
    graph = read(lines("a pp b c / b pd d / lone"), "net.sif")
    assert (arcs(graph), graph.nodes[-1]) == (pairs("a-b a-c b-d"), "lone")


@pytest.mark.parametrize("gap", ["NA", "NULL", ""])
def test_a_missing_parent_makes_a_root(read, gap):
    graph = read(lines(f"child,parent / top,{gap} / other,{gap} / a,top"))
    assert (graph.nodes, arcs(graph)) == (["top", "other", "a"], {("a", "top")})


def test_na_stays_a_name_where_it_is_also_a_child(read):
    assert arcs(read(lines("child,parent / NA,world / US,NA"))) == pairs("NA-world US-NA")


@pytest.mark.parametrize(
    "text",
    [
        "% bip unweighted / 1 1 / 1 2 / 2 1 / 2 3 / 3 3",
        "user_id,item_id / 1,1 / 1,2 / 2,1 / 2,3 / 3,3",
        "userId,movieId,rating,timestamp / 1,1,4,964982703 / 1,2,3.5,964982703 / 2,1,4,964982703 / 2,3,1,964982703 / 3,3,5,964982703",
        "1::1::5::978300760 / 1::2::3::978300760 / 2::1::3::978300760 / 2::3::1::978300760 / 3::3::4::978300760",
        "*Vertices 6 3 / *Matrix / 1 1 0 / 1 0 1 / 0 0 1",
    ],
)
def test_two_sides_stay_apart_though_both_count_from_one(read, text):
    graph = read(lines(text))
    assert (len(graph.nodes), graph.edge_count) == (6, 5)
    assert list(graph.attributes["bipartite"].values()) == [0, 0, 0, 1, 1, 1]


def test_one_kind_under_two_titles_is_one_side(read):
    assert read(lines("user_id,friend_id / 1,2 / 2,3")).nodes == [1, 2, 3]
    assert hk.as_graph([(1, 1), (1, 2)], bipartite=True).nodes == ["left:1", "right:1", "right:2"]


def test_every_line_is_accounted_for(read):
    text = "# note / Friends in 2020 / source,target,sign /  / a,b,1 / b,b,1 / b,c,-1 / source,target,sign / b,a,1"
    with pytest.warns(UserWarning, match="skipped 1 negative or removed row"):
        graph = read(lines(text))
    report = graph.report
    counted = sum(report["skipped"].values()) + report["self_loops"] + report["repeats"]
    assert counted + graph.edge_count + 1 == len(text.split(" / "))
    assert "skipped 1 blank line, 1 comment line, 1 title line" in graph.describe()


# Each text, and the edges of each of its readings.
DOUBTFUL = {
    "eel,owl / ann,bob / bob,cat / cat,ann": [
        "ann-bob bob-cat cat-ann",
        "eel-owl ann-bob bob-cat cat-ann",
    ],
    "0,7,8 / 1,8,9 / 2,9,7 / 3,7,2": ["7-8 8-9 9-7 7-2", None],
    "#news,ann / bob,ann / cat,bob": ["bob-ann cat-bob", "#news-ann bob-ann cat-bob"],
    "1 2 3 / 2 3 / 3 4 5 1": ["1-2 1-3 2-3 3-4 3-5 3-1"],
    "from,to / US,NA / US,DE / DE,NA": ["US-DE", "US-NA US-DE DE-NA"],
    "source,target / a,b / c,": ["a-b"],
    "source,target,label / a,b,1 / b,c,0": ["a-b", "a-b b-c"],
    "pupil_id,school_id / 1,2 / 2,1 / 2,3": [
        "pupil:1-school:2 pupil:2-school:1 pupil:2-school:3",
        "1-2 2-1 2-3",
    ],
    "p1,p2,r1,r2 / a,b,x,y / a,b,y,z / b,c,x,y": ["a-b b-c", "x-y y-z"],
}


@pytest.mark.parametrize("text", DOUBTFUL)
def test_each_piece_of_advice_leads_to_the_reading_that_it_names(read, text):
    with pytest.raises(AmbiguousFileError) as refusal:
        read(lines(text))
    for options, expected in zip(refusal.value.readings.values(), DOUBTFUL[text], strict=True):
        assert flags(options) in str(refusal.value)
        parsed = vars(
            build_parser().parse_args(["embed", "x", "-o", "y", *shlex.split(flags(options))])
        )
        assert all(str(parsed[name]) in (str(value), "none") for name, value in options.items())
        found = arcs(read(lines(text), **options))
        assert found == (pairs(expected) if expected else {(0, 7), (1, 8), (2, 9), (3, 7)})


def test_adjacency_lists_are_not_advised_for_names_with_spaces(read):
    with pytest.raises(ValueError, match="Quote any name") as refusal:
        read(lines("Boston Denver / New York Miami / Austin Reno / Tulsa Boise"))
    assert "adjlist" not in str(refusal.value)


TOYS = {
    ("Puzzles", "Toys"),
    ("Jigsaws", "Puzzles"),
    ("Toys > Parts", "Toys"),
    ("Cars > Parts", "Cars"),
}
NESTED = [
    {
        "name": "Toys",
        "children": [{"name": "Puzzles", "children": [{"name": "Jigsaws"}]}, {"name": "Parts"}],
    },
    {"name": "Cars", "children": [{"name": "Parts", "size": 3}]},
]


@pytest.mark.parametrize(
    "text",
    [
        lines("Toys > Puzzles > Jigsaws / Toys > Parts / Cars > Parts"),
        lines(
            "# Version 1 / 1 - Toys / 2 - Toys > Puzzles / 3 - Toys > Puzzles > Jigsaws / 4 - Toys > Parts / 5 - Cars > Parts"
        ),
        lines("id,category / 1,Toys>Puzzles>Jigsaws / 2,Toys>Parts / 3,Cars>Parts"),
        json.dumps(NESTED),
        json.dumps({"Toys": {"Puzzles": ["Jigsaws"], "Parts": {}}, "Cars": ["Parts"]}),
    ],
)
def test_a_name_may_recur_under_two_parents(read, text):
    graph = read(text)
    assert (set(edges(graph)), graph.report["hierarchy"]) == (TOYS, "its format")


def test_paths_may_hold_commas_or_take_a_column_for_each_level(read):
    assert ("Food, Drink & More", "Shop") in edges(read(lines("Shop / Shop > Food, Drink & More")))
    graph = read(lines("kingdom,class,genus / Animal,Bird,Owl / Animal,Bird,Wren / Animal,Fish,"))
    assert set(edges(graph)) == pairs("Bird-Animal Fish-Animal Owl-Bird Wren-Bird")


def test_new_paths_join_the_nodes_that_have_their_path(read):
    old = hk.embed_graph(read(lines("Toys > Parts / Cars > Parts / Toys > Dolls")), epochs=0)
    grown = old.add_nodes(read(lines("Cars > Parts > Dolls")))
    assert [name for name, _ in grown.ancestors("Cars > Parts > Dolls")] == ["Cars > Parts", "Cars"]


def test_obo_newick_and_tables_of_codes(read):
    obo = "format-version: 1.2\n\n[Term]\nid: X:1\nname: top\n\n[Term]\nid: X:2\nname: low\n"
    obo += "is_a: X:1 ! top\nrelationship: part_of X:1\n\n[Term]\nid: X:3\nis_obsolete: true\n"
    graph = read(obo)
    assert (set(edges(graph)), graph.attributes["name"]["X:2"]) == ({("X:2", "X:1")}, "low")
    assert graph.report["skipped"] == {"obsolete": 1, "part_of": 1}

    tree = nx.DiGraph(list(edges(read("(('Homo sapiens':1,Pan:1)95:2,\n(Mus,Rattus)rodents);\n"))))
    assert nx.shortest_path(tree, "Homo sapiens", "clade 1") == [
        "Homo sapiens",
        "clade 2",
        "clade 1",
    ]
    assert list(tree["Mus"]) == ["rodents"]

    for header in ("description,code,parent", "Text,Nummer,Oberbegriff"):
        graph = read(lines(f"{header} / Farming,A, / Crops,01,A / Rice,01.1,01 / Fish,03,A"))
        assert arcs(graph) == {("01", "A"), ("01.1", "01"), ("03", "A")}
        assert graph.attributes[header.split(",")[0]]["01.1"] == "Rice"
        assert "hierarchy" in graph.report
