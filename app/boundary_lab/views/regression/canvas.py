"""Where a fit is drawn: as a curve over one feature, or as a coloured surface over two."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from boundary_lab.datasets.dataset import Dataset, Rows
from boundary_lab.ml.arrays import Floats
from boundary_lab.picture.dials import Toggle, at, while_on
from boundary_lab.picture.layers import Layer, Marks, Paths, Raster
from boundary_lab.picture.page import Axis, Plot
from boundary_lab.picture.text import Text, figure, html, if_on, inside
from boundary_lab.plots.plane import VALIDATION_POINTS, Plane, key

FIT = Toggle("regions", "The fit", key="r")
CURVE_LEVELS = 1024  # finer than a pixel, and a curve on few levels packs far smaller


@dataclass(frozen=True)
class Canvas:
    plane: Plane
    label: Axis

    @classmethod
    def of(cls, data: Dataset) -> Self:
        plane, y = Plane.of(data), np.append(data.train.y, data.validation.y)
        margin = 0.06 * np.ptp(y) * (plane.up is None) if np.ptp(y) else abs(y[0]) / 10 or 1.0
        label = Axis(float(y.min() - margin), float(y.max() + margin), data.label.name)
        return cls(replace(plane, y=label) if plane.up is None else plane, label)

    @property
    def is_curve(self) -> bool:
        return self.plane.up is None

    def positions(self, rows: Rows) -> tuple[Floats, Floats]:
        x, y = self.plane.positions(rows)
        return x, rows.y if self.is_curve else y

    def curves(self, slider: str, x: Floats, heights: Floats, first: int = 0) -> Layer:
        """From (frames, spots), from frame `first` on. A line that shoots off is cut well outside the frame."""
        shares = np.rint(np.clip(self.label.share(heights), -2, 3) * CURVE_LEVELS) / CURVE_LEVELS
        lines = ((x, self.label.low + row * (self.label.high - self.label.low)) for row in shares)
        return Paths.of(lines, color=1, width=3.2, during=[at(slider, first + np.arange(len(heights))), while_on(FIT)])

    def surfaces(
        self, slider: str, heights: Floats, first: int = 0, *, shades: int = 256, outline: float = 0.0
    ) -> Layer:
        """From (frames, height, width). `outline` is the width of the lines between shades."""
        shade = np.minimum(np.floor(np.clip(self.label.share(heights), 0, 1) * shades), shades - 1)
        cells = np.rint((shade + 0.5) * (255 / shades)).astype(np.uint8)
        return Raster(cells, slider, first, fill=1, width=outline, alpha=0.6, ramp=True, during=[while_on(FIT)])

    def points(self) -> list[Layer]:
        """On a surface, a point has the colour of its label, so a miss shows against the surface under it."""
        plane, layers = self.plane, list[Layer]()
        for rows, is_validation in (
            (plane.data.validation[plane.validation_drawn], True),
            (plane.data.train[plane.train_drawn], False),
        ):
            color = 0 if self.is_curve else np.rint(255 * self.label.share(rows.y)).astype(np.uint8)
            style: dict[str, Any] = {
                "hollow": is_validation and self.is_curve,
                "color": color,
                "ramp": not self.is_curve,
            }
            size, during = (
                plane.mark_size * (0.8 if self.is_curve else 1.1),
                [while_on(VALIDATION_POINTS)] * is_validation,
            )
            layers.append(Marks(*self.positions(rows), size, width=1.4, during=during, **style))
            if is_validation and not self.is_curve:  # a thin ring in the surface's own colours would vanish
                layers.append(Marks(*self.positions(rows), 0.45 * size, color="paper", during=during))
        return layers

    def plots(self, layers: Sequence[Layer], description: Text) -> list[Plot]:
        """The fit, and for a surface its scale of colours."""
        main = self.plane.plot(layers, description, pins="point", stacked_height=320)
        if self.is_curve:
            return [main]
        low, high = figure(self.label.low), figure(self.label.high)
        scale = Plot(
            area="scale",
            x=replace(self.label, label=f"predicted {self.label.label}"),
            y=Axis(0, 1, kind="hidden"),
            layers=[Raster(np.arange(256, dtype=np.uint8).reshape(1, 1, -1), fill=1, width=0, ramp=True)],
            description=f"The scale of colours, from purple at {low} to yellow at {high}.",
            numbers={"colour": ["purple", "yellow"], f"predicted {self.label.label}": [low, high]},
            stacked_height=64,
        )
        return [main, scale]

    def legend(self) -> Text:
        validation = if_on(VALIDATION_POINTS, key("hollow", "validation")) if len(self.plane.data.validation) else ""
        if not self.is_curve:
            return [inside("span", f"● training, coloured by its true {self.label.label}"), validation]
        line = html('<span class="class-name"><i class="key line" style="border-color:var(--c1)"></i>prediction</span>')
        return [html('<span class="class-name"><i class="glyph c0"></i>training</span>'), validation, if_on(FIT, line)]


@dataclass(frozen=True)
class Parts:
    """What one kind of model adds to the picture."""

    behind: Sequence[Layer]  # under the points
    in_front: Sequence[Layer]
    subjects: Sequence[str]  # the model in each frame, as the subject of a sentence
    working: Text  # how one prediction comes about, with its numbers
    conventions: str
