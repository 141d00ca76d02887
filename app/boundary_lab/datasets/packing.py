"""JSON in a form that fits a URL: a format version, a dot, and base64url of the deflated text."""

import base64
import json
import re
import zlib
from collections.abc import Callable
from typing import Any

from boundary_lab.errors import Refusal

VERSION = 1
MOST_UNPACKED_BYTES = 2**21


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
    try:
        value = json.loads(content, object_hook=object_hook)
        if re.search(rb"\\u[dD]", content):
            json.dumps(value, ensure_ascii=False, default=repr).encode()  # half of a surrogate pair is no text
    except RecursionError:
        raise ValueError("nested too deeply") from None
    return value


def check_version(version: object, setting: str) -> None:
    if str(version) != str(VERSION):
        newer = str(version).isdecimal() and len(str(version)) < 4
        cause = f"has format version {version}, and this Boundary Lab reads {VERSION}" if newer else "is damaged"
        raise Refusal(f"{'The link' if setting == 'v' else setting} {cause}.", setting)
