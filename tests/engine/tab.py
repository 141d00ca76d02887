"""Talks to the engine as a browser's tab does, with JSON in between."""

import base64
import gzip
import json
from urllib.parse import parse_qsl

from boundary_lab.engine.handlers import Upload, handle
from boundary_lab.engine.state import State
from boundary_lab.picture.encoding import encode


def unpacked(packed):
    """The bytes of a packed message: its JSON, and then its arrays."""
    return gzip.decompress(base64.b64decode(packed))


def decoded(packed):
    content = unpacked(packed)
    return json.loads(content[4 : 4 + int.from_bytes(content[:4], "little")])


class Tab:
    def __init__(self, link=""):
        self.state, self.uploads, self.done = None, {}, []
        self.open(link)

    def ask(self, ask, **more):
        request = json.loads(json.dumps({"ask": ask, "state": self.state, "done": self.done, **more}))
        return handle(request, self.uploads)

    def act(self, action, **more):
        """A refusal leaves the page as it was, with the words in `error`."""
        reply = self.ask("show", action=action, has_steps=self.fields.get("tour"), **more)
        self.error = reply.get("error")
        if not self.error:
            self.reply, self.state, self.done = reply, reply["state"], []
        return self

    def open(self, link):
        return self.act({"open": dict(parse_qsl(link)) if isinstance(link, str) else link})

    def set(self, **settings):
        return self.act({"set": settings})

    def edit(self, step):
        return self.act({"edit": step})

    def upload(self, content, name="table.csv"):
        key = f"own-{len(self.uploads)}"
        self.uploads[key] = Upload(content if isinstance(content, bytes) else content.encode(), name)
        return self.act({"upload": key})

    def share(self, export=""):
        return self.ask("share", page="http://lab/app", export=export)

    def download(self, kind):
        return self.ask("download", kind=kind)

    @property
    def fields(self):
        return State.of(self.state).fields()

    @property
    def link(self):
        return self.reply["screens"][0]["link"]

    @property
    def picture(self):
        """To compare."""
        return hash(encode(self.reply["screens"][0]["picture"]))

    @property
    def said(self):
        return " ".join([*self.reply["notices"], *self.reply["notes"]])
