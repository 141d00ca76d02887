"""Guided tours: a TOML file of steps, each a sentence or two and some settings."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

from boundary_lab.errors import Refusal, out_of_range
from boundary_lab.settings.text import Fields, written

MOST_STEPS = 40


@dataclass(frozen=True)
class Step:
    text: str
    fields: Fields


@dataclass(frozen=True)
class Tour:
    name: str
    title: str
    steps: Sequence[Step]

    def position(self, number: str) -> int:
        if number not in map(str, range(1, len(self.steps) + 1)):
            raise out_of_range("step", number, f"from 1 to {len(self.steps)}")
        return int(number) - 1


def read_tour(text: str, name: str) -> Tour:
    """Top-level keys other than `title` are settings for every step. A step's keys, but `text`, add to them."""
    try:
        stored = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise Refusal(f"The tour {name} is not valid TOML: {error}.") from None
    title, steps = str(stored.pop("title", name)), stored.pop("step", None)
    if not isinstance(steps, list) or not 0 < len(steps) <= MOST_STEPS:
        raise Refusal(f"The tour {name} needs from 1 to {MOST_STEPS} [[step]] sections.")
    read = []
    for number, step in enumerate(steps, 1):
        if not isinstance(step, dict) or not isinstance(step.get("text"), str):
            raise Refusal(f'Step {number} of the tour {name} needs a line text = "…".')
        settings = {setting: written(value) for setting, value in (stored | step).items() if setting != "text"}
        read.append(
            Step(" ".join(step["text"].split()), {setting: value for setting, value in settings.items() if value})
        )
    return Tour(name, title, read)


def open_tour(path: Path, name: str = "") -> Tour:
    try:
        return read_tour(path.read_text("utf-8-sig", "replace"), name or path.name)
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from None


@cache
def shipped_tours() -> dict[str, Tour]:
    """Each is named after the view that it shows. A course adds its own."""
    found = {file.name.removesuffix(".toml"): file for file in files("boundary_lab_data").joinpath("tours").iterdir()}
    return {name: read_tour(found[name].read_text("utf-8"), name) for name in sorted(found)}


def find_tour(name: str) -> Tour:
    if name not in shipped_tours():
        raise out_of_range("tour", name, f"one of {', '.join(shipped_tours())}")
    return shipped_tours()[name]
