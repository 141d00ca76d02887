"""The engine's one entry point. The browser holds the state, so a reply depends on its request alone."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from boundary_lab.datasets.catalogue import CATALOGUE
from boundary_lab.datasets.saving import Scene, as_csv, write_scene
from boundary_lab.datasets.sharing import shared_table
from boundary_lab.datasets.table import MOST_BYTES
from boundary_lab.datasets.user_data import UserTable, open_bytes
from boundary_lab.engine import links
from boundary_lab.engine.controls import data_tiles
from boundary_lab.engine.offline import offline_page
from boundary_lab.engine.pipeline import OWN, Run, UserData, run
from boundary_lab.engine.screens import Screen, describe, notes_on_unused, screens_of, steps_of, unused_by_all
from boundary_lab.engine.state import Action, State, apply, transition
from boundary_lab.engine.tours import find_tour
from boundary_lab.errors import Refusal
from boundary_lab.picture.stages import Stage
from boundary_lab.settings.scopes import READING
from boundary_lab.settings.shared import MOST_ZOOM
from boundary_lab.settings.text import Fields, written

Request = Mapping[str, Any]
Reply = dict[str, Any]

LONGEST_QR_TEXT = 1_000  # a denser code cannot be scanned from a seat


@dataclass(frozen=True)
class Upload:
    content: bytes
    name: str

    @cached_property
    def opened(self) -> tuple[UserTable | None, Fields]:
        """Its table, and a scene's settings. Read on first use, which is on a worker's thread."""
        return open_bytes(self.content, self.name)

    @property
    def nbytes(self) -> int:
        table = self.opened[0] if "opened" in vars(self) else None
        return len(self.content) + (table.nbytes if table else 0)


@dataclass
class Drafts:
    """The results behind one explorer's last draft, so that its later stages only have to draw.

    It saves time, and never changes a reply.
    """

    kept: dict[str, tuple[UserData, list[Screen]]] = field(default_factory=dict)

    def screens(self, name: str, given: UserData, stage: Stage, compute: Callable[[], list[Screen]]) -> list[Screen]:
        source, screens = self.kept.get(name, (None, []))
        screens = [replace(screen, stage=stage) for screen in (screens if source == given else compute())]
        if _is_draft(screens):
            self.kept[name] = given, [replace(screen) for screen in screens]  # without their pictures
        return screens


def _is_draft(screens: list[Screen]) -> bool:
    """The first stage leaves siblings out, so it is a draft even of a view that has none."""
    return any(screen.is_draft or (screen.stage is Stage.FRAME and screen.is_sibling) for screen in screens)


class _Missing(Exception):
    """An upload that the browser can send again."""


@dataclass(frozen=True)
class _Context:
    request: Request
    uploads: Mapping[str, Upload]
    given: UserData
    drafts: Drafts

    @property
    def stage(self) -> Stage:
        return Stage(self.request.get("stage", Stage.FINAL))

    def user(self, fields: Fields) -> UserData:
        key = fields.get("data", "")
        if key.startswith(OWN) and key not in self.given.tables and key not in self.request.get("lost", ()):
            return replace(self.given, tables={key: lambda: self.upload(key).opened[0]})
        return self.given

    def upload(self, key: str) -> Upload:
        if key not in self.uploads:
            raise _Missing(key)
        return self.uploads[key]

    @property
    def state(self) -> State:
        """With the actions that the browser has already carried out by itself."""
        state = State.of(self.request.get("state"))
        for action in self.request.get("done", ()):
            state, _ = transition(state, action)
        return state

    def on_screen(self, action: Action | None = None) -> tuple[State, list[str], list[Screen]]:
        """`apply`, where a setting must fit the picture's siblings too."""
        screens: list[Screen] = []

        def compute(fields: Fields, soft: Collection[str]) -> list[Screen]:
            found: list[Screen] = []
            run(fields, self.user(fields), soft, page=True, then=lambda first: found.extend(screens_of(first)))
            return found

        def runner(fields: Fields, soft: Collection[str]) -> Run:
            name = repr(sorted(fields.items()))
            screens[:] = self.drafts.screens(name, self.given, self.stage, partial(compute, fields, soft))
            return screens[0].run

        if action:
            self.drafts.kept.clear()
        return *apply(self.state, action, runner)[:2], screens


def handle(
    request: Request,
    uploads: Mapping[str, Upload] | None = None,
    given: UserData | None = None,
    drafts: Drafts | None = None,
) -> Reply:
    """Answers `{"ask": …, "state": …, "done": […], …}`. `encode` packs the reply for the browser.

    `uploads` are the files that the host holds for this visitor, and `given` is data that came from Python.
    The reply is `{"send": key}` if an upload is lacking, and `{"error": words}` if nothing could be done.
    """
    try:
        return _ASKS[request["ask"]](_Context(request, uploads or {}, given or UserData(), drafts or Drafts()))
    except _Missing as missing:
        return {"send": str(missing)}
    except Refusal as refusal:
        return {"error": str(refusal)}


def _show(context: _Context) -> Reply:
    """Applies `action`. A tour's steps come too, unless the browser says that it `has_steps` of that tour.

    If the reply names a `next` stage, asking for that `stage` of its state gives the same screens in more detail.
    """
    state, notices, screens = context.on_screen(action := _action(context))
    found, tour = screens[0].run, state.shared.get("tour")
    is_link = action and "open" in action
    steps: list[Screen] = []
    if tour and tour != context.request.get("has_steps"):
        compute = partial(steps_of, find_tour(tour), {"tour": tour}, UserData())
        steps = context.drafts.screens(tour, context.given, context.stage, compute)
    is_draft = _is_draft([*screens, *steps])
    if not is_draft:
        context.drafts.kept.clear()
    return {
        "next": context.stage.next if is_draft else None,
        "state": asdict(state),
        "screens": describe(screens, live=True),
        "steps": describe(steps, live=True),
        "notices": notices,
        "notes": notes_on_unused(found.fields, screens, unused_by_all(screens)) if is_link and not found.unfit else [],
        "can_undo": state.can_undo,
        "facts": {
            "harmless": links.harmless_settings(),
            "own": OWN,
            "most_bytes": MOST_BYTES,
            "longest_query": links.LONGEST_QUERY,
            "longest_link": links.LONGEST_LINK,
            "most_zoom": MOST_ZOOM,
        },
    }


def _action(context: _Context) -> Action | None:
    """`{"upload": key}` is a change of data or, if the file is a scene, the opening of that."""
    action = context.request.get("action")
    if action and "upload" in action:
        table, settings = context.upload(action["upload"]).opened
        data = {"data": action["upload"]} if table else {}
        return {"open": settings | data} if settings or not table else {"set": data}
    return {"open": links.link_fields(action["open"].items())} if action and "open" in action else action


def _link(screens: list[Screen]) -> Fields:
    """Without the hidden parts of other views, which would earn its reader a note."""
    found, parts = screens[0].run, {toggle.name for screen in screens for toggle in screen.picture.toggles}
    link = links.link_of(found, unused_by_all(screens))
    for name in link.keys() & {"hide", "show"}:
        link[name] = written([part for part in getattr(found.settings, name) if part in parts])
    return {name: text for name, text in link.items() if text}


def _share(context: _Context) -> Reply:
    """The link's query, and a QR code for the room. That opens the offline file, where a server offers it."""
    import segno  # brings urllib, ssl and xml with it, which would slow the engine's start

    screens, request = context.on_screen()[2], context.request
    found = screens[0].run
    query = links.shared_query(found, _link(screens))
    is_offline = bool(request["export"] and query and len(query) <= links.LONGEST_QUERY)
    is_offline = is_offline and not found.unfit and not screens[0].picture.needs_python
    address = f"{request['export'] if is_offline else request['page']}?{query}"
    fits = query is not None and len(address) <= LONGEST_QR_TEXT
    return {
        "query": query,
        "class_link": address if is_offline else None,
        "qr": segno.make_qr(address, error="m").svg_data_uri(light="white", omitsize=True) if fits else None,
    }


def _download(context: _Context) -> Reply:
    """For the `page`, the host puts the message in its document."""
    screens, kind = context.on_screen()[2], context.request["kind"]
    found = screens[0].run
    name, data = f"boundary-lab-{found.view.name}", found.data
    if kind == "page":
        return {"name": f"{name}.html", "page": offline_page(found.fields, context.user(found.fields))}
    if kind == "csv":
        return {"name": "boundary-lab-data.csv", "text": as_csv(data)}
    link = _link(screens)
    if found.data_name and not (entry := CATALOGUE[found.data_name]).is_built_in:
        # A scene must open away from the course too.
        found, link = replace(found, data_name=None), {**entry.defaults, **link}
    if kind != "whole scene":
        scene = Scene(links.shared_fields(found, link), None if found.data_name else shared_table(data))
    elif found.data_name:
        scene = Scene(link, None)
    else:
        scene = Scene({name: text for name, text in link.items() if name not in READING}, data.source.table)
    return {"name": f"{name}.scene.json", "text": write_scene(scene)}


def _export(context: _Context) -> Reply:
    """A link's offline file, with a word on each setting that was no good."""
    _, notices, screens = context.on_screen(_action(context))
    page = offline_page(screens[0].run.fields, UserData())
    page.message.update(
        notices=notices, notes=page.notes, fixed=page.message["fixed"] | context.request["action"]["open"]
    )
    return {"page": page}


_ASKS: dict[str, Callable[[_Context], Reply]] = {
    "show": _show,
    "share": _share,
    "download": _download,
    "export": _export,
    "tiles": lambda _: {"tiles": data_tiles()},
}
