"""No setting is silently dropped: it changes the numbers or the picture, or is refused, or is known to be unused."""

import param
import pytest

from boundary_lab import Refusal
from boundary_lab.datasets.edits import pack_edits
from boundary_lab.engine.registry import VIEWS
from boundary_lab.engine.report import report_of
from boundary_lab.engine.screens import LOOK, Screen, notes_on_unused
from boundary_lab.picture.encoding import encode
from boundary_lab.settings.text import parameters
from tests.support.pictures import run_of

# Values that are far enough from the default to matter. A choice takes each of its options in turn.
VALUES = {
    "data": "xor", "label": "nothing", "features": "x2", "rows": 33, "noise": 0.4, "validation": 0, "seed": 5,
    "sheet": "nothing", "table": "damaged", "edits": pack_edits([["delete", row] for row in range(9)]),
    "axis_names": "Across", "class_names": "One,Two", "panels": "curve", "zoom": "2,0.5,0.5",
    "point": "0.3,0.4", "node": "y", "folds": 3, "resamples": 2, "k": 9, "bandwidth": 0.01,
    "min_leaf": 25, "min_split": 5000, "min_gain": 9, "purity": 0.1, "depth": 0, "alpha": 0.03,
    "feature": "x2", "threshold": 0.123, "subset": "a", "versus": "0", "cuts": 50, "play": "1:", "picks": ":0:0.5",
    "warp_feature": "x2", "stretch": 3, "n": 20, "search_d": 3, "d": 3, "r": 0.3,
    "trees": 3, "max_features": 2, "changed_sample": 2, "pruning_step": 1, "question": 2,
    "angle": 10, "w": "1,2", "positive": "0", "far": 3, "numbering": 5,
}  # fmt: skip
MODES = {
    "tree": [{}, {"play": 1}, {"play": "done", "picks": ":1:0.2"}],
    "cost": [{}, {"grow": "d"}],
    "dimensions": [{"effect": effect} for effect in ("distances", "cube", "noise", "sheet")],
    "prune": [{}, {"method": "reduced-error"}],
    "forest": [{"ensemble": ensemble} for ensemble in ("bagging", "random-forest", "none")],
    "linear": [{"lesson": lesson} for lesson in ("turn", "far", "numbering")],
    "regression": [{"model": model} for model in ("auto", "mean", "weighted", "local", "tree")],
}


def outcome(screen):
    numbers = report_of(screen.run)
    return {name: part for name, part in numbers.items() if name not in ("settings", "notes")}, encode(screen.picture)


def acts(view, base, before, name, value):
    try:
        screen = Screen(run_of(view, **base | {name: value}).required(), {})
    except Refusal:
        return True
    return name in screen.unused or outcome(screen) != before or notes_on_unused({name: ""}, [screen], set())


@pytest.mark.parametrize(("view", "mode"), [(view, mode) for view in VIEWS for mode in MODES.get(view, [{}])], ids=str)
def test_every_setting_acts_or_is_refused_or_is_called_unused(view, mode):
    base = {"data": "wave" if view == "regression" else "moons", "rows": 30} | mode
    screen = Screen(run_of(view, **base), {})
    before, silent = outcome(screen), []
    for name, parameter in parameters(VIEWS[view].settings).items():
        if name in (*LOOK, "controls", *mode):  # the look is the page's work
            continue
        now = getattr(screen.run.settings, name)
        if isinstance(parameter, param.Selector):
            values = [option for option in parameter.objects if option != now]
        else:
            values = [not now if isinstance(parameter, param.Boolean) else VALUES[name]]
        silent += [name] * (not any(acts(view, base, before, name, value) for value in values))
    assert not silent
