"""`boundary-lab serve`: the live page at / and /app, offline files at /export, and /health."""

import asyncio
import gzip
import logging
import os
import signal
from collections.abc import Sequence
from functools import cache, partial
from typing import Any
from urllib.parse import parse_qsl

from bokeh.application.handlers.function import FunctionHandler
from panel.io.application import Application
from panel.io.server import get_server
from tornado.ioloop import IOLoop
from tornado.web import RequestHandler

from boundary_lab.engine.handlers import handle
from boundary_lab.engine.links import link_fields
from boundary_lab.errors import Refusal
from boundary_lab.hosts.document import bokeh_script, offline_document
from boundary_lab.hosts.server.page import Doorman, open_page
from boundary_lab.hosts.workers import WORKERS, Abandoned, Failure, Job, Unanswered
from boundary_lab.settings.text import Fields

THIS_MACHINE = ("localhost:*", "127.0.0.1:*", "[::1]:*")  # a container or a tunnel may change the port


class GzipHandler(RequestHandler):
    async def write_gzipped(self, content: bytes) -> None:
        if "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
            self.write(content)
        else:
            self.write(await asyncio.to_thread(gzip.decompress, content))


class BokehScriptHandler(GzipHandler):
    """Gzipping this anew for each visitor would cost more than all the rest of their page."""

    async def get(self) -> None:
        self.set_header("Content-Type", "text/javascript")
        self.set_header("Cache-Control", "public, max-age=31536000, immutable")  # its URL holds the version
        await self.write_gzipped(_gzipped_bokeh())


class ExportHandler(GzipHandler):
    """A link's offline file. It holds no session, so a whole class costs little more than one visitor."""

    _job: Job | None = None

    async def get(self) -> None:
        fields = link_fields(parse_qsl(self.request.query))
        self._job = WORKERS.start(partial(_gzipped_page, fields), repr(sorted(fields.items())), is_opening=True)
        try:
            page = await asyncio.wrap_future(self._job.future)
        except Abandoned:
            return None
        except Unanswered as error:
            self.set_header("Retry-After", "10")
            return self._refuse(500 if isinstance(error, Failure) else 503, str(error))
        return await self.write_gzipped(page) if isinstance(page, bytes) else self._refuse(400, page)

    def _refuse(self, status: int, words: str) -> None:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.write(f"{words}\n")

    def on_connection_close(self) -> None:
        if self._job:
            WORKERS.leave(self._job)


class HealthHandler(RequestHandler):
    def get(self) -> None:
        self.write("ok\n")

    head = get


def serve(address: str, port: int, origins: Sequence[str], prefix: str, processes: int) -> None:
    if not 0 < port < 2**16 or processes < 0:
        raise Refusal("--port must be from 1 to 65535, and --num-procs 0 or more.")
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(name)s: %(message)s")
    page: Any = Application(FunctionHandler(partial(open_page, own_server=True)), Doorman())
    prefix = f"/{prefix.strip('/')}".rstrip("/")
    hosts = [origin.split("://")[-1].rstrip("/") for origin in origins]
    _gzipped_bokeh()  # now, while nobody waits
    lifeline = _lifeline() if processes != 1 else None
    try:
        server = get_server(
            {"/": page, "/app": page},
            port=port,
            address=address,
            websocket_origin=[f"localhost:{port}", *hosts],
            prefix=prefix,
            num_procs=processes,
            extra_patterns=[
                ("/export", ExportHandler),
                ("/health", HealthHandler),
                (r"/bokeh\.min\.js", BokehScriptHandler),
            ],
            compress_response=True,
            include_headers=[],
            include_cookies=[],
        )
    except (OSError, ValueError) as error:
        raise Refusal(f"Cannot listen on {address}:{port}: {getattr(error, 'strerror', None) or error}.") from None
    server._tornado.websocket_origins.update(THIS_MACHINE)  # the public option demands a port
    if lifeline:
        os.close(lifeline[1])
        server.io_loop.add_handler(lifeline[0], lambda *_: server.io_loop.stop(), IOLoop.READ)
    print(f"Boundary Lab is at http://{'localhost' if address == '127.0.0.1' else address}:{port}{prefix}/", flush=True)
    loop = server.io_loop.asyncio_loop  # type: ignore[attr-defined]
    for number in (signal.SIGTERM, signal.SIGINT):  # as a container's first process, it has no default for these
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(loop.stop))
    server.start()
    server.io_loop.start()


def _lifeline() -> tuple[int, int]:
    """A pipe that only the parent process keeps open. When it is told to stop, or dies, the workers see it close."""
    ends = os.pipe()

    def let_go(*_: object) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, signal.SIG_IGN)
        os.close(ends[1])

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, let_go)
    return ends


@cache
def _gzipped_bokeh() -> bytes:
    return gzip.compress(bokeh_script().encode(), 6, mtime=0)


def _gzipped_page(fields: Fields) -> bytes | str:
    """Or the words of a refusal."""
    reply = handle({"ask": "export", "action": {"open": fields}, "lost": [fields.get("data")]})
    return reply.get("error") or gzip.compress(offline_document(reply["page"]).encode(), 6, mtime=0)
