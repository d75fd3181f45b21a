"""Nested communities, by the Louvain method."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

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
        count = links.shape[0]
        strength = links.sum(axis=1, dtype=float)
        group = _move_nodes(
            links.indptr,
            links.indices,
            links.data,
            strength,
            resolution / strength.sum(),
            random.permutation(count),
        )
        names, parent = np.unique(group, return_inverse=True)
        if count - len(names) < _LEAST_MERGED_SHARE * remaining:
            resolution *= _RESOLUTION_STEP
        if len(names) < count:
            levels.append(Level(links, parent))
            rows = np.arange(count + 1, dtype=links.indptr.dtype)
            member = sp.csr_array((np.ones(count, links.dtype), parent.astype(rows.dtype), rows))
            links = member.T.tocsr() @ links @ member
    return [*levels, Level(links, np.zeros(links.shape[0], int))]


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
