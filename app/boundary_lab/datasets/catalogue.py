"""The built-in data sets, each with the settings that it opens on.

Links name these and rely on their rows, so a change to a generator or an offset changes old links.
"""

import csv
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

import numpy as np

from boundary_lab.datasets import generators
from boundary_lab.datasets.generators import Generator
from boundary_lab.datasets.reading.cells import grid_of_rows
from boundary_lab.datasets.reading.tables import table_of_grid
from boundary_lab.datasets.source import Source, generated_table
from boundary_lab.datasets.table import Column, Table
from boundary_lab.errors import out_of_range
from boundary_lab.ml.arrays import random_stream
from boundary_lab.settings.shared import DataSettings
from boundary_lab.settings.text import written

OUTLIER = (7.0, 5.6)


@dataclass(frozen=True)
class Entry:
    title: str
    about: str
    load: Callable[[DataSettings], Source]
    defaults: Mapping[str, str] = field(default_factory=dict)
    is_built_in: bool = True  # or else it is a course's own, and its name means nothing elsewhere


def _generated(
    title: str, about: str, generator: Generator, *, offset: int = 0, validation_rows: int = 0, **defaults: object
) -> Entry:
    """`offset` shifts the seeds, so that seed 0 gives a telling sample."""

    def load(settings: DataSettings) -> Source:
        noise = settings.noise or 0.0
        if generator.noise_is == "flips" and noise > 0.5:
            raise out_of_range("noise", written(noise), "a share of flipped labels from 0 to 0.5")
        random = random_stream((settings.seed + offset) % 2**32, "sample")
        x, y = generator.draw(random, settings.rows or 0, noise)
        if generator is generators.RECTANGLES:
            x[-1], y[-1] = OUTLIER, 0
        own = (
            generated_table(title, generator, *generator.draw(random, validation_rows, noise))
            if validation_rows
            else None
        )
        table = generated_table(title, generator, x, y)
        return Source(table, own, generator, noise, classes=generator.classes, limits=generator.limits)

    return Entry(title, about, load, {"scale": "none"} | {name: written(value) for name, value in defaults.items()})


def _shipped(title: str, about: str, file: str, credit: str, **defaults: object) -> Entry:
    @cache
    def source() -> Source:
        rows = csv.reader(files("boundary_lab_data").joinpath(file).read_text("utf-8").splitlines())
        return Source(table_of_grid(grid_of_rows(enumerate(rows, 1), ","), title, "yes"), credit=credit)

    return Entry(title, about, lambda _: source(), {name: written(value) for name, value in defaults.items()})


def _balls(_: DataSettings) -> Source:
    colours = np.repeat(["yellow", "blue"] * 3, [1, 4, 4, 4, 6, 1]).tolist()
    table = Table("Balls", [Column("x", np.arange(20.0)), Column.of_text("colour", colours)])
    return Source(table, credit="An example from mlcourse.ai, by Yury Kashnitsky.")


def _blank(_: DataSettings) -> Source:
    table = Table("Drawing", [Column("x1", np.zeros(0)), Column("x2", np.zeros(0)), Column.of_text("label", [])])
    return Source(table, classes=("A", "B"), limits=[(0, 10)] * 2)


UCI = "UCI Machine Learning Repository, CC BY 4.0."

CATALOGUE = {
    "band": _generated(
        "Band",
        "One class fills a slanted band.",
        generators.BAND,
        offset=3860,
        validation_rows=200,
        rows=61,
        noise=0.1,
        k=1,
        depth=3,
    ),
    "rectangles": _generated(
        "Rectangles",
        "Three questions label it, but for one outlier.",
        generators.RECTANGLES,
        offset=13267,
        validation_rows=60,
        rows=41,
        noise=0,
        k=3,
        depth=3,
        thresholds="grid",
    ),
    "moons": _generated("Moons", "Two interlocking arcs.", generators.MOONS, rows=300, noise=0.28, k=7, depth=3),
    "gaussians": _generated(
        "Gaussians", "Two overlapping clouds.", generators.GAUSSIANS, rows=300, noise=1, k=15, depth=3
    ),
    "circle": _generated(
        "Circle",
        "A disc, with three useless features to add.",
        generators.CIRCLE,
        offset=89,
        rows=500,
        noise=0.12,
        k=15,
        depth=4,
    ),
    "xor": _generated("XOR", "Neither feature helps alone.", generators.XOR, rows=300, noise=0.04, k=7, depth=4),
    "diagonal": _generated(
        "Diagonal",
        "Easy for a line, a staircase for a tree.",
        generators.DIAGONAL,
        offset=40,
        rows=300,
        noise=0.04,
        k=9,
        depth=4,
    ),
    "spiral": _generated("Spiral", "Two winding arms.", generators.SPIRAL, rows=500, noise=0.22, k=5, depth=6),
    "income": _generated(
        "Income and age",
        "Invented households. Unscaled, income drowns age.",
        generators.INCOME,
        rows=240,
        noise=0.03,
        k=5,
        depth=3,
    ),
    "gym": _generated(
        "Gym",
        "Invented members: who renews? Age is irrelevant.",
        generators.GYM,
        rows=600,
        k=15,
        depth=2,
        scale="standard",
    ),
    "balls": Entry(
        "Balls", "Twenty balls in a row.", _balls, {"validation": "0", "scale": "none", "k": "3", "depth": "2"}
    ),
    "picnic": _shipped(
        "Picnic",
        "Invented days, all categories. The day's name fools gain.",
        "picnic.csv",
        "",
        features="day,sky,wind,ground",
        validation=0,
        branches="each",
        depth=2,
    ),
    "penguins": _shipped(
        "Penguins",
        "Three species, by their bills.",
        "penguins.csv",
        "Palmer penguins: Gorman, Williams and Fraser (2014), by way of Horst, Hill and Gorman (2020). CC0.",
        k=5,
        depth=2,
    ),
    "iris": _shipped(
        "Iris",
        "Three species, by their petals.",
        "iris.csv",
        f"Iris: Anderson, in Fisher (1936). {UCI}",
        features="petal_length_cm,petal_width_cm",
        k=5,
        depth=2,
    ),
    "wine": _shipped(
        "Wine",
        "Three cultivars, by their chemistry.",
        "wine.csv",
        f"Wine: Forina and colleagues. {UCI}",
        features="alcohol,flavanoids",
        k=7,
        depth=2,
    ),
    "breast_cancer": _shipped(
        "Breast cancer",
        "Benign or malignant, from cell nuclei.",
        "breast_cancer.csv",
        f"Breast cancer: Wolberg, Street and Mangasarian. {UCI}",
        features="worst_radius,worst_concave_points",
        k=9,
        depth=2,
    ),
    "auto_mpg": _shipped(
        "Cars",
        "Miles per gallon: a number to predict.",
        "auto_mpg.csv",
        f"Auto MPG: StatLib and Quinlan (1993). {UCI}",
        features="horsepower",
        k=9,
        depth=2,
    ),
    "wave": _generated(
        "Wave", "A noisy curve: a number to predict.", generators.WAVE, rows=120, noise=0.35, k=5, depth=3
    ),
    "sides": _generated(
        "Two sides",
        "A line through the origin divides them.",
        generators.TWO_SIDES,
        rows=40,
        noise=0,
        validation=0,
        k=3,
        depth=2,
    ),
    "blank": Entry("Empty plane", "Draw your own points.", _blank, {"scale": "none", "k": "1"}),
}
