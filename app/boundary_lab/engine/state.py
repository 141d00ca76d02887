"""A page's state, and the one way to change it: `apply(state, action)`.

An action is one of:
    {"open": fields}    a link or a scene
    {"set": fields}     some settings, where "" returns one to its default. `view`, `tour` and `step` count as settings
    {"edit": step}      a step of drawing, "undo" or "reset". It may come with a "set"

What becomes of the other settings follows from their scopes alone.
"""

import json
import zlib
from collections.abc import Callable, Collection, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Self

from boundary_lab.datasets.catalogue import CATALOGUE
from boundary_lab.datasets.edits import pack_edits, unpack_edits
from boundary_lab.engine.pipeline import Run, defaults_for
from boundary_lab.engine.registry import FIRST_VIEW, VIEWS, find_view, scope_of
from boundary_lab.engine.tours import find_tour
from boundary_lab.errors import Refusal
from boundary_lab.settings.scopes import SAMPLING, SOURCE
from boundary_lab.settings.text import Fields, written

Action = Mapping[str, Any]
# Works a view out from its fields. Those that are named in the second argument may give way if they do not fit.
Runner = Callable[[Fields, Collection[str]], Run]

LINKED_TABLE = "table"  # as `data`, stands for the table that came in a link
ROOM = ("theme", "embed", "lecture")  # the part of the look that no tour changes
DRAWING_WAITS = "Your drawing belongs to the earlier data. Choose that again, and it comes back."


@dataclass
class State:
    shared: Fields = field(default_factory=dict)
    own: dict[str, Fields] = field(default_factory=dict)  # by view
    shelved: dict[str, Fields] = field(default_factory=dict)  # what belongs to data that is not in use now
    before_tour: "State | None" = None

    @classmethod
    def of(cls, plain: Mapping[str, Any] | None) -> Self:
        """Undoes `dataclasses.asdict`."""
        state = cls(**plain or {})
        state.before_tour = cls.of(plain["before_tour"]) if plain and plain.get("before_tour") else None
        return state

    @property
    def view(self) -> str:
        return self.shared.get("view", FIRST_VIEW)

    @property
    def source(self) -> str:
        return LINKED_TABLE if "table" in self.shared else self.shared.get("data", "")

    def fields(self, view: str = "") -> Fields:
        """The settings that are in force in a view."""
        view = view or self.view
        shared = {name: text for name, text in self.shared.items() if not _is_own(name, view)}
        return shared | self.own.get(view, {}) | {"view": view}

    def put(self, fields: Mapping[str, str]) -> None:
        for name, text in fields.items():
            home = self.own.setdefault(self.view, {}) if _is_own(name, self.view) else self.shared
            home.pop(name, None) if text == "" else home.update({name: text})

    @property
    def can_undo(self) -> bool:
        return "edits" in self.shared or f"reset {_drawn_on(self)}" in self.shelved


def apply(state: State, action: Action | None, run: Runner) -> tuple[State, list[str], Run]:
    """The next state, what to tell the reader, and its picture's numbers. Raises `Refusal` if nothing changes."""
    action = action or {}
    after, notices = transition(state, action)
    fields, is_link, named = after.fields(), "open" in action, action.get("set", {}).keys()
    asked_for = {*named, *(["edits"] if "edit" in action else []), *(SOURCE if named - {"view"} else ())}
    found = run(fields, fields.keys() - asked_for - {"view"})
    is_detour = not named - {"view"} and "edit" not in action
    new_data = any(scope_of(name).kind == "data" for name in named)
    is_lost = is_link or new_data or found.given_up.keys() & {*SOURCE}
    for name, refusal in found.given_up.items():
        scope = scope_of(name)
        if scope.is_work and not (is_detour or new_data):
            raise Refusal(f"That would undo your own {name}, so nothing was changed.")
        if is_link or scope.is_work or name in SOURCE:
            notices.append(str(refusal))
        # What does not suit this view waits for one that it does suit.
        if is_lost or _is_own(name, after.view) or not (is_detour or scope.kind == "model"):
            after.put({name: ""})
    return after, list(dict.fromkeys(notices)), found


def transition(state: State, action: Action) -> tuple[State, list[str]]:
    """`apply`, for an action that is known to be good. It computes nothing."""
    after, notices = deepcopy(state), list[str]()
    change = {name: written(value) for name, value in action.get("set", {}).items()}
    if "open" in action:
        notices += _open(after, action["open"])
    if change.keys() & {"tour", "step"}:
        _move_in_tour(after, change.pop("tour", after.shared.get("tour", "")), change.pop("step", "") or "1")
    _hold_data(after)
    if "view" in change:
        after.shared["view"] = find_view(change.pop("view") or FIRST_VIEW).name
    notices += _set(after, _label_for_the_view(after, change))
    if "edit" in action:
        _edit(after, action["edit"])
        _hold_data(after)
    return after, notices


def _is_own(name: str, view: str) -> bool:
    return scope_of(name).kind == "view" or name in VIEWS[view].own


def _hold_data(state: State) -> None:
    """Each view opens on data of its own, until the reader works on some. From then on the others follow."""
    view = VIEWS[state.view]
    is_worked_on = any(scope_of(name).kind in ("data", "place") for name in state.shared)
    is_worked_on |= any(scope_of(name).is_work for name in state.own.get(view.name, ()))
    if is_worked_on and not state.source and "data" not in view.unused:
        state.shared["data"] = view.data


def _label_for_the_view(state: State, change: Fields) -> Fields:
    """A number that was chosen for regression is no class, so each kind of view gets back the label that it had."""
    kind, shelf = VIEWS[state.view].label, {kind: f"{kind} {state.source}" for kind in ("classes", "measurement")}
    now = {name: state.shared.get(name, "") for name in ("label", "features", "axis_names", "class_names", "point")}
    if change.keys() & {*SOURCE}:
        return change
    if "label" in change and kind == "measurement":
        state.shelved.setdefault(shelf["classes"], now)
    elif "label" in change:
        state.shelved = {name: kept for name, kept in state.shelved.items() if name not in shelf.values()}
    elif waiting := state.shelved.pop(shelf.get(kind, ""), None):
        state.shelved[shelf["classes" if kind == "measurement" else "measurement"]] = now
        return waiting | change
    return change


def _set(state: State, change: Fields) -> list[str]:
    before = deepcopy(state)
    if change.get("data") == state.source:
        change = {name: text for name, text in change.items() if name != "data"}
    if "data" in change:
        state.shared.pop("table", None)
    state.put(change)
    _hold_data(state)

    notices = []
    for view, fields in state.own.items():
        gone = _drop_stale(fields, before.fields(view), state.fields(view), change if view == state.view else {})
        notices += [f"Your own {name} belonged to the earlier data." for name in gone if scope_of(name).is_work]
    _drop_stale(state.shared, before.shared, state.shared.copy(), change)

    if state.source != before.source:
        _shelve_source(state, before)
        returning = state.shelved.pop(f"data {state.source}", {})
        state.shared = {**returning, **state.shared}
        state.put({name: "" for name in returning if change.get(name) == ""})
        if state.shared.get("data") == LINKED_TABLE and "table" in returning:
            del state.shared["data"]
    if _drawn_on(state) == _drawn_on(before):
        state.put({"edits": change.get("edits", before.shared.get("edits", ""))})
        return notices
    _shelve_drawing(state, before)
    waiting = state.shelved.pop(f"drawing {_drawn_on(state)}", {})
    state.put({"edits": change.get("edits", waiting.get("edits", ""))})
    return notices + [DRAWING_WAITS] * ("edits" in before.shared)


def _drop_stale(stored: Fields, before: Fields, after: Fields, change: Fields) -> list[str]:
    old, new = defaults_for(before) | before, defaults_for(after) | after
    differing = {name for name in old.keys() | new.keys() if old.get(name) != new.get(name)}
    stale = [name for name in stored if name not in change and differing & {*scope_of(name).goes_with}]
    for name in stale:
        del stored[name]
    return stale


def _drawn_on(state: State) -> str:
    """Names the rows that a drawing's steps refer to. A file's do not change with the seed."""
    defaults = defaults_for(state.shared)
    values, name = defaults | state.shared, defaults["data"] or zlib.crc32(state.shared.get("table", "").encode())
    is_generated = "rows" in getattr(CATALOGUE.get(defaults["data"]), "defaults", ())
    others = [other for other in scope_of("edits").goes_with if is_generated or other not in SAMPLING]
    return json.dumps([name, *(values.get(other) for other in others if other not in SOURCE)])


def _shelve_source(state: State, leaving: State) -> None:
    about_it = {n: text for n, text in leaving.shared.items() if scope_of(n).kind == "data" and scope_of(n).goes_with}
    if leaving.source:
        state.shelved[f"data {leaving.source}"] = {name: text for name, text in about_it.items() if name != "edits"}


def _shelve_drawing(state: State, leaving: State) -> None:
    if "edits" in leaving.shared:
        state.shelved[f"drawing {_drawn_on(leaving)}"] = {"edits": leaving.shared["edits"]}


def _start_over(state: State, fields: Fields) -> None:
    """Replaces every setting. The reader's data and drawing go on the shelf."""
    _shelve_source(state, state)
    _shelve_drawing(state, state)
    state.shared, state.own = {"view": find_view(fields.get("view", FIRST_VIEW)).name}, {}
    state.put({name: text for name, text in fields.items() if name != "view"})
    if "table" in fields:
        state.shared.pop("data", None)


def _open(state: State, link: Fields) -> list[str]:
    link, notices = dict(link), []
    for name, check in (("view", find_view), ("tour", find_tour), ("step", lambda step: _step(link.get("tour"), step))):
        try:
            if name in link:
                check(link[name])
        except Refusal as refusal:
            notices.append(str(refusal))
            del link[name]
    # The address of a tour that is being explored names its step and its data, and is whole in itself.
    if "tour" in link and not ("step" in link and link.keys() & {*SOURCE}):
        step = _step(link["tour"], link.get("step", "1"))
        passed_over = [name for name in link if name not in (*ROOM, "v") and link[name] != step.get(name)]
        notices += [f"A tour has its own settings, and does not use {', '.join(passed_over)}."] * bool(passed_over)
        link = step | {name: link[name] for name in ROOM if name in link}
    _start_over(state, link)
    if "tour" not in link:
        state.before_tour = None
    return notices


def _step(tour: str | None, number: str) -> Fields:
    if not tour:
        raise Refusal("step needs a tour.", "step")
    found = find_tour(tour)
    return found.steps[found.position(number)].fields | {"tour": tour, "step": number}


def _move_in_tour(state: State, tour: str, number: str) -> None:
    """A tour lies over the state, which is as it was when the tour is left."""
    room, under = {name: state.shared.get(name, "") for name in ROOM}, state.before_tour
    if tour:
        if "tour" not in state.shared:
            state.before_tour = State(dict(state.shared), state.own, dict(state.shelved))
        _start_over(state, _step(tour, number))
    elif under:
        _start_over(state, {})
        state.shelved.pop(f"drawing {_drawn_on(under)}", None)
        state.shelved |= under.shelved
        state.shared, state.own, state.before_tour = under.shared, under.own, None
    elif "tour" in state.shared:
        state.put({"tour": "", "step": "", "hide": ""})
    state.put(room)


def _edit(state: State, step: Any) -> None:
    edits, shelf = unpack_edits(state.shared.get("edits")), f"reset {_drawn_on(state)}"
    if step == "reset" and edits:
        state.shelved[shelf] = {"edits": state.shared.pop("edits")}
    elif step == "undo":
        state.put({"edits": pack_edits(edits[:-1])} if edits else state.shelved.pop(shelf, {}))
    elif step != "reset":
        state.put({"edits": pack_edits([*edits, step])})
