"""Offline files: one page that makes no request, or a small site of them."""

from collections.abc import Iterator, Mapping

from markupsafe import Markup

from boundary_lab.engine.pipeline import UserData
from boundary_lab.engine.registry import VIEWS
from boundary_lab.engine.screens import Screen, message_for, screens_for
from boundary_lab.engine.tours import Tour, shipped_tours
from boundary_lab.errors import Refusal, Unfit
from boundary_lab.hosts.document import bokeh_script, styles, template, variables
from boundary_lab.picture.encoding import encode
from boundary_lab.settings.text import State


def export_page(state: State, own: UserData, tour: Tour | None = None) -> str:
    return page_of(*screens_for(state, own, tour))


def page_of(
    sheets: list[Screen], current: int, links: Mapping[str, str] | None = None, messages: list[str] | None = None
) -> str:
    packed = encode(message_for(sheets, current, live=False) | {"messages": messages or []})
    shown = sheets[current].run
    title = shown.settings.title or shown.view.title
    return template("page.html").render(
        variables(packed, live=False, links=links), bokeh=Markup(bokeh_script()), page_title=title
    )


def export_site(state: State, own: UserData) -> Iterator[tuple[str, str]]:
    """Each file's name and content. A view that cannot show the data is named in the index, with why."""
    sheets, left_out = {}, {}
    for name in VIEWS:
        try:
            sheets[name] = screens_for(state | {"view": name}, own)
        except Unfit as unfit:
            left_out[name] = str(unfit)
        except Refusal as refusal:
            raise Refusal(f"In the {name} view: {refusal}") from None
    links = {name: f"{name}.html" for name in sheets}
    look = {name: state[name] for name in ("theme",) if name in state}
    for name in links:
        yield links[name], page_of(*sheets.pop(name), links)
    for name in shipped_tours():
        yield f"tour-{name}.html", page_of(*screens_for(look | {"tour": name}, UserData()), links)
    views = [(view, links.get(name), left_out.get(name)) for name, view in VIEWS.items()]
    yield (
        "index.html",
        template("index.html").render(
            views=views, tours=shipped_tours().values(), styles=styles(), theme=state.get("theme", "auto")
        ),
    )
