"""A real server in a process of its own, on a free port of this machine."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
from itertools import count
from pathlib import Path
from threading import Thread

from tornado.httpclient import AsyncHTTPClient, HTTPRequest
from tornado.websocket import websocket_connect

ROOT = Path(__file__).parents[2]
# Points the tests at another installation, such as one made from the wheel.
BIN = Path(os.environ.get("BOUNDARY_LAB_BIN") or Path(sys.executable).parent)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """`boundary-lab serve`, unless a command is given. It has started once it prints `ready`."""

    def __init__(self, *options, command=None, ready="Boundary Lab is at", port=None, name_port=True, **popen):
        self.port = port or free_port()
        self.url = f"http://localhost:{self.port}"
        self._command = [
            *(command or [BIN / "boundary-lab", "serve"]),
            *options,
            *(["--port", str(self.port)] * name_port),
        ]
        self._ready, self._popen = ready, {"cwd": tempfile.gettempdir()} | popen

    def start(self):
        self.process = subprocess.Popen(
            self._command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            **self._popen,
        )
        printed = []
        for line in self.process.stdout:
            printed.append(line)
            if self._ready in line:
                Thread(target=self.process.stdout.read, daemon=True).start()  # a full pipe would block it
                return self
        raise RuntimeError(f"The server did not start: {''.join(printed)}")

    def send(self, number):
        os.killpg(self.process.pid, number)

    def stop(self):
        if self.process.poll() is None:
            self.send(signal.SIGKILL)
        self.process.wait()

    __enter__ = start

    def __exit__(self, *_):
        self.stop()


def panel_serve(target="app", *options):
    command = [BIN / "panel", "serve", target, "--address", "127.0.0.1"]
    return Server(*options, command=command, ready="Starting Bokeh server with process id", cwd=ROOT)


class Visitor:
    """A live page's socket, without a browser."""

    def __init__(self, server):
        self.url, self._ids = f"{server.url}/app", count()

    async def load(self, query="", **headers):
        self.html = (await AsyncHTTPClient().fetch(f"{self.url}?{query}", headers=headers)).body.decode()
        self.token = re.search(r'"token":\s*"(.*?)"', self.html)[1]
        return self

    async def connect(self, token=None, **headers):
        """`document` is what the session holds, or None if the server hangs up."""
        request = HTTPRequest(f"ws{self.url.removeprefix('http')}/ws", headers=headers)
        self.socket = await websocket_connect(request, subprotocols=["bokeh", token or self.token])
        self.document = None
        if await self._receive():
            await self._send("PULL-DOC-REQ", {})
            self.document = (await self._receive())["doc"]
        return self

    async def tell(self, ask, **request):
        text = json.dumps({"id": next(self._ids), "request": {"ask": ask, **request}})
        wire = {"id": self.document["roots"][0]["id"]}
        await self._send(
            "PATCH-DOC", {"events": [{"kind": "ModelChanged", "model": wire, "attr": "request", "new": text}]}
        )

    async def ask(self, ask, **request):
        await self.tell(ask, **request)
        while True:
            for event in (await self._receive()).get("events", ()):
                if event.get("attr") == "reply":
                    return json.loads(event["new"])

    async def _send(self, kind, content):
        for part in ({"msgid": str(next(self._ids)), "msgtype": kind}, {}, content):
            await self.socket.write_message(json.dumps(part))

    async def _receive(self):
        if await self.socket.read_message() is None:
            return None
        _, content = await self.socket.read_message(), await self.socket.read_message()
        return {"received": True} | json.loads(content)
