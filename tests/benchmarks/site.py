"""The static site, from a plain file server."""

import io
import statistics
import tempfile
import zipfile
from pathlib import Path

from boundary_lab import explore
from boundary_lab.hosts.site import archives, downloads
from tests.benchmarks import changes, measure
from tests.benchmarks.measure import at_most, compare
from tests.support.static import PATH, StaticHost, build_site

BARE = """<script type="module">
const worker = new Worker("bare.js", { type: "module" });
worker.onmessage = () => (window.ready = performance.now());
</script>"""
BARE_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const wheel = fetch("numpy.zip").then((response) => response.arrayBuffer());
const lockFileContents = { info: { abi_version: "2026_0" }, packages: {} };
const pyodide = await loadPyodide({ lockFileContents, packageBaseUrl: "./" });
pyodide.unpackArchive(await wheel, "zip");
pyodide.runPython("import numpy");
postMessage("ready");
"""


def run(browser, random, baseline):
    with tempfile.TemporaryDirectory() as folder, StaticHost(root := Path(folder)) as host:
        build_site(root / PATH)
        for view in changes.MAIN:
            explore(view, embed=False).save(root / f"{view}.html")
            _first_picture(browser, host, view)
        _engine(browser, host)
        lab = measure.timed_tab(browser, host.url).open(host.site)
        compare("Key on the k slider to paint, site", measure.slider_step(lab, 25), baseline, "ms", 12)
        changes.main_views(lab, "site", random, baseline, 1)
        changes.dragging(lab, host.site, "site", baseline, 2)
        lab.page.context.close()


def _visits(browser, url, wait, times=5):
    """The median wait of new visitors, and the bytes that the last one had been sent by the end."""
    waits = []
    for _ in range(times):
        lab = measure.timed_tab(browser, "")
        lab.page.goto(url, wait_until="commit")
        waits.append(wait(lab))
        lab.page.context.close()
    return statistics.median(waits), sum(lab.received)


def _first_picture(browser, host, view):
    def wait(lab):
        painted = measure.first_paint(lab)
        lab.settle()
        return painted

    (ours, size), (file, _) = (
        _visits(browser, url, wait) for url in (f"{host.site}?view={view}", f"{host.url}/{view}.html")
    )
    at_most(f"The site's first picture of {view} ({ours:.0f} ms), against its offline file", ours / file, 1.2, "×")
    at_most("The same, uncompressed by the host", size / 1e6, 1, "MB")


def _engine(browser, host):
    """Both from the start of loading. Ours goes on to answer a first request, and paint it."""
    wheel = next(content for pin, content in downloads.wheels(print).items() if pin.startswith("numpy"))
    bare = downloads.pyodide(None, print) | {"bare.html": BARE.encode(), "bare.js": BARE_WORKER.encode()}
    for name, content in bare.items():
        (host.root / name).write_bytes(content)
    with (
        zipfile.ZipFile(io.BytesIO(wheel)) as whole,
        zipfile.ZipFile(host.root / "numpy.zip", "w", zipfile.ZIP_DEFLATED) as trimmed,
    ):
        for name in whole.namelist():
            if not archives.NOT_RUN.search(name):
                trimmed.writestr(name, whole.read(name))
    theirs, _ = _visits(
        browser, f"{host.url}/bare.html", lambda lab: lab.page.wait_for_function("window.ready").json_value(), 3
    )
    ours, _ = _visits(browser, f"{host.site}?view=tree&seed=1", measure.first_paint, 3)
    at_most(f"The engine's first answer ({ours:,.0f} ms), against Pyodide importing NumPy", ours / theirs, 1.3, "×")
    at_most("The engine's files", sum(file.stat().st_size for file in host.root.rglob("*.bin")) / 1e6, 12, "MB")
