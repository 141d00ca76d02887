"""From a state to the sheets that the browser shows: the picture asked for, and those drawn ahead."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from boundary_lab.datasets.edits import unpack_edits
from boundary_lab.engine.controls import describe_controls
from boundary_lab.engine.links import ABOUT_THE_DATA, is_private
from boundary_lab.engine.pipeline import NoRows, Run, UserData, run
from boundary_lab.engine.tours import Tour, find_tour, shipped_tours
from boundary_lab.errors import Refusal, out_of_range
from boundary_lab.picture.page import Picture, Plot
from boundary_lab.plots.axes import empty_plot
from boundary_lab.plots.plane import empty_picture
from boundary_lab.settings.text import State, parameters, parse, written

# A full tree on a file is rarely the picture to open on.
PAGE_FALLBACKS = {"depth": "3"}


@dataclass(frozen=True)
class Screen:
    state: State
    run: Run
    key: Mapping[str, str]  # the change that leads here from a sibling
    step: dict[str, Any] | None = None  # of a tour

    def draw(self) -> Picture:
        found = self.run
        return empty_picture(found.data) if found.result is None else found.view.draw(found.result)


def work_out(state: State, own: UserData) -> Run:
    """As `study`, but data that can be drawn on may be empty."""
    try:
        return run(state, own, PAGE_FALLBACKS)
    except NoRows as empty:
        if empty.run.data_name != "blank" and "edits" not in state:
            raise
        return empty.run


def screens_for(state: State, own: UserData, tour: Tour | None = None) -> tuple[list[Screen], int]:
    """The sheets, and which of them to show."""
    if tour or "tour" in state:
        return _tour_sheets(tour, state, own) if tour else _tour_sheets(find_tour(state["tour"]), state, UserData())
    found = work_out(state, own)
    if found.view.siblings is None or found.result is None:
        return [Screen(state, found, {})], 0
    own_key, *others = found.view.siblings(found.result)
    return [Screen(state, found, own_key), *(_sibling(found, state, change) for change in others)], 0


def _sibling(found: Run, state: State, change: Mapping[str, str]) -> Screen:
    known = parameters(found.view.settings)
    values = {name: getattr(found.settings, name) for name in known}
    values |= {name: parse(known[name], text) if text else known[name].default for name, text in change.items()}
    settings = found.view.settings(**values)
    sibling = replace(found, settings=settings, result=found.view.compute(settings, found.data))
    return Screen({name: text for name, text in (state | dict(change)).items() if text}, sibling, change)


def _tour_sheets(tour: Tour, state: State, own: UserData) -> tuple[list[Screen], int]:
    total = len(tour.steps)
    if state.get("step", "1") not in map(str, range(1, total + 1)):
        raise out_of_range("step", state["step"], f"from 1 to {total}")
    # A shipped tour's claims are about its own settings, so only the look of the page carries into it.
    kept = (
        state
        if "tour" not in state
        else {name: state[name] for name in ("tour", "theme", "embed", "lecture") if name in state}
    )
    sheets = []
    for number, step in enumerate(tour.steps, 1):
        own_state = kept | step.state | {"step": str(number)}
        try:
            found = work_out(own_state, own)
        except Refusal as refusal:
            if refusal.setting in kept and refusal.setting not in step.state:
                raise
            raise Refusal(f"Step {number} of the tour: {refusal}", "tour") from None
        about = {"title": tour.title, "text": step.text, "number": number, "of": total}
        sheets.append(Screen(own_state, found, {"step": str(number)}, about))
    return sheets, int(state.get("step", "1")) - 1


def message_for(sheets: list[Screen], current: int, *, live: bool) -> dict[str, Any]:
    """All that the browser needs. An export gets nothing that it cannot use: no controls, and no unused names."""
    pictures = [sheet.draw() for sheet in sheets]
    kinds = {
        (block.x.kind, block.y.kind) for picture in pictures for block in picture.blocks if isinstance(block, Plot)
    }
    return {
        "sheets": [
            _describe(sheet, picture) | (_live_parts(sheet, picture) if live else {})
            for sheet, picture in zip(sheets, pictures, strict=True)
        ],
        "current": current,
        "axes": {" ".join(pair): empty_plot(*pair) for pair in sorted(kinds) if pair != ("hidden", "hidden")},
    }


def _describe(sheet: Screen, picture: Picture) -> dict[str, Any]:
    found, data = sheet.run, sheet.run.data
    look = {name: written(getattr(found.settings, name)) for name in ("theme", "embed", "lecture", "hide", "show")}
    reading_notes = data.source.table.notes
    shown_elsewhere = found.view.label == "any"
    return {
        "view": found.view.name,
        "title": found.settings.title or picture.title or found.view.title,
        "look": look,
        "key": sheet.key,
        "step": sheet.step,
        "picture": picture,
        "reading_notes": [] if shown_elsewhere else reading_notes,
        "notes": [*([] if shown_elsewhere else data.notes[len(reading_notes) :]), *picture.notes],
        "credit": "" if "data" in found.view.unused else data.source.credit,
    }


def _live_parts(sheet: Screen, picture: Picture) -> dict[str, Any]:
    found, data = sheet.run, sheet.run.data
    state = {"view": found.view.name} | sheet.state
    if (
        found.data_name
        and "data" not in found.view.unused
        and state.keys() & {*ABOUT_THE_DATA, "seed", "node", "point", "tour"}
    ):
        state.setdefault("data", found.data_name)  # the data has been worked on, so the other views follow it
    return {
        "state": state,
        "data_name": None if "data" in found.view.unused else found.data_name,
        "private": is_private(state),
        "controls": [control for control in describe_controls(found) if control["name"] not in picture.idle],
        "takes": {"label": found.view.label, "categories": not found.view.numbers_only},
        "generated": data.source.generator is not None,
        "seed": found.settings.seed,
        "classes": list(zip(data.classes, data.shown_classes, strict=True))[:20],
        "edits": len(unpack_edits(found.settings.edits)),
        "has_tour": found.view.name in shipped_tours(),
    }
