"""Nested communities, by the Louvain method."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from numpy.typing import DTypeLike

from hypkeras.basics.threads import kernel

# A round that merges fewer than this share of the groups lowers the resolution by this factor.
_LEAST_MERGED_SHARE = 0.1
_RESOLUTION_STEP = 0.7
# Late passes move few nodes and cost as much as the first.
_MOST_PASSES = 12
_SETTLED_SHARE = 0.005


@dataclass(frozen=True)
class Level:
    """A graph whose nodes are the groups of the level below, and the group each one joins."""

    links: sp.csr_array
    parent: np.ndarray


def linked(links: sp.csr_array) -> np.ndarray:
    """The groups that have a link to another group."""
    return np.flatnonzero(np.diff(links.indptr) > (links.diagonal() != 0))


def nested_communities(links: sp.csr_array, most: int, random: np.random.Generator) -> list[Level]:
    """Levels of a symmetric graph, finest first, up to one with at most `most` linked groups.

    Where modularity would stop merging before that, its resolution is lowered.
    """
    levels: list[Level] = []
    resolution = 1.0
    while (remaining := len(linked(links))) > most:
        level, links = _merged(links, resolution, random)
        merged = len(level.parent) - links.shape[0]
        if merged < _LEAST_MERGED_SHARE * remaining:
            resolution *= _RESOLUTION_STEP
        if merged:
            levels.append(level)
    return [*levels, Level(links, np.zeros(links.shape[0], int))]


def louvain(
    links: sp.csr_array, random: np.random.Generator, resolution: float = 1.0
) -> np.ndarray:
    """The group of each node of a symmetric graph, once no merge would raise modularity."""
    groups = np.arange(links.shape[0])
    while True:
        level, links = _merged(links, resolution, random)
        groups = level.parent[groups]
        if links.shape[0] == len(level.parent):
            return groups


def modularity(links: sp.csr_array, groups: np.ndarray) -> float:
    """The share of the weight within groups, less the share that chance would put there."""
    tails, heads = (groups[ends] for ends in links.tocoo().coords)
    shares = links.data / links.data.sum(dtype=float)
    return float(shares[tails == heads].sum() - np.square(np.bincount(tails, shares)).sum())


def membership(groups: np.ndarray, dtype: DTypeLike) -> sp.csr_array:
    """`(nodes, groups)`, with a 1 for each node's group."""
    rows = np.arange(len(groups) + 1, dtype=np.int32)
    return sp.csr_array((np.ones(len(groups), dtype), groups.astype(np.int32), rows))


def _merged(
    links: sp.csr_array, resolution: float, random: np.random.Generator
) -> tuple[Level, sp.csr_array]:
    """One round of the method, and the graph between the groups that it makes."""
    count = links.shape[0]
    strength = links.sum(axis=1, dtype=float)
    penalty = resolution / strength.sum()
    order = random.permutation(count)
    group = _move_nodes(links.indptr, links.indices, links.data, strength, penalty, order)
    names, parent = np.unique(group, return_inverse=True)
    if len(names) == count:
        return Level(links, np.arange(count)), links
    member = membership(parent, links.dtype)
    return Level(links, parent), member.T.tocsr() @ links @ member


@kernel(fastmath=False)
def _move_nodes(
    first: np.ndarray,
    heads: np.ndarray,
    weights: np.ndarray,
    strength: np.ndarray,
    penalty: float,
    order: np.ndarray,
) -> np.ndarray:
    """Move each node to the neighbouring group that gains most modularity, until few move."""
    group = np.arange(len(order))
    volume = strength.copy()
    pull = np.zeros(len(order))
    for _ in range(_MOST_PASSES):
        moved = 0
        for node in order:
            for arc in range(first[node], first[node + 1]):
                if heads[arc] != node:
                    pull[group[heads[arc]]] += weights[arc]
            best = group[node]
            volume[best] -= strength[node]
            best_gain = pull[best] - penalty * strength[node] * volume[best]
            for arc in range(first[node], first[node + 1]):
                other = group[heads[arc]]
                gain = pull[other] - penalty * strength[node] * volume[other]
                if pull[other] > 0 and gain > best_gain:
                    best, best_gain = other, gain
                pull[other] = 0
            volume[best] += strength[node]
            moved += best != group[node]
            group[node] = best
        if moved <= _SETTLED_SHARE * len(order):
            break
    return group
