"""The live page: the same document as an export, plus a line to Python."""

import json
import time
from concurrent.futures import wait
from functools import cache

import bokeh
import panel as pn
from bokeh.document import Document
from markupsafe import Markup
from panel.io.state import set_curdoc

from boundary_lab.datasets.table import MOST_BYTES
from boundary_lab.engine.controls import data_tiles
from boundary_lab.engine.links import LONGEST_LINK, LONGEST_QUERY, OWN, harmless_settings, is_private, link_fields
from boundary_lab.engine.registry import VIEWS
from boundary_lab.hosts.document import template, variables
from boundary_lab.hosts.server.session import Session, start_sheets
from boundary_lab.hosts.server.workers import Job

# A picture that is ready this soon goes in the page itself, and shows before any socket opens.
SECONDS_WORTH_WAITING = 0.25


def open_page(document: Document, *, own_server: bool = False) -> None:
    """Fill a session's document. Only `boundary-lab serve` has /export, and a script that is gzipped ahead."""
    with set_curdoc(document):
        arguments = pn.state.session_args
    state = link_fields((name, values[-1].decode(errors="replace")) for name, values in arguments.items())
    job = None if is_private(state) else start_sheets(state, {})
    packed = _if_ready_soon(job) if job else ""
    Session(document, job)
    # The page reconnects by itself, with a new session. Bokeh's own way stops working when its token expires.
    document.config.update(reconnect_session=False, notify_connection_status=False)
    document.template = template("page.html")
    document.template_variables.update(
        variables(packed, live=True, links={name: f"?view={name}" for name in VIEWS}),
        facts=_facts(own_server),
        bokeh_url=f"{'' if own_server else 'static/js/'}bokeh.min.js?v={bokeh.__version__}",
    )


def _if_ready_soon(job: Job) -> str:
    """Waiting holds up the event loop, so visitors who join a slow job do not wait again."""
    done = wait([job.future], max(0, job.started + SECONDS_WORTH_WAITING - time.monotonic())).done
    return str(job.future.result()) if done and not job.future.exception() else ""


@cache
def _facts(own_server: bool) -> Markup:
    """What the live scripts need to know, and which is the same for every visitor."""
    facts = {
        "tiles": data_tiles(),
        "harmless": harmless_settings(),
        "own": OWN,
        "mostBytes": MOST_BYTES,
        "longestLink": LONGEST_LINK,
        "longestQuery": LONGEST_QUERY,
        "servesExports": own_server,
    }
    return Markup(json.dumps(facts).replace("<", "\\u003c"))
