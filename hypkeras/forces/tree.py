"""Repulsion by a Barnes-Hut tree, for maps that a grid cannot cover cheaply.

The points of a leaf share one list of sources, which a vectorised loop then runs through.
In a curved map a node stands in for its points with their harmonic mean scale, which is exact
in the far field.
"""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from hypkeras.basics.threads import kernel, pieces
from hypkeras.forces.elementary import power, single

_LEAF = 48
_LEAVES_AT_ONCE = 64
# The columns of a node: its run of points, and the node that follows all its descendants.
_BEGIN, _END, _NEXT = 0, 1, 2
# Its summary: the centre takes columns 0 to 2, and each corner of its box three more.
_SCALE, _SIZE, _MASS, _LOW, _HIGH = 3, 4, 5, 6, 9


def tree_tasks(
    points: np.ndarray, curved: bool, tail: float, angle: float, slope: np.ndarray
) -> list[Callable[[], float]]:
    """Tasks that together do what `Grid.repel` does, for points of width 2 or 4."""
    codes = _codes(points)
    order = np.argsort(codes)
    full = np.zeros((len(points), 4), np.float32)
    full[:, : points.shape[1]] = points.take(order, axis=0)
    full[:, _SCALE] += not curved
    nodes, summary = _build(codes[order], full)
    leaves = np.flatnonzero(nodes[:, _NEXT] == np.arange(1, len(nodes) + 1))
    push = partial(_repulsion(points.shape[1], curved, tail != 1), full, order, nodes, summary)
    return [
        partial(push, leaves[some], single(angle**2), single(tail), slope)
        for some in pieces(len(leaves), min(_LEAVES_AT_ONCE, len(leaves) // 6 + 8))
    ]


@kernel
def _codes(points: np.ndarray) -> np.ndarray:
    """Interleave the bits of the coordinates. Steps are a fixed share of the kernel's width, so
    an outlier costs the other points no resolution."""
    codes = np.zeros(len(points), np.int64)
    for axis in range(min(points.shape[1], 3)):
        for row in range(len(points)):
            bits = int(min(max(points[row, axis] * 32 + 0xAAAAA, 0), 0x1FFFFF))
            bits = (bits | bits << 32) & 0x1F00000000FFFF
            bits = (bits | bits << 16) & 0x1F0000FF0000FF
            bits = (bits | bits << 8) & 0x100F00F00F00F00F
            bits = (bits | bits << 4) & 0x10C30C30C30C30C3
            codes[row] |= ((bits | bits << 2) & 0x1249249249249249) << axis
    return codes


@kernel
def _build(codes: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Nodes in depth-first order, each split at the highest bit in which its codes differ."""
    nodes, waiting = np.empty((2 * len(codes), 3), np.int32), np.empty(256, np.int32)
    count, begin, depth, waiting[0] = 0, 0, 1, len(codes)
    while depth:
        end = waiting[depth - 1]
        nodes[count, _BEGIN], nodes[count, _END] = begin, end
        count += 1
        if end - begin <= _LEAF:
            begin, depth = end, depth - 1
            continue
        differing, low, high = codes[begin] ^ codes[end - 1], begin, end - 1
        while differing and high - low > 1:
            middle = (low + high) // 2
            if codes[middle] ^ codes[begin] < codes[middle] ^ codes[end - 1]:
                low = middle
            else:
                high = middle
        waiting[depth] = high if differing else (begin + end) // 2
        depth += 1
    summary = np.zeros((count, 12), np.float32)
    for node in range(count - 1, -1, -1):
        begin, end, own = nodes[node, _BEGIN], nodes[node, _END], summary[node]
        if end - begin <= _LEAF:
            nodes[node, _NEXT] = node + 1
            for row in range(begin, end):
                own[_MASS] += 1 / points[row, _SCALE]
            for axis in range(3):
                low_side = high_side = points[begin, axis]
                for row in range(begin, end):
                    own[axis] += points[row, axis] / (points[row, _SCALE] * own[_MASS])
                    low_side = min(low_side, points[row, axis])
                    high_side = max(high_side, points[row, axis])
                own[_LOW + axis], own[_HIGH + axis] = low_side, high_side
        else:
            second = nodes[node + 1, _NEXT]
            left, right, nodes[node, _NEXT] = (
                summary[node + 1],
                summary[second],
                nodes[second, _NEXT],
            )
            own[_MASS] = left[_MASS] + right[_MASS]
            for axis in range(3):
                own[axis] = left[axis] + (right[axis] - left[axis]) * right[_MASS] / own[_MASS]
                own[_LOW + axis] = min(left[_LOW + axis], right[_LOW + axis])
                own[_HIGH + axis] = max(left[_HIGH + axis], right[_HIGH + axis])
        own[_SCALE] = (end - begin) / own[_MASS]
        for axis in range(3):
            own[_SIZE] = max(own[_SIZE], (own[_HIGH + axis] - own[_LOW + axis]) ** 2)
    return nodes[:count], summary


@kernel
def _list_sources(
    leaf: int,
    points: np.ndarray,
    nodes: np.ndarray,
    summary: np.ndarray,
    opening: float,
    sources: np.ndarray,
) -> int:
    """Fill the rows of `sources` with x, y, z, scale and count, and return how many there are."""
    count = node = 0
    while node < len(nodes):
        # The kernel is flat within its width, so small nodes are far even from close by.
        gap = single(1) / (summary[node, _SCALE] * summary[leaf, _SCALE])
        for axis in range(3):
            centre = summary[node, axis]
            low, high = summary[leaf, _LOW + axis], summary[leaf, _HIGH + axis]
            gap += (centre - min(max(centre, low), high)) ** 2
        begin, end = nodes[node, _BEGIN], nodes[node, _END]
        holds_leaf = node <= leaf < nodes[node, _NEXT]
        if summary[node, _SIZE] < opening * gap and (summary[node, _SIZE] == 0 or not holds_leaf):
            for column in range(4):
                sources[column, count] = summary[node, column]
            sources[4, count] = end - begin
            count, node = count + 1, nodes[node, _NEXT]
            continue
        if end - begin <= _LEAF:
            for row in range(begin, end):
                for column in range(4):
                    sources[column, np.uint64(count)] = points[np.uint64(row), column]
                sources[4, np.uint64(count)] = 1
                count += 1
        node += 1
    return count


@cache
def _repulsion(width: int, curved: bool, powered: bool) -> Callable[..., float]:
    @kernel
    def push(
        points: np.ndarray,
        order: np.ndarray,
        nodes: np.ndarray,
        summary: np.ndarray,
        leaves: np.ndarray,
        opening: float,
        tail: float,
        slope: np.ndarray,
    ) -> float:
        sources, total = np.empty((5, len(points) + 80), np.float32), 0.0
        for leaf in leaves:
            count = _list_sources(leaf, points, nodes, summary, opening, sources)
            while count % 64:  # weightless sources spare the loop its slow remainder
                for column in range(5):
                    sources[column, count] = 0
                count += 1
            for row in range(nodes[leaf, _BEGIN], nodes[leaf, _END]):
                x, y, z, own = points[row, 0], points[row, 1], points[row, 2], points[row, 3]
                sum_x = sum_y = sum_z = sum_scale = sum_kernel = single(0)
                for at in range(count):
                    dx, dy = x - sources[0, at], y - sources[1, at]
                    dz = z - sources[2, at] if width > 2 else single(0)
                    scale = own * sources[3, at] if curved else single(1)
                    squared = dx * dx + dy * dy + dz * dz
                    near = single(1) / (single(1) + squared * scale)
                    weight = sources[4, at] * (power(near, tail) if powered else near)
                    force = weight * near * scale
                    sum_kernel += weight
                    sum_x += force * dx
                    sum_y += force * dy
                    sum_z += force * dz
                    if curved:
                        sum_scale += force * squared
                total += sum_kernel - 1
                slope[order[row], 0], slope[order[row], 1] = sum_x, sum_y
                if width > 2:
                    slope[order[row], 2], slope[order[row], 3] = sum_z, sum_scale / (2 * own)
        return total

    return push
