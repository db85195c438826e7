"""Turning a figure into pixels quickly."""

import io
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from sbviz.explore.engine.lettering import Lettering, parts
from sbviz.plot.pen import Pen


class Blitter:
    """Draws a figure in four layers, and keeps the pixels of the lower three.

    At the bottom are the bare axes, and over them their `Lettering`. Then come the data that did
    not move in the last frame, and on top the rest. A scene never has to say what changed.
    """

    def __init__(self, figure: Figure, pens: Sequence[Pen]) -> None:
        self.figure, self.pens = figure, pens
        self.release()

    def release(self) -> None:
        """Free the pixels. The next frame draws everything."""
        self._canvas: Any = FigureCanvasAgg(self.figure)
        self._lettering = Lettering()
        self._layout: object = None
        self._parts: dict[Artist, object] = {}
        self._shown: list[dict[Artist, object]] = [{} for _ in self.pens]
        self._still: list[Artist] = []
        self._bottom = self._middle = self._upper = None

    def render(self) -> Image.Image:
        """The figure's pixels, valid until the next call."""
        axes = [ax for ax in self.figure.axes if ax.get_visible()]
        shown = [pen.shown if pen.ax in axes else {} for pen in self.pens]
        data = [artist for now in shown for artist in now]
        still = [
            artist for pair in zip(shown, self._shown, strict=True) for artist in _still(*pair)
        ]
        layout = (self.figure.dpi, [_shape(ax) for ax in axes])
        lettered = {part: state for ax in axes for part, state in parts(ax).items()}
        # Should drawing be interrupted, the next frame starts afresh.
        stale, self._layout = layout != self._layout, None

        if stale:
            self._draw_without([*data, *lettered])
            self._bottom = self._canvas.copy_from_bbox(self.figure.bbox)
        if stale := stale or lettered != self._parts:
            self._paste_over(self._bottom, list(lettered))
            self._middle = self._canvas.copy_from_bbox(self.figure.bbox)
        if stale or still != self._still:
            self._draw_over(self._middle, still)
            self._upper = self._canvas.copy_from_bbox(self.figure.bbox)
        self._draw_over(self._upper, [artist for artist in data if artist not in still])

        self._layout, self._parts, self._shown, self._still = layout, lettered, shown, still
        pixels = self._canvas.buffer_rgba()
        return Image.frombuffer("RGBX", pixels.shape[1::-1], pixels, "raw", "RGBX", 0, 1)

    def _paste_over(self, layer: object, artists: list[Artist]) -> None:
        renderer = self._canvas.get_renderer()
        cutouts = self._lettering.cutouts(artists, renderer)
        self._canvas.restore_region(layer)
        for cutout in cutouts:
            renderer.draw_image(renderer.new_gc(), *cutout)

    def _draw_over(self, layer: object, artists: list[Artist]) -> None:
        self._canvas.restore_region(layer)
        renderer = self._canvas.get_renderer()
        for artist in artists:
            artist.draw(renderer)

    def _draw_without(self, artists: list[Artist]) -> None:
        for artist in artists:
            artist.set_visible(False)
        try:
            self._canvas.draw()
        finally:
            for artist in artists:
                artist.set_visible(True)


def jpeg(image: Image.Image) -> bytes:
    """A frame for the browser. JPEG encodes several times faster than PNG."""
    file = io.BytesIO()
    image.save(file, "JPEG", quality=90, subsampling=0)
    return file.getvalue()


def png(image: Image.Image) -> bytes:
    """A frame for a saved notebook."""
    file = io.BytesIO()
    image.convert("RGB").save(file, "PNG", compress_level=3)
    return file.getvalue()


def _still(now: dict[Artist, object], before: dict[Artist, object]) -> list[Artist]:
    """A panel's artists, from the back, up to the first that differs from the last frame's."""
    pairs = zip(now.items(), before.items(), strict=False)
    return [artist for (artist, _), _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]


def _shape(ax: Axes) -> tuple[object, ...]:
    """What decides where an axes stands."""
    aspect = ax.get_aspect()
    return ax, ax.axison, aspect, aspect == "auto" or round(ax.get_data_ratio(), 9)
