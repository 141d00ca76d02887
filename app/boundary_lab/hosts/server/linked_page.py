"""Puts the linked app under the site's header. Panel's own templates would fetch fonts from another host."""

from typing import Any
from urllib.parse import urlencode

import panel as pn
from bokeh.document import Document

from boundary_lab.datasets.catalogue import CATALOGUE
from boundary_lab.engine.pipeline import is_private, unused_notes
from boundary_lab.engine.registry import LINKED, every_parameter
from boundary_lab.errors import Refusal, out_of_range
from boundary_lab.hosts.components import Explorer
from boundary_lab.hosts.document import LIVE_LINKS, navigation, template
from boundary_lab.hosts.server.linked import linked_views
from boundary_lab.settings.text import Fields, parse

WIDGETS = ("data", "metric", "criterion")  # the settings that the app's widgets stand for, in their order
OF_THE_PAGE = ("embed", "lecture")
NOT_FOR_ALL_THREE = ("table", "title", "panels", "controls", "zoom")
BUILT_IN_ONLY = "The linked screen shows built-in data only. Your own table is waiting in the other views."

# Panel's `location.sync` would drop a bad value without a word, and the good ones after it.
KEEP_IN_LINKS = """
const changed = (link) => {
  const url = new URL(link)
  const ofOldData = name == "data" ? [...url.searchParams.keys()].filter((other) => !kept.includes(other)) : []
  for (const other of ofOldData) url.searchParams.delete(other)
  url.searchParams.set(name, source.value)
  return url
}
for (const anchor of document.querySelectorAll("nav a")) anchor.href = changed(anchor.href)
try { history.replaceState(null, "", changed(location.href)) } catch {}
"""


def open_linked_page(document: Document, fields: Fields) -> None:
    app = linked_views()
    views: list[Any] = app.select(Explorer)
    taken = {name for name in fields if name not in NOT_FOR_ALL_THREE and any(name in view._declared for view in views)}
    notices, values = unused_notes(fields, fields.keys() - taken - {"view", "v"}), {}
    for name in taken:
        try:
            values[name] = parse(every_parameter()[name], fields[name])
        except Refusal as refusal:
            notices.append(str(refusal))
    # Only a name from the catalogue may go further, since a component would take any other for a file's.
    if (data := values.pop("data", "").lower()) in CATALOGUE:
        values["data"] = data
    elif data:
        notices.append(BUILT_IN_ONLY if is_private(fields) else str(out_of_range("data", data, "a built-in name")))
    chosen = {name: values.pop(name) for name in WIDGETS if name in values}
    for name, widget in zip(WIDGETS, app.select(pn.widgets.Select), strict=True):
        value = chosen.get(name, widget.value)
        widget.param.update(options=list(dict.fromkeys([*widget.options, value])), value=value)
        widget.jscallback(
            args={"name": name, "kept": ["view", "theme", "hide", *WIDGETS, *OF_THE_PAGE]}, value=KEEP_IN_LINKS
        )
    for view in views:
        view.param.update(
            {name: one for name, one in values.items() if name in view._declared and name not in OF_THE_PAGE}
        )
    carried = urlencode(chosen | {name: values[name] for name in values.keys() & {"theme"}})
    links = {view: f"{link}&{carried}".rstrip("&") + "#back" for view, link in LIVE_LINKS.items()}
    page = pn.Template(template("linked.html"))
    for name, value in {"topics": navigation(links), "current": LINKED, "notices": notices, "look": values}.items():
        page.add_variable(name, value)
    page.add_panel("app", app)
    page.server_doc(document, title="Linked views · Boundary Lab", location=False)
