"""Moving the nodes of a hyperbolic plane one at a time, to wherever they fit better.

On a circle a gradient cannot carry a node past its neighbours, so each node tries jumps. A node
is a row `(growth, shrinkage, reach, x, y)`, as from `Space.pair_features`.
"""

from typing import NamedTuple

import numpy as np

from hypkeras.basics.threads import kernel
from hypkeras.geometry.features import FIRST_AXIS, GROWTH, REACH, SHRINKAGE, cosh_from_chord

_TRIES = 8  # for each node in a sweep
_RADIUS_STEP = 0.8  # the deviation of a tried change; it alters a node's reach by a half
_TURN_STEP = 0.5  # the deviation of a tried turn, in angles within which a link is likely
_INNERMOST = 0.5
# A non-neighbour counts while its `cosh d` is within this factor of the threshold's.
_HORIZON = 16.0
_RING_WIDTH = 2.0  # within a ring, reach varies by a factor of e
_X, _Y = FIRST_AXIS, FIRST_AXIS + 1


class Network(NamedTuple):
    """CSR links without direction, and each node's parent on the way to the hubs, or -1."""

    first: np.ndarray
    heads: np.ndarray
    weights: np.ndarray
    parent: np.ndarray


class Rings(NamedTuple):
    """Linked lists of the nodes in each cell. Ring `b` has the cells from `cells_before[b]` on."""

    cells_before: np.ndarray
    first_in_cell: np.ndarray
    next_in_cell: np.ndarray


def sweep(
    radius: np.ndarray,
    angle: np.ndarray,
    network: Network,
    order: np.ndarray,
    threshold: float,
    routing_weight: float,
    outermost: float,
    seed: int,
) -> None:
    """Let each node of `order` try some moves, changing `radius` and `angle` in place.

    A move is kept if it lowers the logistic loss of `threshold - log cosh d` over the node's
    pairs, plus `routing_weight` if a message from a random node then fails to reach it.
    """
    count = len(radius)
    rings = np.arange(int(outermost / _RING_WIDTH) + 1)
    nodes_within = np.searchsorted(np.sort(radius), _RING_WIDTH * (rings + 1))
    # About one node to a cell, with room for the ring to fill.
    cells_before = np.cumsum([0, *np.maximum(nodes_within, 1)])
    grid = Rings(cells_before, np.full(cells_before[-1], -1), np.full(count, -1))
    limit = np.exp(threshold)
    _sweep(radius, angle, network, grid, order, limit, routing_weight, outermost, seed)


@kernel
def route(network: Network, points: np.ndarray, source: int, target: int) -> tuple[bool, int]:
    """Whether greedy hops lead from `source` to `target`, and how many links they look at."""
    node = source
    last = before_last = np.inf
    looked_at = 0
    while node != target:
        nearest = np.inf
        for other in network.heads[network.first[node] : network.first[node + 1]]:
            if other == target:
                return True, looked_at
            cosh = _cosh(points[target], points[other])
            if cosh < nearest:
                nearest, node = cosh, other
            looked_at += 1
        if nearest >= before_last:  # it has come back
            return False, looked_at
        before_last, last = last, nearest
    return True, looked_at


@kernel
def _sweep(
    radius: np.ndarray,
    angle: np.ndarray,
    network: Network,
    grid: Rings,
    order: np.ndarray,
    limit: float,
    routing_weight: float,
    outermost: float,
    seed: int,
) -> None:
    np.random.seed(seed)
    points = np.empty((len(radius), FIRST_AXIS + 2))
    neighbour_of = np.full(len(radius), -1)
    for node in range(len(radius)):
        _place(points[node], radius[node], angle[node])
        _enter(grid, node, radius[node], angle[node])
    for node in order:
        _leave(grid, node, radius[node], angle[node])
        neighbours = network.heads[network.first[node] : network.first[node + 1]]
        neighbour_of[neighbours] = node
        least, most = _radius_bounds(network, radius, node, outermost)
        source = order[np.random.randint(len(order))]
        best = np.inf
        for attempt in range(1 + _TRIES):
            new_radius, new_angle = _move(attempt, radius, angle, node, neighbours, limit)
            new_radius = min(max(new_radius, least), most)
            _place(points[node], new_radius, new_angle)
            loss = _edge_loss(network, points, node, limit)
            loss += _crowding(grid, points, neighbour_of, node, new_angle, limit, best - loss)
            if loss < best and routing_weight and not route(network, points, source, node)[0]:
                loss += routing_weight
            if loss < best:
                best = loss
                radius[node] = new_radius
                angle[node] = new_angle
        _place(points[node], radius[node], angle[node])
        _enter(grid, node, radius[node], angle[node])


@kernel(forceinline=True)
def _move(
    attempt: int,
    radius: np.ndarray,
    angle: np.ndarray,
    node: int,
    neighbours: np.ndarray,
    limit: float,
) -> tuple[float, float]:
    """First no move; then by turns a new radius, a jump to a neighbour, a turn, and a jump."""
    new_radius, new_angle = radius[node], angle[node]
    if attempt == 0:
        return new_radius, new_angle
    if attempt % 4 != 3:
        new_radius = max(new_radius + _RADIUS_STEP * np.random.randn(), _INNERMOST)
    if attempt % 4 != 1:
        other = neighbours[np.random.randint(len(neighbours))]
        link_angle = np.sqrt(2 * limit / (np.sinh(new_radius) * np.sinh(radius[other]) + limit))
        middle = new_angle if attempt % 4 == 3 else angle[other]
        new_angle = (middle + _TURN_STEP * link_angle * np.random.randn()) % (2 * np.pi)
    return new_radius, new_angle


@kernel(forceinline=True)
def _radius_bounds(
    network: Network, radius: np.ndarray, node: int, outermost: float
) -> tuple[float, float]:
    """Between its parent and its children, so that a message for far away always heads inwards."""
    parent = network.parent[node]
    least = _INNERMOST if parent < 0 else min(radius[parent], outermost)
    most = outermost
    for other in network.heads[network.first[node] : network.first[node + 1]]:
        if network.parent[other] == node:
            most = min(most, radius[other])
    return least, max(most, least)


@kernel(forceinline=True)
def _edge_loss(network: Network, points: np.ndarray, node: int, limit: float) -> float:
    loss = 0.0
    for arc in range(network.first[node], network.first[node + 1]):
        cosh = _cosh(points[node], points[network.heads[arc]])
        loss += network.weights[arc] * np.log(1 + cosh / limit)
    return loss


@kernel
def _crowding(
    grid: Rings,
    points: np.ndarray,
    neighbour_of: np.ndarray,
    node: int,
    angle: float,
    limit: float,
    enough: float,
) -> float:
    """The loss of the node's non-edges. It stops early once that is `enough` to refuse a move."""
    loss = 0.0
    for ring in range(len(grid.cells_before) - 2, -1, -1):
        if loss > enough:
            break
        cells = grid.cells_before[ring + 1] - grid.cells_before[ring]
        reach = points[node, REACH] * np.sinh(_RING_WIDTH * ring)
        low, high = 0, cells - 1
        if reach > _HORIZON * limit:  # or else the whole ring may be within the horizon
            half_width = np.sqrt(2 * _HORIZON * limit / reach)
            low = int(np.floor((angle - half_width) / (2 * np.pi) * cells))
            high = min(int((angle + half_width) / (2 * np.pi) * cells), low + cells - 1)
        for cell in range(low, high + 1):
            other = grid.first_in_cell[grid.cells_before[ring] + cell % cells]
            while other >= 0:
                cosh = _cosh(points[node], points[other])
                if cosh < _HORIZON * limit and neighbour_of[other] != node:
                    loss += np.log(1 + limit / cosh)
                other = grid.next_in_cell[other]
    return loss


@kernel(forceinline=True)
def _cosh(a: np.ndarray, b: np.ndarray) -> float:
    chord = (a[_X] - b[_X]) ** 2 + (a[_Y] - b[_Y]) ** 2
    return cosh_from_chord(a, b, chord)


@kernel(forceinline=True)
def _place(point: np.ndarray, radius: float, angle: float) -> None:
    point[GROWTH] = np.exp(radius)
    point[SHRINKAGE] = 1 / point[GROWTH]
    point[REACH] = (point[GROWTH] - point[SHRINKAGE]) / 2
    point[_X] = np.cos(angle)
    point[_Y] = np.sin(angle)


@kernel(forceinline=True)
def _cell(grid: Rings, radius: float, angle: float) -> int:
    ring = min(int(radius / _RING_WIDTH), len(grid.cells_before) - 2)
    cells = grid.cells_before[ring + 1] - grid.cells_before[ring]
    return grid.cells_before[ring] + min(int(angle / (2 * np.pi) * cells), cells - 1)


@kernel(forceinline=True)
def _enter(grid: Rings, node: int, radius: float, angle: float) -> None:
    cell = _cell(grid, radius, angle)
    grid.next_in_cell[node] = grid.first_in_cell[cell]
    grid.first_in_cell[cell] = node


@kernel(forceinline=True)
def _leave(grid: Rings, node: int, radius: float, angle: float) -> None:
    cell = _cell(grid, radius, angle)
    earlier = grid.first_in_cell[cell]
    if earlier == node:
        grid.first_in_cell[cell] = grid.next_in_cell[node]
        return
    while grid.next_in_cell[earlier] != node:
        earlier = grid.next_in_cell[earlier]
    grid.next_in_cell[earlier] = grid.next_in_cell[node]
