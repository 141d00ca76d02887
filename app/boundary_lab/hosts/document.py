"""The one HTML document behind both the live page and an export."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from bokeh.util.paths import static_path
from jinja2 import Environment, FunctionLoader, Template
from markupsafe import Markup

from boundary_lab.engine.registry import VIEWS


@cache
def template(name: str) -> Template:
    loader = FunctionLoader(lambda path: files("boundary_lab_assets").joinpath(path).read_text("utf-8"))
    return Environment(loader=loader, autoescape=True).get_template(name)


@cache
def styles() -> Markup:
    return Markup(_folder("css"))


@cache
def bokeh_script() -> str:
    """Bokeh's own `Resources` would add dead references to Panel's files, in a process that has Panel."""
    return (static_path() / "js" / "bokeh.min.js").read_text("utf-8")


@cache
def _script(live: bool) -> Markup:
    """The files share one scope and only declare things, so their order is free. `main` starts the page."""
    return Markup(_folder("js/paint") + _folder("js/page") + (_folder("js/live") if live else ""))


def variables(packed: str, *, live: bool, links: Mapping[str, str] | None = None) -> dict[str, Any]:
    """For `page.html`. `packed` is the first message, or "" if the page must ask. `links` is the navigation."""
    views = [(view, links[name]) for name, view in VIEWS.items() if links and name in links]
    topics: dict[str, list[Any]] = {}
    for view, link in views:
        topics.setdefault(view.topic, []).append(
            {"name": view.name, "menu": view.menu, "title": view.title, "link": link}
        )
    return {"packed": packed, "live": live, "topics": topics, "styles": styles(), "script": _script(live)}


def _folder(path: str) -> str:
    found = sorted(files("boundary_lab_assets").joinpath(path).iterdir(), key=lambda file: file.name)
    return "".join(file.read_text("utf-8") for file in found)
