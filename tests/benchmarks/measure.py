"""Clocks, inputs and printing for the benchmark."""

import statistics
import time
import tracemalloc
from pathlib import Path

import numpy as np

from tests.support.lab import PROJECTOR, Lab

STOPWATCH = Path(__file__).with_name("stopwatch.js")
KINDS = ("moons", "20 classes", "duplicates", "30 features", "noise labels")


def seconds(work, repeats=3):
    """The least time of a few runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def sample(kind, rows, random):
    """Features and classes: two noisy moons, or one of the awkward kinds."""
    y, turn = np.arange(rows) % 2, np.pi * random.random(rows)
    arc = np.column_stack([np.cos(turn), np.sin(turn)])
    x = np.where(y[:, None], [1, 0.5] - arc, arc) + random.normal(0, 0.3, (rows, 2))
    if kind == "20 classes":
        y = (np.arctan2(x[:, 1] - 0.25, x[:, 0] - 0.5) * 10 / np.pi + random.normal(0, 0.5, rows)).astype(int) % 20
    elif kind == "duplicates":
        x = np.rint(3 * x)
    elif kind == "30 features":
        x = np.column_stack([x, random.normal(0, 0.3, (rows, 28))])
    elif kind == "noise labels":
        y = random.permutation(y)
    return x, y


def timed_tab(browser, base):
    """A new visitor, with an empty cache. `received` counts the bytes that reach it."""
    page = browser.new_context(viewport=PROJECTOR).new_page()
    page.add_init_script(path=STOPWATCH)
    lab, network = Lab(page, base), page.context.new_cdp_session(page)
    lab.received = []
    network.send("Network.enable")
    network.on("Network.loadingFinished", lambda event: lab.received.append(event["encodedDataLength"]))
    network.on(
        "Network.webSocketFrameReceived", lambda event: lab.received.append(len(event["response"]["payloadData"]))
    )
    return lab


def first_paint(lab):
    """Milliseconds from the last input, or from the start of loading, to the end of the next paint."""
    return lab.page.wait_for_function("() => stopwatch.painted[0]", timeout=120_000).json_value()


def last_paint(lab):
    """The same, to the paint of Python's reply."""
    return lab.settle().page.evaluate("stopwatch.painted.at(-1)")


def slider_step(lab, steps=12):
    """The median step, in milliseconds, up from the slider's start."""
    slider = lab.page.get_by_role("slider").first
    steps = min(steps, int(float(slider.get_attribute("aria-valuemax"))))
    slider.press("Home")
    lab.page.wait_for_timeout(400)
    times = []
    for _ in range(steps):
        slider.press("ArrowRight")
        times.append(first_paint(lab))
        lab.page.wait_for_timeout(30)  # a person's pace, so that frames do not queue
    return statistics.median(times)


def heading(title, *columns):
    print(f"\n## {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def compare(what, ours, baseline, unit, target):
    ratio = baseline / ours
    verdict = "met" if ratio >= target else "MISSED"
    row(what, f"{ours:,.1f} {unit}", f"{baseline:,.1f} {unit}", f"{ratio:.1f}×", f"{target}×: {verdict}")


def at_most(what, ours, limit, unit):
    row(what, f"{ours:,.2f} {unit}", "", "", f"under {limit} {unit}: {'met' if ours < limit else 'MISSED'}")
