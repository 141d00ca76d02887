"""The still part of a plot, drawn by Bokeh: axes, ticks and grid lines.

There is one empty plot for each pair of axis kinds. The browser sets its ranges, names and colours,
and paints what moves on a canvas above it, so a slider step never waits for Bokeh's layout.
"""

import json
from functools import cache
from typing import Any

from bokeh import __version__
from bokeh.core.serialization import Serializer
from bokeh.models.axes import LinearAxis, LogAxis
from bokeh.models.formatters import BasicTickFormatter, NumeralTickFormatter
from bokeh.models.grids import Grid
from bokeh.models.plots import Plot
from bokeh.models.ranges import Range1d
from bokeh.models.scales import LinearScale, LogScale
from bokeh.models.text import PlainText
from bokeh.models.tickers import BasicTicker, FixedTicker

from boundary_lab.picture.page import AxisKind


@cache
def empty_plot(x_kind: AxisKind, y_kind: AxisKind) -> str:
    """The plot as JSON for `Bokeh.embed.embed_item`."""
    plot = Plot(
        x_range=Range1d(start=1, end=10),
        y_range=Range1d(start=1, end=10),
        x_scale=LogScale() if x_kind == "log" else LinearScale(),
        y_scale=LogScale() if y_kind == "log" else LinearScale(),
        toolbar_location=None,
        title=None,
        context_menu=None,
        output_backend="svg",
        background_fill_color=None,
        border_fill_color=None,
    )
    for kind, side in ((x_kind, "below"), (y_kind, "left")):
        axis = _axis(kind)
        plot.add_layout(axis, side)  # type: ignore[arg-type]
    plot.add_layout(Grid(dimension=1, axis=axis, visible=y_kind == "percent"))
    document = {"version": __version__, "title": "", "roots": [Serializer(deferred=False).encode(plot)]}
    return json.dumps({"root_id": plot.id, "doc": document})


def _axis(kind: AxisKind) -> LinearAxis | LogAxis:
    # PlainText keeps Bokeh from reading $$ in a user's column name as TeX.
    style: dict[str, Any] = {
        "axis_label": PlainText(text=""),
        "axis_label_text_font_style": "normal",
        "axis_label_standoff": 4,
        "minor_tick_line_color": None,
        "major_tick_in": 0,
        "major_tick_out": 4,
        "major_label_standoff": 3,
    }
    if kind in ("log", "named", "hidden"):
        style["ticker"] = FixedTicker(ticks=[])
    else:
        style["ticker"] = BasicTicker(min_interval=1 if kind == "whole" else 0, num_minor_ticks=0)
        percent = NumeralTickFormatter(format="0[.]0%")
        style["formatter"] = percent if kind == "percent" else BasicTickFormatter(power_limit_high=7)
    return LogAxis(**style) if kind == "log" else LinearAxis(**style)
