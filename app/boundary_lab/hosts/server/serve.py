"""`boundary-lab serve`: the live page at / and /app, offline files at /export, and /health."""

import asyncio
import gzip
import logging
import signal
from collections.abc import Sequence
from functools import cache, partial
from typing import Any

from bokeh.application.handlers.function import FunctionHandler
from panel.io.application import Application
from panel.io.server import get_server
from tornado.web import RequestHandler

from boundary_lab.engine.handlers import Request
from boundary_lab.engine.links import link_fields
from boundary_lab.engine.state import settle
from boundary_lab.errors import Refusal
from boundary_lab.hosts.document import bokeh_script
from boundary_lab.hosts.export import page_of
from boundary_lab.hosts.server.page import open_page
from boundary_lab.hosts.server.workers import WORKERS, Abandoned, Failure, Job
from boundary_lab.settings.text import State


class GzipHandler(RequestHandler):
    def write_gzipped(self, content: bytes) -> None:
        if "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
            self.write(content)
        else:
            self.write(gzip.decompress(content))


class BokehScriptHandler(GzipHandler):
    """Gzipping this anew for each visitor would cost more than all the rest of their page."""

    def get(self) -> None:
        self.set_header("Content-Type", "text/javascript")
        self.set_header("Cache-Control", "public, max-age=31536000, immutable")  # its URL holds the version
        self.write_gzipped(_gzipped_bokeh())


class ExportHandler(GzipHandler):
    """A link's offline file. It holds no session, so a whole class costs little more than one visitor."""

    _job: Job | None = None

    async def get(self) -> None:
        state = link_fields((name, self.get_query_argument(name)) for name in self.request.query_arguments)
        self._job = WORKERS.start(partial(_gzipped_page, state), ("export", *sorted(state.items())))
        try:
            page = await asyncio.wrap_future(self._job.future)
        except Abandoned:
            return
        except (Refusal, Failure) as error:
            self.set_status(400 if isinstance(error, Refusal) else 500)
            self.set_header("Content-Type", "text/plain; charset=utf-8")
            self.set_header("X-Content-Type-Options", "nosniff")
            self.write(f"{error}\n")
            return
        self.write_gzipped(page)

    def on_connection_close(self) -> None:
        if self._job:
            WORKERS.leave(self._job)


class HealthHandler(RequestHandler):
    def get(self) -> None:
        self.write("ok\n")


def serve(address: str, port: int, origins: Sequence[str], prefix: str, processes: int) -> None:
    if not 0 < port < 2**16 or processes < 0:
        raise Refusal("--port must be from 1 to 65535, and --num-procs 0 or more.")
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(name)s: %(message)s")
    page: Any = Application(FunctionHandler(partial(open_page, own_server=True)))
    prefix = f"/{prefix.strip('/')}".rstrip("/")
    hosts = [origin.split("://")[-1].rstrip("/") for origin in origins]
    try:
        server = get_server(
            {"/": page, "/app": page},
            port=port,
            address=address,
            websocket_origin=[f"localhost:{port}", f"127.0.0.1:{port}", *hosts],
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
    print(f"Boundary Lab is at http://{'localhost' if address == '127.0.0.1' else address}:{port}{prefix}/", flush=True)
    signal.signal(signal.SIGTERM, signal.getsignal(signal.SIGINT))  # as a container's first process, it has no default
    server.start()
    server.io_loop.start()
    WORKERS.close()


@cache
def _gzipped_bokeh() -> bytes:
    return gzip.compress(bokeh_script().encode(), 6, mtime=0)


def _gzipped_page(state: State) -> bytes:
    settled = settle(state, {}, Request(state, {}, {}).own_for)
    return gzip.compress(page_of(settled.sheets, settled.current, messages=settled.messages).encode(), 6, mtime=0)
