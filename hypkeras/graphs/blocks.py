"""Blocks of anchors and candidates, with the weight of every edge between the two."""

import numpy as np

from hypkeras.basics.threads import kernel


@kernel
def fill_blocks(
    first: np.ndarray,
    heads: np.ndarray,
    weights: np.ndarray,
    anchors: np.ndarray,
    draws: np.ndarray,
    others: np.ndarray,
    linked: int,
    slots: np.ndarray,
    candidates: np.ndarray,
    labels: np.ndarray,
) -> None:
    """Take up to `linked` of the anchors' neighbours in turn, and then `others`, each once.

    A label is an edge's weight, 0 for no edge, or -1 for a pair to pass over. `slots` holds -1
    for each node, and is left that way. `labels` comes filled with zeros.
    """
    for block in range(len(anchors)):
        own, chosen, count = anchors[block], candidates[block], 0
        for turn in range(12 * len(own) + others.shape[1]):
            if turn >= 12 * len(own):
                node = others[block, turn - 12 * len(own)]
            else:
                at = turn % len(own)
                degree = first[own[at] + 1] - first[own[at]]
                if count >= linked or turn // len(own) >= degree:
                    continue
                node = heads[first[own[at]] + (draws[block, at] + turn // len(own)) % degree]
            if slots[node] < 0 and count < len(chosen):
                slots[node], chosen[count] = count, node
                count += 1
        for at in range(len(own)):
            row, begin, end = labels[block, at], first[own[at]], first[own[at] + 1]
            if end - begin <= 16 * count:
                for arc in range(begin, end):
                    if slots[heads[arc]] >= 0:
                        row[slots[heads[arc]]] = weights[arc]
            else:  # a hub's list is searched, not read
                for slot in range(count):
                    low, high = begin, end - 1
                    while low < high:
                        middle = (low + high) // 2
                        low, high = (
                            (middle + 1, high) if heads[middle] < chosen[slot] else (low, middle)
                        )
                    if heads[low] == chosen[slot]:
                        row[slot] = weights[low]
            if slots[own[at]] >= 0:
                row[slots[own[at]]] = -1
            for slot in range(count, len(chosen)):
                row[slot] = -1
        for slot in range(count):
            slots[chosen[slot]] = -1
