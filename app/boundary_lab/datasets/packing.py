"""JSON in a form that fits a URL: a format version, a dot, and base64url of the deflated text."""

import base64
import json
import re
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np

from boundary_lab.errors import Refusal

VERSION = 1
MOST_UNPACKED_BYTES = 2**21
DEEPEST = 32
NO_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))


def pack(value: object) -> str:
    deflated = zlib.compress(json.dumps(value, separators=(",", ":"), allow_nan=False).encode(), 9)
    return f"{VERSION}.{base64.urlsafe_b64encode(deflated).decode().rstrip('=')}"


def unpack(text: str, setting: str) -> Any:
    version, _, body = text.partition(".")
    check_version(version, setting)
    try:
        inflater = zlib.decompressobj()
        inflated = inflater.decompress(base64.urlsafe_b64decode(body + "=="), MOST_UNPACKED_BYTES)
        if inflater.eof:
            return parse_json(inflated)
    except (ValueError, zlib.error):
        inflated = b""
    if len(inflated) == MOST_UNPACKED_BYTES:
        raise Refusal(f"{setting} unpacks to more than the limit of {MOST_UNPACKED_BYTES >> 20} MB.", setting)
    raise Refusal(f"{setting} is damaged. Perhaps the link was cut short when it was copied.", setting)


def parse_json(content: bytes, object_hook: Callable[[dict[str, Any]], Any] | None = None) -> Any:
    """Raises ValueError for anything that is not JSON which can be written out again."""
    if _depth(content) > DEEPEST:  # in a browser, the parser would overflow the stack and take Python with it
        raise ValueError("nested too deeply")
    value = json.loads(content.decode("utf-8-sig"), object_hook=object_hook)
    if re.search(rb"\\u[dD]", content):
        json.dumps(value, ensure_ascii=False, default=repr).encode()  # half of a surrogate pair is no text
    return value


def _depth(content: bytes) -> int:
    """The most brackets that are open at once, outside strings."""
    unescaped = content.replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(unescaped.translate(None, NO_STRUCTURE), np.uint8)
    brackets = marks[~np.logical_xor.accumulate(marks == ord('"')) & (marks != ord('"'))]
    steps = np.where((brackets == ord("[")) | (brackets == ord("{")), np.int8(1), np.int8(-1))
    return int(steps.cumsum(dtype=np.int32).max(initial=0))


def check_version(version: object, setting: str) -> None:
    if str(version) != str(VERSION):
        newer = str(version).isdecimal() and len(str(version)) < 4
        cause = f"has format version {version}, and this Boundary Lab reads {VERSION}" if newer else "is damaged"
        raise Refusal(f"{'The link' if setting == 'v' else setting} {cause}.", setting)
