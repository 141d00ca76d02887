"""Offline files: one page that makes no request, or a small site of them."""

from collections.abc import Callable, Iterator

from boundary_lab.engine.offline import offline_page
from boundary_lab.engine.pipeline import UserData
from boundary_lab.engine.registry import FIRST_VIEW, VIEWS
from boundary_lab.engine.tours import Tour, shipped_tours
from boundary_lab.errors import Refusal, Unfit
from boundary_lab.hosts.document import offline_document, template
from boundary_lab.settings.text import Fields

Tell = Callable[[str], None]  # takes each note for the author


def export_page(fields: Fields, user: UserData, tell: Tell, tour: Tour | None = None) -> str:
    page = offline_page(fields, user, tour)
    for note in page.notes:
        tell(note)
    return offline_document(page)


def export_site(fields: Fields, user: UserData, tell: Tell, own_tour: Tour | None = None) -> Iterator[tuple[str, str]]:
    """Each file's name and content. A view that cannot show the data is left out, and the author is told why."""
    if "tour" in fields:
        raise Refusal("export all writes every tour already. For one alone, name a view in place of all.")
    pages = {}
    for name in VIEWS:
        try:
            pages[name] = offline_page(fields | {"view": name}, user)
        except Unfit as unfit:
            tell(f"{name} is left out. {unfit}")
        except Refusal as refusal:
            raise Refusal(f"In the {name} view: {refusal}") from None
    if unused := [name for name in fields if name != "view" and all(name in page.unused for page in pages.values())]:
        tell(f"No offline view uses {', '.join(unused)}.")
    links = {name: f"{name}.html" for name in pages}
    for name, link in links.items():
        yield link, offline_document(pages.pop(name), links)
    tours = {f"tour-{name}.html": tour for name, tour in shipped_tours().items()}
    look = {name: fields[name] for name in ("theme",) if name in fields}
    for link, tour in tours.items():
        yield link, offline_document(offline_page(look, UserData(), tour), links)
    if own_tour:
        tours = {"tour.html": own_tour} | tours
        yield "tour.html", offline_document(offline_page(fields | {"view": FIRST_VIEW}, user, own_tour), links)
    views = [(view, links.get(name)) for name, view in VIEWS.items()]
    yield "index.html", template("index.html").render(views=views, tours=tours, theme=fields.get("theme", "auto"))
