"""Each speed target, as a ratio to a baseline that is timed in the same run."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from urllib.request import Request, urlopen

import numpy as np
import psutil
from sklearn.neighbors import NearestNeighbors
from sklearn.tree import DecisionTreeClassifier

from boundary_lab import explore
from boundary_lab.ml.fast.growing import Examples, grow
from boundary_lab.ml.fast.knn import Knn, KnnRules
from boundary_lab.ml.fast.splits import TreeRules
from boundary_lab.ml.parallel import lend_threads
from tests.benchmarks import changes, measure, site
from tests.benchmarks.measure import at_most, compare, row, sample, seconds
from tests.support.server import Server, panel_serve

SIZES = (200, 2_000, 20_000)
STUDENTS = 200
ACROSS, UP = np.linspace(-2, 3, 400), np.linspace(-1.5, 2, 400)


def run(browser, random):
    """Returns the baseline's slider step."""
    measure.heading("Targets", "What is waited for", "Boundary Lab", "Baseline", "Ratio", "Target")
    with Server() as ours, panel_serve("tests/benchmarks/baseline_app.py") as plain:
        step = _sliders(browser, ours, plain, random)
        lab = measure.timed_tab(browser, ours.url).open()
        changes.main_views(lab, "server", random, step, 3)
        changes.other_views(lab, random, step)
        changes.dragging(lab, f"{ours.url}/app", "server", step, 4)
        lab.page.context.close()
        _component(browser, step)
        _opening(browser, ours, plain, random)
        _a_class(ours, plain, random)
    site.run(browser, random, step)
    lend_threads()
    for rows in SIZES:
        _regions(*sample("moons", rows, random))
    for rows in SIZES:
        _rectangles(*sample("moons", rows, random))
    _ten_times(random)
    _criteria(random)
    return step


def _sliders(browser, ours, plain, random):
    tab = measure.timed_tab(browser, plain.url)
    tab.page.goto(f"{plain.url}/baseline_app")
    measure.first_paint(tab)
    baseline = measure.slider_step(tab, 25)
    tab.page.close()
    for rows in (200, 20_000):
        lab = measure.timed_tab(browser, ours.url).open(
            f"view=knn&data=moons&rows={rows}&seed={random.integers(10**6)}"
        )
        compare(f"Key on the k slider to paint, {rows:,} rows", measure.slider_step(lab, 25), baseline, "ms", 12)
        lab.page.close()
    return baseline


def _component(browser, baseline):
    with panel_serve("tests/browser/apps/two_views.py") as server:
        tab = measure.timed_tab(browser, server.url)
        tab.page.goto(f"{server.url}/two_views")
        knn, _ = (tab.component(number).settle() for number in range(2))
        compare("Key on a component's k slider to paint", measure.slider_step(knn, 25), baseline, "ms", 12)
        times = []
        for k in range(1, 31, 2):
            tab.page.get_by_label("k from Panel").fill(str(k))
            tab.page.keyboard.press("Enter")
            times.append(measure.first_paint(tab))
            tab.page.wait_for_timeout(300)
        compare("k from a Panel widget to paint", statistics.median(times), baseline, "ms", 1)
        tab.page.close()


def _cpu_a_visit(browser, server, urls):
    """The server's mean CPU milliseconds up to the first picture and in all, and the bytes of the last visit."""
    process, costs = psutil.Process(server.process.pid), []
    for url in urls:
        before, tab = sum(process.cpu_times()[:2]), measure.timed_tab(browser, server.url)
        tab.page.goto(url, wait_until="commit")
        measure.first_paint(tab)
        first = sum(process.cpu_times()[:2])
        tab.page.wait_for_timeout(1500)
        costs.append([first - before, sum(process.cpu_times()[:2]) - before])
        tab.page.context.close()
    return *(1000 * np.mean(costs[1:], axis=0)), sum(tab.received)


def _opening(browser, ours, plain, random):
    first_baseline, baseline, _ = _cpu_a_visit(browser, plain, [f"{plain.url}/baseline_app"] * 9)
    _, cpu, received = _cpu_a_visit(browser, ours, [f"{ours.url}/app?view=knn"] * 9)
    compare("Server CPU for a link that someone has opened", cpu, baseline, "ms", 2)
    first, cpu, _ = _cpu_a_visit(browser, ours, [f"{ours.url}/app?seed={n}" for n in random.integers(10**6, size=9)])
    compare("Server CPU for a new link, up to its first picture", first, first_baseline, "ms", 2)
    row("The same, with every stage", f"{cpu:.1f} ms", f"{baseline:.1f} ms", f"{baseline / cpu:.1f}×", "")
    at_most("Bytes to open the page, with every stage", received / 1e6, 1, "MB")


def _at_once(url):
    """Seconds until every student has the page, and its size."""

    def visit(_):
        with urlopen(Request(url, headers={"Accept-Encoding": "gzip"}), timeout=300) as response:
            return len(response.read())

    start = time.perf_counter()
    with ThreadPoolExecutor(STUDENTS) as students:
        sizes = list(students.map(visit, range(STUDENTS)))
    return time.perf_counter() - start, max(sizes)


def _a_class(ours, plain, random):
    """The baseline is spared its sockets and scripts: it only has to build and send each student's HTML."""
    baseline, _ = _at_once(f"{plain.url}/baseline_app")
    took, size = _at_once(f"{ours.url}/export?view=knn&seed={random.integers(10**6)}")
    compare(f"{STUDENTS} students open one new /export link", took, baseline, "s", 20)
    at_most("Bytes for each student", size / 1e6, 1, "MB")
    process, readings = psutil.Process(ours.process.pid), []
    for _ in range(3):
        readings.append(process.memory_info().rss / 1e6)
        _at_once(f"{ours.url}/app?view=knn")
        readings.append(process.memory_info().rss / 1e6)
        time.sleep(40)  # Bokeh drops a session within 32 s of its visitor leaving
    readings.append(process.memory_info().rss / 1e6)
    row(
        f"Server MB: idle, then with {STUDENTS} live pages, three times over",
        " → ".join(f"{mb:.0f}" for mb in readings),
        "",
        "",
        "",
    )


def _regions(x, y):
    ks, answers = np.arange(1, 102, 2), {}

    def ours():
        answers["ours"] = Knn(x, y, 2, KnnRules()).regions([ACROSS[None], UP[:, None]], ks).winner.reshape(len(ks), -1)

    def theirs():
        cells = np.stack(np.meshgrid(ACROSS, UP), axis=-1).reshape(-1, 2)
        found = NearestNeighbors(n_neighbors=101, n_jobs=-1).fit(x).kneighbors(cells, return_distance=False)
        answers["theirs"] = (np.cumsum(y.astype(np.uint8)[found], axis=1, dtype=np.uint8)[:, ks - 1] > ks // 2).T

    times = 1000 * seconds(ours), 1000 * seconds(theirs)
    differing = np.count_nonzero(answers["ours"] != answers["theirs"])
    compare(f"Every k's regions, {len(y):,} rows ({differing} cells differ)", *times, "ms", 4)


def _rectangles(x, y):
    def ours():
        tree = grow(Examples(x, y, 2), TreeRules())
        return tree.boxes(0, -2, 3), tree.boxes(1, -1.5, 2)

    def theirs():
        cells = np.stack(np.meshgrid(ACROSS[::2], UP[::2]), axis=-1).reshape(-1, 2)
        return [DecisionTreeClassifier(criterion="entropy", max_depth=d).fit(x, y).predict(cells) for d in range(1, 13)]

    compare(f"Every depth's rectangles, {len(y):,} rows", 1000 * seconds(ours), 1000 * seconds(theirs), "ms", 4)


def _ten_times(random):
    def alternating(rows):
        return np.sort(sample("moons", rows, random)[0], axis=0), np.arange(rows) % 2

    moons = partial(sample, "moons", random=random)
    cases = [(view, view, moons, {}) for view in ("knn", "split", "tree")]
    cases += [("knn with folds and weights", "knn", moons, {"folds": 5, "weights": "inverse"})]
    cases += [("tree with criterion=error", "tree", moons, {"criterion": "error"})]
    cases += [("tree on alternating labels", "tree", alternating, {})]
    for name, view, data, settings in cases:
        small, large = (partial(explore, view, data(rows), **settings) for rows in (2_000, 20_000))
        at_most(f"Ten times the rows (2,000 to 20,000), {name}: time", seconds(large) / seconds(small), 12, "×")
        at_most("The same: memory", measure.peak_bytes(large) / measure.peak_bytes(small), 12, "×")


def _criteria(random):
    x, y = sample("moons", 5_000, random)
    for kind, data in (("noisy", (x, y)), ("alternating", (np.sort(x, axis=0), np.arange(len(y)) % 2))):
        for view in ("tree", "compare", "forest"):
            gini, error = (seconds(partial(explore, view, data, criterion=name)) for name in ("gini", "error"))
            at_most(f"Misclassification against Gini, {view}, 5,000 {kind} rows", error / gini, 3, "×")
    gini, error = (
        seconds(partial(explore, "forest", (x, y), criterion=name, ensemble="random-forest"))
        for name in ("gini", "error")
    )
    at_most("Misclassification against Gini, random forest, 5,000 noisy rows", error / gini, 3, "×")
