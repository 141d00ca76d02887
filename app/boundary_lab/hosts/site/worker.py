"""The engine's host inside the browser's worker. `worker.ts` is at the other end."""

import base64
import json
import time
import traceback
from collections import defaultdict
from collections.abc import Callable

from boundary_lab.datasets.table import check_bytes
from boundary_lab.engine.course import Course
from boundary_lab.engine.handlers import Drafts, Request, Upload, handle
from boundary_lab.errors import Refusal
from boundary_lab.hosts.replies import packed
from boundary_lab.ml.cancellation import watched

SECONDS_BETWEEN_LOOKS = 0.03  # at whether the answer is still wanted
MOST_UPLOADS = 3  # the page sends an older one again when it is needed
TOO_LARGE = "This browser has too little memory for that. Nothing was changed."
FAILURE = "Something went wrong in Boundary Lab. Nothing was changed. The browser's console has the details."


class _Unwanted(Exception):
    pass


class Worker:
    """It serves all the explorers of one page, one request at a time."""

    def __init__(self, course: Course) -> None:
        course.install()
        self._uploads: dict[str, Upload] = {}
        self._arriving: dict[str, bytearray] = {}
        self._drafts: defaultdict[str, Drafts] = defaultdict(Drafts)  # by explorer

    def answer(self, explorer: str, request: str, is_wanted: Callable[[], bool]) -> str:
        """From JSON to JSON: `{"packed": …}` or `{"error": …}`, or `{}` if there is nothing to say."""
        looked = time.monotonic()

        def watch() -> None:
            nonlocal looked
            if time.monotonic() - looked > SECONDS_BETWEEN_LOOKS:
                if not is_wanted():
                    raise _Unwanted
                looked = time.monotonic()

        try:
            with watched(watch):
                return json.dumps(self._reply(explorer, json.loads(request)))
        except _Unwanted:
            return "{}"
        except Refusal as refusal:
            return json.dumps({"error": str(refusal)})
        except MemoryError:
            return json.dumps({"error": TOO_LARGE})
        except Exception:
            traceback.print_exc()
            return json.dumps({"error": FAILURE})

    def _reply(self, explorer: str, request: Request) -> dict[str, str]:
        if request["ask"] == "upload":
            self._receive(request)
            return {}
        reply = handle(request, self._uploads, drafts=self._drafts[explorer])
        return {"packed": packed(reply, request["bokeh"])}

    def _receive(self, part: Request) -> None:
        key = part["key"]
        if part["first"]:
            self._arriving[key] = bytearray()
        elif key not in self._arriving:
            return  # the engine has started again since, and will ask for the file
        self._arriving[key] += base64.b64decode(part["part"])
        check_bytes(len(self._arriving[key]), part["name"])
        if part["last"]:
            self._uploads[key] = Upload(bytes(self._arriving.pop(key)), part["name"])
            self._uploads = dict(list(self._uploads.items())[-MOST_UPLOADS:])
