"""Frames, in the kernel"""

import statistics
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
from IPython.core.pylabtools import print_figure
from threadpoolctl import threadpool_limits

import sbviz
from benchmarks.peer import new_figure
from benchmarks.report import ms, print_table, timed, verdict
from sbviz.explore.engine import Explorer, Points, Steps

MOVES = 7


def moves(explorer: Explorer, name: str) -> list[Any]:
    """Values that a hand would pass through, starting from the present one."""
    widget = explorer.controls[name]
    if isinstance(explorer.scene.controls[name], Points):
        (x1, x2, label), *rest = widget.value
        return [[[x1 * (1 - i / 50), x2 * (1 - i / 50), label], *rest] for i in range(1, MOVES + 1)]
    if isinstance(widget, widgets.Checkbox):
        values = [False, True]
    elif hasattr(widget, "options"):
        values = [x[1] if isinstance(x, tuple) else x for x in widget.options]
    elif hasattr(widget, "max"):
        values = np.arange(widget.min, widget.max + widget.step / 2, widget.step).round(9).tolist()
    else:
        return []
    here = min(range(len(values)), key=lambda i: values[i] != widget.value)
    there_and_back = [*values[:here][::-1], *[*values[1:], *values[-2::-1]] * MOVES]
    return there_and_back[:MOVES] if len(values) > 1 and not widget.disabled else []


def peer_frame(explorer: Explorer) -> None:
    """A new figure, encoded as Jupyter's inline backend encodes it."""
    figure = new_figure(explorer)
    print_figure(figure, "png", bbox_inches="tight", base64=True)
    plt.close(figure)


class Move(NamedTuple):
    """Seconds: of a frame, of the peer's, and of the computing that is part of both."""

    ours: float
    theirs: float
    computing: float
    new: bool  #: the control had not had this value before


def measure(explorer: Explorer, name: str) -> list[Move]:
    computing = [0.0]
    compute = explorer._compute

    def timed_compute() -> Any:
        result = []
        computing[0] = timed(lambda: result.append(compute()))
        return result[0]

    explorer._compute = timed_compute  # type: ignore[method-assign]
    made, seen = [], [explorer.controls[name].value]
    for value in moves(explorer, name):
        ours = timed(partial(setattr, explorer.controls[name], "value", value))
        assert explorer.error is None, explorer.error
        theirs = computing[0] + timed(partial(peer_frame, explorer))
        made.append(Move(ours, theirs, computing[0], value not in seen))
        seen.append(value)
    return made


def medians(made: list[Move]) -> list[float]:
    return [statistics.median(times) for times in zip(*(move[:3] for move in made), strict=True)]


def rows() -> Iterator[list[object]]:
    for name in sbviz.explore.__all__:
        open_explorer = getattr(sbviz.explore, name)
        for control, kind in open_explorer().scene.controls.items():
            if made := measure(open_explorer(), control):
                a, b, computing = medians(made)
                first, peer_first, _ = medians([move for move in made if move.new])
                target = 20 if isinstance(kind, Steps) else 5
                met = f"≥ {target}: {verdict(b >= target * a)}"
                ratios = f"{b / a:.1f}", met, f"{peer_first / first:.1f}"
                yield [name, control, ms(a), ms(computing), ms(b), *ratios]


def main() -> None:
    plt.switch_backend("agg")
    times = ["ms", "of which `compute`", "`interact`, ms"]
    header = ["explorer", "control", *times, "times faster", "target", "on new values"]
    import_module("scipy.linalg")  # it brings a BLAS of its own
    with threadpool_limits(1):  # as on Binder
        print_table(header, rows())
