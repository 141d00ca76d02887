"""One explorer's line to the engine: its requests go to the workers, and its uploads are its own."""

import asyncio
import base64
import json
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any

from boundary_lab.engine.handlers import Drafts, Request, Upload, handle
from boundary_lab.engine.pipeline import OWN, UserData
from boundary_lab.errors import Refusal
from boundary_lab.hosts.replies import packed
from boundary_lab.hosts.uploads import UPLOADS
from boundary_lab.hosts.workers import WORKERS, Abandoned, Failure, Job, Unanswered, log
from boundary_lab.picture.stages import Stage

SECONDS_BETWEEN_LOOKS = 0.25  # at whether the visitor is still there
# The event loop looks at no more of a request than this.
MOST_PARTS, LONGEST_CACHED = 20_000, 100_000


def start(
    request: Request,
    uploads: dict[str, Upload] | None = None,
    given: UserData | None = None,
    drafts: Drafts | None = None,
) -> Job:
    """A request that names no private data has the same reply for everyone."""

    def work() -> str:
        return packed(handle(request, uploads, given, drafts))

    key = ""
    if not given and sum(map(len, _texts(request))) <= LONGEST_CACHED:
        key = json.dumps({name: part for name, part in request.items() if part}, sort_keys=True)
    return WORKERS.start(work, None if OWN in key else key, is_opening="open" in (request.get("action") or ()))


class Session:
    def __init__(self, is_present: Callable[[], bool] = lambda: True, owner: object = None) -> None:
        self._is_present, self._owner = is_present, owner or self
        self._drafts = Drafts()
        self._waiting: dict[str, asyncio.Future[Any]] = {}  # by what was asked

    async def answer(self, message: dict[str, Any], given: UserData | None = None) -> dict[str, Any] | None:
        """The reply to `{"id": …, "request": …}`.

        There is none if a later request of its kind, a `cancel` or the visitor's leaving ended it.
        """
        try:
            reply = await self._reply(message["request"], given)
        except Abandoned:
            return None
        except (Refusal, Unanswered) as error:
            reply = {"error": str(error)}
        except Exception:
            log.exception("A request could not be read")
            reply = {"error": str(Failure())}
        return {"id": message.get("id"), **reply}

    def close(self) -> None:
        self._cancel(*self._waiting)
        self._drafts.kept.clear()
        UPLOADS.forget(self)

    def _cancel(self, *asks: str) -> None:
        for ask in self._waiting.keys() & asks:
            self._waiting.pop(ask).cancel()

    async def _reply(self, request: Request, given: UserData | None) -> dict[str, Any]:
        ask = request["ask"]
        if ask == "cancel":
            self._cancel(*self._waiting)
            raise Abandoned
        if ask == "upload":
            part, ends = base64.b64decode(request["part"]), {end: request[end] for end in ("first", "last")}
            UPLOADS.receive(self._owner, request["key"], request["name"], part, **ends)
            return {}
        self._cancel(ask)
        with UPLOADS.lent(self._owner, _texts(request).__contains__) as uploads:
            job = start(request, uploads, given, self._drafts)
            finished = self._waiting[ask] = asyncio.wrap_future(job.future)
            try:
                while not finished.done() and self._is_present():
                    await asyncio.wait([finished], timeout=SECONDS_BETWEEN_LOOKS)
                if finished.cancelled() or not finished.done():
                    raise Abandoned
                if request.get("stage") == Stage.FINAL:
                    self._drafts.kept.clear()  # the engine has not, if the reply came from the cache
                return {"packed": finished.result()}
            finally:
                finished.cancel()
                WORKERS.leave(job)
                if self._waiting.get(ask) is finished:
                    del self._waiting[ask]


def _texts(request: Request) -> list[str]:
    """Its names and values, at any depth."""

    def parts(item: Any) -> Iterator[str]:
        yield item if isinstance(item, str) else ""
        if isinstance(item, dict | list):
            for part in chain(item, item.values()) if isinstance(item, dict) else item:
                yield from parts(part)

    texts = list(islice(parts(request), MOST_PARTS))
    if len(texts) == MOST_PARTS:
        raise Refusal("That request is too large, and nothing was changed. Open the page again.")
    return texts


def send_without_delay(document: Any) -> None:
    """Bokeh writes a message in three parts, and TCP would hold the later ones back for up to 40 ms."""
    session = getattr(document and document.session_context, "session", None)
    for connection in session._subscribed_connections if session else ():
        if connection._socket.ws_connection:
            connection._socket.set_nodelay(True)
