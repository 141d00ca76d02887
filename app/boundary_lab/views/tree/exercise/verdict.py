"""The end of a round: the student's tree and the greedy one side by side, under one depth limit."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from boundary_lab.picture.dials import REGIONS, Slider
from boundary_lab.picture.layers import Hotspots, Layer
from boundary_lab.picture.page import Card, Layout, Picture, Plot
from boundary_lab.picture.stages import Stage
from boundary_lab.picture.text import Pick, Text, button, count, html
from boundary_lab.plots.plane import Plane
from boundary_lab.plots.tree_diagram import tree_diagram
from boundary_lab.plots.tree_frames import POINTER, TreeFrames
from boundary_lab.plots.tree_plane import tree_mistakes, tree_regions
from boundary_lab.settings.shared import FULL
from boundary_lab.views.tree.exercise.game import Entrant, Round
from boundary_lab.views.tree.exercise.links import DONE, START, TITLE
from boundary_lab.views.tree.exercise.words import conventions, cuts_table, leave_button, undo_button

HEADLINES = {"you": "You beat greedy.", "greedy": "Greedy wins.", "draw": "A draw."}


def draw_verdict(game: Round, stage: Stage) -> Picture:
    plane, (yours, greedy) = Plane.of(game.data), game.entrants
    limits = range(len(yours.depth))
    own_plane, own_tree = _side(game, plane, yours, "yours", "Your tree", stage)
    other_plane, other_tree = _side(game, plane, greedy, "greedy", "Greedy", stage)
    go_on = button("Keep cutting", play=START) if game.open and game.settings.play == DONE else undo_button(game)
    again = button("Play again", "primary", play=START, picks="", node="") if game.cuts else ""
    share = 0.45 if plane.up is None else 0.95
    return Picture(
        title=TITLE,
        sentence=Pick("depth", [_sentence(game, limit) for limit in limits]),
        layout=Layout(["yours greedy", "yours_tree greedy_tree"], "1fr 1fr", f"minmax(0, {share}fr) 1fr"),
        blocks=[own_plane, own_tree, other_plane, other_tree],
        sliders=[Slider("depth", [f"depth ≤ {n}" for n in limits], game.limit, {"depth": [str(n) for n in limits]})],
        toggles=[REGIONS, *plane.toggles],
        actions=[go_on, again, leave_button()],
        legend=plane.legend(),
        details=[Card("cuts", cuts_table(game), "Your cuts and their gains")] if game.cuts else [],
        conventions=conventions(game),
        notes=[
            *plane.notes,
            *([] if len(game.data.validation) else ["No rows are held out, so training points decide."]),
        ],
    )


def _sentence(game: Round, limit: int) -> Text:
    if not game.cuts:
        return "There is nothing to cut: the training rows are all of one class, or no feature tells them apart."
    yours, greedy = (entrant.standing(limit) for entrant in game.entrants)
    validation = len(game.data.validation)
    points = count(validation, "new point") if validation else count(len(game.data.train), "training point")
    if yours[0] != greedy[0]:
        why = f"Within depth {limit}, you get {yours[0]:,} of {points} wrong, and greedy gets {greedy[0]:,}"
    else:
        why = f"Both get {yours[0]:,} of {points} wrong"
        if yours[1] != greedy[1]:
            why += f", but yours has depth {yours[1]} and greedy's has depth {greedy[1]}"
        elif yours[2] != greedy[2]:
            why += f", but yours asks {count(yours[2], 'question')} and greedy's asks {greedy[2]:,}"
        else:
            why += f", with {count(yours[2], 'question')} in depth {yours[1]}"
    return html('<b class="valid">{}</b> {}.', HEADLINES[game.winner(limit)], why)


def _side(game: Round, plane: Plane, entrant: Entrant, area: str, name: str, stage: Stage) -> tuple[Plot, Plot]:
    tree, validation = entrant.tree, entrant.validation_wrong
    frames = TreeFrames.growing(tree, game.data, "depth", len(entrant.depth), np.where(tree.asks, tree.depth + 1, FULL))
    frames = replace(frames, only=game.limit if stage is Stage.FRAME else None)
    records = [
        f"{name}: {count(int(entrant.questions[limit]), 'question')}, depth {depth}. "
        f"Wrong: {entrant.train_wrong[limit]:,} training"
        + ("" if validation is None else f", {validation[limit]:,} validation")
        for limit, depth in enumerate(entrant.depth.tolist())
    ]
    title = Pick("depth", records)
    layers = _still([*tree_regions(frames, plane), *plane.truth, *plane.points(), *tree_mistakes(frames, plane)])
    diagram = tree_diagram(frames, area=f"{area}_tree", stacked_height=280)
    return plane.plot(layers, title, area=area, title=title), replace(diagram, layers=_still(diagram.layers))


def _still(layers: Sequence[Layer]) -> list[Layer]:
    """Without what follows the pointer, which numbers the nodes of one tree only."""
    return [
        layer
        for layer in layers
        if not isinstance(layer, Hotspots) and all(span.follows != POINTER for span in layer.during)
    ]
