"""What an offline file holds: its frames, and nothing that they do not use."""

from dataclasses import dataclass
from typing import Any

from boundary_lab.engine.links import harmless_settings
from boundary_lab.engine.pipeline import OWN, Run, UserData, defaults_for, run
from boundary_lab.engine.registry import FIRST_VIEW, every_parameter, find_view
from boundary_lab.engine.screens import describe, notes_on_unused, screens_of, steps_of, unused_by_all
from boundary_lab.engine.state import ROOM
from boundary_lab.engine.tours import Tour, find_tour
from boundary_lab.errors import Unfit
from boundary_lab.settings.text import Fields

NEEDS_PYTHON = "needs the live page, where Python can answer each click"


@dataclass(frozen=True)
class OfflinePage:
    title: str
    message: dict[str, Any]
    unused: set[str]
    notes: list[str]  # for the author, on the settings that were given and are unused


def offline_page(fields: Fields, user: UserData, own_tour: Tour | None = None) -> OfflinePage:
    tour = own_tour or (find_tour(fields["tour"]) if "tour" in fields else None)
    if tour:
        find_view(fields.get("view", FIRST_VIEW))
        # A shipped tour's claims are about its own settings.
        under = fields if own_tour else {name: fields[name] for name in ROOM if name in fields}
        screens = steps_of(tour, under, user if own_tour else UserData(), sharing=True)
        shown = screens[tour.position(fields.get("step", "1"))]
        overruled = {name for name, text in fields.items() if all(one.run.fields.get(name) != text for one in screens)}
        unused = unused_by_all(screens) | overruled - {"view", "step", "v", *([] if own_tour else ["tour"])}
    else:
        screens = screens_of(_movable(run(fields, user, page=True, sharing=True)))
        shown, unused = screens[0], unused_by_all(screens) | {"step"}
        if shown.picture.needs_python:
            raise Unfit(f"{shown.picture.title} {NEEDS_PYTHON}. A finished round can be exported.")
    unused |= {"controls"} if fields.get("controls") != "none" else set()
    # So that the file can tell a query that repeats its settings from one that asks for others.
    in_force = defaults_for(shown.run.fields) | shown.run.fields
    told = {*harmless_settings()} - unused
    fixed = dict.fromkeys(["view", *every_parameter()]) | {
        name: text for name, text in in_force.items() if name in told and not text.startswith(OWN)
    }
    message = {"screens": [], "steps": [], "shown": screens.index(shown), "fixed": fixed}
    message["steps" if tour else "screens"] = describe(screens, live=False)
    title = shown.run.settings.title or shown.run.view.title
    return OfflinePage(title, message, unused, notes_on_unused(fields, screens, unused))


def _movable(found: Run) -> Run:
    if found.data_name == "blank" and not len(found.data.train) and "data" not in found.view.unused:
        raise Unfit(f"An empty plane {NEEDS_PYTHON}. Draw there first, and save the page from Share.")
    return found.required()
