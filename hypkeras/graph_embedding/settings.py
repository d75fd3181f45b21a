from __future__ import annotations

from dataclasses import dataclass

from hypkeras.basics.checks import check_choice, check_count, check_positive
from hypkeras.geometry import GEOMETRIES, Geometry


@dataclass(frozen=True)
class Settings:
    """What `embed_graph` was asked for. `None` leaves a value to the method and the graph."""

    method: str = "walks"
    dim: int = 2
    geometry: Geometry = "hyperbolic"
    epochs: int | None = None
    learning_rate: float | None = None
    p: float = 1.0
    q: float = 1.0
    seed: int | None = 0
    closure: bool = False
    reverse: bool = False
    largest_component: bool = False

    def __post_init__(self) -> None:
        check_choice("method", self.method, ("walks", "edges", "paper"))
        check_choice("geometry", self.geometry, GEOMETRIES)
        # Storing what the checks return turns NumPy's numbers into ones that JSON can hold.
        for name, least in {"dim": 2, "epochs": 0, "seed": 0}.items():
            if name == "dim" or getattr(self, name) is not None:
                object.__setattr__(self, name, check_count(name, getattr(self, name), least))
        for name in ("p", "q", "learning_rate"):
            if name != "learning_rate" or self.learning_rate is not None:
                object.__setattr__(self, name, check_positive(name, getattr(self, name)))
        if self.method == "edges" and (self.p, self.q) != (1, 1):
            raise ValueError("`p` and `q` steer walks, and the method 'edges' takes none.")
