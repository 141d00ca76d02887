"""Made-up data whose true rule is known, so that a model can be compared with it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from boundary_lab.ml.arrays import Array, Bools, Floats

Random = np.random.RandomState
Draw = Callable[[Random, int, float], tuple[Floats, Array]]


@dataclass(frozen=True, eq=False)
class Generator:
    """`draw` gives rows and their labels for a level of noise. `chance` is P(second class | x).

    `chance` is given the first `telling` columns only: any others carry no information.
    """

    columns: Sequence[str]
    draw: Draw
    chance: Callable[[Floats, float], Floats] | None
    noise_is: Literal["flips", "scatter", "fixed"]
    classes: Sequence[str] = ("0", "1")  # empty when the label is a measurement
    label: str = "label"
    telling: int = 2
    limits: Sequence[tuple[float, float]] = ()  # the range of each column, where it has one


def _by_rule(
    rule: Callable[[Floats], Bools],
    columns: Sequence[str],
    limits: Sequence[tuple[float, float]],
    classes: Sequence[str] = ("0", "1"),
) -> Generator:
    """Uniform points, labelled by a rule, with a share of the labels flipped."""
    low, high = np.array(limits).T

    def draw(random: Random, rows: int, noise: float) -> tuple[Floats, Array]:
        x = low + (high - low) * random.random_sample((rows, len(columns)))
        x = np.round(x, 4 if high.max() <= 10 else 1)
        flipped = random.permutation(rows) < round(noise * rows)
        return x, (rule(x) ^ flipped).astype(int)

    def chance(x: Floats, noise: float) -> Floats:
        return np.where(rule(x), 1 - noise, noise)

    return Generator(columns, draw, chance, "flips", classes, limits=limits)


def _along(curve: Callable[[Floats, Array], Floats], pieces: int) -> Generator:
    """Each class lies along a curve, with Gaussian scatter about it. `curve` maps (t in 0..1, class) to x, y."""

    def draw(random: Random, rows: int, noise: float) -> tuple[Floats, Array]:
        y = np.arange(rows) % 2
        x = curve(random.random_sample(rows), y).T + noise * random.standard_normal((rows, 2))
        return np.round(x, 4), y

    def chance(x: Floats, noise: float) -> Floats:
        t = np.tile((np.arange(pieces) + 0.5) / pieces, 2)
        centres = curve(t, np.repeat([0, 1], pieces))
        # −|x − c|² / 2σ² is linear in x, but for a term that is the same at every centre.
        weights = np.vstack([centres, (centres**2).sum(axis=0) / -2]).T / max(noise, 1e-6) ** 2
        shares = []
        for part in np.array_split(np.vstack([x.T, np.ones(len(x))]), 1 + len(x) * pieces // 20_000, axis=1):
            density = weights @ part
            density -= density.max(axis=0)
            np.exp(np.maximum(density, -50, out=density), out=density)
            shares.append(density[pieces:].sum(axis=0) / density.sum(axis=0))
        return np.concatenate(shares)

    return Generator(("x1", "x2"), draw, chance, "scatter")


def _moon(t: Floats, y: Array) -> Floats:
    arc = np.array([np.cos(np.pi * t), np.sin(np.pi * t)])
    return np.where(y == 0, arc, np.array([[1], [0.5]]) - arc)


def _spiral_arm(t: Floats, y: Array) -> Floats:
    angle = 2.6 * np.pi * np.sqrt(t) + np.pi * y
    return np.asarray((0.25 + 2.75 * np.sqrt(t)) * np.array([np.cos(angle), np.sin(angle)]))


def _in_rectangles(x: Floats) -> Bools:
    return np.asarray((x[:, 0] > 5) | ((x[:, 1] <= 7) & (x[:, 0] <= 3)))


def _renewal_chance(x: Floats, _noise: float) -> Floats:
    return np.where(x[:, 0] >= 8, 0.9, np.where(x[:, 1] >= 12, 0.65, 0.15))


def _draw_members(random: Random, rows: int, noise: float) -> tuple[Floats, Array]:
    x = np.column_stack([random.poisson(6, rows), random.randint(1, 37, rows), random.randint(18, 70, rows)])
    return x.astype(float), (random.random_sample(rows) < _renewal_chance(x, noise)).astype(int)


def _draw_wave(random: Random, rows: int, noise: float) -> tuple[Floats, Array]:
    x = np.round(10 * random.random_sample((rows, 1)), 4)
    return x, np.round(np.sin(x[:, 0]) + x[:, 0] / 4 + noise * random.standard_normal(rows), 4)


PLANE, UNIT = ("x1", "x2"), [(-1.0, 1.0)] * 2

BAND = _by_rule(lambda x: np.abs(x[:, 1] - 5 - 0.6 * (x[:, 0] - 5)) < 2.3, PLANE, [(0, 10)] * 2)
RECTANGLES = _by_rule(_in_rectangles, ("f1", "f2"), [(0, 10)] * 2)
CIRCLE = _by_rule(lambda x: x[:, 0] ** 2 + x[:, 1] ** 2 < 0.6, (*PLANE, "x3", "x4", "x5"), [(-1, 1)] * 5)
XOR = _by_rule(lambda x: (x[:, 0] > 0) != (x[:, 1] > 0), PLANE, UNIT)
DIAGONAL = _by_rule(lambda x: x[:, 1] > x[:, 0], PLANE, UNIT)
INCOME = _by_rule(
    lambda x: (x[:, 1] - 45) / 50 + 0.45 * (x[:, 0] - 70_000) / 100_000 < 0,
    ("income", "age"),
    [(20_000, 120_000), (20, 70)],
    classes=("owns", "rents"),
)
MOONS = _along(_moon, 40)
SPIRAL = _along(_spiral_arm, 90)
GAUSSIANS = _along(lambda t, y: np.array([2.0 * y - 1 + 0 * t, 1.4 * y - 0.7]), 1)
GYM = Generator(("visits", "months", "age"), _draw_members, _renewal_chance, "fixed", ("leaves", "renews"), "outcome")
WAVE = Generator(("x",), _draw_wave, None, "scatter", (), "y", telling=1, limits=[(0, 10)])


def _draw_two_sides(random: Random, rows: int, noise: float) -> tuple[Floats, Array]:
    """Two strips, with a clear gap between them along a line through the origin."""
    side = np.arange(rows) % 2
    along = random.uniform(-2, 2, rows)
    across = (2 * side - 1) * random.uniform(0.3, 1.5, rows)
    x = np.round(np.outer(across, [0.6, 0.8]) + np.outer(along, [0.8, -0.6]), 4)
    return x, side ^ (random.permutation(rows) < round(noise * rows))


TWO_SIDES = Generator(PLANE, _draw_two_sides, lambda x, noise: np.where(x @ [0.6, 0.8] > 0, 1 - noise, noise), "flips")
