"""Fonts for names in scripts that Matplotlib's own font lacks, such as Chinese."""

import warnings
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text


def give_fonts(axes: Axes) -> None:
    """Let each text fall back on installed fonts that have its letters."""
    texts = [text for text in axes.findobj(Text) if not text.get_text().isascii()]
    if not texts:
        return
    letters = {letter for text in texts for letter in text.get_text() if letter.isprintable()}
    letters = _lacking(font_manager.findfont(texts[0].get_fontproperties()), letters)
    families = []
    for path in _installed() if letters else []:
        if (left := _lacking(path, letters)) != letters:
            font_manager.fontManager.addfont(path)  # its own list may be older than the font
            families.append(FT2Font(path).family_name)
            letters = left
        if not letters:
            break
    for text in texts:
        text.set_fontfamily([*text.get_fontfamily(), *families])
    if letters:
        warnings.warn(
            f"No installed font has {''.join(sorted(letters)[:10])!r}, so the picture shows boxes. "
            "Install one that does, such as Noto Sans.",
            stacklevel=2,
        )


def _lacking(path: str, letters: set[str]) -> set[str]:
    with suppress(RuntimeError, OSError):  # a font that cannot be read has none
        font = FT2Font(path)
        return {
            letter for letter in letters if not (font.scalable and font.get_char_index(ord(letter)))
        }
    return letters


@cache
def _installed() -> list[str]:
    """Plain upright ones first."""
    paths = font_manager.findSystemFonts()
    return sorted(
        paths, key=lambda path: ("Bold" in path or "Italic" in path, "Serif" in path, path)
    )
