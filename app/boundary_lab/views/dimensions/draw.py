"""The dimensions view's picture: one effect's two plots, under the slider and the buttons that all share."""

from collections.abc import Mapping
from dataclasses import replace

from boundary_lab.picture.dials import Slider
from boundary_lab.picture.page import Picture
from boundary_lab.picture.text import button, inside
from boundary_lab.views.dimensions.cube import draw_cube
from boundary_lab.views.dimensions.distances import draw_distances
from boundary_lab.views.dimensions.model import Cube, Noise, Result, noise_range
from boundary_lab.views.dimensions.noise import draw_noise
from boundary_lab.views.dimensions.sample import MOST_D

EFFECTS = {"distances": "Distances", "cube": "Cube", "noise": "k-NN or tree", "sheet": "Sheet"}


def siblings(result: Result) -> list[Mapping[str, str]]:
    settings = result.settings
    changes = {name: {"effect": name} for name in EFFECTS}
    if settings.effect != "noise" and settings.d and settings.d not in noise_range(result.sample):
        changes["noise"]["d"] = ""  # a tree on a thousand features is too slow to draw ahead
    return [changes.pop(settings.effect), *changes.values()]


def draw(result: Result) -> Picture:
    effect, ds = result.effect, result.ds.tolist()
    if isinstance(effect, Cube):
        picture = draw_cube(result, effect)
    elif isinstance(effect, Noise):
        picture = draw_noise(result, effect)
    else:
        picture = draw_distances(result, effect)
    buttons = [
        button(label, "chosen" * (name == result.settings.effect), effect=name) for name, label in EFFECTS.items()
    ]
    hint = f"up to {ds[-1]:,} here" * (ds[-1] < MOST_D)
    return replace(
        picture,
        sliders=[Slider("d", [f"d = {d:,}" for d in ds], result.frame, {"d": [str(d) for d in ds]}, hint=hint)],
        actions=inside("span", *buttons, css="segments"),
    )
