"""Time each explorer against the same picture redrawn by `ipywidgets.interact` and matplotlib.

    python benchmarks/explorers.py

Both run in one real kernel, turn about. The clock starts when a control's new value is sent, as a
browser would send it, and stops when the new view has come back. Painting it is not counted.
"""

import json
import statistics
import time
from pathlib import Path

import ipywidgets
import matplotlib.pyplot as plt
from IPython.display import display
from jupyter_client.manager import start_new_kernel
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba

import cflesson as cf

ROUNDS = 5
DPI = 100
POINTS = 72 / DPI  # in a pixel
ALIGN = {"start": "left", "middle": "center", "end": "right"}


def ink(colour, opacity):
    return to_rgba("black" if colour == "currentColor" else colour, opacity)


def paint(picture):
    """The explorer's own marks, with matplotlib's quicker collections wherever it has one."""
    figure = plt.figure(figsize=(picture.width / DPI, picture.height / DPI), dpi=DPI)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, picture.width), ylim=(picture.height, 0))
    axes.set_axis_off()
    corners = [[(x, y), (x + w, y), (x + w, y + h), (x, y + h)] for x, y, w, h, *_ in picture.boxes]
    fills = [ink(box.colour, box.opacity) for box in picture.boxes]
    axes.add_collection(PolyCollection(corners, facecolors=fills))
    lines = LineCollection(
        [line.points for line in picture.lines],
        colors=[ink(line.colour, line.opacity) for line in picture.lines],
        linewidths=[line.width * POINTS for line in picture.lines],
    )
    axes.add_collection(lines)
    if dots := [(*point, mark) for mark in picture.dotted for point in mark.points]:
        xs, ys, marks = zip(*dots, strict=True)
        sizes = [(2 * mark.radius * POINTS) ** 2 for mark in marks]
        axes.scatter(xs, ys, sizes, [ink(mark.colour, mark.opacity) for mark in marks], lw=0)
    for x, y, text, anchor, size, bold, _ in picture.texts:
        weight = "bold" if bold else "normal"
        axes.text(x, y, text, ha=ALIGN[anchor], size=size * POINTS, weight=weight)
    plt.show()


def moves(control):
    """The state that a browser sends for a few of the control's stops, none of them its own."""
    if hasattr(control, "options"):
        stops = [
            {"index": place} for place in range(len(control.options)) if place != control.index
        ]
    else:
        count = round((control.max - control.min) / control.step)
        values = (round(control.min + place * control.step, 9) for place in range(count + 1))
        stops = [{"value": value} for value in values if value != control.value]
    return stops[:: max(1, len(stops) // 5)]


def set_up(name):
    """In the kernel: show the explorer and its rival, and print how to move them."""
    explorer = getattr(cf.explorers, name)()
    if name == "scatter":
        explorer.controls["source"].widget.value = "MovieLens"
    control = explorer.inputs[2 if name == "scatter" else 0]
    stops, states = moves(control), []
    for stop in stops:
        control.set_state(stop)
        states.append({key: each.value for key, each in explorer.controls.items()})
    slider = ipywidgets.IntSlider(len(stops) - 1, 0, len(stops) - 1)
    display(explorer)
    ipywidgets.interact(lambda place: paint(explorer.draw(**states[place]).picture), place=slider)
    dragged = "Slider" in type(control).__name__
    print(json.dumps([control.model_id, slider.model_id, stops, dragged]))


def replies(client, request):
    """Everything that the kernel sends in answer to `request`."""
    found = []
    while True:
        message = client.get_iopub_msg(timeout=120)
        if message["parent_header"].get("msg_id") != request:
            continue
        if message["msg_type"] == "error":
            raise RuntimeError("\n".join(message["content"]["traceback"]))
        if message["content"].get("execution_state") == "idle":
            return found
        found.append(message["content"])


def timed(client, model, state, proof):
    """Milliseconds from sending `state` to having a view with `proof` in it."""
    data = {"method": "update", "state": state, "buffer_paths": []}
    message = client.session.msg("comm_msg", {"comm_id": model, "data": data})
    start = time.perf_counter()
    client.shell_channel.send(message)
    found = replies(client, message["header"]["msg_id"])
    elapsed = time.perf_counter() - start
    if proof not in str(found):
        raise RuntimeError(f"No new view came back for {state}.")
    return 1000 * elapsed


def measure(client, name):
    printed = replies(client, client.execute(f"benchmark['set_up']({name!r})"))
    ours, rival, stops, dragged = json.loads("".join(each.get("text", "") for each in printed))
    times = [
        (timed(client, ours, stop, "<svg"), timed(client, rival, {"value": place}, "image/png"))
        for _ in range(ROUNDS)
        for place, stop in enumerate(stops)
    ]
    return dragged, *map(statistics.median, zip(*times, strict=True))


def main():
    manager, client = start_new_kernel()
    try:
        load = f"import runpy; benchmark = runpy.run_path({str(Path(__file__).resolve())!r})"
        replies(client, client.execute(f"%matplotlib inline\n{load}"))
        print("| Explorer | Control | cflesson, ms | interact, ms | Times as fast | Target |")
        print("|:--|:--|--:|--:|--:|--:|")
        for name in sorted(cf.explorers.__all__):
            dragged, ours, rival = measure(client, name)
            control, target = ("slider", 10) if dragged else ("menu", 2)
            times = f"{ours:.1f} | {rival:.0f} | {rival / ours:.1f}"
            print(f"| `{name}` | {control} | {times} | {target} |")
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


if __name__ == "__main__":
    main()
