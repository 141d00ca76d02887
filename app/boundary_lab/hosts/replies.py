"""The engine's reply, as every host sends it to the browser."""

from boundary_lab.engine.handlers import Reply
from boundary_lab.picture.encoding import encode


def packed(reply: Reply, bokeh: str = "") -> str:
    """A page to be saved becomes its whole document. Where Bokeh is not installed, its script is given."""
    if "page" in reply:
        from boundary_lab.hosts.document import offline_document  # Jinja would slow the start in a browser

        reply["text"] = offline_document(reply.pop("page"), bokeh=bokeh)
    return encode(reply)
