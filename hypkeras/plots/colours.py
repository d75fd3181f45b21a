"""The colour of each point, and the key that explains it."""

from dataclasses import dataclass, field

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from hypkeras.basics.labels import Labels

_STRONG = 11  # colours at the head of the palette
_GREY = (0.72, 0.72, 0.72)
_TAB20 = np.array(mpl.colormaps["tab20"].colors)  # type: ignore[attr-defined]
# Strong colours come first, and greys are kept for points without a class of their own.
_COLOURFUL = _TAB20[[0, 2, 4, 6, 8, 10, 12, 16, 18, 1, 3, 5, 7, 9, 11, 13, 17, 19]]
PALETTE = np.insert(_COLOURFUL, 9, [(0.15, 0.15, 0.2), (0.22, 0.23, 0.6)], axis=0)
SHADES = mpl.colormaps["viridis"](np.linspace(0, 1, 255))[:, :3]


@dataclass
class Colouring:
    """Point `i` has the colour `palette[codes[i]]`; `key` names colours, or `limits` spans them."""

    codes: np.ndarray
    palette: np.ndarray
    key: dict[int, str] = field(default_factory=dict)
    limits: tuple[float, float] | None = None

    @classmethod
    def of(cls, labels: Labels | None, count: int) -> Colouring:
        if labels is None:
            return cls(np.zeros(count, int), PALETTE[:1])
        first = labels.first
        if labels.continuous:
            values = np.nan_to_num(labels.classes[first].astype(float))
            low, high = limits_of(values[first >= 0])
            shades = np.clip((values - low) / ((high - low) or 1), 0, 1) * 254
            palette = np.vstack([SHADES, _GREY])
            return cls(np.where(first < 0, 255, shades.astype(int)), palette, limits=(low, high))
        sizes = np.bincount(first[first >= 0], minlength=len(labels.classes))
        ranks = ranks_of(labels)
        shown = np.flatnonzero((ranks < len(PALETTE)) & (sizes > 0))
        code = np.full(len(sizes) + 1, len(shown))
        code[shown] = np.arange(len(shown))
        key = dict(enumerate(labels.classes[shown].astype(str).tolist()))
        if (rest := code[first] == len(shown)).any():
            key[len(shown)] = "other" if (first[rest] >= 0).any() else "no label"
        return cls(code[first], np.vstack([PALETTE[ranks[shown]], _GREY]), key)

    def explain(self, axes: Axes, title: str | None = None) -> None:
        """Add a legend or a colour bar beside `axes`."""
        if self.limits is not None:
            scale = mpl.cm.ScalarMappable(mpl.colors.Normalize(*self.limits), "viridis")
            axes.figure.colorbar(scale, ax=axes, shrink=0.5, label=title)
        elif self.key:
            dots = [Line2D([], [], marker="o", ls="", color=self.palette[at]) for at in self.key]
            names = [plain(name) for name in self.key.values()]
            axes.legend(dots, names, title=title, loc="center left", bbox_to_anchor=(1, 0.5)).set(
                frame_on=False
            )


def ranks_of(labels: Labels) -> np.ndarray:
    """Each class's place in the palette. If strong colours run out, the largest get them."""
    first = labels.first
    sizes = np.bincount(first[first >= 0], minlength=len(labels.classes))
    order = np.arange(len(sizes)) if len(sizes) <= _STRONG else np.argsort(-sizes, kind="stable")
    return np.argsort(order)


def limits_of(values: np.ndarray) -> tuple[float, float]:
    """The ends of a colour bar. A few extreme values must not wash out the rest."""
    known = values[np.isfinite(values)]
    low, high = np.percentile(known, [1, 99], method="nearest") if len(known) else (0, 1)
    return (low, high) if low < high else (known.min(), known.max())


def plain(text: object, most: int = 32) -> str:
    """Text that Matplotlib shows as it is, shortened to fit."""
    text = str(text)
    return (text if len(text) <= most else text[: most - 1] + "…").replace("$", r"\$")
