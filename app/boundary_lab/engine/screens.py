"""From a run to the screens that the browser shows: the picture asked for, and those that are drawn ahead."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from boundary_lab.engine.controls import describe_controls, describe_drawing
from boundary_lab.engine.links import link_of
from boundary_lab.engine.pipeline import Run, UserData, run, unused_notes
from boundary_lab.engine.suitability import choices_picture
from boundary_lab.engine.tours import Tour, shipped_tours
from boundary_lab.errors import Refusal, listed, quoted
from boundary_lab.picture.page import Layout, Picture, Plot
from boundary_lab.picture.stages import Stage
from boundary_lab.plots.blank import awaiting_points, stand_in_rows
from boundary_lab.settings.text import Fields, parameters, parse, written

LOOK = ("theme", "embed", "lecture", "hide", "show", "title")  # what the browser applies by itself


@dataclass(frozen=True, eq=False)
class Screen:
    run: Run
    key: Mapping[str, str]  # the change that leads here from a sibling
    step: dict[str, Any] | None = None  # of a tour
    stage: Stage = Stage.FINAL
    is_sibling: bool = False

    @property
    def is_draft(self) -> bool:
        is_early = self.stage is Stage.FRAME or (self.stage is Stage.FRAMES and self.run.view.has_grids)
        return is_early and bool(self.run.view.draft) and not self.run.unfit

    @cached_property
    def picture(self) -> Picture:
        found, view = self.run, self.run.view
        if is_blank(found):
            return awaiting_points(_only(_rehearsed(found), found.settings.panels), found.data)
        if found.unfit:
            return choices_picture(view, found.data, found.unfit)
        drawn = view.draft(found.result, self.stage) if view.draft and self.is_draft else view.draw(found.result)
        return _only(drawn, found.settings.panels)

    @property
    def unused(self) -> set[str]:
        if "zoom" not in self.run.fields:  # so that a sibling need not be drawn
            return self.run.unused
        zooms = any(isinstance(block, Plot) and block.zooms for block in self.picture.blocks)
        return self.run.unused | (set() if zooms else {"zoom"})


def is_blank(found: Run) -> bool:
    """Whether there is nothing yet to train on, on a plane that can be drawn on."""
    data = found.data
    is_drawing = found.data_name == "blank" or "edits" in found.fields
    takes_points = found.view.label == "classes" and bool(data.classes) and not data.has_categories
    return is_drawing and takes_points and not len(data.train)


def _rehearsed(found: Run) -> Picture:
    """The view's own picture of made-up rows, which keeps the plane from moving at the first click."""
    view, data = found.view, stand_in_rows(found.data)
    try:
        result = view.compute(found.settings, data)
    except Refusal:  # such as a k that needs more rows
        result = view.compute(view.settings(), data)
    return view.draft(result, Stage.FRAME) if view.draft else view.draw(result)


def _only(picture: Picture, panels: Sequence[str] | None) -> Picture:
    """Those of the named panels that this picture has: plots side by side, and cards under them."""
    blocks = [block for name in dict.fromkeys(panels or ()) for block in picture.blocks if block.area == name]
    across = [block.area for block in blocks if isinstance(block, Plot)] or [block.area for block in blocks]
    under = [" ".join([block.area] * len(across)) for block in blocks if block.area not in across]
    layout = Layout([" ".join(across), *under], " ".join(["1fr"] * len(across)), "minmax(0, 1fr)")
    return replace(picture, blocks=blocks, layout=layout) if blocks else picture


def screens_of(found: Run) -> list[Screen]:
    """The first is the one that was asked for."""
    if found.view.siblings is None or found.unfit:
        return [Screen(found, {})]
    own_key, *others = found.view.siblings(found.result)
    return [Screen(found, own_key), *(_sibling(found, change) for change in others)]


def _sibling(found: Run, change: Mapping[str, str]) -> Screen:
    known = parameters(found.view.settings)
    values = {name: getattr(found.settings, name) for name in known}
    values |= {name: parse(known[name], text) if text else known[name].default for name, text in change.items()}
    settings, fields = (
        found.view.settings(**values),
        {n: text for n, text in (found.fields | dict(change)).items() if text},
    )
    return Screen(
        replace(found, fields=fields, settings=settings, result=found.view.compute(settings, found.data)),
        change,
        is_sibling=True,
    )


def steps_of(tour: Tour, under: Fields, user: UserData, *, sharing: bool = False) -> list[Screen]:
    """A screen for each step, whose settings lie over those of `under`."""
    screens = []
    for number, step in enumerate(tour.steps, 1):
        try:
            found = run(under | step.fields | {"step": str(number)}, user, page=True, sharing=sharing).required()
        except Refusal as refusal:
            if refusal.setting in under.keys() - step.fields.keys():
                raise
            raise Refusal(f"Step {number} of the tour: {refusal}", "tour") from None
        about = {"title": tour.title, "text": step.text, "number": number, "of": len(tour.steps)}
        screens.append(Screen(found, {"step": str(number)}, about))
    return screens


def unused_by_all(screens: Sequence[Screen]) -> set[str]:
    return set.intersection(*(screen.unused for screen in screens))


def notes_on_unused(fields: Fields, screens: Sequence[Screen], unused: set[str]) -> list[str]:
    """For each setting, and each name in a list of parts, that none of these screens has a use for."""
    if not fields.keys() & {"hide", "show", "panels", "controls"}:
        return unused_notes(fields, unused)
    pictures, settings = [screen.picture for screen in screens], screens[0].run.settings
    toggles = [toggle for picture in pictures for toggle in picture.toggles]
    parts = {
        "hide": {toggle.name for toggle in toggles},
        "show": {toggle.name for toggle in toggles},
        "panels": {block.area for picture in pictures for block in picture.blocks},
        "controls": {"none", *(control["name"] for screen in screens for control in describe_controls(screen.run))},
    }
    notes = unused_notes(fields, unused)
    for setting, known in parts.items():
        if setting in fields.keys() - unused and (
            unknown := [name for name in getattr(settings, setting) or () if name not in known]
        ):
            takes = listed(sorted(known), 30) or "nothing"
            notes.append(f"{setting} does nothing with {quoted(written(unknown))} here. It takes: {takes}.")
    return notes


def describe(screens: Sequence[Screen], *, live: bool) -> list[dict[str, Any]]:
    """All that the browser needs. An offline file gets no controls, and nothing that is for the author alone."""
    unused = unused_by_all(screens) if screens else set()
    sent = [screen for screen in screens if not (screen.is_sibling and screen.stage is Stage.FRAME)]
    return [_describe(screen) | (_live_parts(screen, unused) if live else {}) for screen in sent]


def _describe(screen: Screen) -> dict[str, Any]:
    found, data, picture = screen.run, screen.run.data, screen.picture
    on_sliders = [name for slider in picture.sliders for name in slider.settings]
    has_notes = found.view.label != "any"  # or else they are the picture itself, or not about it
    return {
        "view": found.view.name,
        "menu": found.view.menu,
        "title": picture.title or found.view.title,
        "link": _look_of(found) | {name: found.fields[name] for name in on_sliders if name in found.fields},
        "key": screen.key,
        "step": screen.step,
        "picture": picture,
        "notes": [*(data.picture_notes if has_notes else ()), *picture.notes],
        "credit": "" if "data" in found.view.unused else data.source.credit,
    }


def _look_of(found: Run) -> Fields:
    """In the one spelling that the browser reads."""
    return {name: written(getattr(found.settings, name)) for name in (*LOOK, "zoom") if name in found.fields}


def _live_parts(screen: Screen, unused: set[str]) -> dict[str, Any]:
    found, data, look = screen.run, screen.run.data, _look_of(screen.run)
    link = link_of(found, screen.unused if screen.step else unused)
    return {
        "link": {name: look.get(name, text) for name, text in link.items()},
        "reading_notes": data.reading_notes if found.view.label != "any" else [],
        "controls": describe_controls(found),
        "drawing": describe_drawing(data),
        "takes": {"label": found.view.label, "categories": not found.view.numbers_only},
        "next_seed": data.source.generator and str((found.settings.seed + 1) % 2**32),
        "has_tour": found.view.name in shipped_tours(),
    }
