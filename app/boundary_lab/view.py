"""The record that describes a view. Navigation, links, export, reports and notebooks know only this."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, TypeVar

from boundary_lab.datasets.dataset import Dataset
from boundary_lab.ml.arrays import Floats
from boundary_lab.picture.page import Picture
from boundary_lab.picture.stages import Stage
from boundary_lab.settings.shared import Settings

S = TypeVar("S", bound=Settings)
R = TypeVar("R")

Report = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class View(Generic[S, R]):
    name: str
    title: str
    menu: str  # its short name in the navigation
    topic: Literal["main", "Neighbours", "Trees", "Both", "own"]
    settings: type[S]

    # One result feeds both the numbers and the picture, so the two cannot disagree.
    compute: Callable[[S, Dataset], R]
    report: Callable[[R], Report]  # may hold NumPy values. Its "settings" fill in defaults that it resolved
    draw: Callable[[R], Picture]
    draft: Callable[[R, Stage], Picture] | None = None  # where `draw` is slow: the stages that come before it
    has_grids: bool = True  # without slow grids, the picture with every frame is the final one
    answer: Callable[[R, Floats], list[Report]] | None = None  # one entry for each --query

    data: str  # the built-in data set that it opens on
    defaults: Mapping[str, str] = field(default_factory=dict)  # these win over a data set's own
    own: Sequence[str] = ()  # shared settings of which it keeps a value of its own, which follows to no other view
    label: Literal["classes", "measurement", "any"] = "classes"
    numbers_only: bool = False  # whether it refuses features that are categories

    controls: Sequence[str] = ("data",)  # shown beside the title. The others fold away
    unused: Sequence[str] = ()  # inherited settings that do nothing here, and get no control
    idle: Callable[[R], Collection[str]] = lambda _: ()  # its settings that do nothing for this result
    # Changes of setting to draw ahead, so that their buttons need no wait and work in an export.
    # The first is the change that leads back to this picture.
    siblings: Callable[[R], Sequence[Mapping[str, str]]] | None = None
