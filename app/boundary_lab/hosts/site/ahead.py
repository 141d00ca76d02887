"""Pictures that are computed while a site is built, with what `ahead.ts` needs to know of when each one serves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from boundary_lab.datasets.packing import VERSION
from boundary_lab.engine.handlers import handle
from boundary_lab.engine.links import link_fields
from boundary_lab.engine.pipeline import UserData, run
from boundary_lab.engine.registry import FIRST_VIEW, VIEWS, every_parameter, scope_of
from boundary_lab.engine.screens import LOOK
from boundary_lab.engine.tours import shipped_tours
from boundary_lab.errors import Refusal, quoted
from boundary_lab.hosts.site.downloads import Tell
from boundary_lab.picture.encoding import encode
from boundary_lab.settings.text import Fields


@dataclass(frozen=True)
class Ahead:
    about: dict[str, Any]
    packed: str


def pictures_ahead(named: Sequence[Fields]) -> Iterator[Ahead]:
    """The author's links, every view as it opens, and every tour."""
    usual = [*({"view": view} for view in VIEWS), *({"tour": tour} for tour in shipped_tours())]
    for fields in {repr(sorted(fields.items())): fields for fields in [*usual, *named]}.values():
        yield _ahead(fields)


def model_settings() -> dict[str, list[str]]:
    """For each view, the settings that follow the reader out of it and leave the next view's data alone."""
    shared = [name for name in every_parameter() if scope_of(name).kind == "model"]
    return {view.name: [name for name in shared if name not in view.own] for view in VIEWS.values()}


def link_to_draw(link: str, tell: Tell) -> Fields:
    """A query or a whole address, less its look, which the browser applies."""
    parts = urlsplit(link if "?" in link.partition("=")[0] else f"?{link}")
    fields = link_fields(parse_qsl(f"{parts.query}&{parts.fragment}"))
    if not fields:
        raise Refusal(f"The link {quoted(link)} has no settings. It should be such as view=knn&data=moons.")
    reply = handle({"ask": "show", "action": {"open": fields}, "stage": "frame", "lost": [fields.get("data")]})
    for cause in [reply["error"]] if "error" in reply else reply["notices"]:
        raise Refusal(f"In the link {quoted(link)}: {cause}")
    for note in reply["notes"]:
        tell(f"In the link {quoted(link)}: {note}")
    return {name: text for name, text in fields.items() if name not in (*LOOK, "v")}


def _ahead(fields: Fields) -> Ahead:
    reply = handle({"ask": "show", "action": {"open": fields}})
    screens, link = [*reply["screens"], *reply["steps"]], reply["screens"][0]["link"]
    on_sliders = {name for screen in screens for slider in screen["picture"].sliders for name in slider.settings}
    about = {"needs": fields, "allows": {}, "ignores": []}
    if "tour" not in fields:
        view = VIEWS[link["view"]]
        about = {
            "needs": {name: text for name, text in fields.items() if (name, text) != ("data", view.data)}
            | {"view": fields.get("view", FIRST_VIEW)},
            "allows": {"v": str(VERSION)} | {name: link[name] for name in link.keys() & {"data"}},
            "ignores": sorted(run(fields, UserData(), page=True).unused & {*model_settings()[view.name]}),
        }
    return Ahead(
        about | {"moves": sorted(on_sliders.union(*(screen["key"] for screen in screens)))}, encode(reply, level=9)
    )
