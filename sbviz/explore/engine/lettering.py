"""The pixels of titles, legends and axis objects, each drawn once and then pasted.

Text is what makes matplotlib slow, and nearly all of it sits in these *parts* of an axes.
"""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from numpy.typing import NDArray
from PIL import Image

#: How many cutouts are kept besides those on show. Each is about 50 kB.
SPARE = 32


class Cutout(NamedTuple):
    """A part on a clear ground. Its rows run from the bottom up, as ``draw_image`` wants them."""

    left: int
    bottom: int
    pixels: NDArray[np.uint8]


class Lettering:
    """Cutouts by what they show, so that a control which returns to a value finds them again."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, Cutout | None] = {}

    def cutouts(self, artists: list[Artist], renderer: Any) -> list[Cutout]:
        """One for each part that shows anything. Drawing a new one wipes the renderer."""
        found = []
        for artist in artists:
            key = _contents(artist), renderer.dpi
            cutout = self._kept.pop(key) if key in self._kept else _cut_out(artist, renderer)
            found.append(self._kept.setdefault(key, cutout))
        for oldest in list(self._kept)[: -len(artists) - SPARE]:
            del self._kept[oldest]
        return [cutout for cutout in found if cutout]


def parts(ax: Axes) -> dict[Artist, object]:
    """The visible parts, each with a value that is quick to find and changes when it does."""
    found: dict[Any, object] = {ax.title: ax.get_title(), ax.legend_: None}
    for axis in (ax.xaxis, ax.yaxis) if ax.axison else ():
        ticks = axis.major.locator, axis.major.formatter
        found[axis] = *axis.get_view_interval(), *ticks, axis.get_label_text()
    return {part: state for part, state in found.items() if part and part.get_visible()}


def _contents(part: Any) -> Hashable:
    """All that decides a part's pixels. A legend is replaced, never changed."""
    where = part, part.axes.bbox.bounds
    if not isinstance(part, Axis):
        return where, part is part.axes.title and part.get_text()
    ticks = part.get_majorticklocs()
    words = *part.get_major_formatter().format_ticks(list(ticks)), part.get_label_text()
    return where, part.get_scale(), *part.get_view_interval(), tuple(ticks), words


def _cut_out(part: Artist, renderer: Any) -> Cutout | None:
    renderer.clear()
    part.draw(renderer)
    pixels = np.asarray(renderer.buffer_rgba())
    height, width, _ = pixels.shape
    box = Image.frombuffer("RGBA", (width, height), pixels, "raw", "RGBA", 0, 1).getbbox()
    if box is None:
        return None
    left, top, right, bottom = box
    return Cutout(left, height - bottom, pixels[top:bottom, left:right][::-1].copy())
