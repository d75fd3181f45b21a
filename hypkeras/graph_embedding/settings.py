from dataclasses import dataclass
from typing import Any

from hypkeras import geometry as geometries
from hypkeras.basics.checks import check_count, check_positive
from hypkeras.geometry import Space


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What `embed_graph` was asked for. `None` leaves a value to the method and the graph.

    An embedding's own have the `method`, `closure` and `reverse` that were chosen, and the
    `reason` for any choice that was not the user's.
    """

    method: str = "walks"
    dim: int = 2
    geometry: str = "hyperbolic"
    epochs: int | None = None
    learning_rate: float | None = None
    p: float = 1.0
    q: float = 1.0
    seed: int | None = 0
    closure: bool | None = False
    reverse: bool | None = False
    largest_component: bool = False
    reason: str = ""

    def __post_init__(self) -> None:
        # Storing what the checks return turns NumPy's numbers into ones that JSON can hold.
        checked: dict[str, Any] = {
            "geometry": self.space.name,
            "dim": check_count("dim", self.dim, least=2),
            "p": check_positive("p", self.p),
            "q": check_positive("q", self.q),
        }
        if self.epochs is not None:
            checked["epochs"] = check_count("epochs", self.epochs, least=0)
        if self.seed is not None:
            checked["seed"] = check_count("seed", self.seed, least=0)
        if self.learning_rate is not None:
            checked["learning_rate"] = check_positive("learning_rate", self.learning_rate)
        for name in ("closure", "reverse"):
            checked[name] = None if getattr(self, name) is None else bool(getattr(self, name))
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    @property
    def space(self) -> Space:
        return geometries.get(self.geometry)

    def describe(self) -> str:
        """One line on the method, and on why it was chosen."""
        how = f"Method {self.method!r}" + ", with the closure" * bool(self.closure)
        return f"{how}: {self.reason}" if self.reason else how
