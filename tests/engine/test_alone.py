"""The engine needs no web framework and no thread, so that it can run anywhere."""

import subprocess
import sys

from boundary_lab.engine.registry import VIEWS

SCRIPT = """
import sys, threading
sys.modules.update(dict.fromkeys(["panel", "bokeh", "tornado"]))
threading.Thread.start = None

from boundary_lab.engine.handlers import handle
from boundary_lab.engine.registry import VIEWS
from boundary_lab.picture.encoding import encode

for view in VIEWS:
    reply = handle({"ask": "show", "action": {"open": {"view": view}}})
    assert encode(reply) and not reply["notices"]
    print(reply["screens"][0]["view"])
assert handle({"ask": "tiles"})["tiles"]
"""


def test_every_view_is_answered_without_panel_bokeh_tornado_or_threads():
    done = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, text=True)
    assert (done.stderr, done.stdout.split()) == ("", list(VIEWS))
