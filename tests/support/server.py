"""A real server in a process of its own, on a free port of this machine."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from threading import Thread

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
