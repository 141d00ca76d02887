"""Readouts that follow dials. A plain `str` is escaped on its way out, so users' text stays text."""

import json
import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from markupsafe import Markup, escape

from boundary_lab.ml.arrays import Floats, Ints
from boundary_lab.picture.dials import Follows, Span, Toggle

SPECIAL = re.compile("[&<>\"']")
MOST_BRANCHES = 3  # written out in a sum


@dataclass(frozen=True)
class Pick:
    """One option a frame, or with `codes`, the option that the frame's code names."""

    follows: Follows
    options: Sequence["Text"]
    codes: Ints | None = None
    otherwise: "Text" = ""  # while a pointer is at nothing


@dataclass(frozen=True)
class Items:
    """Every item that is inside its spans, one after another."""

    items: Sequence[str]
    during: Sequence[Span]


Text = str | Pick | Items | Sequence["Text"]


def escaped(value: object) -> str:
    """As MarkupSafe's `escape`, without making an object of every number and word."""
    text = value if isinstance(value, str) else str(value)
    return text if isinstance(text, Markup) or not SPECIAL.search(text) else escape(text)


def html(template: str, *values: object) -> Markup:
    """Our own markup, with each {} filled by an escaped value."""
    return str.__new__(Markup, template.format(*map(escaped, values)))


def inside(tag: str, *content: Text, css: str = "") -> Text:
    return [html('<{} class="{}">', tag, css) if css else html("<{}>", tag), *content, html("</{}>", tag)]


def if_on(toggle: Toggle, text: Text, otherwise: Text = "") -> Pick:
    return Pick(toggle.name, [otherwise, text])


def button(label: str, css: str = "", /, **settings: str) -> Markup:
    """Changes settings, where "" returns one to its default.

    The browser does it alone if a slider or a sibling picture has those values. If not, it asks Python,
    and an export leaves the button out.
    """
    return html('<button type="button" class="{}" data-set="{}">{}</button>', css, json.dumps(settings), label)


def button_with(content: Text, css: str = "", /, **settings: str) -> Text:
    """A `button` that holds more than a label."""
    opening, closing, _ = button("", css, **settings).rpartition(Markup("</button>"))
    return [opening, content, closing]


def copyable(text: Text) -> Text:
    """Preformatted text with a button that copies it."""
    opening = html('<div class="copyable"><button type="button" data-copy>Copy</button><pre tabindex="0">')
    return [opening, text, html("</pre></div>")]


def glyph(number: int) -> Markup:
    """A class's marker, in its colour."""
    return Markup(f'<i class="glyph c{int(number)}"></i>')


def class_name(number: int, names: Sequence[str]) -> Markup:
    return html('<span class="class-name">{}{}</span>', glyph(number), names[number])


def share_bar(counts: Ints) -> Markup:
    """Class counts as one divided bar."""
    parts = (f'<i class="c{c}" style="flex:{counts[c]}"></i>' for c in np.flatnonzero(counts))
    return Markup(f'<span class="bar">{"".join(parts)}</span>')


def percent(share: float) -> str:
    """Never rounds a few to none, or most to all."""
    if 0 < share < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= share < 1 else f"{100 * share:.1f}".removesuffix(".0") + "%"


def figure(value: float, digits: int = 3) -> str:
    """A number to a few significant digits, but with all its whole part."""
    if value != 0 and not 1e-4 <= abs(value) < 1e16:
        return f"{value:.{digits}g}".replace("-", "−", int(value < 0))
    places = max(0, digits - 1 - math.floor(math.log10(abs(value)))) if value else 0
    text = f"{value + 0.0:.{places}f}"
    return (text.rstrip("0").rstrip(".") if places else text).replace("-", "−")


@lru_cache(maxsize=1024)  # a lattice repeats each of its values along a whole row or column
def exact(value: float) -> str:
    """With all the digits that it takes to type the same number back in."""
    return next((text for digits in range(3, 17) if _read(text := figure(value, digits)) == value), figure(value, 17))


def equals(value: float, digits: int = 3) -> str:
    """Such as "= 3.5", or "≈ 3.14" where digits are lost."""
    return f"{'=' if prints_exactly(value, digits) else '≈'} {figure(value, digits)}"


def prints_exactly(value: float, digits: int) -> bool:
    return math.isclose(_read(figure(value, digits)), value, rel_tol=1e-14)


def worked(
    redo: Callable[..., float], terms: Iterable[float], total: float, digits: int = 3, *, places: bool = False
) -> tuple[list[str], str]:
    """The terms and the total of a sum, printed so that whoever redoes it from those terms gets that total.

    The total has `digits` significant digits, or decimal `places`. The terms get as many more as that takes.
    """
    values = [float(term) for term in terms]

    def show(value: float, more: int) -> str:
        return (
            f"{round(value, digits + more) + 0.0:.{digits + more}f}".replace("-", "−")
            if places
            else figure(value, digits + more)
        )

    size = abs(total) or max(map(abs, values)) or 1.0
    unit = 10.0 ** (-digits if places else math.floor(math.log10(size)) + 1 - digits)
    for more in range(18):
        texts = [show(value, more) for value in values]
        again = redo(*map(_read, texts))
        # A total on the very edge between two roundings is settled by one more digit of its own.
        for extra in range(1 + (more > 1)):
            shown = show(total, extra)
            if abs(again - _read(shown)) < 0.499 * (min(unit / 10**extra, 1) if total else unit):
                return texts, shown
    return texts, show(total, 0)


def gain_sum(parent: float, rows: Ints, impurities: Floats, gain: float, *, places: bool = True) -> tuple[str, str]:
    """An impurity less those of the branches, each weighted by its rows, and the gain that this comes to."""
    few = len(rows) if len(rows) <= MOST_BRANCHES + 1 else MOST_BRANCHES
    shares, others = rows / rows.sum(), len(rows) - few
    weights = [1, *-shares[:few], *[-1] * bool(others)]
    numbers = [parent, *impurities[:few], *[shares[few:] @ impurities[few:]] * bool(others)]
    (first, *terms), total = worked(lambda *terms: np.dot(weights, terms), numbers, gain, places=places)
    parts = [f"{n:,}/{rows.sum():,} × {term}" for n, term in zip(rows[:few], terms, strict=False)]
    return " − ".join([first, *parts, *(f"{term} from {others} more" for term in terms[few:])]), total


def _read(text: str) -> float:
    return float(text.replace("−", "-"))


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
