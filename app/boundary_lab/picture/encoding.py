"""A picture as one string for the browser: JSON and its arrays' bytes, gzipped, in base64."""

import base64
import gzip
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, is_dataclass
from typing import Any

import numpy as np
from markupsafe import Markup

from boundary_lab.ml.arrays import Array, Floats
from boundary_lab.picture.layers import Fan, Layer, Raster
from boundary_lab.picture.page import Card, Handles, Picture, Plot, Scrub
from boundary_lab.picture.text import Items, Pick, Text, escaped

POSITIONS = {"x": 0, "x0": 0, "x1": 0, "y": 1, "y0": 1, "y1": 1}
TEXTS = {
    Picture: ("sentence", "actions", "legend"),
    Plot: ("description", "title", "caption", "least_width"),
    Card: ("body",),
}
ARRAY_TYPES = {np.dtype(name): name for name in ("uint8", "uint16", "int32", "float32")}
PLAIN = {str, Markup, int, float, bool, type(None)}
STRENGTH_LEVELS = 15


@dataclass
class _Encoder:
    chunks: list[bytes] = field(default_factory=list)
    length: int = 0

    def value(self, item: Any, plot: Plot | None = None) -> Any:
        if type(item) in PLAIN:
            return item
        if isinstance(item, np.ndarray):
            return self.array(item) if item.ndim else item.item()
        if isinstance(item, list | tuple | range):
            return [one if type(one) in PLAIN else self.value(one, plot) for one in item]
        if is_dataclass(item):
            return self.record(item, item if isinstance(item, Plot) else plot)
        if isinstance(item, Mapping):
            return self.parts(item, plot)
        return item.item() if isinstance(item, np.generic) else item

    def parts(self, parts: Mapping[Any, Any], plot: Plot | None) -> dict[str, Any]:
        return {str(name): one if type(one) in PLAIN else self.value(one, plot) for name, one in parts.items()}

    def record(self, item: Any, plot: Plot | None) -> dict[str, Any]:
        parts = {name: getattr(item, name) for name in item.__dataclass_fields__}
        texts = {name: self.text(parts.pop(name)) for name in TEXTS.get(type(item), ())}
        if isinstance(item, Plot):
            parts["numbers"] = list(item.numbers.items())  # JavaScript would reorder headings that are numbers
        elif plot and isinstance(item, Layer | Scrub | Handles):
            parts |= _placed(parts, plot)
            parts |= _raster_parts(item) if isinstance(item, Raster) else {}
            parts |= _fan_parts(item, plot) if isinstance(item, Fan) else {}
        return {"type": type(item).__name__, **texts, **self.parts(parts, plot)}

    def text(self, text: Text) -> Any:
        if isinstance(text, str):
            return escaped(text)
        if isinstance(text, Pick):
            options, otherwise = [self.text(option) for option in text.options], self.text(text.otherwise)
            return {
                "follows": text.follows,
                "options": options,
                "codes": self.value(text.codes),
                "otherwise": otherwise,
            }
        if isinstance(text, Items):
            return {"items": self.text(text.items), "during": self.value(text.during)}
        return [self.text(part) for part in text]

    def array(self, values: Array) -> dict[str, Any]:
        if values.dtype.kind == "f":
            values = np.minimum(np.maximum(values, -1e30), 1e30).astype(np.float32)
        elif values.dtype != np.uint8:
            low, high = int(values.min(initial=0)), int(values.max(initial=0))
            values = values.astype(np.int32 if low < 0 or high > 65535 else np.uint16 if high > 255 else np.uint8)
        self.chunks.append(values.tobytes() + bytes(-values.nbytes % 4))
        start, self.length = self.length, self.length + len(self.chunks[-1])
        return {"$array": [ARRAY_TYPES[values.dtype], start, values.size]}


def pack(message: object, level: int = 2) -> bytes:
    """Any mix of mappings, lists, arrays and pictures. `decode.ts` undoes it."""
    encoder = _Encoder()
    header = json.dumps(encoder.value(message), separators=(",", ":"), allow_nan=False).encode()
    header += b" " * (-len(header) % 4)
    return gzip.compress(b"".join([len(header).to_bytes(4, "little"), header, *encoder.chunks]), level, mtime=0)


def encode(message: object, level: int = 2) -> str:
    return base64.b64encode(pack(message, level)).decode()


def _placed(parts: dict[str, Any], plot: Plot) -> dict[str, Floats]:
    """Positions as shares of their axis, which keeps timestamps sharp in float32. All get one length."""
    names = [name for name in POSITIONS if parts.get(name) is not None]
    shares = [np.atleast_1d((plot.x, plot.y)[POSITIONS[name]].share(parts[name])) for name in names]
    rows = [np.empty(len(parts["text"]))] if "text" in parts else []
    if "members" not in parts and len({one.shape for one in (*shares, *rows)}) > 1:
        shares = list(np.broadcast_arrays(*shares, *rows))
    return dict(zip(names, shares, strict=False))


def _raster_parts(raster: Raster) -> dict[str, Any]:
    """Runs of equal cells, row by row. Where each run ends changes little between rows, and so packs well."""
    images, height, width = raster.cells.shape
    last = np.ones(raster.cells.shape, bool)
    np.not_equal(raster.cells[..., :-1], raster.cells[..., 1:], out=last[..., :-1])
    ends = np.flatnonzero(last)
    parts = {
        "cells": raster.cells.ravel()[ends],
        "ends": ends % width,
        "starts": np.searchsorted(ends, np.arange(images + 1) * height * width),
        "shape": (height, width),
    }
    if raster.strength is not None:
        levels = np.rint(np.clip(raster.strength, 0, 1) * STRENGTH_LEVELS).astype(np.uint8) * np.uint8(
            255 // STRENGTH_LEVELS
        )
        parts |= {"strength": levels, "strength_shape": levels.shape[1:]}
    return parts


def _fan_parts(fan: Fan, plot: Plot) -> dict[str, Any]:
    parts: dict[str, Any] = {}
    fine = min(int(4095 / (plot.covered[1] - plot.covered[0])), 65535)  # a closer look needs finer steps
    if fan.thickness is not None:
        parts |= _in_steps("thickness", fan.thickness, 31)
    if fan.ring is not None and fan.reach is not None:
        spans = [plot.x.high - plot.x.low, plot.y.high - plot.y.low]
        unit = float(fan.reach.max()) or 1.0
        parts |= {"ring": fan.ring * unit / spans} | _in_steps("reach", fan.reach / unit, fine)
    if fan.apex is not None and fan.angles is not None:
        parts["apex"] = [float(plot.x.share(fan.apex[0])), float(plot.y.share(fan.apex[1]))]
        parts |= _in_steps("angles", fan.angles % (2 * np.pi), fine)
    return parts


def _in_steps(name: str, amounts: Floats, steps: int) -> dict[str, Any]:
    """Amounts as small whole numbers, which pack well, and the size of one step."""
    step = (float(amounts.max(initial=0)) or 1.0) / steps
    return {name: {"steps": np.rint(amounts / step).astype(np.uint16), "size": step}}
