"""A quiz made from the seed: one question a screen, marked at once, with a worked solution."""

from boundary_lab.settings.shared import DataSettings
from boundary_lab.settings.text import parameters
from boundary_lab.view import View
from boundary_lab.views.quiz.draw import draw
from boundary_lab.views.quiz.model import Settings, compute, report

VIEW = View(
    name="quiz",
    title="Check your understanding",
    menu="Quiz",
    topic="Both",
    settings=Settings,
    compute=compute,
    report=report,
    draw=draw,
    draft=draw,
    has_grids=False,
    data="blank",
    own=("seed",),
    label="any",
    controls=("seed",),
    unused=(*(name for name in parameters(DataSettings) if name != "seed"), "axis_names", "class_names"),
)
