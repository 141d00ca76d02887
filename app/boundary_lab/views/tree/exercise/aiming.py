"""The screen on which a student places the next cut. Validation rows and the best question stay hidden."""

from dataclasses import replace

import numpy as np

from boundary_lab.evaluation.nodes import node_at
from boundary_lab.picture.dials import REGIONS, Pointer, Slider
from boundary_lab.picture.layers import Hotspots
from boundary_lab.picture.page import Card, Layout, Picture, Plot
from boundary_lab.picture.stages import Stage
from boundary_lab.picture.text import Text, button, count, html, inside
from boundary_lab.plots.drafts import pick_of_some
from boundary_lab.plots.plane import Plane
from boundary_lab.plots.questions import question_texts
from boundary_lab.plots.tree_diagram import tree_diagram
from boundary_lab.plots.tree_frames import TreeFrames
from boundary_lab.plots.tree_layout import MOST_ENDS, MOST_LEVELS
from boundary_lab.settings.shared import FULL
from boundary_lab.views.tree.exercise.aim import SLIDER, Aim, aim_of
from boundary_lab.views.tree.exercise.cut import aim_plot, sides_plot
from boundary_lab.views.tree.exercise.game import Round
from boundary_lab.views.tree.exercise.links import DONE, START, TITLE, picks_code, question_code
from boundary_lab.views.tree.exercise.words import conventions, cuts_table, leave_button, undo_button

STILL = Pointer("still", 1, rest=(0,))  # a dial with one frame: the tree holds still while the cut moves
MOST_FEATURE_BUTTONS = 3
# By whether the points lie in a row, and whether there is a tree to draw yet.
LAYOUTS = {
    (False, False): Layout(["plane cuts", "plane sides"], "1fr 1fr", "auto 1fr"),
    (False, True): Layout(["plane diagram diagram", "plane sides cuts"], "11fr 5fr 10.5fr", "1fr minmax(0, 0.56fr)"),
    (True, False): Layout(["plane plane", "sides cuts"], "1fr 1fr", "1fr 1fr"),
    (True, True): Layout(["plane sides", "diagram cuts"], "1.4fr 1fr", "minmax(0, 0.5fr) 1fr"),
}


def draw_aiming(game: Round, stage: Stage) -> Picture:
    data, tree, leaf, aim = game.data, game.tree, game.leaf, aim_of(game)
    node = node_at(tree, data, leaf.path)
    frames = TreeFrames.growing(tree, data, STILL.name, 1, np.where(tree.asks, 0, FULL))
    plane = Plane.of(data, aim.feature if aim.feature > 1 else 0)
    texts, drawn = (
        question_texts(data.features[aim.feature], leaf.column(aim.feature), aim.found, tree.rules),
        stage.frames(len(aim.found), aim.frame),
    )
    found = aim.found[np.array(drawn)]
    sides = found.rows(tree.rules.criterion).astype(int)
    unit = " bits" * (tree.rules.criterion == "entropy")
    template = '<b>Cut {}: {}</b> would split {} into {} and {}, and gain <b class="valid">{}</b>.'
    said = [
        html(
            template, len(game.cuts) + 1, text, count(len(leaf.rows), "row"), f"{yes:,}", f"{no:,}", f"{gain:.3f}{unit}"
        )
        for text, yes, no, gain in zip(
            texts[drawn.start : drawn.stop], *sides.tolist(), found.gain.tolist(), strict=True
        )
    ]
    sentence = pick_of_some(SLIDER, said, drawn, len(texts))
    blocks: list[Plot | Card] = [
        aim_plot(game, frames, plane, aim, ["The plane, with the cut being placed. ", sentence]),
        sides_plot(game, aim, drawn),
        Card("cuts", _progress(game)),
    ]
    return Picture(
        title=TITLE,
        needs_python=True,
        sentence=sentence,
        layout=LAYOUTS[plane.up is None, bool(game.cuts)],
        blocks=[*blocks, _diagram(game, frames, node)] if game.cuts else blocks,
        sliders=[Slider(SLIDER, texts, aim.frame, {"play": [question_code(question) for question in aim.questions]})],
        toggles=[REGIONS],
        pointers=[STILL, frames.pointer(None, None)],
        actions=_actions(game, aim, drawn),
        legend=plane.legend(validation=False, mistakes=False, truth=False),
        conventions=conventions(game),
        notes=plane.notes,
    )


def _diagram(game: Round, frames: TreeFrames, node: int) -> Plot:
    plot = tree_diagram(frames, stands_out=np.array([node]))
    # A click moves on to another leaf, where the old aim means nothing.
    layers = [
        replace(layer, settings=[{"node": change["node"], "play": START} for change in layer.settings or ()])
        if isinstance(layer, Hotspots)
        else layer
        for layer in plot.layers
    ]
    hint = ": click a mixed leaf to cut it instead" * (len(game.open) > 1)
    drawn_whole = len(game.cuts) < MOST_ENDS and len(game.tree.levels) <= MOST_LEVELS
    return replace(plot, layers=layers, title=f"Your tree{hint}" if drawn_whole else plot.title, stacked_height=260)


def _actions(game: Round, aim: Aim, drawn: range) -> Text:
    path, features = game.leaf.path, game.data.features
    choice: Text
    if len(aim.features) > MOST_FEATURE_BUTTONS:
        option = '<option value="{}:" {}>{}</option>'
        options = [html(option, f, "selected" * (f == aim.feature), features[f].shown) for f in aim.features]
        choice = [
            html('<select data-setting="play" data-needs-python aria-label="Feature">'),
            options,
            html("</select>"),
        ]
    else:
        buttons = [button(features[f].shown, "chosen" * (f == aim.feature), play=f"{f}:") for f in aim.features]
        choice = [inside("span", buttons, css="segments")] if len(buttons) > 1 else []
    picks = [picks_code([*game.picks, (path, aim.questions[frame])]) for frame in drawn]
    # The comparison opens at the student's own depth, however the round ends.
    depth, deeper = (str(max(int(game.tree.depth[-1]), least)) for least in (0, len(path) + 1))
    cuts = [button("Cut here", "primary", picks=code, node="", play=START, depth=deeper) for code in picks]
    finish = button("Finish", play=DONE, node="", depth=depth) if game.cuts else ""
    return [choice, pick_of_some(SLIDER, cuts, drawn, len(aim.questions)), undo_button(game), finish]


def _progress(game: Round) -> Text:
    paths = [leaf.path for leaf in game.open]
    following = paths[(paths.index(game.leaf.path) + 1) % len(paths)]
    links = [
        button("Next mixed leaf", "link", node=following, play=START) if len(paths) > 1 else "",
        leave_button("link"),
    ]
    if not game.cuts:
        judged = (
            "validation points, which stay hidden until you finish" if len(game.data.validation) else "training points"
        )
        rules = [
            inside("p", inside("b", "You pick the split. "), "Move the dashed cut, and press Cut here."),
            inside("p", "After each cut you see its gain beside the best one. Finish when you like."),
            inside(
                "p",
                f"To beat greedy, get fewer wrong at the same depth, or as few with a smaller tree. "
                f"The test is on {judged}.",
            ),
        ]
        if game.data.truth:  # only generated rows, which cost nothing to leave
            links.insert(0, button("A puzzle: beat greedy on Balls", "link", data="balls", play=START))
        return inside("div", inside("div", rules, inside("div", links, css="buttons")), css="readout")
    wrong, rows = int(game.tree.training_mistakes[~game.tree.asks].sum()), len(game.data.train)
    standing = inside("span", f"{wrong:,} of {rows:,} training points wrong.")
    return [inside("div", standing, links, css="buttons"), cuts_table(game)]
