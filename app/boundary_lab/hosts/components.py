"""The explorer as a Panel component. Its state lives in its parameters, and `component.ts` is its other half."""

import asyncio
import json
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any, ClassVar, Self

import param
from panel.custom import JSComponent
from panel.io.state import state

from boundary_lab.datasets.catalogue import CATALOGUE
from boundary_lab.datasets.user_data import open_data
from boundary_lab.engine.handlers import Upload
from boundary_lab.engine.pipeline import OWN, UserData, defaults_for, is_private, run
from boundary_lab.engine.registry import VIEWS
from boundary_lab.engine.report import report_of
from boundary_lab.engine.state import State, transition
from boundary_lab.errors import Refusal, out_of_range
from boundary_lab.hosts.arguments import as_points, open_given
from boundary_lab.hosts.document import asset
from boundary_lab.hosts.parameters import Link, is_rows, parameter_behind, parameter_for, value_of
from boundary_lab.hosts.session import Session, send_without_delay
from boundary_lab.hosts.uploads import UPLOADS, Owner
from boundary_lab.ml.parallel import lend_threads
from boundary_lab.settings.text import Fields, parameters, written

# It has no size of its own, so these stand in where a layout gives it none.
USUAL_WIDTH, LEAST_HEIGHT = 640, 600

_serial = count()


class Explorer(JSComponent):
    """One view. Give any setting a value, a widget, another object's parameter or a bound function."""

    __abstract = True

    _esm = str(asset("bundles/component.js"))
    _stylesheets: ClassVar[list[Any]] = [str(asset("bundles/component.css"))]
    _view: ClassVar[str]
    _declared: ClassVar[dict[str, Any]] = {}

    def __init__(self, **given: Any) -> None:
        lend_threads()
        self._state, self._user, self._owner = State({"view": self._view}), UserData(), Owner()
        self._given: dict[str, Any] = {}  # the objects behind its own tables
        self._named: set[str] = set()  # the settings that were last set from Python, which must hold
        self._shown: Fields = {}  # what each parameter holds, as text
        self._echoes: dict[str, Any] = {}  # what it is setting its own parameters to
        self._told_at: dict[str, int] = {}  # the number of the message in which each setting was last sent
        self._sessions: dict[str, Session] = {}
        self._two_way: dict[str, Link] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        others = {name: parameter_behind(value) for name, value in given.items() if name in self._declared}
        others = {name: other for name, other in others.items() if other is not None}
        given |= {name: getattr(other.owner, other.name) for name, other in others.items()}
        sizing = given.setdefault("sizing_mode", None if given.get("width") else "stretch_width") or ""
        if "width" not in sizing and "both" not in sizing and "min_width" not in given:
            given.setdefault("width", USUAL_WIDTH)
        if "height" in sizing or "both" in sizing:
            given.setdefault("min_height", LEAST_HEIGHT)
        super().__init__(**given)  # type: ignore[no-untyped-call]
        self._take({name: getattr(self, name) for name in given if name in self._declared})
        self.param.watch(self._on_parameters, list(self._declared), onlychanged=False)
        for name, other in others.items():
            self._link(name, other)

    def __setattr__(self, name: str, value: Any) -> None:
        other = parameter_behind(value) if name in self._declared and self._shown else None
        super().__setattr__(name, value if other is None else getattr(other.owner, other.name))
        if other is not None:
            self._link(name, other)

    def report(self, query: Any = ()) -> dict[str, Any]:
        """The numbers on screen, as `boundary_lab.report` gives them."""
        fields = self._state.fields()
        with UPLOADS.lent(self._owner.token, lambda key: key == fields.get("data")) as uploads:
            tables: dict[str, Any] = {
                **self._user.tables,
                **{key: partial(_table_of, upload) for key, upload in uploads.items()},
            }
        soft = fields.keys() - self._named - {"data"}
        return report_of(run(fields, replace(self._user, tables=tables), soft, page=True), as_points(query))

    def clone(self, **params: Any) -> Self:
        """Defaults stay defaults, so that they follow the copy's own data."""
        settings = {name: params.pop(name) for name in self._declared.keys() & params}
        twin = super().clone(**dict.fromkeys(self._declared), **params)
        twin._state, twin._user, twin._owner, twin._given = deepcopy(self._state), self._user, self._owner, self._given
        twin._show_state(every=True)
        twin.param.update(settings)
        return twin

    def _link(self, name: str, other: Any) -> None:
        if name in self._two_way:
            self._two_way[name].end()
        self._two_way[name] = Link(self.param[name], other, lambda refusal: self._tell(notice=str(refusal)))

    def _on_parameters(self, *events: Any) -> None:
        values = {event.name: getattr(self, event.name) for event in events}
        values = {name: value for name, value in values.items() if self._echoes.get(name, self) is not value}
        # A table counts as new each time, since it may have been changed in place.
        if any(is_rows(name, value) or written(value) != self._shown[name] for name, value in values.items()):
            try:
                self._tell_of(self._take(values))
            except Refusal:
                self._show_state(every=True)
                raise

    def _take(self, values: dict[str, Any]) -> Fields:
        """Changes the state as Python asks, and gives that change as text."""
        change: Fields = {}
        user, given = self._user, dict(self._given)
        if "data" in values:
            key, data = f"{OWN}python-{next(_serial)}", values.pop("data")
            change, opened = open_given(data, key)
            change.setdefault("data", "")
            if opened.tables:
                user, given = replace(user, tables=opened.tables), {key: data, "validation": given.get("validation")}
        if is_rows("validation", values.get("validation")):
            given["validation"] = values["validation"]
            user = replace(user, validation=open_data(values.pop("validation"), "validation")[0])
            change["validation"] = self._state.shared.get("validation", "")
        elif "validation" in values:
            user = replace(user, validation=None)
        change = {name: text for name, text in change.items() if name in self._declared}
        change |= {name: written(value) for name, value in values.items()}
        self._state, self._named = transition(self._state, {"set": change})[0], set(change)
        self._user, self._given = user, given
        self._shown |= dict.fromkeys(change, "unknown")  # None, or another spelling, gives way to the value in force
        self._show_state()
        return change

    def _show_state(self, *, every: bool = False) -> None:
        """Sets each parameter to the value in force. A reference that drives one stays in place."""
        fields = self._state.fields()
        fields = defaults_for(fields) | fields
        before, self._shown = self._shown, {name: fields.get(name, "") for name in self._declared}
        stale = [name for name, text in self._shown.items() if every or text != before.get(name)]
        values = {name: value_of(self._declared[name], self._shown[name]) for name in stale}
        if is_private(fields) and "data" in values:
            values["data"] = self._given.get(fields["data"])  # an upload has no object in Python
        if self._user.validation and "validation" in values:
            values["validation"] = self._given["validation"]
        outer, self._echoes = self._echoes, self._echoes | values
        try:
            with param.parameterized._syncing(self, list(values)):
                self.param.update(values)
        finally:
            self._echoes = outer

    def _tell(self, **message: Any) -> None:
        self._send_msg(json.dumps(message))

    def _tell_of(self, change: Fields, but_not: str = "") -> None:
        number = next(_serial)
        self._told_at |= dict.fromkeys(change, number)
        self._tell(set=change, number=number, not_to=but_not)

    def _handle_msg(self, data: str) -> None:
        """Each rendering of the component names itself as `from`, since a notebook can show one twice."""
        message = json.loads(data)
        sender = message["from"]
        if "hello" in message:
            send_without_delay(state.curdoc)
            self._sessions[sender] = Session(lambda: bool(self._models), self._owner.token)
            self._tell(to=sender, open=self._state.fields(), number=next(_serial))
        elif "goodbye" in message and sender in self._sessions:
            self._sessions.pop(sender).close()
        elif "changed" in message:
            self._follow_browser(sender, message["changed"], message["heard"])
        elif sender in self._sessions:
            self._tasks.add(task := asyncio.ensure_future(self._answer(sender, message)))
            task.add_done_callback(self._tasks.discard)

    def _follow_browser(self, sender: str, changed: Fields, heard: int) -> None:
        # Where two changes cross, Python's is the later one in the browser, so it wins here too.
        change = {
            name: text
            for name, text in changed.items()
            if name in self._declared and self._told_at.get(name, 0) <= heard
        }
        for name, text in change.items():
            value_of(self._declared[name], text)
        # A parameter may be passed on to another component, which would take any other name for a file's.
        if not (is_private(change) or change.get("data", "") in ("", *CATALOGUE)):
            raise out_of_range("data", change["data"], "a built-in name")
        self._state.put(change)
        self._named = set()
        if len(self._sessions) > 1:
            self._tell_of(change, but_not=sender)
        self._show_state()

    async def _answer(self, sender: str, message: dict[str, Any]) -> None:
        given = self._user if self._user.tables or self._user.validation else None
        if reply := await self._sessions[sender].answer(message, given):
            self._tell(to=sender, reply=reply)

    def _cleanup(self, root: Any = None) -> None:
        super()._cleanup(root)
        while self._sessions and not self._models:
            self._sessions.popitem()[1].close()


def component_for(view: str) -> type[Any]:
    declared = parameters(VIEWS[view].settings)
    members = {name: parameter_for(parameter) for name, parameter in declared.items()}
    members |= {"__doc__": f"{VIEWS[view].title}. {Explorer.__doc__}", "__module__": "boundary_lab.components"}
    # The browser hears of settings through messages, so Panel must not copy them, or a whole table, to it.
    members |= {"_view": view, "_declared": declared, "_rename": dict.fromkeys(declared)}
    return type(f"{view.title()}Explorer", (Explorer,), members)


def _table_of(upload: Upload) -> Any:
    return upload.opened[0]
