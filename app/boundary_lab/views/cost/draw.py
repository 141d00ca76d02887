"""The cost view's picture: the search on the left, and on the right its cost against n or d."""

from collections.abc import Mapping

import numpy as np

from boundary_lab.ml.kdtree import LEAF_SIZE, cuts_for
from boundary_lab.picture.dials import Slider
from boundary_lab.picture.page import Axis, Card, Layout, Picture, Plot
from boundary_lab.picture.stages import Stage
from boundary_lab.picture.text import Text, button, count, figure, html, inside
from boundary_lab.plots.curves import TREND, Curve, close, curve_plot, log_axis
from boundary_lab.plots.drafts import pick_of_some
from boundary_lab.plots.knn_plane import SCALES
from boundary_lab.plots.plane import Plane, pin_hint
from boundary_lab.plots.questions import tree_conventions
from boundary_lab.views.cost.model import Result, Trial
from boundary_lab.views.cost.search import MOST_CELLS, MOST_POINTS, search_layers

GROWING = {"n": "More rows", "d": "More dimensions"}
TABLE = html(
    # Fixed widths keep the columns still while the numbers change.
    '<table style="width:100%;font-size:min(1em,2.9vw)">'
    '<tr><td style="width:24%"></td><th scope="col" style="width:27%">Computes</th>'
    '<th scope="col" style="width:34%">Stores</th><th scope="col">Values</th></tr>'
)
ROW = '<tr><th scope="row">{}</th><td>{}</td><td>{}</td><td>{}</td></tr>'


def siblings(result: Result) -> list[Mapping[str, str]]:
    return [{"grow": name} for name in sorted(GROWING, key=lambda name: name != result.settings.grow)]


def draw(result: Result, stage: Stage = Stage.FINAL) -> Picture:
    settings, steps, name = result.settings, result.steps, result.settings.grow
    drawn = stage.frames(len(steps), result.frame)
    trials = result.trials_at([steps[result.frame]]) if stage is Stage.FRAME else result.trials
    by_frame = dict(zip(drawn, trials, strict=True))
    plane = Plane.of(result.data).to_scale(result.metric)
    sentence = pick_of_some(name, [_sentence(trial) for trial in trials], drawn, len(steps))
    bill = pick_of_some(name, [_bill(trial) for trial in trials], drawn, len(steps))
    buttons = [button(label, "chosen" * (one == name), grow=one) for one, label in GROWING.items()]
    links = {"n" if name == "n" else "search_d": [str(step) for step in steps]}
    shaded = "Shaded: their cells." * (name == "n")
    return Picture(
        sentence=sentence,
        layout=Layout(["plane curve", "plane bill"], "1fr 1fr", "1fr auto"),
        blocks=[
            plane.plot(search_layers(result, by_frame, plane, name), ["A k-d tree's search. ", sentence], pins="point"),
            _counts(result, by_frame),
            Card("bill", [TABLE, bill, html("</table>")]),
        ],
        sliders=[Slider(name, [f"{name} = {step:,}" for step in steps], result.frame, links)],
        actions=inside("span", *buttons, css="segments"),
        legend=[
            plane.legend(validation=False, mistakes=False, truth=False),
            inside("span", f"Strong colour: the points that the k-d tree measured. {shaded}"),
            pin_hint(result.query, pinned=bool(settings.point)),
        ],
        conventions=_conventions(result) + f" {tree_conventions(settings.tree_rules(), result.data)}" * (name == "n"),
        notes=_notes(result),
    )


def _sentence(trial: Trial) -> Text:
    brute, found = len(trial.brute.measured), len(trial.found.measured)
    if trial.questions is not None:
        template = (
            'Brute force computes <b class="train">{}</b>, a k-d tree computes <b class="valid">{}</b>, '
            'and a decision tree asks <b class="accent">{}</b>.'
        )
        return html(template, count(brute, "distance"), f"{found:,}", count(trial.questions, "question"))
    lead = figure(brute / found, 2)
    verdict = "no lead" if found == brute else "almost no lead" if lead == "1" else f"a lead of {lead} to 1"
    template = (
        'In <b>{}</b>, a k-d tree computes <b class="valid">{}</b> of brute force\'s <b class="train">{}</b>: {}.'
    )
    return html(template, count(trial.d, "dimension"), f"{found:,}", count(brute, "distance"), verdict)


def _counts(result: Result, trials: Mapping[int, Trial]) -> Plot:
    steps, name = result.steps, result.settings.grow
    counts = np.full((3, len(steps)), np.nan)
    for frame, trial in trials.items():
        counts[:, frame] = len(trial.brute.measured), len(trial.found.measured), trial.questions or 0
    curves = [Curve("brute force", counts[0], "train"), Curve("k-d tree", counts[1], "valid")]
    if name == "n":
        curves.append(Curve("decision tree", counts[2], "accent"))
        x, y = log_axis(steps[0], steps[-1], "training rows n"), log_axis(1, 2.5 * steps[-1], "distances or questions")
    else:
        x, y = (
            log_axis(steps[0], steps[-1], "dimensions d"),
            Axis(0, 1.14 * result.sizes[0], "distances computed", "whole"),
        )
    at_x = np.array(steps, float)
    return curve_plot(name, x, y, at_x, curves, joined=close(at_x, TREND), show="{:,.0f}".format)


def _bill(trial: Trial) -> Text:
    """What each method does for this prediction, and what it has to keep."""
    rows = count(trial.n, "row")
    lines = [
        ("Brute force", count(len(trial.brute.measured), "distance"), rows),
        ("k-d tree", count(len(trial.found.measured), "distance"), f"{rows}, {count(trial.index.n_cuts, 'cut')}"),
    ]
    if trial.tree is not None and trial.questions is not None:
        lines.append(
            ("Decision tree", count(trial.questions, "question"), f"{count(len(trial.tree), 'node')}, no rows")
        )
    return [html(ROW, *line, f"{stored:,}") for line, stored in zip(lines, trial.stored.values(), strict=False)]


def _conventions(result: Result) -> str:
    settings = result.settings
    k = f"k = {result.k:,}" + " (or n if less)" * (result.k > result.sizes[0])
    rest = (
        "The decision tree has no depth limit."
        if settings.grow == "n"
        else f"Features past the first {len(result.query)} are noise, drawn from the real ones' values."
    )
    return f"Euclidean distance, {SCALES[settings.scale]}, {k}. A cell holds up to {LEAF_SIZE} points. {rest}"


def _notes(result: Result) -> list[str]:
    most, features, notes = result.sizes[-1], len(result.query), []
    if result.settings.grow == "d" and result.data.truth is None and most < len(result.pool):
        notes.append(f"These searches use {most:,} of the {len(result.pool):,} training rows, drawn at random.")
    if most > MOST_POINTS:
        cells = f" and {MOST_CELLS:,} cells" * (cuts_for(most) >= MOST_CELLS)
        notes.append(f"The plane draws up to {MOST_POINTS:,} points{cells}.")
    if result.settings.grow == "n" and features > 2:
        notes.append(f"The plane shows 2 of the {features} features, so visited cells can overlap.")
    return notes
