"""The paper's Figure 5: macro-F1 against the share of nodes that are labelled."""

from argparse import ArgumentParser

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure

import hypkeras as hk
from training.deepwalk import PAPERS, WELL_TRAINED, deepwalk

parser = ArgumentParser(description=__doc__)
parser.add_argument("picture")
parser.add_argument("--graph", nargs=2, action="append", required=True, metavar=("FILE", "LABELS"))
arguments = parser.parse_args()

SHARES, DIMENSIONS = (0.1, 0.3, 0.5, 0.7, 0.9), 2 ** np.arange(1, 8)
figure = Figure(figsize=(3 * len(arguments.graph) + 2, 6.5), layout="constrained")
panels = figure.subplots(2, len(arguments.graph), squeeze=False, sharex=True, sharey=True)
for (path, source), column in zip(arguments.graph, panels.T, strict=True):
    whole = hk.read_graph(path, directed=False)
    graph = whole.subgraph(np.flatnonzero(whole.degree))
    for axes, method, protocol in zip(
        column, ("paper", "walks"), (PAPERS, WELL_TRAINED), strict=True
    ):
        paper, ours = method == "paper", hk.embed_graph(graph, method=method, labels=source)
        curves = {f"DeepWalk, {dim}-D": deepwalk(graph, dim, protocol) for dim in DIMENSIONS}
        curves["hyperbolic, 2-D"] = ours.poincare if paper else ours.tangent
        colours = [*colormaps["Blues"](np.linspace(0.3, 1, len(DIMENSIONS))), "crimson"]
        for (name, features), colour in zip(curves.items(), colours, strict=True):
            scores = [
                hk.evaluation.classification(features, ours.labels, s, 10, paper) for s in SHARES
            ]
            means, errors = ([one[key] for one in scores] for key in ("macro_f1", "macro_f1_error"))
            axes.errorbar(SHARES, means, errors, color=colour, label=name)
            print(graph.report["file"], method, name, f"{means[2]:.3f} at 50%", sep="\t")
    column[0].set(title=graph.report["file"].split(".")[0])
    column[1].set(xlabel="share labelled")
panels[0, 0].set(ylabel="macro-F1, the paper's protocol")
panels[1, 0].set(ylabel='macro-F1, well trained (method="walks")')
figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside right center", frameon=False)
figure.savefig(arguments.picture, dpi=90)
