"""Why not a line? The 0-1 loss has no slope to follow, and least squares is a poor stand-in for it."""

from collections.abc import Mapping
from typing import get_args

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.errors import Refusal
from boundary_lab.ml.arrays import Floats
from boundary_lab.settings.text import written
from boundary_lab.view import Report, View
from boundary_lab.views.linear.far import Far
from boundary_lab.views.linear.model import Lesson, Problem, Settings, on_two_features
from boundary_lab.views.linear.numbering import Numbering
from boundary_lab.views.linear.turn import Turn

Result = Turn | Far | Numbering

IDLE = {
    "turn": ("far", "numbering"),
    "far": ("angle", "w", "numbering"),
    "numbering": ("angle", "w", "far", "intercept", "sign_zero", "positive"),
}


def compute(settings: Settings, data: Dataset) -> Result:
    lessons: dict[Lesson, type[Result]] = {"turn": Turn, "far": Far, "numbering": Numbering}
    return lessons[settings.lesson].of(Problem.of(settings, data))


def report(result: Result) -> Report:
    numbers, problem, data = result.report(), result.problem, result.problem.data
    if problem.borrowed:
        numbers["settings"] = numbers.get("settings", {}) | {"features": data.names}
        numbers |= {"data": data.summary(), "notes": [*data.notes, problem.borrowed]}
    return numbers


def answer(result: Result, queries: Floats) -> list[Report]:
    if result.problem.borrowed:
        raise Refusal(f"A query needs both features here. Set features={written(result.problem.data.names)}.")
    return result.answer(on_two_features(queries))


def siblings(result: Result) -> list[Mapping[str, str]]:
    shown = result.problem.settings.lesson
    return [{"lesson": lesson} for lesson in sorted(get_args(Lesson), key=lambda lesson: lesson != shown)]


def idle(result: Result) -> list[str]:
    settings = result.problem.settings
    return [*IDLE[settings.lesson], *["angle"] * bool(settings.w)]


VIEW = View(
    name="linear",
    title="Why not a line?",
    menu="Linear",
    topic="Both",
    settings=Settings,
    compute=compute,
    report=report,
    draw=lambda result: result.draw(),
    answer=answer,
    siblings=siblings,
    idle=idle,
    data="sides",
    numbers_only=True,
    controls=("data", "intercept", "sign_zero"),
)
