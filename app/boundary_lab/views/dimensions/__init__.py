"""The curse of dimensionality: drag d, and "near" loses its meaning."""

from boundary_lab.settings.shared import TreeSettings
from boundary_lab.settings.text import own_names
from boundary_lab.view import View
from boundary_lab.views.dimensions.draw import draw, siblings
from boundary_lab.views.dimensions.model import compute, report
from boundary_lab.views.dimensions.sample import Settings

OF_NOISE = ("k", "point", "axis_names", "class_names", *own_names(TreeSettings))
IDLE = {"distances": (*OF_NOISE, "r"), "sheet": (*OF_NOISE, "r"), "cube": (*OF_NOISE, "data", "scale"), "noise": ("r",)}

VIEW = View(
    name="dimensions",
    title="The curse of dimensionality",
    menu="Dimensions",
    topic="Neighbours",
    settings=Settings,
    compute=compute,
    report=report,
    draw=draw,
    siblings=siblings,
    idle=lambda result: IDLE[result.settings.effect],
    data="circle",
    numbers_only=True,
    controls=("data", "scale"),
    unused=("metric", "bandwidth", "branches"),
)
