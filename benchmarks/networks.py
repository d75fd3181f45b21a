"""Faithful maps of networks and trees, missing links, hubs and communities."""

import networkx as nx
import numpy as np
import scipy.sparse as sp
from scipy.stats import spearmanr
from sklearn.metrics import normalized_mutual_info_score

import hypkeras as hk
from benchmarks.inputs import component, graph, node_labels, referee
from benchmarks.measuring import apart, row, table, timed


def embed(source, dim, method="edges", **options):
    return timed(hk.embed_graph, source, dim, method, verbose=0, **options)


def precision(embedding):
    adjacency = embedding.graph.adjacency
    if embedding.geometry == "euclidean":  # the referee measures hyperbolic distance only
        return hk.evaluation.reconstruction(embedding.points, adjacency, "euclidean")["map"]
    return referee().reconstruction(embedding.radius, embedding.direction, adjacency)["map"]


def deep_tree(levels=25, width=18):
    """A random binary tree of about 400 nodes."""
    random, level, edges = np.random.default_rng(0), [0], []
    for _ in range(levels):
        parents = random.permutation(np.repeat(level, 2))[:width].tolist()
        level = list(range(len(edges) + 1, len(edges) + 1 + len(parents)))
        edges += zip(parents, level, strict=True)
    return hk.as_graph(edges)


def faithful():
    table("Graph", "Dimensions", "Seconds", "MAP", "Of the start", "Flat", "Routing")
    embed(component("diseasome"), 2), embed(component("diseasome"), 10)  # loads the compiled loops
    sources = {name: component(name) for name in ("airport", "grqc", "diseasome", "disease")}
    sources |= {"deep tree": deep_tree(), "as-22july06": component("as-22july06")}
    for name, source in sources.items():
        for dim in (2, 3, 4, 10) if name in ("airport", "grqc") else (2, 10):
            found, seconds = embed(source, dim)
            others = (
                embed(source, dim, **one)[0] for one in ({"epochs": 0}, {"geometry": "euclidean"})
            )
            routing = referee().greedy_routing(found.radius, found.direction, source.adjacency)
            row(name, dim, seconds, precision(found), *map(precision, others), routing)


def wembed_precision(points, weights, adjacency):
    """The referee's MAP, by WEmbed's own weighted distance."""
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
    import wembed

    table("Graph", "Our seconds", "MAP", "WEmbed's seconds", "MAP", "Ratio")
    embed(component("diseasome"), 10)
    for name in ("airport", "grqc"):
        source = component(name)
        found, seconds = embed(source, 10)
        edges = np.column_stack(sp.triu(source.adjacency).nonzero()).tolist()
        options = wembed.Options()
        options.embeddingDimension = 9  # and a weight
        wembed.setSeed(0)
        peer = wembed.createEmbedder(
            wembed.graphFromEdges([wembed.Edge(*e) for e in edges]), options
        )
        theirs = timed(peer.calculateEmbedding)[1]
        points, weights = np.array(peer.getCoordinates()), np.array(peer.getWeights())
        score = wembed_precision(points, weights, source.adjacency)
        row(name, seconds, precision(found), theirs, score, theirs / seconds)


def embed_dblp(method):
    source = graph("dblp")
    if method == "edges":
        found, seconds = embed(source, 10)
        return seconds, hk.evaluation.reconstruction(found.points, source.adjacency)["map"]
    training, held = referee().hold_out(source.adjacency)
    found, seconds = embed(training, 16, method)
    pairs, ranking = timed(found.missing_links, k=100)
    return seconds, ranking, int(sum(held[a, b] > 0 for a, b, _ in pairs))


def large():
    table("Seconds", "MAP", "Peak GB")
    results, _, peak = apart(embed_dblp, "edges")
    row(*results, peak)


def large_links():
    table("Seconds to train", "To calibrate and rank", "Hits in the top 100", "Peak GB")
    results, _, peak = apart(embed_dblp, "links")
    row(*results, peak)


def top_of_list(embedding, held):
    nodes = np.flatnonzero(np.diff(held.indptr)).tolist()
    rankings = embedding.missing_links(nodes)
    suggestions = {
        node: [other for other, _ in one] for node, one in zip(nodes, rankings, strict=True)
    }
    return referee().link_ranking(embedding.missing_links(k=100), suggestions, held)


def missing_links():
    table("Hits / recall", "Adamic-Adar", "links", "Its start", "Flat", "walks, 2-D", "edges, 2-D")
    variants = [
        (16, "links", {}),
        (16, "links", {"epochs": 0}),
        (16, "links", {"geometry": "euclidean"}),
        (2, "walks", {}),
        (2, "edges", {}),
    ]
    for name in ("cora", "airport", "grqc", "pubmed", "as-22july06"):
        training, held = referee().hold_out(component(name).adjacency)
        scores = [referee().adamic_adar(training, held)]
        scores += [top_of_list(embed(training, *job, **how)[0], held) for *job, how in variants]
        row(name, *("{hits_at_100} / {recall_at_10:.3f}".format(**one) for one in scores))


def link_auc():
    table("Graph", "Seconds", "AUC", "Matched", "The start's AUC", "Matched")
    for name in ("cora", "airport", "pubmed"):
        splits = [referee().split_edges(graph(name).adjacency, matched=m) for m in (False, True)]
        start, _ = embed(splits[0][0], 16, "links", epochs=0)
        end, seconds = embed(splits[0][0], 16, "links")
        scores = (
            referee().link_auc(one.radius, one.direction, *split[1:])
            for one in (end, start)
            for split in splits
        )
        row(name, seconds, *scores)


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
