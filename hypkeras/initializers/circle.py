"""An order of the nodes around a circle that keeps communities together at every scale."""

import numpy as np
import scipy.sparse as sp

from hypkeras.basics.threads import kernel
from hypkeras.graphs.louvain import Level, linked, nested_communities

_MOST_ANNEALED = 64  # an attempt costs the square of the number of groups
_ATTEMPTS_PER_GROUP = 500
_SWEEPS = 12  # after which few members still change places
_DAMPING = 0.7  # two members that each took their whole pull would only swap for ever
_JITTER = 1e-3  # of a member's width, to break ties


def community_angles(links: sp.csr_array, random: np.random.Generator) -> np.ndarray:
    """Evenly spaced angles for a symmetric graph: each community has a wedge of its parent's."""
    levels = nested_communities(links, _MOST_ANNEALED, random)
    widths = [np.full(links.shape[0], 2 * np.pi / links.shape[0])]
    for level in levels[:-1]:
        widths.append(np.bincount(level.parent, widths[-1]))
    angles = _arrange_top(levels[-1], widths[-1], random)
    for index in reversed(range(len(levels) - 1)):
        angles = _arrange_members(levels[index], widths[index], angles, widths[index + 1], random)
    return angles


def pack(parent: np.ndarray, width: np.ndarray, key: np.ndarray) -> np.ndarray:
    """Lay siblings side by side in order of `key`; return each one's offset from their middle."""
    order = np.lexsort((key, parent))
    total = np.bincount(parent, width)
    centre = np.empty(len(order))
    centre[order] = np.cumsum(width[order]) - width[order] / 2
    return centre - (np.cumsum(total) - total / 2)[parent]


def _arrange_members(
    level: Level,
    width: np.ndarray,
    parent_angle: np.ndarray,
    parent_width: np.ndarray,
    random: np.random.Generator,
) -> np.ndarray:
    """Sort the members of each wedge, again and again, by where their links pull them."""
    links = level.links.tocoo()
    parent = level.parent
    between = links.row != links.col
    tails, heads, weights = links.row[between], links.col[between], links.data[between]
    strength = np.maximum(np.bincount(tails, weights, len(width)), 1e-30)
    reach = parent_width[parent[tails]].astype(np.float32)
    offset = np.zeros(len(width))
    for _ in range(_SWEEPS):
        angles = parent_angle[parent] + offset
        gap = (angles[heads] - angles[tails] + np.pi) % (2 * np.pi) - np.pi
        # A far neighbour says which side to be on, but must not outweigh the near ones.
        pull = np.bincount(tails, weights * np.clip(gap, -reach, reach), len(width)) / strength
        jitter = _JITTER * width * random.random(len(width))
        offset = pack(parent, width, offset + _DAMPING * pull + jitter)
    return parent_angle[parent] + offset


def _arrange_top(level: Level, width: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Search for the best order of the largest groups; lone components fall in between."""
    key = random.random(len(width))
    groups = linked(level.links)
    if len(groups) > 3:  # fewer have only one order round a circle
        affinity = level.links[groups][:, groups].toarray().astype(float)
        inside = affinity.diagonal().copy()
        np.fill_diagonal(affinity, 0)
        # A close-knit group has few outside links, but where it goes matters no less.
        boost = np.sqrt(1 + inside / affinity.sum(axis=1))
        affinity *= np.outer(boost, boost)
        step = affinity / affinity.sum(axis=1, keepdims=True)
        affinity += (affinity + affinity @ step) @ step
        draws = random.random((_ATTEMPTS_PER_GROUP * len(groups), 4))
        order = _anneal(affinity, width[groups], draws)
        key[groups[order]] = np.arange(len(groups)) / len(groups)
    return pack(level.parent, width, key)


@kernel
def _anneal(affinity: np.ndarray, width: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """Minimise `Σ affinity * sqrt(angle)` by reversing or rolling stretches of the order."""
    count = len(width)
    total = width.sum()
    order = np.arange(count)
    trial = np.arange(count)
    centre = np.zeros(count)
    cost = heat = 0.0
    for attempt in range(len(draws)):
        first = int(draws[attempt, 0] * count)
        length = 2 + int(draws[attempt, 1] * (count - 2))
        roll = (
            int(draws[attempt, 2] * 6) - 2
        )  # half of the attempts reverse, and half roll by 1 to 3
        edge = 0.0
        for place in range(count):
            moved = (place + roll) % length if roll > 0 else length - 1 - place
            group = trial[place] = order[(first + (moved if place < length else place)) % count]
            centre[group] = (edge + width[group] / 2) / total
            edge += width[group]
        trial_cost = 0.0
        for a in range(count):
            for b in range(a):
                trial_cost += affinity[a, b] * np.sqrt(0.5 - abs(abs(centre[a] - centre[b]) - 0.5))
        if attempt == 0:
            cost = trial_cost
            heat = 0.2 * cost / count  # at first, a fifth of one group's cost may be given up
        temperature = heat * (1 - attempt / len(draws)) ** 3
        if trial_cost < cost - temperature * np.log(1 - draws[attempt, 3]):
            order, trial, cost = trial, order, trial_cost
    return order
