"""A static site, and the plainest of hosts for it: no compression, and no header of its own."""

import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from tests.support.server import BIN

PATH = "courses/ml 101/lab"


def build_site(folder, *options):
    done = subprocess.run([BIN / "boundary-lab", "site", "-o", folder, *options], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


class StaticHost:
    """Serves a folder, with the site under `PATH`. `sent` lists the files that it has sent whole."""

    def __init__(self, root):
        self.root, self.sent = root, []
        host = self

        class Handler(SimpleHTTPRequestHandler):
            def log_request(self, code, *_):
                if code == 200:
                    host.sent.append(self.path.partition("?")[0].rpartition("/")[2])

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root))
        self._server.handle_error = lambda *_: None  # a tab that closes in the middle of a file
        self.url = f"http://localhost:{self._server.server_port}"
        self.site = f"{self.url}/{PATH.replace(' ', '%20')}/"

    def times_sent(self, start):
        return sum(name.startswith(start) for name in self.sent)

    def __enter__(self):
        Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def __exit__(self, *_):
        self.stop()
