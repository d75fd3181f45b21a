"""`python -m benchmarks.pictures [NAME ...]` draws the pictures in docs/pictures."""

import sys
from pathlib import Path

from matplotlib.figure import Figure

import hypkeras as hk
from benchmarks.inputs import component, graph, vectors
from benchmarks.networks import precision
from benchmarks.paper_figures import figure_4, figure_5
from training.swiss_roll import swiss_roll

FOLDER = Path(__file__).parents[1] / "docs/pictures"


def overview():
    figure = Figure(figsize=(13, 4.6), layout="constrained")
    network, taxonomy, table = figure.subplots(1, 3)
    hk.embed_graph(graph("football"), labels="value", verbose=0).plot(
        axes=network, title="A network"
    )
    hk.embed_graph(graph("mammals"), verbose=0).plot(axes=taxonomy, title="A taxonomy")
    _digits_in_the_disk(10_000).plot(axes=table, title="A table")
    for axes in figure.axes:
        axes.get_legend().remove()
    return figure


def curvature():
    """How well distances give the edges back, in hyperbolic and in flat space."""
    sources = {
        "A taxonomy: WordNet's mammals": graph("mammals"),
        "Large hubs: airline routes": component("airport"),
        "No large hubs: co-authors": component("grqc"),
    }
    dims = 2, 3, 4, 6, 10, 16
    figure = Figure(figsize=(11, 3.4), layout="constrained")
    for axes, (title, source) in zip(
        figure.subplots(1, 3, sharey=True), sources.items(), strict=True
    ):
        for name, geometry in {"hyperbolic": "hyperbolic", "flat": "euclidean"}.items():
            found = (
                hk.embed_graph(source, dim, "edges", geometry=geometry, verbose=0) for dim in dims
            )
            axes.plot(dims, scores := [precision(one) for one in found], marker="o", label=name)
            print(title, name, *(f"{score:.3f}" for score in scores), sep="\t")
        axes.set(title=title, xlabel="dimensions", xticks=dims, ylim=(0, 1.03))
    figure.axes[0].set(ylabel="mean average precision")
    figure.axes[0].legend(frameon=False, loc="lower right")
    return figure


def mnist_disk():
    figure = Figure(figsize=(7, 6), layout="constrained")
    return _digits_in_the_disk(30_000).plot(axes=figure.subplots())


def _digits_in_the_disk(count):
    data, digits = vectors("mnist")
    return hk.TSNE(geometry="hyperbolic", random_state=0).fit(data[:count], digits[:count])


for draw in (overview, curvature, mnist_disk, swiss_roll, figure_4, figure_5):
    if draw.__name__ in sys.argv[1:] or not sys.argv[1:]:
        draw().savefig(FOLDER / f"{draw.__name__}.png", dpi=85)
