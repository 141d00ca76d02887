"""A page never refuses outright. It says what was wrong, keeps what was good, and shows that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from boundary_lab.datasets.catalogue import CATALOGUE
from boundary_lab.engine.links import ABOUT_THE_DATA, NEW_ROWS, changed, is_private
from boundary_lab.engine.pipeline import UserData
from boundary_lab.engine.screens import Screen, screens_for
from boundary_lab.errors import Refusal, Unfit
from boundary_lab.settings.text import State

LOOK = ("view", "theme", "embed", "lecture")


@dataclass(frozen=True)
class Settled:
    sheets: list[Screen]
    current: int
    messages: list[str]
    refused: bool  # the change was turned down, and the state is as it was


def settle(state: State, change: Mapping[str, str], own_for: Callable[[State], UserData]) -> Settled:
    generated = "rows" in getattr(CATALOGUE.get(state.get("data", "")), "defaults", ())
    wanted = changed(state, change, generated=generated) if change else dict(state)
    messages, refused = [], False
    if "edits" in state and "edits" not in wanted and "edits" not in change:
        messages.append("Your drawing belongs to the earlier data. The browser's Back button returns to it.")
    tried: list[State] = []
    while True:
        try:
            return Settled(*screens_for(wanted, own_for(wanted)), list(dict.fromkeys(messages)), refused)
        except Refusal as refusal:
            if (label := _label_for_the_new_view(refusal, wanted, change)) and wanted not in tried:
                tried.append(wanted)
                wanted = changed(wanted, {"label": label}, generated=False)
                messages.append(f"This view needs another kind of label, so it predicts {label}.")
                continue
            if _is_about_the_change(refusal, wanted, change):
                wanted, change, messages, refused = dict(state), {}, [str(refusal)], True
                continue
            tried.append(wanted)
            wanted, worth_saying = _without_the_fault(refusal, wanted, change, tried)
            messages += [str(refusal)] * worth_saying
            if wanted in tried:
                raise


def _label_for_the_new_view(refusal: Refusal, wanted: State, change: Mapping[str, str]) -> str | None:
    """A user's own table moves between the views that classify and `regression` by changing its label."""
    moving = "view" in change and _is_their_own(wanted) and "edits" not in wanted
    return refusal.better_label if moving and isinstance(refusal, Unfit) else None


def _is_about_the_change(refusal: Refusal, wanted: State, change: Mapping[str, str]) -> bool:
    if isinstance(refusal, Unfit):
        # Another view must not cost users their own data.
        return "view" in change and "data" not in change and _is_their_own(wanted)
    return bool(change) and (refusal.setting in change or refusal.setting not in wanted or refusal.setting == "data")


def _without_the_fault(
    refusal: Refusal, wanted: State, change: Mapping[str, str], tried: list[State]
) -> tuple[State, bool]:
    """The nearest state that might work, and whether the reader needs telling."""
    if (
        isinstance(refusal, Unfit)
        and wanted.get("view") != "data"
        and (_is_their_own(wanted) or change.keys() & {*NEW_ROWS})
    ):
        better = wanted | {"view": refusal.better_view}
        return wanted | {"view": "data"} if better in tried else better, True
    if isinstance(refusal, Unfit):
        for choice in ("features", "label"):
            if choice in wanted:
                return _without(wanted, choice), not change
        return _without(wanted, "data", *ABOUT_THE_DATA), not change
    if refusal.setting in ("data", "table") and _is_their_own(wanted):
        return _without(wanted, "data", *ABOUT_THE_DATA), True
    if refusal.setting in wanted:
        return _without(wanted, refusal.setting), not change
    return {name: wanted[name] for name in LOOK if name in wanted}, True


def _is_their_own(state: State) -> bool:
    return is_private(state) or "table" in state or "edits" in state


def _without(state: State, *names: str) -> State:
    return {name: text for name, text in state.items() if name not in names}
