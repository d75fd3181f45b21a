"""Faithful maps of networks and trees, missing links, hubs and communities."""

import networkx as nx
import numpy as np
from scipy.stats import spearmanr
from sklearn.metrics import normalized_mutual_info_score

import hypkeras as hk
from benchmarks import peers
from benchmarks.inputs import component, graph, node_labels
from benchmarks.measuring import apart, by_peer, row, table, timed


def embed(source, dim, method="edges", **options):
    return timed(hk.embed_graph, source, dim, method, verbose=0, **options)


def precision(embedding):
    points, adjacency = embedding.points, embedding.graph.adjacency
    return hk.evaluation.reconstruction(points, adjacency, embedding.geometry)["map"]


def routing(embedding):
    return hk.evaluation.greedy_routing(embedding.points, embedding.graph.links())


def deep_tree(levels=25, width=18):
    """A random binary tree of about 400 nodes."""
    random, level, edges = np.random.default_rng(0), [0], []
    for _ in range(levels):
        parents = random.permutation(np.repeat(level, 2))[:width].tolist()
        level = list(range(len(edges) + 1, len(edges) + 1 + len(parents)))
        edges += zip(parents, level, strict=True)
    return hk.as_graph(edges)


def faithful():
    table("Graph", "Dimensions", "Seconds", "MAP", "Untrained", "Flat", "Routing")
    embed(component("diseasome"), 2), embed(component("diseasome"), 10)  # loads the compiled loops
    sources = {name: component(name) for name in ("airport", "grqc", "diseasome", "disease")}
    sources |= {"deep tree": deep_tree(), "as-22july06": component("as-22july06")}
    for name, source in sources.items():
        for dim in (2, 3, 4, 10) if name in ("airport", "grqc") else (2, 10):
            found, seconds = embed(source, dim)
            others = (
                embed(source, dim, **one)[0] for one in ({"epochs": 0}, {"geometry": "euclidean"})
            )
            row(name, dim, seconds, precision(found), *map(precision, others), routing(found))


def wembed_precision(points, weights, adjacency):
    """The MAP of `evaluation.reconstruction`, by WEmbed's own weighted distance."""
    scale, precisions = weights ** (-1 / points.shape[1]), []
    for node in np.random.RandomState(0).permutation(len(points))[:2000]:
        far = np.linalg.norm(points - points[node], axis=1) * scale
        linked = adjacency[[node]].indices
        targets = np.sort(far[linked])
        far[linked] = far[node] = np.inf
        hits = np.arange(1, len(targets) + 1)
        precisions.append(np.mean(hits / (hits + np.sort(far).searchsorted(targets, "right"))))
    return np.mean(precisions)


def beside_wembed():
    table("Graph", "Our seconds", "MAP", "WEmbed's seconds", "MAP", "Ratio")
    embed(component("diseasome"), 10)
    for name in ("airport", "grqc"):
        source = component(name)
        found, seconds = embed(source, 10)
        points, weights, theirs = by_peer(peers.weighted_embedding, source.adjacency, 10)
        score = wembed_precision(points, weights, source.adjacency)
        row(name, seconds, precision(found), theirs, score, theirs / seconds)


def embed_dblp(method):
    source = graph("dblp")
    if method == "edges":
        found, seconds = embed(source, 10)
        return seconds, precision(found)
    training, _ = hk.evaluation.split_edges(source)
    found, seconds = embed(training.adjacency, 16, method)
    pairs, ranking = timed(found.missing_links, k=100)
    return seconds, ranking, int(sum(source.adjacency[a, b] > 0 for a, b, _ in pairs))


def large():
    table("Seconds", "MAP", "Peak GB")
    results, _, peak = apart(embed_dblp, "edges")
    row(*results, peak)


def large_links():
    table("Seconds to train", "To calibrate and rank", "Hits in the top 100", "Peak GB")
    results, _, peak = apart(embed_dblp, "links")
    row(*results, peak)


def link_scores(source, dim, method, **options):
    """Those of a model like this one that is trained without a tenth of the edges."""
    found, _ = embed(source, dim, method, **options)
    return hk.evaluate(found, tasks=["links"])[found.geometry]


def missing_links():
    table("Hits / recall", "Adamic-Adar", "links", "Untrained", "Flat", "walks, 2-D", "edges, 2-D")
    variants = [
        (16, "links", {}),
        (16, "links", {"epochs": 0}),
        (16, "links", {"geometry": "euclidean"}),
        (2, "walks", {}),
        (2, "edges", {}),
    ]
    for name in ("cora", "airport", "grqc", "pubmed", "as-22july06"):
        scores = [link_scores(component(name), *job, **options) for *job, options in variants]
        theirs = "{adamic_adar_hits_at_100:.0f} / {adamic_adar_recall_at_10:.3f}".format(
            **scores[0]
        )
        row(name, theirs, *("{hits_at_100:.0f} / {recall_at_10:.3f}".format(**s) for s in scores))


def held_out_auc(source, dim, method="auto", seed=0, **options):
    """Seconds, AUC and degree-matched AUC, for the 15% of the edges that training does not see."""
    training, held = hk.evaluation.split_edges(source, share=0.15, seed=seed)
    found, seconds = embed(training, dim, method, seed=seed, **options)
    others = (hk.evaluation.non_edges(source, held, matched, seed) for matched in (False, True))
    return seconds, *(
        hk.evaluation.link_auc(found.points, held, one, found.geometry) for one in others
    )


def link_auc():
    table("Graph", "Seconds", "AUC", "Matched", "Untrained", "Matched")
    for name in ("cora", "airport", "pubmed"):
        trained, untrained = (held_out_auc(graph(name), 16, "links", epochs=n) for n in (None, 0))
        row(name, *trained, *untrained[1:])


def hubs():
    table("Graph", "Radius with degree, 2-D", "16-D", "MAP, 16-D", "Flat")
    for name in ("airport", "cora", "blogcatalog"):
        source = component(name)
        plane, space = (embed(source, dim, "walks")[0] for dim in (2, 16))
        flat, _ = embed(source, 16, "walks", geometry="euclidean")
        correlations = (spearmanr(one.radius, source.degree).statistic for one in (plane, space))
        row(name, *correlations, precision(space), precision(flat))


def communities():
    table("NMI", "networkx's Louvain, mean of 5", "walks, 2-D", "walks, 16-D", "edges, 10-D")
    for name in ("football", "cora"):
        source, nodes = component(name), graph(name).nodes
        classes = node_labels(name).argmax(axis=1)[np.isin(nodes, source.nodes)]
        theirs = []
        for seed in range(5):
            parts = nx.community.louvain_communities(nx.Graph(source.adjacency), seed=seed)
            part_of = {node: number for number, part in enumerate(parts) for node in part}
            theirs.append([part_of[node] for node in range(len(classes))])
        ours = [
            embed(source, *job)[0].communities() for job in [(2, "walks"), (16, "walks"), (10,)]
        ]
        scores = [normalized_mutual_info_score(classes, one) for one in theirs + ours]
        row(name, np.mean(scores[:5]), *scores[5:])


PARTS = faithful, beside_wembed, large, missing_links, large_links, link_auc, hubs, communities
