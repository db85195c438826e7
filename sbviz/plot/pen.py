"""Drawing that reads as if it started afresh each time, but reuses its artists."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
from matplotlib import ticker
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.image import AxesImage
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import ScaledTranslation
from numpy.typing import ArrayLike

from sbviz.plot.style import INK, SMALL_SIZE, TEXT_SIZE, dress, log_label

A = TypeVar("A", bound=Artist)
Limits = tuple[float, float]
Ticks = Mapping[float, str] | Sequence[float] | str | None

#: A legend is slow to build, so a pen keeps its last few.
KEEP_LEGENDS = 6


class Pen:
    """Draws named things on one axes. Drawing a name again moves its artist, which is fast.

    A frame is `clear`, then `axes`, then whatever should show, back to front, then `legend`.
    Keywords are matplotlib's; ``label=`` puts a thing in the legend. All text is literal, so a
    "$" in a user's label stays a "$". Write mathematics in Unicode.
    """

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self.artists: dict[str, Artist] = {}
        self._styles: dict[str, dict[str, Any]] = {}
        #: The visible artists, back to front, each with a value that changes when its data does.
        self.shown: dict[Artist, object] = {}
        self._settings: dict[str, Any] = {}
        self._entries: list[tuple[Artist, dict[str, Any]]] = []
        self._legends: dict[str, Legend | None] = {}
        self._legend: Legend | None = None
        self._keys: dict[str, Line2D] = {}
        dress(ax)

    def clear(self) -> None:
        """Hide everything, until it is drawn again."""
        for artist in self.shown:
            artist.set_visible(False)
        self.shown, self._entries = {}, []
        if self.ax.legend_ is self._legend:
            self.ax.legend_ = None

    def axes(
        self,
        *,
        xlim: Limits,
        ylim: Limits,
        title: str = "",
        xlabel: str = "",
        ylabel: str = "",
        log: str = "",
        xticks: Ticks = None,
        yticks: Ticks = None,
        square: bool = False,
    ) -> None:
        """Set up the axes. ``log`` is "x", "y" or "xy".

        Ticks are positions, {position: label}, "whole", "percent", or None to choose them.
        """
        ax = self.ax
        if self._changed("words", (title, xlabel, ylabel)):
            words: dict[str, Any] = {"fontsize": TEXT_SIZE, "parse_math": False}
            ax.set_title(title, y=1.0, **words)  # a given y spares matplotlib a search for one
            ax.set_xlabel(xlabel, **words)
            ax.set_ylabel(ylabel, **words)
        for name, axis, ticks in (("x", ax.xaxis, xticks), ("y", ax.yaxis, yticks)):
            if self._changed(name, (name in log, ticks)):
                ax.set(**{f"{name}lim": (1, 10)})  # valid on either scale
                ax.set(**{f"{name}scale": "log" if name in log else "linear"})
                _set_ticks(axis, ticks)
        if self._changed("square", square):
            ax.set_aspect("equal" if square else "auto")
        if (ax.get_xlim(), ax.get_ylim()) != (xlim, ylim) or ax.get_autoscale_on():
            ax.set(xlim=xlim, ylim=ylim)

    def line(self, name: str, x: ArrayLike, y: ArrayLike, **style: Any) -> Line2D:
        """A curve. NaN breaks it."""
        style = {"color": INK, "linewidth": 2, **style}
        line = self._artist(name, style, lambda: self.ax.add_line(Line2D([], [], **style)))
        x, y = np.atleast_1d(x, y)
        self.shown[line] = _stamp(x, y)
        line.set_data(x, y)
        return line

    def marks(self, name: str, x: ArrayLike, y: ArrayLike, **style: Any) -> Line2D:
        """Markers of one colour and size."""
        return self.line(name, x, y, **{"linestyle": "", "marker": "o", **style})

    def hline(self, name: str, y: float, **style: Any) -> Line2D:
        """A horizontal line across the axes."""
        return self.line(name, self.ax.get_xlim(), [y, y], **style)

    def vline(self, name: str, x: float, **style: Any) -> Line2D:
        """A vertical line across the axes."""
        return self.line(name, [x, x], self.ax.get_ylim(), **style)

    def segments(self, name: str, lines: Any, **style: Any) -> LineCollection:
        """Many separate polylines, each an (n, 2) array; styles may be given per line."""
        collection = self._artist(name, style, lambda: LineCollection([], **style))
        if collection.axes is None:
            self.ax.add_collection(collection, autolim=False)
        self.shown[collection] = _stamp(*lines)
        collection.set_segments(lines)
        return collection

    def region(self, name: str, outline: Path | ArrayLike, **style: Any) -> PathPatch:
        """A filled area, given by a path or by its corners."""
        path = outline if isinstance(outline, Path) else Path(np.reshape(outline, (-1, 2)))
        style = {"linewidth": 0, **style}
        patch = self._artist(name, style, lambda: PathPatch(path, **style))
        if patch.axes is None:
            self.ax.add_artist(patch)
        self.shown[patch] = _stamp(path.vertices, () if path.codes is None else path.codes)
        patch.set_path(path)
        return patch

    def band(
        self, name: str, x: ArrayLike, low: ArrayLike, high: ArrayLike, **style: Any
    ) -> PathPatch:
        """The area between two curves."""
        x, low, high = np.broadcast_arrays(x, low, high)
        return self.region(name, np.c_[np.r_[x, x[::-1]], np.r_[low, high[::-1]]], **style)

    def boxes(
        self, name: str, x0: ArrayLike, x1: ArrayLike, y0: ArrayLike, y1: ArrayLike, **style: Any
    ) -> PathPatch:
        """Rectangles of one colour: the bars of a chart or a histogram."""
        x0, x1, y0, y1 = np.broadcast_arrays(*np.atleast_1d(x0, x1, y0, y1))
        corners = np.stack([np.c_[x0, x1, x1, x0], np.c_[y0, y0, y1, y1]], axis=-1)
        return self.region(name, Path.make_compound_path_from_polys(corners), **style)

    def text(
        self, name: str, x: float, y: float, words: str, *, relative: bool = False, **style: Any
    ) -> Text:
        """Words at a point, in data coordinates or (``relative``) as fractions of the axes."""
        style = {"fontsize": SMALL_SIZE, "color": INK, "parse_math": False, **style}
        text = self._artist(name, style, lambda: self.ax.text(x, y, "", **style))
        text.set_transform(self.ax.transAxes if relative else self.ax.transData)
        text.set_position((x, y))
        text.set_text(words)
        self.shown[text] = x, y, words, relative
        return text

    def image(
        self, name: str, pixels: ArrayLike, extent: tuple[float, float, float, float], **style: Any
    ) -> AxesImage:
        """An image over (left, right, bottom, top). Give ``clim`` for scalar pixels."""
        style = {"interpolation": "nearest", **style}
        image = self._artist(name, style, lambda: self.ax.add_image(AxesImage(self.ax, **style)))
        self.shown[image] = _stamp(pixels, extent)
        image.set_data(pixels)
        image.set_extent(extent)
        return image

    def key(self, label: str, **style: Any) -> None:
        """A legend entry that draws nothing: a marker, unless it is given a ``linestyle``."""
        usual = {} if "linestyle" in style else {"linestyle": "", "marker": "o", "markersize": 8}
        style = {"color": INK, "linewidth": 2, "label": label, **usual, **style}
        if (name := repr(style)) not in self._keys:
            self._keys[name] = Line2D([], [], **style)
        self._entries.append((self._keys[name], style))

    def legend(self, columns: int = 2, drop: float = 36) -> None:
        """List what has a label, ``drop`` points under the axes, where it hides nothing."""
        entries = [entry for entry in self._entries if str(entry[0].get_label())[:1] not in "_"]
        handles = [artist for artist, _ in entries]
        if self._changed("legend", (handles, columns, drop)):
            key = repr(([(type(artist), style) for artist, style in entries], columns, drop))
            legend = self._legends.pop(key, None)
            if handles and legend is None:
                legend = _new_legend(self.ax, handles, columns, drop)
            self._legend = self._legends[key] = legend
            if len(self._legends) > KEEP_LEGENDS:
                del self._legends[next(iter(self._legends))]
        self.ax.legend_ = self._legend

    def _artist(self, name: str, style: dict[str, Any], make: Callable[[], A]) -> A:
        """The artist of this name, made anew if its style changed, shown above the earlier ones."""
        if name not in self.artists or not _same(style, self._styles[name]):
            if name in self.artists:
                self.artists[name].remove()
            self.artists[name], self._styles[name] = make(), style
        artist: Any = self.artists[name]
        artist.set_visible(True)
        self._entries.append((artist, style))
        artist.set_zorder(3 + len(self.shown) / 1000)  # above the spines, which are at 2.5
        return artist

    def _changed(self, name: str, value: object) -> bool:
        changed = name not in self._settings or self._settings[name] != value
        self._settings[name] = value
        return changed


def _stamp(*arrays: ArrayLike) -> object:
    return [(array.shape, array.dtype, array.tobytes()) for array in map(np.asarray, arrays)]


def _same(a: dict[str, Any], b: dict[str, Any]) -> bool:
    try:
        return a == b
    except ValueError:  # arrays have no single truth value
        return False


def _new_legend(ax: Axes, handles: list[Artist], columns: int, drop: float) -> Legend:
    below = ScaledTranslation(0, -drop / 72, ax.figure.dpi_scale_trans)
    legend = ax.legend(
        handles=handles,
        ncols=columns,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=ax.transAxes + below,
        borderaxespad=0,
        frameon=False,
        fontsize=SMALL_SIZE,
        handlelength=1.7,
        handletextpad=0.5,
        columnspacing=1.0,
        labelspacing=0.25,
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    return legend


def _set_ticks(axis: Any, ticks: Ticks) -> None:
    if axis.get_scale() == "log":
        axis.set_major_formatter(ticker.FuncFormatter(log_label))
        axis.set_minor_locator(ticker.NullLocator())
    else:
        whole = ticks == "whole"
        axis.set_major_locator(ticker.MaxNLocator(5, steps=[1, 2, 5, 10], integer=whole))
    if ticks == "percent":
        axis.set_major_formatter(ticker.FuncFormatter(lambda value, _: f"{100 * value:g}%"))
    elif isinstance(ticks, Mapping):
        axis.set_ticks(list(ticks), [label.replace("$", r"\$") for label in ticks.values()])
    elif ticks is not None and ticks != "whole":
        axis.set_ticks(list(ticks))
