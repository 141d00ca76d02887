"""Reads a Picture without a browser."""

from dataclasses import fields, is_dataclass

import numpy as np
from markupsafe import Markup, escape

from boundary_lab.engine.pipeline import run
from boundary_lab.engine.screens import Screen, screens_of
from boundary_lab.hosts.arguments import from_keywords
from boundary_lab.picture.page import Plot
from boundary_lab.picture.text import Items, Pick


def run_of(view, data=None, **settings):
    """As a page would run it."""
    return run(*from_keywords(view, data, settings), page=True)


def screens(view, data=None, **settings):
    """The one asked for, and then its siblings."""
    return screens_of(run_of(view, data, **settings))


def picture_of(view, data=None, **settings):
    return Screen(run_of(view, data, **settings), {}).picture


def plot_of(picture, area="plane"):
    return next(block for block in picture.blocks if isinstance(block, Plot) and block.area == area)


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
    return Markup(html_of(text)).striptags()
