"""A changed setting and a dragged point, on a server or on the static site."""

import math
import statistics
import time

from boundary_lab.datasets.catalogue import CATALOGUE
from boundary_lab.engine.registry import VIEWS
from tests.benchmarks import measure
from tests.benchmarks.measure import compare
from tests.support.pictures import place_of_point

MAIN = ("knn", "split", "tree")
NOT_CLASSES = ("auto_mpg", "wave", "blank")


def _change(lab, random):
    """To the first stage's paint, in milliseconds. Each waits for the last one's stages, as a person's would."""
    return statistics.median(measure.first_paint(lab.set("seed", seed)) for seed in random.integers(10**6, size=5))


def _choose(lab, data):
    """Without loading the page again, which on the site would start the engine again."""
    lab.page.get_by_role("button", name="Data: ").click()
    lab.page.locator(".tile").filter(has=lab.page.get_by_text(CATALOGUE[data].title, exact=True)).click()
    return lab.settle()


def main_views(lab, where, random, baseline, target):
    for view in MAIN:
        lab.go_to(view)
        names = [name for name in CATALOGUE if name not in NOT_CLASSES and (view, name) != ("knn", "picnic")]
        times = {name: _change(_choose(lab, name), random) for name in names}
        slowest = max(times, key=times.get)
        what = f"A changed setting, {where}, {view}"
        compare(f"{what}: median of {len(times)} data sets", statistics.median(times.values()), baseline, "ms", target)
        compare(f"{what}: the slowest, {slowest}", times[slowest], baseline, "ms", target)
        _choose(lab, "moons")


def other_views(lab, random, baseline):
    for view in (view for view in VIEWS if view not in MAIN):
        compare(f"A changed setting, server, {view}", _change(lab.open(f"view={view}"), random), baseline, "ms", 1)


def dragging(lab, page, where, baseline, target):
    for view, data in (("knn", "band"), ("knn", "moons"), ("tree", "rectangles"), ("tree", "moons")):
        lab.open(f"{page}?view={view}&data={data}&seed=0").hover_at(*place_of_point(view, data, 0)).page.mouse.down()
        box, middle = lab.area("plane").locator("canvas").bounding_box(), lab.spot(0.5, 0.5)
        lab.hover_at(0.5, 0.5).settle()
        before, start = lab.page.evaluate("stopwatch.replies"), time.perf_counter()
        while (seconds := time.perf_counter() - start) < 4:
            turn = 2 * seconds
            lab.page.mouse.move(
                box["x"] + middle["x"] + 150 * math.cos(turn), box["y"] + middle["y"] + 150 * math.sin(turn)
            )
        rate = (lab.page.evaluate("stopwatch.replies") - before) / seconds
        lab.page.mouse.up()
        what = f"Between repaints of a drag, {where}, {view} on {data} ({rate:.0f} a second)"
        compare(what, 1000 / rate, baseline, "ms", target)
