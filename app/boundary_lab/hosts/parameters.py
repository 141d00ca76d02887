"""Settings as a component's parameters, and their links to widgets."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import panel as pn
import param
from panel.widgets.select import SingleSelectBase

from boundary_lab.engine.registry import every_parameter
from boundary_lab.errors import Refusal
from boundary_lab.hosts.arguments import is_share
from boundary_lab.settings.shared import FULL, Depth
from boundary_lab.settings.text import parse, written, written_setting

LONGEST_SLIDER = 1_000  # a wider range is better typed, so Panel is not told its end


def parameter_for(declared: Any) -> Any:
    """Of the setting's own kind, so that Panel can make a widget for it. None stands for the default."""
    about: dict[str, Any] = {"doc": declared.doc, "label": declared.label or None, "allow_refs": True}
    takes_more = declared.name in ("data", "validation") or isinstance(declared, Depth)
    if isinstance(declared, param.Selector):
        about["objects"] = list(declared.objects)
    elif isinstance(declared, param.Number) and declared.bounds and not takes_more:
        low, high = declared.bounds
        about["bounds"] = (low, high if high and high <= LONGEST_SLIDER else None)
    kind: type = param.Parameter if takes_more else type(declared)
    return _checked_as_text(kind)(default=None, allow_None=True, **about)


@cache
def _checked_as_text(kind: type) -> type:
    """Takes what a link or `explore` takes, and refuses the rest in the same words."""

    def validate(self: Any, value: Any) -> None:
        if self.name and not is_rows(self.name, value) and self.name != "data" and written(value):
            parse(every_parameter()[self.name], written(value))

    return type(kind.__name__, (kind,), {"_validate": validate, "__slots__": []})


def is_rows(name: str, value: Any) -> bool:
    """Whether a value is a table, which no text stands for."""
    return (name == "data" and not isinstance(value, str | None)) or (name == "validation" and not is_share(value))


def value_of(declared: Any, text: str) -> Any:
    value = parse(declared, text) if text else None
    return written_setting(declared, value) if isinstance(declared, Depth) and value == FULL else value


def parameter_behind(value: Any) -> Any:
    """A widget's value or another object's parameter, if that is what was given."""
    if isinstance(value, pn.widgets.WidgetBase):
        return value.param.value
    return value if isinstance(value, param.Parameter) and isinstance(value.owner, param.Parameterized) else None


class Link:
    """Keeps two parameters equal, where a reference would go only one way."""

    def __init__(self, own: Any, other: Any, on_refusal: Callable[[Refusal], None]) -> None:
        self._own, self._other, self._on_refusal = own, other, on_refusal
        self._is_leading = False
        self._watchers = [
            other.owner.param.watch(self._follow, other.name),
            own.owner.param.watch(self._lead, own.name),
        ]

    def end(self) -> None:
        for watcher in self._watchers:
            watcher.inst.param.unwatch(watcher)

    def _follow(self, event: Any) -> None:
        if self._is_leading:
            return
        try:
            setattr(self._own.owner, self._own.name, event.new)
        except Refusal as refusal:
            self._on_refusal(refusal)
            self._lead()

    def _lead(self, *_: Any) -> None:
        """A widget keeps its value if it cannot show the new one."""
        own, widget, name = self._own, self._other.owner, self._other.name
        value, shown = getattr(own.owner, own.name), getattr(widget, name)
        if isinstance(widget, SingleSelectBase | pn.widgets.DiscreteSlider) and not isinstance(shown, list):
            same = (one for one in widget.values if not is_rows(own.name, one) and written(one) == written(value))
            value = shown if is_rows(own.name, value) else next(same, shown)
        elif isinstance(widget, pn.widgets.WidgetBase) and not is_rows(own.name, value):
            value = written(value) if isinstance(shown, str) else (value or []) if isinstance(shown, list) else value
        if value is not shown:
            self._is_leading = True
            try:
                with suppress(ValueError, TypeError):  # the latter is for a constant, such as `value_throttled`
                    setattr(widget, name, value)
            finally:
                self._is_leading = False
