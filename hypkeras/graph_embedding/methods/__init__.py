"""The table of graph methods. To add one, write its `plan` in a file here, and give it a row."""

from collections.abc import Callable
from dataclasses import dataclass

from hypkeras.basics.checks import check_choice
from hypkeras.graph_embedding.methods import edges, links, paper, walks
from hypkeras.graph_embedding.settings import Settings
from hypkeras.graphs.graph import Graph
from hypkeras.runs.fitting import Plan


@dataclass(frozen=True, kw_only=True)
class Method:
    """How a method trains, and what it can and cannot take.

    Attributes:
        plan: Chooses the model, the start, the data and the rate for a graph.
        follows_direction: Whether it can train on edges that run one way.
        takes_walks: Whether node2vec's `p` and `q` mean anything to it.
        scores_by_distance: Whether its points may be moved as a rigid whole.
        predicts_links: Whether its runs are saved with `missing_links` already calibrated.
        takes_features: Whether it can be given any.
        feature_hops: With features, its points come from them, trained on pairs of nodes up to
            this far apart. With 0 they come from the edges, and features only place new items.
    """

    plan: Callable[[Graph, Settings], Plan]
    follows_direction: bool = True
    takes_walks: bool = False
    scores_by_distance: bool = True
    predicts_links: bool = False
    takes_features: bool = True
    feature_hops: int = 0


METHODS = {
    "walks": Method(plan=walks.plan, takes_walks=True, feature_hops=3),
    "edges": Method(plan=edges.plan),
    "links": Method(plan=links.plan, predicts_links=True, feature_hops=1),
    "paper": Method(
        plan=paper.plan,
        takes_walks=True,
        follows_direction=False,
        scores_by_distance=False,
        takes_features=False,
    ),
}


def method_for(settings: Settings) -> Method:
    """The method that the settings name, unless it cannot take the rest of them."""
    check_choice("method", settings.method, METHODS)
    method = METHODS[settings.method]
    if not method.takes_walks and (settings.p, settings.q) != (1, 1):
        raise ValueError(f"`p` and `q` steer walks, and the method {settings.method!r} takes none.")
    return method
