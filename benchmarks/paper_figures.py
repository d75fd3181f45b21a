"""Figures 4 and 5 of Chamberlain et al. (2017), with a well-trained DeepWalk beside theirs."""

from dataclasses import replace

import networkx as nx
import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

import hypkeras as hk
from benchmarks.deepwalk import PAPERS, WELL_TRAINED, deepwalk
from benchmarks.inputs import graph, node_labels

GRAPHS = "karate", "polbooks", "football", "adjnoun", "polblogs"
SHARES = 0.1, 0.3, 0.5, 0.7, 0.9
DIMENSIONS = [2**power for power in range(1, 8)]


def figure_4():
    """The karate club in the disk, beside DeepWalk in the plane."""
    club = nx.karate_club_graph()
    nx.set_edge_attributes(club, 1, "weight")  # the paper's copy has no weights
    figure = Figure(figsize=(11, 9), layout="constrained")
    disks, planes = figure.subplots(2, 2).T
    for axes, method in zip(disks, ("paper", "walks"), strict=True):
        embedding = hk.embed_graph(club, method=method, labels="club", verbose=0)
        embedding.plot(axes=axes, title=f'method="{method}"')
    protocols = {"DeepWalk, the paper's protocol": PAPERS, "DeepWalk, well trained": WELL_TRAINED}
    for axes, (title, protocol) in zip(planes, protocols.items(), strict=True):
        [(vectors, _)] = deepwalk(embedding.graph, [2], protocol)
        scene = replace(embedding.scene(), tangent=vectors, geometry="euclidean")
        hk.plots.draw(scene, axes, title)
    return figure


def figure_5():
    """Macro-F1 against the share of nodes that are labelled. It prints the values at a half."""
    figure = Figure(figsize=(3 * len(GRAPHS) + 2, 6.5), layout="constrained")
    panels = figure.subplots(2, len(GRAPHS), sharex=True, sharey=True)
    for name, (top, bottom) in zip(GRAPHS, panels.T, strict=True):
        _draw_curves(top, name, method="paper", protocol=PAPERS)
        _draw_curves(bottom, name, method="walks", protocol=WELL_TRAINED)
        top.set(title=name)
        bottom.set(xlabel="share labelled")
    panels[0, 0].set(ylabel="macro-F1, the paper's protocol")
    panels[1, 0].set(ylabel='macro-F1, well trained (method="walks")')
    legend = panels[0, 0].get_legend_handles_labels()
    figure.legend(*legend, loc="outside right center", frameon=False)
    return figure


def _draw_curves(axes, name, method, protocol):
    is_paper, labels = method == "paper", node_labels(name)
    flat = zip(DIMENSIONS, deepwalk(graph(name), DIMENSIONS, protocol), strict=True)
    curves = {f"DeepWalk, {dim}-D": vectors for dim, (vectors, _) in flat}
    ours = hk.embed_graph(graph(name), method=method, verbose=0)
    curves["hyperbolic, 2-D"] = ours.poincare if is_paper else ours.tangent
    colours = [*colormaps["Blues"](np.linspace(0.3, 1, len(DIMENSIONS))), "crimson"]
    for (title, features), colour in zip(curves.items(), colours, strict=True):
        scores = [
            hk.evaluation.classification(features, labels, labelled=share, paper=is_paper)
            for share in SHARES
        ]
        means, errors = ([one[key] for one in scores] for key in ("macro_f1", "macro_f1_error"))
        axes.errorbar(SHARES, means, errors, color=colour, label=title)
        print(name, method, title, f"{means[SHARES.index(0.5)]:.3f}", sep="\t")
