"""The function behind each command, under the command's name."""

from hypkeras.basics.skipped import SkippedRowsWarning
from hypkeras_cli.demo import demo
from hypkeras_cli.outputs import export, plot
from hypkeras_cli.queries import (
    common_ancestor,
    communities,
    distance,
    evaluate,
    nearest,
    suggest_parents,
)
from hypkeras_cli.training import add, embed, tsne

__all__ = [
    "SkippedRowsWarning",
    "add",
    "common_ancestor",
    "communities",
    "demo",
    "distance",
    "embed",
    "evaluate",
    "export",
    "nearest",
    "plot",
    "suggest_parents",
    "tsne",
]
