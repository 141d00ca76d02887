"""`boundary-lab site`: an index page, and beside it files that are named by their content.

So a page only ever loads the files that it was built with, whatever a browser or a host has cached.
"""

import re
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from boundary_lab.engine.course import Course
from boundary_lab.engine.handlers import handle
from boundary_lab.engine.links import ADDED_BY_OTHERS
from boundary_lab.engine.registry import FIRST_VIEW, VIEWS
from boundary_lab.errors import Refusal
from boundary_lab.hosts.document import asset, bokeh_script, template, variables
from boundary_lab.hosts.site import downloads
from boundary_lab.hosts.site.ahead import link_to_draw, model_settings, pictures_ahead
from boundary_lab.hosts.site.archives import engine_archives, licences
from boundary_lab.hosts.site.downloads import Files, Tell
from boundary_lab.picture.encoding import encode

FOLDER = "boundary-lab-files"
BUILT_FILE = re.compile(r"[a-z]+-[0-9a-f]{16}\.(js|bin)")


def write_site(output: Path, course: Course, links: Sequence[str], release: Path | None, tell: Tell) -> int:
    """Returns the site's size in bytes. Nothing is written until all of it is ready."""
    index = output / "index.html"
    if index.exists() and b'class="brand"><i></i>Boundary Lab' not in index.read_bytes():
        raise Refusal(f"{index} is another page, which the site would replace. Choose another folder.")
    site = _site(course, links, release, tell)
    (output / FOLDER).mkdir(parents=True, exist_ok=True)
    for path, content in site.items():
        (output / path).write_bytes(content)
    for file in (output / FOLDER).iterdir():
        if BUILT_FILE.fullmatch(file.name) and f"{FOLDER}/{file.name}" not in site:
            file.unlink()
    return sum(map(len, site.values()))


def _site(course: Course, links: Sequence[str], release: Path | None, tell: Tell) -> Files:
    site: Files = {}

    def add(name: str, content: bytes, suffix: str) -> str:
        path = f"{FOLDER}/{name}-{sha256(content).hexdigest()[:16]}.{suffix}"
        site[path] = content
        return path

    def add_message(name: str, packed: str) -> str:
        """As a script, since a page that is opened from a disk may load nothing else."""
        return add(name, f'document.currentScript.packed="{packed}"'.encode(), "js")

    named = [link_to_draw(link, tell) for link in links]
    runtime, wheels = downloads.pyodide(release, tell), downloads.wheels(tell)
    tell("Drawing the pictures that show before the engine has loaded")
    pictures = [one.about | {"file": add_message("picture", one.packed)} for one in pictures_ahead(named)]
    archives = engine_archives(runtime, wheels, course, tell)
    manifest = {
        "pictures": pictures,
        "firstView": FIRST_VIEW,
        "modelSettings": model_settings(),
        "addedByOthers": ADDED_BY_OTHERS,
        "tiles": add_message("tiles", encode(handle({"ask": "tiles"}))),
        "bokeh": add_message("bokeh", encode(bokeh_script(), level=9)),  # a plain host may compress nothing
        "worker": add("worker", asset("bundles/worker.js").encode(), "js"),
        "archives": [{"file": add(name, content, "bin"), "bytes": len(content)} for name, content in archives.items()],
    }
    manifest["build"] = sha256(repr((manifest, asset("bundles/site.js"))).encode()).hexdigest()[:16]
    known = variables("", {name: f"?view={name}" for name in VIEWS}, live=False, site=manifest)
    return site | {
        f"{FOLDER}/licences.txt": licences(wheels).encode(),
        "boundary-lab-offline.js": asset("bundles/service-worker.js").encode(),
        "index.html": template("page.html").render(known, script="site").encode(),
    }
