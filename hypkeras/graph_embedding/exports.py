"""An embedding in the forms that other tools take: pandas, networkx and Gephi."""

import io
import re
from collections.abc import Sequence
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

from hypkeras.basics.labels import Labels
from hypkeras.basics.names import Name
from hypkeras.geometry import Space, to_tangent
from hypkeras.graphs.graph import Graph
from hypkeras.plots import Scene
from hypkeras.plots.colours import Colouring
from hypkeras.runs.contents import axes_frame
from hypkeras.runs.folder import replace_file

_GEPHI_RADIUS = 1000  # about the size of Gephi's own layouts
_NOT_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"


def to_frame(
    nodes: Sequence[Name], points: np.ndarray, space: Space, labels: Labels | None
) -> pd.DataFrame:
    frame = axes_frame(space.coordinates(to_tangent(points)).numpy())
    frame.insert(0, "radius", points[:, 0])
    if labels is not None:
        frame.insert(0, "label", labels.texts())
    frame.insert(0, "node", pd.Series(nodes, dtype=object).infer_objects())
    return frame


def to_networkx(graph: Graph, frame: pd.DataFrame) -> nx.Graph:
    """The graph's own node attributes come too, unless `frame` has a column of that name."""
    result = nx.DiGraph() if graph.directed else nx.Graph()
    result.add_nodes_from(graph.nodes)
    for key, values in graph.attributes.items():
        nx.set_node_attributes(result, values, key)
    records = frame.drop(columns="node").to_dict("records")
    result.add_nodes_from(zip(graph.nodes, records, strict=True))
    arcs = graph.adjacency.tocoo()
    tails, heads = ([graph.nodes[row] for row in ends.tolist()] for ends in arcs.coords)
    result.add_weighted_edges_from(zip(tails, heads, arcs.data.tolist(), strict=True))
    return result


def write_gexf(path: Path, graph: nx.Graph, scene: Scene) -> None:
    scene = scene.off_the_rim()
    places = scene.space.coordinates(scene.tangent.astype(float)).numpy()
    places *= _GEPHI_RADIUS / abs(places).max()
    colouring = Colouring.of(scene.labels, len(places))
    colours = (255 * colouring.palette[colouring.codes]).round().astype(int).tolist()
    for (_, data), (x, y), colour in zip(graph.nodes.items(), places, colours, strict=True):
        kept = {key: one for key, one in data.items() if isinstance(one, str | int | float)}
        data.clear()
        # GEXF gives these keys meanings of its own: `label` is the text beside a node.
        reserved = ("id", "label", "pid", "start", "end", "spells", "parents", "viz")
        data.update({f"node_{key}" if key in reserved else key: one for key, one in kept.items()})
        position = {"x": float(x), "y": float(y), "z": 0.0}
        data["viz"] = {"position": position, "color": dict(zip("rgba", [*colour, 1], strict=True))}
    with io.BytesIO() as file:
        nx.write_gexf(graph, file)
        # XML has no way to hold these, so they are spelled out, which keeps names distinct.
        valid = re.sub(_NOT_IN_XML, lambda found: ascii(found[0])[1:-1], file.getvalue().decode())
        replace_file(path, valid.encode())
