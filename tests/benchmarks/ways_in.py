"""Every view through every way in, at three sizes and on the awkward inputs."""

import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from boundary_lab import explore
from boundary_lab.engine.registry import VIEWS
from tests.benchmarks import measure
from tests.benchmarks.measure import row
from tests.support.server import BIN, Server

COLUMNS = ("View", "Rows", "Upload", "First paint", "Slider step", "Changed setting", "Its last stage")
MORE_COLUMNS = ("Export", "Report", "Notebook", "Peak MB", "kB sent")


def run(browser, random, baseline_step, views, sizes):
    cases = [("moons", rows) for rows in sizes] + [(kind, sizes[-1]) for kind in measure.KINDS[1:]]
    with Server() as server, tempfile.TemporaryDirectory() as folder:
        for kind, rows in cases:
            measure.heading(f"{kind}, {rows:,} rows (milliseconds)", *COLUMNS, *MORE_COLUMNS)
            x, y = measure.sample(kind, rows, random)
            for view in views:
                labels = np.round(y + x[:, 0], 3) if VIEWS[view].label == "measurement" else y
                path, features = Path(folder) / "table.csv", ",".join(f"x{i + 1}" for i in range(x.shape[1]))
                np.savetxt(path, np.column_stack([x, labels]), "%.6g", ",", header=f"{features},y", comments="")
                *in_page, sent = _in_a_page(measure.timed_tab(browser, server.url), view, path, features, baseline_step)
                given = view, "--data", path, "--set", f"features={features}"
                exported, memory = _command("export", *given, "-o", Path(folder) / "page.html")
                shown = 1000 * measure.seconds(partial(explore, view, (x, labels), features=features), 1)
                numbers = (f"{value:,.0f}" for value in (exported, _command("report", *given)[0], shown, memory, sent))
                row(view, f"{rows:,}", *in_page, *numbers)


def _in_a_page(lab, view, path, features, baseline_step):
    """Upload is to the data view's paint, and first paint is from there to this view's."""
    lab.open("view=data").page.locator("[data-upload]").set_input_files(path)
    upload = measure.last_paint(lab)
    if features.count(",") > 1:
        lab.open(f"{lab.page.url}&features={features}")
    lab.received.clear()
    first, sent = measure.first_paint(lab.go_to(view)), sum(lab.received) / 1000
    step = "–"
    if lab.slider().count():
        took = measure.slider_step(lab)
        step = f"{took:.1f} ({baseline_step / took:.0f}×)"
    changed = measure.first_paint(lab.set("seed", 1))
    final = measure.last_paint(lab)
    lab.page.context.close()
    return f"{upload:,.0f}", f"{first:,.0f}", step, f"{changed:,.0f}", f"{final:,.0f}", sent


def _command(*arguments):
    """Milliseconds from start to exit, and the process's peak megabytes."""
    start = time.perf_counter()
    process = psutil.Popen([BIN / "boundary-lab", *arguments], stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.005)
    assert process.returncode == 0, arguments
    return 1000 * (time.perf_counter() - start), peak / 1e6
