"""Reads a Picture without a browser."""

import json
import re
from dataclasses import fields, is_dataclass

import numpy as np
from markupsafe import Markup, escape

from boundary_lab.engine.handlers import handle
from boundary_lab.engine.pipeline import run
from boundary_lab.engine.screens import Screen, screens_of
from boundary_lab.hosts.arguments import from_keywords
from boundary_lab.picture.page import Card
from boundary_lab.picture.text import Items, Pick


def run_of(view, data=None, **settings):
    """As a page would run it."""
    return run(*from_keywords(view, data, settings), page=True)


def screens(view, data=None, **settings):
    """The one asked for, and then its siblings."""
    return screens_of(run_of(view, data, **settings))


def picture_of(view, data=None, **settings):
    return Screen(run_of(view, data, **settings), {}).picture


def place_of_point(view, data, number):
    """As shares of the plane's axes."""
    plane = next(block for block in picture_of(view, data).blocks if block.area == "plane")
    return float(plane.x.share(plane.handles.x[number])), float(plane.y.share(plane.handles.y[number]))


def parts_of(item):
    """Everything in a picture, however deep."""
    yield item
    if is_dataclass(item):
        for part in fields(item):
            yield from parts_of(getattr(item, part.name))
    elif isinstance(item, list | tuple):
        for part in item:
            yield from parts_of(part)


def text_at(picture, text, **frames):
    """The words that a readout shows, with the dials where they open or at the given frames."""
    return Markup(html_at(picture, text, **frames)).striptags()


def html_at(picture, text, **frames):
    counts = {dial.name: len(dial.texts) for dial in picture.sliders} | {
        dial.name: dial.count for dial in picture.pointers
    }
    at = (
        {dial.name: dial.frame for dial in picture.sliders}
        | {dial.name: int(dial.on) for dial in picture.toggles}
        | frames
    )

    def frame_of(follows):
        if isinstance(follows, str):
            return at.get(follows, 1)
        each = [at[name] for name in follows]
        return (
            -1
            if min(each, default=0) < 0
            else int(np.ravel_multi_index(each, [counts.get(name, 2) for name in follows]))
            if each
            else 0
        )

    def html_of(part):
        if isinstance(part, str):
            return str(escape(part))
        if isinstance(part, Pick):
            frame = frame_of(part.follows)
            return html_of(
                part.otherwise if frame < 0 else part.options[frame if part.codes is None else part.codes[frame]]
            )
        if isinstance(part, Items):
            showing = np.ones(len(part.items), bool)
            for span in part.during:
                showing &= (span.first <= frame_of(span.follows)) & (frame_of(span.follows) <= span.last)
            return html_of([item for item, shown in zip(part.items, showing, strict=True) if shown])
        return "".join(map(html_of, part))

    for pointer in picture.pointers:
        at.setdefault(pointer.name, int(pointer.rest[frame_of(pointer.follows)]))
    return html_of(text)


def block(picture, area="plane"):
    return next(one for one in picture.blocks if one.area == area)


def readouts(picture):
    found = [picture.sentence, picture.actions, picture.legend, picture.conventions, *picture.notes]
    for one in (*picture.blocks, *picture.details):
        found += [one.body] if isinstance(one, Card) else [one.title, one.caption, one.description]
    return found


def texts(picture, **frames):
    """Every readout, caption and description."""
    return [text_at(picture, text, **frames) for text in readouts(picture)]


def buttons(picture, **frames):
    """The settings that each button changes, by its label."""
    found = re.findall(r'data-set="([^"]*)">([^<]*)', html_at(picture, readouts(picture), **frames))
    return {label: json.loads(Markup(change).unescape()) for change, label in found}


def showing(picture, plot, **frames):
    """The layers that are not switched off, and that have a row at these frames."""
    at = {one.name: one.frame for one in picture.sliders} | {one.name: int(one.on) for one in picture.toggles} | frames
    return [
        layer
        for layer in plot.layers
        if all(
            np.any((span.first <= at[span.follows]) & (at[span.follows] <= span.last))
            for span in layer.during
            if span.follows in at
        )
    ]


class Page:
    """A visitor's page, which holds the state between requests."""

    def __init__(self, **link):
        self.reply = {}
        self.act({"open": {name: str(value) for name, value in link.items()}})

    def act(self, action):
        """Gives the words of a refusal, if there is one."""
        reply = handle({"ask": "show", "state": self.reply.get("state"), "action": action})
        if "error" not in reply:
            self.reply, self.screen = reply, reply["screens"][0]
            self.link, self.picture = self.screen["link"], self.screen["picture"]
        return reply.get("error")

    def set(self, **settings):
        assert not self.act({"set": settings})
        return self.link
