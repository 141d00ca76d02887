"""The one HTML document behind both the live page and an offline file."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from jinja2 import Environment, FunctionLoader, Template
from markupsafe import Markup

from boundary_lab.engine.offline import OfflinePage
from boundary_lab.engine.registry import LINKED, VIEWS
from boundary_lab.engine.tours import shipped_tours
from boundary_lab.picture.encoding import encode

LIVE_LINKS = {name: f"?view={name}" for name in (*VIEWS, LINKED)}


@cache
def asset(path: str) -> Markup:
    return Markup(files("boundary_lab_assets").joinpath(path).read_text("utf-8"))


@cache
def template(name: str) -> Template:
    environment = Environment(loader=FunctionLoader(lambda path: str(asset(path))), autoescape=True)
    return environment.get_template(name, globals={"asset": asset})


@cache
def bokeh_script() -> str:
    """Bokeh's own `Resources` would add dead references to Panel's files, and importing Bokeh takes a while."""
    package = find_spec("bokeh")
    assert package and package.origin
    return (Path(package.origin).parent / "server/static/js/bokeh.min.js").read_text("utf-8")


def navigation(links: Mapping[str, str]) -> dict[str, list[dict[str, str]]]:
    """The views that have a link, by topic."""
    entries = [(view.topic, view.name, view.menu, view.title) for view in VIEWS.values()]
    topics: dict[str, list[dict[str, str]]] = {}
    for topic, name, menu, title in [*entries, ("main", LINKED, "Linked", "The three main views on one screen")]:
        if name in links:
            topics.setdefault(topic, []).append({"name": name, "menu": menu, "title": title, "link": links[name]})
    return topics


def variables(packed: str, links: Mapping[str, str], **host: Any) -> dict[str, Any]:
    """For `page.html`. `packed` is the first message, or "" if the page must ask."""
    tours = {
        name: tour for name, tour in shipped_tours().items() if name not in VIEWS and (host["live"] or "site" in host)
    }
    return {
        "packed": packed,
        "topics": navigation(links),
        "course_tours": tours,
        "host": json.dumps(host),
        "live": host["live"],
    }


def offline_document(page: OfflinePage, links: Mapping[str, str] | None = None, bokeh: str = "") -> str:
    """Where Bokeh is not installed, its script is given."""
    known = variables(encode(page.message), links or {}, live=False)
    return template("page.html").render(known, bokeh=Markup(bokeh or bokeh_script()), page_title=page.title)
