"""From slider to pixels, in Chromium"""

import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.report import print_table, verdict

ROOT = Path(__file__).parents[1]
OPEN = "sbviz.explore.convergence(preset='A thin margin near the rim', step=0)"
CELLS = [
    f"import sbviz\n{OPEN}",
    f"import sys\nsys.path.append({str(ROOT)!r})\n"
    f"from benchmarks.peer import under_interact\nunder_interact({OPEN})",
    f"from benchmarks.peer import without_drawing\nwithout_drawing({OPEN})",
]
KEYS = {"step": ["ArrowRight"] * 24, "jump": ["PageDown", "PageUp"] * 12}

# Note the time of every key press and release of the mouse, and of what then happens in a cell.
WATCH = """cell => {
    const log = cell.log = {inputs: [], working: [], arrived: [], pictures: []};
    const note = list => () => list.push(performance.now());
    cell.addEventListener("keydown", event => log.inputs.push(event.timeStamp), true);
    document.addEventListener("mouseup", event => log.inputs.push(event.timeStamp), true);
    cell.addEventListener("load", note(log.pictures), true);
    const on = (name, act) =>
        new MutationObserver(act).observe(cell, {subtree: true, attributeFilter: [name]});
    on("data-frame", note(log.pictures));
    on("aria-busy", ([{target}]) => note(target.ariaBusy === "true" ? log.working : log.arrived)());
}"""
SINCE_INPUT = "({log}, list) => log[list].map(t => t - log.inputs.at(-1)).filter(t => t > 0)"


def press(cell: Any, key: str, patience: float) -> dict[str, float]:
    """Milliseconds from a key press to each thing that follows it."""
    cell.get_by_role("slider").focus()
    time.sleep(0.3)
    cell.page.keyboard.press(key)
    time.sleep(patience)  # asking the page meanwhile would take a core from what is measured
    while not cell.evaluate(SINCE_INPUT, "pictures"):
        time.sleep(0.1)
    seen = {name: cell.evaluate(SINCE_INPUT, name) for name in ("working", "arrived", "pictures")}
    return {name: times[0] for name, times in seen.items() if times}


def drag(cell: Any) -> list[float]:
    """Milliseconds from the end of a drag to each picture that comes after it."""
    page, handle = cell.page, cell.get_by_role("slider")
    handle.hover()
    box = handle.bounding_box()
    page.mouse.down()
    for i in range(40):
        page.mouse.move(box["x"] + 2 * i, box["y"])
        page.wait_for_timeout(15)
    page.mouse.up()
    page.wait_for_timeout(4000)
    return cell.evaluate(SINCE_INPUT, "pictures")


def medians(cells: list[Any], keys: list[str]) -> list[dict[str, float]]:
    """The cells take each key in turn, so that a busy moment of the machine slows them all."""
    rounds = [[press(cell, key, 0.7) for cell in cells] for key in keys]
    return [
        {name: statistics.median(times[name] for times in presses) for name in presses[0]}
        for presses in zip(*rounds, strict=True)
    ]


def main() -> None:
    sys.path.append(str(ROOT / "tests"))
    from jupyterlab_driver import find_chromium, running_lab

    if not find_chromium():
        print("Not measured: there is no Chromium on PATH.")
        return
    with TemporaryDirectory() as home, running_lab(Path(home)) as lab:
        notebook = lab.open_cells(CELLS, viewport=(1280, 2100))
        cells = [notebook.run(index) for index in range(len(CELLS))]
        notebook.wait_until_drawn()
        for cell in cells:
            cell.evaluate(WATCH)
        found = {name: medians(cells, keys) for name, keys in KEYS.items()}
        late, peer_late = drag(cells[0]), drag(cells[1])

    rows: list[list[object]] = []
    for name, (ours, peer, _) in found.items():
        a, b = ours["pictures"], peer["pictures"]
        faster = f"{b / a:.1f} times faster; ≥ 8: {verdict(b >= 8 * a)}"
        rows.append([f"one {name}, to new pixels, ms", f"{a:.0f}", f"{b:.0f}", faster])
    met = f"≤ 3: {verdict(len(late) <= 3)}"
    rows.append(["frames after a drag ends", len(late), len(peer_late), met])
    last = (f"{max(times, default=0):.0f}" for times in (late, peer_late))
    print_table(["", "sbviz", "`interact`", "target"], [*rows, ["the last, ms", *last, "none"]])
    ours, _, floor = found["jump"]
    print(
        f"In a jump, the kernel's first answer comes at {ours['working']:.0f} ms, its frame at "
        f"{ours['arrived']:.0f}, and the decoded picture at {ours['pictures']:.0f}.",
        f"A plain `Image` widget that swaps two stored pictures takes {floor['pictures']:.0f} ms.",
    )
