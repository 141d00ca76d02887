"""What a live page can ask for. The browser holds the state, so each reply depends on its request alone."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import segno

from boundary_lab.datasets.edits import pack_edits, unpack_edits
from boundary_lab.datasets.saving import Scene, as_csv, is_scene, write_scene
from boundary_lab.datasets.table import check_bytes
from boundary_lab.datasets.user_data import UserTable, open_bytes
from boundary_lab.engine.links import READING, is_private, shared_query
from boundary_lab.engine.pipeline import UserData
from boundary_lab.engine.screens import message_for, screens_for, work_out
from boundary_lab.engine.state import settle
from boundary_lab.errors import Refusal
from boundary_lab.settings.text import State

LONGEST_QR_TEXT = 1_000  # a denser code cannot be scanned from a seat
NOT_HERE = "That table stays in the tab that opened it. Its owner can send a link or a scene from Share."


@dataclass(frozen=True)
class Upload:
    content: bytes
    name: str

    @cached_property
    def opened(self) -> tuple[UserTable | None, State]:
        """Its table, and a scene's settings. Read on first use, which is on a worker's thread."""
        return open_bytes(self.content, self.name)


@dataclass(frozen=True)
class Request:
    state: State
    change: State
    uploads: Mapping[str, Upload]  # by the `data` setting that stands for each

    def own_for(self, state: State) -> UserData:
        if not is_private(state):
            return UserData()
        if state["data"] not in self.uploads:
            raise Refusal(NOT_HERE, "data")
        return UserData(self.uploads[state["data"]].opened[0])


def sheets(request: Request, edit: Any = None) -> dict[str, Any]:
    """`edit` is one more step of drawing, or "undo"."""
    state, change = request.state, request.change
    if edit is not None:
        edits = unpack_edits(state.get("edits"))
        change = {"edits": pack_edits(edits[:-1] if edit == "undo" else [*edits, edit])}
    upload = request.uploads.get(change.get("data", ""))
    if upload and is_scene(upload.content):
        table, settings = upload.opened
        state, change = settings | (change if table else {}), {}
    settled = settle(state, change, request.own_for)
    return message_for(settled.sheets, settled.current, live=True) | {
        "messages": settled.messages,
        "refused": settled.refused,
    }


def share(request: Request, page: str, export: str) -> dict[str, Any]:
    """The link's query, and a QR code for the room. That opens the offline file, where a server offers it."""
    query = shared_query(request.state, work_out(request.state, request.own_for(request.state)))
    link = f"{export or page}?{query}"
    fits = query is not None and len(link) <= LONGEST_QR_TEXT
    return {
        "query": query,
        "qr": segno.make_qr(link, error="m").svg_data_uri(light="white", omitsize=True) if fits else None,
    }


def download(request: Request, kind: str) -> dict[str, Any]:
    state, own = request.state, request.own_for(request.state)
    if kind == "html":
        from boundary_lab.hosts.export import page_of

        return {"name": f"{_plain_name(state)}.html", "text": page_of(*screens_for(state, own))}
    found = work_out(state, own)
    if kind == "csv":
        return {"name": "boundary-lab-data.csv", "text": as_csv(found.data)}
    settings = {name: text for name, text in state.items() if name not in ("table", "data", *READING)}
    if found.data_name:
        scene = Scene(settings | {"data": found.data_name}, None)
    else:
        scene = Scene(settings, found.data.source.table)
    text = write_scene(scene)
    check_bytes(len(text.encode()), "The scene")
    return {"name": f"{_plain_name(state)}.scene.json", "text": text}


def _plain_name(state: State) -> str:
    return "boundary-lab-" + re.sub("[^a-z]", "", state.get("view", "knn").lower())
