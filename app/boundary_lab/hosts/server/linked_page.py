"""Puts the linked app under the site's header. Panel's own templates would fetch fonts from another host."""

from typing import Any

import panel as pn
from bokeh.document import Document

from boundary_lab.engine.pipeline import unused_notes
from boundary_lab.engine.registry import LINKED, every_parameter
from boundary_lab.errors import Refusal, out_of_range
from boundary_lab.hosts.document import LIVE_LINKS, navigation, template
from boundary_lab.hosts.server.linked import linked_views
from boundary_lab.settings.text import Fields, parse

WIDGETS = ("data", "metric", "criterion")  # the settings that the app's widgets stand for, in their order
LOOK = ("theme", "embed", "lecture")

# Panel's `location.sync` would drop a bad value without a word, and the good ones after it.
KEEP_IN_ADDRESS = """
const address = new URL(location.href)
address.searchParams.set(name, source.value)
try { history.replaceState(null, "", address) } catch {}
"""


def open_linked_page(document: Document, fields: Fields) -> None:
    notices, look = unused_notes(fields, fields.keys() - {"view", "v", *WIDGETS, *LOOK}), dict[str, Any]()
    for name in fields.keys() & LOOK:
        try:
            look[name] = parse(every_parameter()[name], fields[name])
        except Refusal as refusal:
            notices.append(str(refusal))
    app = linked_views(look.get("theme", "auto"))
    for name, widget in zip(WIDGETS, app.select(pn.widgets.Select), strict=True):
        wanted = fields.get(name, widget.value)
        if wanted.lower() in widget.options:
            widget.value = wanted.lower()
        else:
            notices.append(str(out_of_range(name, wanted, f"one of {', '.join(widget.options)}")))
        widget.jscallback(args={"name": name}, value=KEEP_IN_ADDRESS)
    page = pn.Template(template("linked.html"))
    for name, value in {"topics": navigation(LIVE_LINKS), "current": LINKED, "notices": notices, "look": look}.items():
        page.add_variable(name, value)
    page.add_panel("app", app)
    page.server_doc(document, title="Linked views · Boundary Lab", location=False)
