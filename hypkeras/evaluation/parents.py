"""Holding leaves out of a taxonomy, and scoring the parents that are suggested for them."""

from collections.abc import Hashable, Sequence

import numpy as np


def split_leaves(
    edges: np.ndarray, share: float = 0.2, most: int = 1000, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """The edges to train on, and the leaves that they lack.

    Args:
        edges: `(child, parent)` rows of names, `(edges, 2)`.
        share: How many of the leaves to hold out.
        most: The largest number to hold out.
        seed: For the choice.
    """
    edges = np.asarray(edges)
    leaves = np.setdiff1d(*edges.T)
    held = np.random.RandomState(seed).permutation(leaves)[: min(int(share * len(leaves)), most)]
    return edges[~np.isin(edges[:, 0], held)], held


def parent_ranking(
    leaves: Sequence[Hashable], suggestions: Sequence[Sequence[Hashable]], edges: np.ndarray
) -> dict[str, float]:
    """How often a true parent comes first (`accuracy`), and among the first ten (`top_10`).

    Args:
        leaves: The names that were held out.
        suggestions: For each, the names of its suggested parents, likeliest first.
        edges: The whole taxonomy's `(child, parent)` rows.
    """
    links = {(child, parent) for child, parent in np.asarray(edges).tolist()}
    ranks = np.array(
        [
            next((rank for rank, parent in enumerate(own) if (leaf, parent) in links), np.inf)
            for leaf, own in zip(leaves, suggestions, strict=True)
        ]
    )
    return {"accuracy": float(np.mean(ranks == 0)), "top_10": float(np.mean(ranks < 10))}
