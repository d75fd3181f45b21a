"""What a user of missing links sees: how many at the top of the list are true."""

import numpy as np
import scipy.sparse as sp

from hypkeras.basics.threads import pieces
from hypkeras.graph_embedding.candidates import CandidateFinder
from hypkeras.graph_embedding.missing_links import (
    LinkRanker,
    Links,
    best_of_all,
    best_of_each,
    joined,
)
from hypkeras.neighbours.evidence import gather_evidence

_TOP_OVERALL = 100
_TOP_OF_EACH = 10
_MOST_SCORED_NODES = 6000
_SOURCES_AT_ONCE = 2000


def top_of_list(ranker: LinkRanker, held: sp.csr_array) -> dict[str, float]:
    """The ranker's scores on the `held` links, and beside them those of the Adamic-Adar index."""
    having_one = np.flatnonzero(np.diff(held.indptr))
    sources = np.sort(np.random.default_rng(0).permutation(having_one)[:_MOST_SCORED_NODES])
    ours = ranker.overall(_TOP_OVERALL), ranker.for_each(sources, _TOP_OF_EACH)
    scores = {}
    for prefix, (overall, each) in {
        "": ours,
        "adamic_adar_": _adamic_adar(ranker.finder, sources),
    }.items():
        recalled = _is_held(each, held) / np.diff(held.indptr)[each.source]
        scores[f"{prefix}hits_at_100"] = float(_is_held(overall, held).sum())
        scores[f"{prefix}recall_at_10"] = float(recalled.sum() / len(sources))
    return scores


def _is_held(links: Links, held: sp.csr_array) -> np.ndarray:
    return held[links.source, links.target] if len(links.source) else np.zeros(0, bool)


def _adamic_adar(finder: CandidateFinder, sources: np.ndarray) -> tuple[Links, Links]:
    everyone = np.arange(len(finder.degree))
    directed = finder.graph.directed

    def scored(some: np.ndarray, count: int) -> Links:
        evidence = gather_evidence(
            finder.links,
            finder.known,
            share=1 / np.log(np.maximum(finder.degree, 2)),
            sources=some,
            suggested=np.empty((len(some), 0), np.int32),
            among=finder.degree > 0,
            count=count,
        )
        links = Links(evidence.source, evidence.target, evidence.two_step)
        return links.take(evidence.two_step > 0)

    blocks = (
        scored(everyone[some], _TOP_OVERALL) for some in pieces(len(everyone), _SOURCES_AT_ONCE)
    )
    best = joined([best_of_all(links, _TOP_OVERALL, directed) for links in blocks])
    each = best_of_each(scored(sources, _TOP_OF_EACH), _TOP_OF_EACH)
    return best_of_all(best, _TOP_OVERALL, directed), each
