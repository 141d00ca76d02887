"""The one HTML document behind both the live page and an export."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, Template
from markupsafe import Markup

from boundary_lab.registry import VIEWS

# In the order that they load. They share one scope, and `main` starts the page.
SHARED_SCRIPTS = ("dom", "decode", "dials", "text", "shapes", "pens", "raster", "labels", "painter", "axes", "plot", "pointing", "sliders", "stage", "chrome", "keys", "answers", "snapshot", "page")
LIVE_SCRIPTS = ("controls", "uploads", "drawing", "share", "address", "connection")
STYLES = ("theme", "layout", "parts")


@cache
def template(name: str) -> Template:
    return Environment(loader=PackageLoader("boundary_lab_assets", "."), autoescape=True).get_template(name)


@cache
def styles() -> Markup:
    return Markup("".join(_asset(f"css/{name}.css") for name in STYLES))


@cache
def _script(live: bool) -> Markup:
    names = (*SHARED_SCRIPTS, *(LIVE_SCRIPTS if live else ()))
    return Markup("".join(_asset(f"js/{name}.js") for name in names))


def variables(packed: str, *, live: bool, links: Mapping[str, str] | None = None) -> dict[str, Any]:
    """For `page.html`. `packed` is the first message, or "" if the page must ask. `links` is the navigation."""
    views = [(view, links[name]) for name, view in VIEWS.items() if links and name in links]
    topics: dict[str, list[Any]] = {}
    for view, link in views:
        topics.setdefault(view.topic, []).append({"name": view.name, "menu": view.menu, "title": view.title, "link": link})
    return {"packed": Markup(packed), "live": live, "topics": topics, "styles": styles(), "script": _script(live)}


def _asset(path: str) -> str:
    return files("boundary_lab_assets").joinpath(path).read_text("utf-8")
