"""For each node, a few dozen that it might be missing a link to, and what speaks for each."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from hypkeras.basics.threads import kernel
from hypkeras.neighbours.rivals import insert

# A neighbour shared with more nodes than this says next to nothing, and would cost its square.
_MOST_FOLLOWED = 5000
# Three-step paths are searched through this many of the likeliest second nodes, so many links each.
_BRIDGES = 12
_LINKS_PER_BRIDGE = 100


class Evidence(NamedTuple):
    """One entry for each candidate pair.

    Attributes:
        common: The number of neighbours that the two share.
        two_step: The sum over those neighbours of their `share`.
        three_step: The sum over paths of three steps of the product of both inner nodes' `share`.
    """

    source: np.ndarray
    target: np.ndarray
    common: np.ndarray
    two_step: np.ndarray
    three_step: np.ndarray


def gather_evidence(
    links: sp.csr_array,
    known: sp.csr_array,
    share: np.ndarray,
    sources: np.ndarray,
    suggested: np.ndarray,
    among: np.ndarray,
    count: int,
) -> Evidence:
    """For the `count` best nodes by two steps, half as many by three, and those `suggested`.

    Args:
        links: The symmetric graph that paths follow.
        known: Its entries are never candidates.
        share: What a path counts for when it passes through each node.
        suggested: `(sources, any)` more candidates, with -1 for none.
        among: A mask of the nodes that may be candidates.
    """
    room = len(sources) * (count + count // 2 + suggested.shape[1])
    found = Evidence(*np.empty((2, room), np.int32), *np.empty((3, room), np.float32))
    graphs = links.indptr, links.indices, known.indptr, known.indices
    size = _gather(*graphs, share.astype(np.float32), sources, suggested, among, count, found)
    return Evidence(*(column[:size] for column in found))


@kernel
def _gather(
    first: np.ndarray,
    heads: np.ndarray,
    known_first: np.ndarray,
    known_heads: np.ndarray,
    share: np.ndarray,
    sources: np.ndarray,
    suggested: np.ndarray,
    among: np.ndarray,
    count: int,
    found: Evidence,
) -> int:
    common = np.zeros(len(share), np.float32)
    two_step = np.zeros(len(share), np.float32)
    bridged = np.zeros(len(share), np.float32)
    is_open = among.copy()
    second_nodes = np.empty(len(share), np.int32)
    third_nodes = np.empty(_BRIDGES * _LINKS_PER_BRIDGE, np.int32)
    size = 0
    for place, source in enumerate(sources):
        known = known_heads[known_first[source] : known_first[source + 1]]
        is_open[known] = False
        is_open[source] = False

        reached = 0
        for middle in heads[first[source] : first[source + 1]]:
            if first[middle + 1] - first[middle] <= _MOST_FOLLOWED:
                for node in heads[first[middle] : first[middle + 1]]:
                    second_nodes[reached] = node
                    reached += common[node] == 0 and node != source
                    common[node] += node != source
                    two_step[node] += share[middle] * (node != source)
        seconds = second_nodes[:reached]

        reached = 0
        for bridge in _largest(seconds, two_step[seconds] * share[seconds], _BRIDGES):
            for node in heads[first[bridge] : first[bridge + 1]][:_LINKS_PER_BRIDGE]:
                if is_open[node]:
                    third_nodes[reached] = node
                    reached += bridged[node] == 0
                    bridged[node] += two_step[bridge] * share[bridge]
        thirds = third_nodes[:reached]

        by_two = _largest(seconds, two_step[seconds] * is_open[seconds], count)
        by_three = _largest(thirds, bridged[thirds], count // 2)
        begin = size
        for target in np.concatenate((by_two, by_three, suggested[place])):
            if target >= 0 and is_open[target]:
                is_open[target] = False
                found.source[size] = source
                found.target[size] = target
                found.common[size] = common[target]
                found.two_step[size] = two_step[target]
                found.three_step[size] = _one_step_on(first, heads, target, two_step, share)
                size += 1

        is_open[found.target[begin:size]] = True
        is_open[known] = among[known]
        is_open[source] = among[source]
        common[seconds] = 0
        two_step[seconds] = 0
        bridged[thirds] = 0
    return size


@kernel
def _one_step_on(
    first: np.ndarray, heads: np.ndarray, target: int, two_step: np.ndarray, share: np.ndarray
) -> float:
    stride = 1 + (first[target + 1] - first[target]) // _MOST_FOLLOWED
    total = 0.0
    for arc in range(first[target], first[target + 1], stride):
        total += two_step[heads[arc]] * share[heads[arc]]
    return stride * total


@kernel
def _largest(nodes: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """Up to `count` of the nodes, those with the largest values above zero."""
    best = np.full(count, -1, np.int32)
    scores = np.zeros(count, np.float32)
    for place in range(len(nodes)):
        if -values[place] < scores[-1]:
            insert(nodes[place], -values[place], best, scores)
    return best[best >= 0]
