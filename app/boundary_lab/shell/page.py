"""The live page: the same document as an export, plus a line to Python."""

import json
from concurrent.futures import wait
from functools import cache

import bokeh
import panel as pn
from bokeh.document import Document
from markupsafe import Markup
from panel.io.state import set_curdoc

from boundary_lab.controls import data_tiles
from boundary_lab.datasets.table import MOST_BYTES
from boundary_lab.links import LONGEST_QUERY, OWN, harmless_settings, is_private, link_fields
from boundary_lab.pages.document import template, variables
from boundary_lab.registry import VIEWS
from boundary_lab.shell.visitor import Visitor, start_sheets

# A picture that is ready this soon goes in the page itself, and shows before any socket opens.
SECONDS_WORTH_WAITING = 0.25


def open_page(document: Document, *, own_server: bool = False) -> None:
    """Fill a session's document. Only `boundary-lab serve` has /export, and a script that is gzipped ahead."""
    with set_curdoc(document):
        arguments = pn.state.session_args
    state = link_fields((name, values[-1].decode(errors="replace")) for name, values in arguments.items())
    job = None if is_private(state) else start_sheets(state, {})
    ready = job is not None and wait([job.future], SECONDS_WORTH_WAITING).done and not job.future.exception()
    packed = job.future.result().decode() if job and ready else ""
    Visitor(document, job)
    document.template = template("page.html")
    document.template_variables.update(
        variables(packed, live=True, links={name: f"?view={name}" for name in VIEWS}),
        facts=_facts(own_server),
        bokeh_url=f"{'' if own_server else 'static/js/'}bokeh.min.js?v={bokeh.__version__}",
    )


@cache
def _facts(own_server: bool) -> Markup:
    """What the live scripts need to know, and which is the same for every visitor."""
    facts = {
        "tiles": data_tiles(),
        "harmless": harmless_settings(),
        "own": OWN,
        "mostBytes": MOST_BYTES,
        "longestQuery": LONGEST_QUERY,
        "servesExports": own_server,
    }
    return Markup(json.dumps(facts).replace("<", "\\u003c"))
