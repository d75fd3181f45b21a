"""What the layers that turn distances into logits have in common."""

from typing import Any

from hypkeras import geometry as geometries
from hypkeras.basics.checks import check_positive
from hypkeras.layers.precise_layer import PreciseLayer


class DistanceScore(PreciseLayer):
    """Logits that fall as `sharpness * log cosh d`. In flat space `1 + d² / 2` stands for `cosh d`.

    A call checks that it is given points. `logits` does not, for a model that knows.
    """

    def __init__(self, sharpness: float, geometry: str, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.sharpness = check_positive("sharpness", sharpness)
        self.space = geometries.get(geometry)
        self.geometry = geometry

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "sharpness": self.sharpness, "geometry": self.geometry}
