"""Lessons and memory, on one core"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient

import sbviz
from benchmarks.report import print_table, verdict
from sbviz.course.folder import lessons

# Each probe prints the time, the kernel's resident memory, and its peak, in MB.
PROBE = """
import re, time
with open("/proc/self/status") as _status:
    _sizes = dict(re.findall(r"(Vm\\w+):\\s+(\\d+)", _status.read()))
print(time.time(), int(_sizes["VmRSS"]) / 1024, int(_sizes["VmHWM"]) / 1024)
"""
SLIDE = """
slider = explorer.controls[explorer.scene.main]
for i in range({frames}):
    if hasattr(slider, "options"):
        slider.index = i % len(slider.options)
    else:
        stops = round(1 + (slider.max - slider.min) / slider.step)
        slider.value = slider.min + slider.step * (i % stops)
assert explorer.error is None
"""


def probes(sources: list[str]) -> list[list[float]]:
    """Run these cells in a new kernel, and return what each probe among them printed."""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s in sources])
    with TemporaryDirectory() as folder:
        resources = {"metadata": {"path": folder}}
        NotebookClient(notebook, resources=resources, store_widget_state=False).execute()
    printed = (cell.outputs[0].text for cell in notebook.cells if cell.source == PROBE)
    return [[float(x) for x in text.split()] for text in printed]


def lesson_row(path: Path) -> list[object]:
    code = [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    (start, _, _), (end, _, peak) = probes([PROBE, *code, PROBE])
    limit = 60 if path.name.startswith("08") else 20
    met = verdict(end - start <= limit and peak <= 300)
    return [path.stem, f"{end - start:.1f}", f"{peak:.0f}", f"≤ {limit} s, ≤ 300 MB: {met}"]


def growth_rows() -> Iterator[list[object]]:
    for name in sbviz.explore.__all__:
        cell = f"import sbviz\nexplorer = sbviz.explore.{name}()\nexplorer"
        sliding = [cell, SLIDE.format(frames=100), PROBE, SLIDE.format(frames=2000), PROBE]
        a, b, c = (rss for _, rss, _ in probes([*sliding, *[cell] * 49, PROBE]))
        met = verdict(b - a < 20 and c - b < 100)
        yield [name, f"{b - a:.0f}", f"{c - b:.0f}", f"< 20, < 100: {met}"]


def main() -> None:
    if sys.platform != "linux":
        print("Not measured: pinning and reading a kernel's memory are written for Linux.")
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})  # kernels inherit it
    try:
        print_table(["lesson", "Run All, s", "peak, MB", "target"], map(lesson_row, lessons()))
        print_table(["growth, MB", "2,000 frames", "50 runs of its cell", "target"], growth_rows())
    finally:
        os.sched_setaffinity(0, cores)
