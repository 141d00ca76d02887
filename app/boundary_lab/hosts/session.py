"""One explorer's line to the engine: its requests go to the workers, and its uploads are its own."""

import asyncio
import base64
import json
from collections.abc import Callable
from typing import Any

from boundary_lab.engine.handlers import Request, Upload, handle
from boundary_lab.engine.pipeline import OWN, UserData
from boundary_lab.errors import Refusal
from boundary_lab.hosts.document import offline_document
from boundary_lab.hosts.uploads import UPLOADS
from boundary_lab.hosts.workers import WORKERS, Abandoned, Failure, Job, Unanswered, log
from boundary_lab.picture.encoding import encode

SECONDS_BETWEEN_LOOKS = 0.25  # at whether the visitor is still there


def start(request: Request, uploads: dict[str, Upload] | None = None, given: UserData | None = None) -> Job:
    """A request that names no private data has the same reply for everyone."""

    def work() -> str:
        reply = handle(request, uploads, given)
        if "page" in reply:
            reply["text"] = offline_document(reply.pop("page"))
        return encode(reply)

    text = json.dumps({name: part for name, part in request.items() if part}, sort_keys=True)
    is_opening = "open" in (request.get("action") or ())
    return WORKERS.start(work, None if given or OWN in text else text, is_opening=is_opening)


class Session:
    def __init__(self, is_present: Callable[[], bool] = lambda: True) -> None:
        self._is_present = is_present
        self._latest: object = None

    async def answer(self, message: dict[str, Any], given: UserData | None = None) -> dict[str, Any] | None:
        """The reply to `{"id": …, "request": …}`, or nothing if a later message or the visitor's leaving ended it."""
        self._latest = message
        try:
            reply = await self._reply(message, given)
        except Abandoned:
            return None
        except (Refusal, Unanswered) as error:
            reply = {"error": str(error)}
        except Exception:
            log.exception("A request could not be read")
            reply = {"error": str(Failure())}
        return {"id": message.get("id"), **reply}

    def close(self) -> None:
        self._latest = None
        UPLOADS.forget(self)

    async def _reply(self, message: dict[str, Any], given: UserData | None) -> dict[str, Any]:
        request = message["request"]
        if request["ask"] == "cancel":
            raise Abandoned
        if request["ask"] == "upload":
            part, ends = base64.b64decode(request["part"]), {end: request[end] for end in ("first", "last")}
            UPLOADS.receive(self, request["key"], request["name"], part, **ends)
            return {}
        with UPLOADS.lent(self, json.dumps(request).__contains__) as uploads:
            job = start(request, uploads, given)
            finished = asyncio.wrap_future(job.future)
            try:
                while not (await asyncio.wait([finished], timeout=SECONDS_BETWEEN_LOOKS))[0]:
                    if self._latest is not message or not self._is_present():
                        raise Abandoned
                return {"packed": finished.result()}
            finally:
                finished.cancel()
                WORKERS.leave(job)
