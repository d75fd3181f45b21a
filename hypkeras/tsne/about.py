"""What a map knows about its rows, other than their numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from hypkeras.basics.names import listed
from hypkeras.files import annotated
from hypkeras.files.recipe import Recipe
from hypkeras.files.vector_table import Vectors
from hypkeras.neighbours.metric import dense


@dataclass(eq=False)
class About:
    """As in `Vectors`, and besides:

    Attributes:
        quality: How true each point is, by each measure that was taken when the run was saved.
        checksum: Of the mapped rows, to know them again.
    """

    names: Sequence[Any] | None = None
    labels: Any = None
    attributes: pd.DataFrame | None = None
    recipe: Recipe | None = None
    report: dict[str, Any] = field(default_factory=dict)
    genes: Any = None
    quality: dict[str, np.ndarray] = field(default_factory=dict)
    checksum: str | None = None

    @classmethod
    def of(cls, X: Any, y: Any) -> About:
        if isinstance(X, Vectors):
            labels = X.labels if y is None else y
            return cls(X.names, labels, X.attributes, X.recipe, X.report, X.genes)
        if is_graph_embedding(X):
            return cls(X.nodes, X.labels if y is None else y)
        is_named = isinstance(X, pd.DataFrame) and not X.index.equals(pd.RangeIndex(len(X)))
        return cls(X.index.tolist() if is_named else None, y)

    def column(self, title: str, rows: Any, titles: Sequence[Any] | None) -> Any:
        """One of the table's other columns, or if the `rows` are at hand a mapped one or a gene."""
        others = [] if self.attributes is None else list(self.attributes)
        if self.attributes is not None and title in others:
            return self.attributes[title]
        mapped = list(self.recipe.numbers if self.recipe else [] if titles is None else titles)
        if title in mapped and rows is not None:
            at = mapped.index(title)
            values = np.ravel(dense(rows[:, [at]])).astype(float)
            return self.recipe.undo(values, columns=at) if self.recipe else values
        if self.genes is not None:
            return annotated.column(self.genes, title)
        offered = f", only {listed(others)}" if others else ""
        raise ValueError(
            f"The map has no column {title!r}{offered}. For a column that was mapped, or a gene, "
            "give the table with --rows (`rows=` of `load`)."
        )


def is_graph_embedding(data: Any) -> bool:
    # Its class cannot be imported here, because it draws itself with the map estimators.
    return hasattr(type(data), "tangent") and hasattr(data, "graph")
