"""The Swiss roll at three perplexities, with SNE beside t-SNE to show crowding."""

from argparse import ArgumentParser

from matplotlib.figure import Figure
from sklearn.datasets import make_swiss_roll

import hypkeras as hk


def swiss_roll(rows=1000):
    roll, along = make_swiss_roll(rows, noise=0.3, random_state=0)
    figure = Figure(figsize=(13, 7.5), layout="constrained")
    variants = {"sne": "SNE", "tsne": "t-SNE"}
    for panels, (variant, name) in zip(figure.subplots(2, 3), variants.items(), strict=True):
        for axes, perplexity in zip(panels, (10, 30, 100), strict=True):
            fitted = hk.TSNE(perplexity=perplexity, variant=variant, random_state=0).fit(roll)
            recall = hk.evaluation.map_quality(roll, fitted.embedding_).overall["recall"]
            fitted.plot(along, axes, f"{name}, perplexity {perplexity}: recall {recall:.2f}")
    return figure


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("picture")
    parser.add_argument("--rows", type=int, default=1000)
    arguments = parser.parse_args()
    swiss_roll(arguments.rows).savefig(arguments.picture, dpi=80)
