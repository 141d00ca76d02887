"""One visitor's connection: requests in, replies out, and their uploads, which only they can reach."""

import asyncio
import base64
import json
from collections.abc import Callable
from functools import partial
from typing import Any

from bokeh.application.application import SessionContext
from bokeh.core.property.primitive import String
from bokeh.document import Document
from bokeh.model import DataModel
from cachetools import LRUCache

from boundary_lab.datasets.table import check_bytes
from boundary_lab.engine import handlers
from boundary_lab.engine.handlers import Request, Upload
from boundary_lab.engine.links import is_private, link_fields
from boundary_lab.errors import Refusal
from boundary_lab.hosts.server.workers import WORKERS, Abandoned, Failure, Job, log
from boundary_lab.picture.encoding import encode
from boundary_lab.settings.text import State

UPLOADS_KEPT = 2  # the current one, and one that may yet be refused. The browser can send any again


def start_sheets(state: State, change: State) -> Job:
    """For public data, whose pictures every visitor may share."""
    key = "sheets", *(tuple(sorted(part.items())) for part in (state, change))
    return WORKERS.start(_packed(partial(handlers.sheets, Request(state, change, {}))), key)


class Wire(DataModel):
    """The page's line to Python, with `connection.js` at the other end. Both ways carry JSON.

    A Panel widget would do the same, but would make every student load Panel's scripts for it.
    """

    request = String()
    reply = String()


class Session:
    def __init__(self, document: Document, job: Job | None) -> None:
        self._document, self._job = document, job
        self._uploads: LRUCache[str, Upload] = LRUCache(UPLOADS_KEPT)
        self._arriving = bytearray()
        self._wire = Wire(name="wire")
        self._wire.on_change("request", self._on_request)
        document.add_root(self._wire)
        document.on_session_destroyed(self._forget)

    def stop_waiting(self) -> None:
        if self._job:
            WORKERS.leave(self._job)
        self._job = None

    def _forget(self, _session: SessionContext) -> None:
        self.stop_waiting()
        self._uploads.clear()
        self._arriving.clear()

    def _on_request(self, _name: str, _old: str, text: str) -> None:
        # A task of its own, so that the session's lock is free while Python computes.
        self._task = asyncio.create_task(self._answer(text))

    async def _answer(self, text: str) -> None:
        message = {}
        try:
            message = json.loads(text)
            reply = await self._reply(message)
        except Abandoned:
            return
        except (Refusal, Failure) as error:
            reply = {"error": str(error)}
        except Exception:
            log.exception("A request could not be read")
            reply = {"error": str(Failure())}
        if self._document.session_context:
            self._document.add_next_tick_callback(
                partial(self._wire.update, reply=json.dumps({"id": message.get("id"), **reply}))
            )

    async def _reply(self, message: dict[str, Any]) -> dict[str, Any]:
        if message["ask"] == "cancel":
            self.stop_waiting()
            raise Abandoned
        if message["ask"] == "upload":
            self._receive(message)
            return {}
        state = link_fields((name, str(text)) for name, text in message["state"].items())
        change = {name: str(text) for name, text in message.get("change", {}).items()}
        needed = [part["data"] for part in (state, change) if is_private(part)]
        if missing := [name for name in needed if self._uploads.get(name) is None and name not in message["lost"]]:
            return {"send": missing[0]}
        request = Request(state, change, {name: self._uploads[name] for name in needed if name in self._uploads})
        match message["ask"]:
            case "share":
                job = WORKERS.start(_packed(partial(handlers.share, request, message["page"], message["export"])), None)
            case "download":
                job = WORKERS.start(_packed(partial(handlers.download, request, message["kind"])), None)
            case _ if needed or "edit" in message:
                job = WORKERS.start(_packed(partial(handlers.sheets, request, message.get("edit"))), None)
            case _:
                job = start_sheets(state, change)
        self.stop_waiting()
        self._job = job
        return {"packed": await asyncio.wrap_future(job.future)}

    def _receive(self, message: dict[str, Any]) -> None:
        """A file comes in parts, since one large message would close the socket."""
        if message["first"]:
            self._arriving.clear()
        check_bytes(max(message["size"], len(self._arriving)), message["name"])
        self._arriving += base64.b64decode(message["part"])
        if message["last"]:
            content = bytes(self._arriving)
            self._arriving.clear()
            self._uploads[message["data"]] = Upload(content, message["name"])


def _packed(reply: Callable[[], dict[str, Any]]) -> Callable[[], str]:
    return lambda: encode(reply())
