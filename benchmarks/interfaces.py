"""Each feature through each interface, on generated inputs that nothing was tuned to."""

import tempfile
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import tensorflow as tf
from sklearn.datasets import make_blobs

import hypkeras as hk
from benchmarks.features import random_taxonomy
from benchmarks.measuring import process, row, table, timed
from benchmarks.scale import write_scale_free
from hypkeras.plots.canvas import render

SIZES = 1_000, 50_000


def twice(times, name, function, slow=False):
    """Note the first and second call, or for a slow job only the first."""
    result, first = timed(function)
    times.setdefault(name, []).extend([first, "" if slow else timed(function)[1]])
    return result


def command(times, *words):
    twice(times, f"`hypkeras {words[0]}`", lambda: process("hypkeras_cli", *words), slow=True)


def report(jobs, unit):
    times = {}
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            jobs(times, Path(folder), size)
    table("Seconds", *(f"{size:,} {unit}, {call}" for size in SIZES for call in ("first", "again")))
    for name, seconds in times.items():
        row(name, *seconds)


def graph_jobs(times, folder, size):
    time, path, run = partial(twice, times), folder / "edges.csv", folder / "run"
    write_scale_free(path, size, 5 * size)
    graph = time("`read_graph`", lambda: hk.read_graph(path))
    time("`embed_graph`, edges", lambda: hk.embed_graph(graph, 8, "edges", verbose=0), slow=True)
    found = time("`embed_graph`, walks", lambda: hk.embed_graph(graph, 8, verbose=0), slow=True)
    time("`embed_graph`, links", lambda: hk.embed_graph(graph, 8, "links", verbose=0), slow=True)
    walks, names = hk.data.walks(graph, seed=0), graph.nodes[:1000]
    time("`model.fit`, a walk a node", lambda: found.model.fit(walks, shuffle=False, verbose=0))
    time("`nearest`, 1,000 names", lambda: found.nearest(names))
    time("`missing_links`, whole graph", found.missing_links)
    time("`communities`", found.communities)
    time("`add_nodes`, 1,000", lambda: found.add_nodes([(f"new {name}", name) for name in names]))
    time("`evaluate`", lambda: hk.evaluate(found), slow=True)
    time("`plot`", lambda: render(found.plot()))
    time("`save`, once plotted", lambda: found.save(run, overwrite=True))
    time("`load`", lambda: hk.load(run))
    served, texts = tf.saved_model.load(run / "saved_model"), tf.as_string(names)
    time("SavedModel `embed`", lambda: served.signatures["embed"](nodes=texts))
    time(
        "SavedModel `nearest`", lambda: served.signatures["nearest"](nodes=texts, k=tf.constant(10))
    )
    command(times, "--help")
    command(times, "nearest", run, *names)
    command(times, "communities", run)
    command(times, "embed", path, "-o", folder / "other")


def taxonomy_jobs(times, folder, size):
    time, path, run = partial(twice, times), folder / "taxonomy.csv", folder / "run"
    edges, features = random_taxonomy(size, width=64)
    np.savetxt(path, edges, "%d", ",", header="child,parent", comments="")
    names, items = list(range(size))[-1000:], features[-1000:] + 0.1
    np.save(folder / "items.npy", items)
    time("`embed_graph`", lambda: hk.embed_graph(path, 8, verbose=0), slow=True)
    embed = partial(hk.embed_graph, path, 8, features=pd.DataFrame(features), verbose=0)
    found = time("`embed_graph`, 64 features", embed, slow=True)
    time("`ancestors`, 1,000 names", lambda: found.ancestors(names))
    time("`similar_leaves`, 1,000 names", lambda: found.similar_leaves(names))
    time("`suggest_parents`, 1,000 items", lambda: found.suggest_parents(items))
    time("`save`", lambda: found.save(run, overwrite=True))
    served = tf.saved_model.load(run / "saved_model").signatures
    time("SavedModel `ancestors`", lambda: served["ancestors"](nodes=tf.as_string(names)))
    suggest = partial(served["suggest_parents"], features=tf.constant(items), k=tf.constant(10))
    time("SavedModel `suggest_parents`", suggest)
    command(times, "suggest-parents", run, folder / "items.npy")


def map_jobs(times, folder, size):
    time, run = partial(twice, times), folder / "run"
    data = make_blobs(size, 30, centers=12, cluster_std=4, random_state=0)[0].astype(np.float32)
    np.savetxt(path := folder / "rows.csv", data, "%.6g", ",")
    time("`read_vectors`", lambda: hk.read_vectors(path))
    tsne = time("`TSNE.fit`", lambda: hk.TSNE(random_state=0).fit(data))
    time("`transform`, 1,000 rows", lambda: tsne.transform(data[:1000] + 1))
    time("`map_quality`", lambda: hk.evaluation.map_quality(data, tsne.embedding_), slow=True)
    time("`plot`", lambda: render(tsne.plot()))
    time("`save`", lambda: tsne.save(run, overwrite=True, keep_rows=True))
    time("`load`", lambda: hk.load(run))
    served, rows = tf.saved_model.load(run / "saved_model"), tf.constant(data[:1000] + 1)
    time("SavedModel `transform`", lambda: served.signatures["transform"](x=rows))
    command(times, "tsne", path, "-o", folder / "other")


def graphs():
    report(graph_jobs, "nodes")


def taxonomies():
    report(taxonomy_jobs, "nodes")


def maps():
    report(map_jobs, "rows")


def a_million_nodes():
    table("A million nodes", "Seconds")
    with tempfile.TemporaryDirectory() as folder:
        write_scale_free(path := Path(folder) / "edges.csv", 1_000_000, 3_000_000)
        graph, seconds = timed(hk.read_graph, path)
        row("`read_graph`, 3 million edges", seconds)
        row("networkx `read_edgelist`", timed(nx.read_edgelist, path, "s", ",")[1])
    found = hk.embed_graph(graph, 16, epochs=0, verbose=0)
    for call, count in [("first", 1), ("again", 1), ("again", 1000)]:
        row(f"`nearest`, {count:,} at once, {call}", timed(found.nearest, graph.nodes[:count])[1])


PARTS = graphs, taxonomies, maps, a_million_nodes
