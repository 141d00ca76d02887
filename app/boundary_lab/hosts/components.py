"""The explorer as a Panel component. Its state lives in its parameters, and `component.ts` is its other half."""

import asyncio
import json
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any, ClassVar

import panel as pn
import param
from panel.custom import JSComponent
from panel.widgets.select import SingleSelectBase

from boundary_lab.datasets.user_data import open_data
from boundary_lab.engine.handlers import Upload
from boundary_lab.engine.pipeline import OWN, UserData, defaults_for, is_private, run
from boundary_lab.engine.registry import VIEWS
from boundary_lab.engine.report import report_of
from boundary_lab.engine.state import State, transition
from boundary_lab.hosts.arguments import as_points, is_share, open_given
from boundary_lab.hosts.document import asset
from boundary_lab.hosts.session import Session
from boundary_lab.hosts.uploads import UPLOADS
from boundary_lab.ml.parallel import lend_threads
from boundary_lab.settings.shared import FULL, Depth
from boundary_lab.settings.text import Fields, parameters, parse, written, written_setting

LEAST_HEIGHT = 600  # where it is to stretch, and nothing round it has a height

_serial = count()


class Setting(param.Parameter):  # type: ignore[type-arg]
    """Takes what a link or `explore` takes, and refuses the rest in the same words. None is the default."""

    __slots__ = ["declared"]

    def __init__(self, declared: Any) -> None:
        super().__init__(None, doc=declared.doc, label=declared.label or None, allow_refs=True)
        self.declared = declared

    def _validate_value(self, value: Any, _allow_none: bool) -> None:
        takes_rows = self.name == "data" or (self.name == "validation" and not is_share(value))
        if value is not None and not takes_rows and written(value):
            parse(self.declared, written(value))


class Explorer(JSComponent):
    """One view. Give any setting a value, a widget, another object's parameter or a bound function."""

    __abstract = True

    _esm = str(asset("bundles/component.js"))
    _stylesheets: ClassVar[list[Any]] = [str(asset("bundles/component.css"))]
    _view: ClassVar[str]

    def __init__(self, **given: Any) -> None:
        lend_threads()
        self._state, self._user = State({"view": self._view}), UserData()
        self._given: dict[str, Any] = {}  # the objects behind the keys of its own tables
        self._named: set[str] = set()  # the settings that were last set from Python, which must hold
        self._shown: Fields = {}  # what each parameter holds, as text
        self._sessions: dict[str, Session] = {}
        self._two_way: dict[str, list[Any]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._declared = parameters(VIEWS[self._view].settings)
        links = {name: _parameter_of(value) for name, value in given.items() if name in self._declared}
        links = {name: other for name, other in links.items() if other is not None}
        given |= {name: getattr(other.owner, other.name) for name, other in links.items()}
        if not given.keys() & {"width", "sizing_mode"}:
            given["sizing_mode"] = "stretch_width"
        if given.get("sizing_mode") in ("stretch_height", "stretch_both"):
            given.setdefault("min_height", LEAST_HEIGHT)
        super().__init__(**given)  # type: ignore[no-untyped-call]
        self._take({name: getattr(self, name) for name in given if name in self._declared})
        self.param.watch(self._on_parameters, list(self._declared))
        for name, other in links.items():
            self._link(name, other)

    def __setattr__(self, name: str, value: Any) -> None:
        other = _parameter_of(value) if name in vars(self).get("_declared", ()) else None
        super().__setattr__(name, value if other is None else getattr(other.owner, other.name))
        if other is not None:
            self._link(name, other)

    def _link(self, name: str, other: Any) -> None:
        """Both ways, where a reference would go only one. It replaces any earlier link."""

        def lead(event: Any) -> None:
            # A widget keeps its value if it cannot show the new one.
            widget, value = other.owner, event.new
            is_offered = not isinstance(widget, SingleSelectBase) or any(
                _is_same(value, option) for option in widget.values
            )
            if is_offered and getattr(widget, other.name) is not value:
                with suppress(ValueError):
                    setattr(widget, other.name, value)

        for watcher in self._two_way.get(name, ()):
            watcher.inst.param.unwatch(watcher)
        follow = other.owner.param.watch(lambda event: setattr(self, name, event.new), other.name)
        self._two_way[name] = [follow, self.param.watch(lead, name)]

    def report(self, query: Any = ()) -> dict[str, Any]:
        """The numbers on screen, as `boundary_lab.report` gives them."""
        fields, tables = self._state.fields(), dict(self._user.tables)
        for session in self._sessions.values():
            with UPLOADS.lent(session, lambda key: key == fields.get("data")) as uploads:
                tables |= {key: partial(_table_of, upload) for key, upload in uploads.items()}
        soft = fields.keys() - self._named - {"data"}
        return report_of(run(fields, replace(self._user, tables=tables), soft, page=True), as_points(query))

    def _on_parameters(self, *events: Any) -> None:
        values = {event.name: getattr(self, event.name) for event in events}
        values = {name: value for name, value in values.items() if self._text_of(name, value) != self._shown.get(name)}
        if values:
            self._tell({"set": self._take(values)})

    def _text_of(self, name: str, value: Any) -> str | None:
        """Nothing, for rows that are new."""
        if name == "data" and not isinstance(value, str | None):
            return next((key for key, known in self._given.items() if known is value), None)
        return written(value) if name != "validation" or is_share(value) else None

    def _take(self, values: dict[str, Any]) -> Fields:
        """Changes the state as Python asks, and gives that change as text."""
        change: Fields = {}
        if "data" in values:
            key = f"{OWN}python-{next(_serial)}"
            data = values.pop("data")
            change, user = open_given(data, key)
            change.setdefault("data", "")
            if user.tables:
                self._user, self._given = replace(self._user, tables=user.tables), {key: data}
        if "validation" in values:
            rows = None if is_share(values["validation"]) else open_data(values.pop("validation"), "validation")[0]
            self._user = replace(self._user, validation=rows)
            change["validation"] = self._state.shared.get("validation", "")
        change = {name: text for name, text in change.items() if name in self._declared}
        change |= {name: written(value) for name, value in values.items()}
        self._state, self._named = transition(self._state, {"set": change})[0], set(change)
        self._show_state()
        return change

    def _show_state(self) -> None:
        """Sets each parameter to the value in force. A reference that drives one stays in place."""
        fields = self._state.fields()
        fields = defaults_for(fields) | fields
        before, self._shown = self._shown, {name: fields.get(name, "") for name in self._declared}
        values = {
            name: _value_of(self._declared[name], text)
            for name, text in self._shown.items()
            if text != before.get(name)
        }
        if is_private(fields) and "data" in values:
            values["data"] = self._given.get(fields["data"])  # an upload has no object in Python
            self._shown["data"] = fields["data"] if fields["data"] in self._given else ""
        if self._user.validation:
            values.pop("validation", None)
        with param.parameterized._syncing(self, list(values)):
            self.param.update(values)

    def _tell(self, message: dict[str, Any]) -> None:
        self._send_msg(json.dumps(message))

    def _handle_msg(self, data: str) -> None:
        """Each rendering of the component names itself as `from`, since a notebook can show one twice."""
        message = json.loads(data)
        sender = message["from"]
        if "hello" in message:
            self._sessions[sender] = Session(lambda: bool(self._models))
            self._tell({"to": sender, "open": self._state.fields()})
        elif "goodbye" in message and sender in self._sessions:
            self._sessions.pop(sender).close()
        elif "changed" in message:
            self._state.put({name: text for name, text in message["changed"].items() if name in self._declared})
            self._named = set()
            if len(self._sessions) > 1:
                self._tell({"not_to": sender, "set": message["changed"]})
            self._show_state()
        elif sender in self._sessions:
            self._tasks.add(task := asyncio.ensure_future(self._answer(sender, message)))
            task.add_done_callback(self._tasks.discard)

    async def _answer(self, sender: str, message: dict[str, Any]) -> None:
        given = self._user if self._user.tables or self._user.validation else None
        if reply := await self._sessions[sender].answer(message, given):
            self._tell({"to": sender, "reply": reply})

    def _cleanup(self, root: Any = None) -> None:
        super()._cleanup(root)
        while self._sessions and not self._models:
            self._sessions.popitem()[1].close()


def component_for(view: str) -> type[Any]:
    declared = parameters(VIEWS[view].settings)
    members = {name: Setting(parameter) for name, parameter in declared.items()}
    about = {"__doc__": f"{VIEWS[view].title}. {Explorer.__doc__}", "__module__": "boundary_lab.components"}
    # The browser hears of settings through messages, so Panel must not copy them, or a whole table, to it.
    return type(
        f"{view.title()}Explorer", (Explorer,), members | about | {"_view": view, "_rename": dict.fromkeys(declared)}
    )


def _value_of(declared: Any, text: str) -> Any:
    value = parse(declared, text) if text else None
    return written_setting(declared, value) if isinstance(declared, Depth) and value == FULL else value


def _is_same(value: Any, option: Any) -> bool:
    """Tables cannot be compared with `==`."""
    return value is option or (
        isinstance(option, str | int | float | list) and isinstance(value, str | int | float | list) and value == option
    )


def _table_of(upload: Upload) -> Any:
    return upload.opened[0]


def _parameter_of(value: Any) -> Any:
    if isinstance(value, pn.widgets.WidgetBase):
        return value.param.value
    return value if isinstance(value, param.Parameter) and isinstance(value.owner, param.Parameterized) else None
