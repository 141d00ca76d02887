"""What a question is made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import urlencode

from boundary_lab.datasets.packing import VERSION
from boundary_lab.settings.text import written
from boundary_lab.views.quiz.figure import Figure

TWO_DECIMALS = 0.01  # lets a number be rounded or cut off after two decimals


@dataclass(frozen=True)
class Answer:
    value: float  # among choices, the position of the right one, from 1
    text: str
    tolerance: float = 0.0
    unit: str = ""
    choices: Sequence[str] = ()
    slips: Mapping[str, float] = field(default_factory=dict)  # what each common wrong method gives

    @property
    def tells_slips_apart(self) -> bool:
        """Whether a wrong method is marked wrong, even after the rounding that a right one is allowed."""
        return all(abs(slip - self.value) > 2 * self.tolerance for slip in self.slips.values())


@dataclass(frozen=True, kw_only=True)
class Question:
    topic: str
    given: str
    asks: str
    hint: str
    answer: Answer
    solution: Sequence[str]  # line by line
    figure: Figure
    shown_by: Mapping[str, object]  # the view that shows it, and that view's settings

    @property
    def link(self) -> str:
        """Whole in itself, so that no setting left over from another view can change the numbers."""
        settings = {name: written(value) for name, value in self.shown_by.items()}
        return "?" + urlencode(settings | {"v": VERSION}, safe=",")


def share_answer(part: int, whole: int, slips: Mapping[str, float]) -> Answer:
    return Answer(part / whole, f"{part}/{whole} = {part / whole:.3g}", TWO_DECIMALS, slips=slips)
