"""The live page: the same document as an offline file, plus a line to Python."""

import asyncio
import json
import sys
from functools import partial
from typing import Any
from urllib.parse import parse_qsl
from weakref import WeakKeyDictionary

import bokeh
from bokeh.application.application import SessionContext
from bokeh.application.handlers.handler import Handler
from bokeh.core.property.primitive import String
from bokeh.document import Document
from bokeh.model import DataModel
from bokeh.util.token import get_session_id
from tornado.httputil import HTTPServerRequest
from tornado.web import HTTPError

from boundary_lab.engine.links import link_fields
from boundary_lab.engine.pipeline import is_private
from boundary_lab.engine.registry import LINKED
from boundary_lab.hosts.document import LIVE_LINKS, template, variables
from boundary_lab.hosts.session import Session, send_without_delay, start
from boundary_lab.hosts.workers import WORKERS
from boundary_lab.ml.parallel import lend_threads
from boundary_lab.picture.stages import Stage
from boundary_lab.settings.text import Fields

# A picture that is ready this soon goes in the page itself, and shows before any socket opens.
SECONDS_WORTH_WAITING = 0.6
SECONDS_TO_CONNECT = 3  # a slower one is kept going for this long, for the page to ask for it
LONGEST_FIRST_MESSAGE = 600_000  # the event loop gzips the page. A longer one comes by the socket

_first_messages: WeakKeyDictionary[Document, str] = WeakKeyDictionary()


class Wire(DataModel):
    """The page's line to Python, with `socket.ts` at the other end. Both ways carry JSON.

    A Panel component would do the same, but would make every student load Panel's scripts before the first picture.
    """

    request = String()
    reply = String()


class Doorman(Handler):
    """Sees each request before Bokeh does. Every page gets a new session, and a session only ever one socket."""

    def __init__(self) -> None:
        super().__init__()
        self._taken: set[str] = set()  # the sessions that have, or have had, a socket
        lend_threads()
        sys.setswitchinterval(0.001)  # or the event loop waits 5 ms for a worker after each read and write

    def modify_document(self, doc: Document) -> None:
        """That is `open_page`'s job."""

    def process_request(self, request: HTTPServerRequest) -> dict[str, Any]:
        # Whoever could name a page's session could listen to it.
        for name in ("bokeh-token", "bokeh-session-id"):
            request.arguments.pop(name, None)
        request.headers.pop("Bokeh-Session-Id", None)
        if _is_socket(request):
            name = get_session_id(request.headers["Sec-WebSocket-Protocol"].partition(",")[2].strip())
            if name in self._taken:
                request.server_connection.stream.close()  # type: ignore[attr-defined]
                raise HTTPError(403, "That session is in use")
            self._taken.add(name)
        return {"arguments": {}}  # Bokeh would copy the whole query into the socket's header

    async def on_session_destroyed(self, session_context: SessionContext) -> None:
        self._taken.discard(session_context.id)

    async def on_session_created(self, session_context: SessionContext) -> None:
        context: Any = session_context
        fields = _fields_of(context)
        if _is_socket(context.request) or is_private(fields) or fields.get("view") == LINKED:
            return
        # With every frame, since the slider must work before the socket opens, and if it never does.
        job = start({"ask": "show", "action": {"open": fields}, "stage": Stage.FRAMES})
        finished = asyncio.wrap_future(job.future)
        await asyncio.wait([finished], timeout=SECONDS_WORTH_WAITING)
        if not finished.cancel() and not finished.exception() and len(finished.result()) <= LONGEST_FIRST_MESSAGE:
            _first_messages[context._document] = str(finished.result())
        asyncio.get_running_loop().call_later(SECONDS_TO_CONNECT, WORKERS.leave, job)


def open_page(document: Document, *, own_server: bool = False) -> None:
    """Fill a session's document. Only `boundary-lab serve` has /export, and a script that is gzipped ahead."""
    context = document.session_context
    # The page reconnects by itself, with a new session. Bokeh's own way stops working when its token expires.
    document.config.update(reconnect_session=False, notify_connection_status=False)
    if (fields := _fields_of(context)).get("view") == LINKED:
        from boundary_lab.hosts.server.linked_page import open_linked_page

        open_linked_page(document, fields)
        return
    session, wire, tasks = Session(partial(_has_a_socket, context)), Wire(name="wire"), set()

    async def answer(text: str) -> None:
        if (reply := await session.answer(json.loads(text))) and document.session_context:
            document.add_next_tick_callback(partial(wire.update, reply=json.dumps(reply)))

    def on_request(_name: str, _old: str, text: str) -> None:
        send_without_delay(document)
        # A task of its own, so that the session's lock is free while Python computes.
        tasks.add(task := asyncio.create_task(answer(text)))
        task.add_done_callback(tasks.discard)

    wire.on_change("request", on_request)
    document.add_root(wire)
    document.on_session_destroyed(lambda _: session.close())
    document.template = template("page.html")
    document.template_variables.update(
        variables(_first_messages.pop(document, ""), LIVE_LINKS, live=True, servesExports=own_server),
        bokeh_url=f"{'' if own_server else 'static/js/'}bokeh.min.js?v={bokeh.__version__}",
    )


def _fields_of(context: Any) -> Fields:
    return link_fields(parse_qsl(context.request.uri.partition("?")[2]))


def _is_socket(request: HTTPServerRequest) -> bool:
    return request.path.endswith("/ws")


def _has_a_socket(context: Any) -> bool:
    return bool(context.session and not context.destroyed and context.session.connection_count)
