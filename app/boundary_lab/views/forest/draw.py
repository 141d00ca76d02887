"""The forest view's three pictures, and the buttons that lead from one to another."""

from collections.abc import Mapping
from dataclasses import replace

from boundary_lab.picture.page import Picture
from boundary_lab.picture.stages import Stage
from boundary_lab.picture.text import Pick, Text, button, inside
from boundary_lab.views.forest.instability import draw_instability
from boundary_lab.views.forest.model import Forest, Result
from boundary_lab.views.forest.vote import draw_vote

ENSEMBLES = {"none": "Instability", "bagging": "Bagging", "random-forest": "Random forest"}
MOST_CELLS_AHEAD = 4_000  # of the training table. With more, the other pictures wait until they are asked for


def siblings(result: Result) -> list[Mapping[str, str]]:
    own = result.settings.ensemble
    others = [name for name in ENSEMBLES if name != own and result.data.train.x.size <= MOST_CELLS_AHEAD]
    return [{"ensemble": name} for name in (own, *others)]


def draw(result: Result, stage: Stage = Stage.FINAL) -> Picture:
    if isinstance(result, Forest):
        picture = draw_vote(result, stage)
        choices: Text = Pick("trees", [_choices(result, trees=str(size)) for size in result.sizes])
    else:
        picture, choices = draw_instability(result, stage), _choices(result)
    depth = result.settings.depth
    is_limited = any(tree.depth[-1] == depth for tree in result.trees)
    lift = button(f"Lift the depth limit of {depth}", "link", depth="") if is_limited else ""
    return replace(picture, actions=[lift, choices])


def _choices(result: Result, **kept: str) -> Text:
    """`kept` carries over from one forest to the other, so that the two can be compared."""
    buttons = [
        button(label, "chosen" * (name == result.settings.ensemble), ensemble=name, **({} if name == "none" else kept))
        for name, label in ENSEMBLES.items()
    ]
    return inside("span", buttons, css="segments")
