"""A scene as the page's scripts take it. explorer/data.js is the other side."""

import base64
from typing import Any

import numpy as np
from matplotlib.colors import to_hex

from hypkeras.basics.labels import Labels
from hypkeras.plots import colours
from hypkeras.plots.scene import Scene

_MOST_POINTS = 200_000
_MOST_EDGES = 500_000
_MOST_CELLS = 2_000_000  # of all the columns; more would take seconds to open
_MOST_CLASSES = 2000
_FEWEST_TEXTS = 30  # below this many, even names that never repeat make a legend
_SKEWED = 20  # where the largest count is this many times the median, colours follow its logarithm


def page_data(scene: Scene) -> dict[str, Any]:
    whole = scene
    scene = scene.sample(_MOST_POINTS)
    scene = scene.take(scene.by_prominence())
    count = len(scene.tangent)
    shrunk = scene.off_the_rim()
    edges = scene.edges(_MOST_EDGES)
    columns = scene.all_columns()
    kept = list(columns)[: _MOST_CELLS // count]
    notes = [shrunk.note]
    if len(edges) < whole.edge_count:
        notes.append(f"It holds {len(edges):,} of the {whole.edge_count:,} edges.")
    if len(kept) < len(columns):
        notes.append(f"It holds {len(kept):,} of the {len(columns):,} columns.")
    return {
        "isCurved": scene.space.curved,
        "isHierarchy": scene.parents is not None,
        "tangent": _packed(scene.tangent, "<f8"),
        "shrink": scene.rim_factor,
        "sizes": _packed(np.sqrt(scene.dot_areas), "<f4"),
        "edges": _packed(edges, "<u4"),
        "nearest": None if scene.nearest is None else _packed(scene.nearest, "<i4"),
        "nearestTitle": "Nearest" if scene.links is not None else "Nearest in the map",
        "ids": [str(name) for name in scene.names or []],
        "hasNames": whole.names is not None,
        "captions": scene.captions and list(scene.captions),
        "columns": [{"title": title, **_column(columns[title])} for title in kept],
        "palette": [to_hex(colour) for colour in colours.PALETTE],
        "shades": [to_hex(colour) for colour in colours.SHADES[::4]],
        "summary": scene.summary,
        "note": " ".join(notes).strip(),
    }


def _column(labels: Labels) -> dict[str, Any]:
    """Amounts, classes, or texts that are too many to colour by."""
    first = labels.first
    if labels.continuous:
        values = np.where(first < 0, np.nan, labels.classes[first].astype(float))
        low, high = colours.limits_of(values)
        known = values[np.isfinite(values)]
        are_counts = len(known) and (known % 1 == 0).all() and known.min() >= 0
        is_skewed = bool(are_counts and known.max() > _SKEWED * max(np.median(known), 1))
        limits = (max(known.min(), 1), known.max()) if is_skewed else (low, high)
        return {
            "values": _packed(values, "<f8"),
            "limits": list(map(float, limits)),
            "isLogarithmic": is_skewed,
        }
    distinct = len(labels.classes)
    if distinct > _MOST_CLASSES or distinct > max(_FEWEST_TEXTS, 0.9 * len(first)):
        return {"texts": labels.texts().tolist()}
    column = {
        "codes": _packed(first, "<i4"),
        "classes": labels.classes.astype(str).tolist(),
        "ranks": colours.ranks_of(labels).tolist(),
    }
    has_several = labels.members.nnz > np.count_nonzero(first >= 0)
    return column | ({"texts": labels.texts().tolist()} if has_several else {})


def _packed(array: np.ndarray, dtype: str) -> str:
    return base64.b64encode(array.astype(dtype).tobytes()).decode()
