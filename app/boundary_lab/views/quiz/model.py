"""The questions for a seed, and their answer key."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

from markupsafe import escape
from numpy.random import RandomState
from param import Field

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.ml.arrays import random_stream
from boundary_lab.settings import shared
from boundary_lab.settings.scopes import Scope
from boundary_lab.view import Report
from boundary_lab.views.quiz import impurity, line, neighbours, overfitting, trees
from boundary_lab.views.quiz.question import Question

Maker = Callable[[RandomState], Question | None]

# Each name seeds its own stream, so a new kind of question leaves the others in old links as they were.
MAKERS: dict[str, Maker] = {
    "loss": line.loss,
    "vote": neighbours.vote,
    "k_1": neighbours.one_neighbour,
    "k_n": neighbours.every_neighbour,
    "entropy": impurity.entropy,
    "gain": impurity.gain,
    "walk": trees.walk,
    "useless": trees.useless,
    "overfitting": overfitting.overfitting,
}


class Settings(shared.Settings):
    question: Annotated[int, Scope("view", ("seed",))] = Field(
        default=1, bounds=(1, len(MAKERS)), label="", doc="The quiz question on screen."
    )


@dataclass(frozen=True)
class Result:
    settings: Settings

    def questions(self, frames: range = range(len(MAKERS))) -> list[Question]:
        kinds = list(MAKERS)
        return [_fair(kinds[frame], self.settings.seed) for frame in frames]


def compute(settings: Settings, _: Dataset) -> Result:
    return Result(settings)


@lru_cache(maxsize=32 * len(MAKERS))
def _fair(kind: str, seed: int) -> Question:
    """Draws again until the question has one clear answer, which no common wrong method gives."""
    random = random_stream(seed, f"quiz {kind}")
    while True:
        question = MAKERS[kind](random)
        if question and question.answer.tells_slips_apart:
            return question


def report(result: Result) -> Report:
    numbered = enumerate(zip(MAKERS, result.questions(), strict=True), 1)
    return {"questions": [{"number": number, "kind": kind, **_key(question)} for number, (kind, question) in numbered]}


def _key(question: Question) -> Report:
    answer = question.answer
    return {
        "question": _words(question.given) + " " + _words(question.asks),
        "picture": question.figure.facts,
        "choices": answer.choices or None,
        "answer": answer.value,
        "answer_text": answer.text,
        "tolerance": answer.tolerance,
        "wrong_methods": dict(answer.slips),
        "solution": list(map(_words, question.solution)),
        "link": question.link,
    }


def _words(text: str) -> str:
    return escape(text).striptags()
