"""What holds after any run of actions."""

from random import Random

import pytest

from boundary_lab.datasets.edits import unpack_edits
from boundary_lab.engine.pipeline import defaults_for
from boundary_lab.engine.registry import VIEWS, every_parameter
from tests.engine.tab import Tab

TABLE = "a,b,c,sky,kind\n" + "".join(
    f"{i * 7 % 23}.5,{i * i % 17},{i % 5},{'xyz'[i % 3]},{'pq'[i * i % 7 > 2]}\n" for i in range(30)
)
QUICK = ["knn", "split", "tree", "data", "regression", "prune", "quiz", "compare"]
STARTS = ["", "view=tree", "view=split&data=gym&rows=60", "data=moons&rows=40", "view=tree&data=picnic", "data=blank"]
OF_THE_DATA = {
    "data": ["band", "rectangles", "iris", "picnic", "blank", ""],
    "seed": ["1", ""],
    "label": ["a", "c", "sky", ""],
    "features": ["a,c", "x1", "b,sky", ""],
    "rows": ["30", ""],
}
OTHERS = {
    "k": ["1", "3", "55", ""],
    "metric": ["manhattan", ""],
    "criterion": ["gini", ""],
    "test": ["lt", ""],
    "depth": ["1", "3", ""],
    "alpha": ["0.02", ""],
    "folds": ["2", "50", ""],
    "validation": ["0", "0.5", ""],
    "point": ["2,3", ""],
    "node": ["y", "nn", ""],
    "threshold": ["4", ""],
    "hide": ["validation", ""],
}
SEEDS = range(10)


def change(tab, random, settings):
    known = VIEWS[tab.fields["view"]]
    name = random.choice(
        [name for name in settings if name in known.settings.param and name not in known.unused] or [0]
    )
    return tab.set(**{name: random.choice(settings[name])}) if name else tab


def draw(tab, random):
    if tab.fields["view"] != "quiz":
        tab.edit(["delete", random.randrange(12)])


def wander(seed):
    random = Random(seed)
    tab = Tab(STARTS[seed % len(STARTS)])
    if seed % 5 == 4:
        tab.upload(TABLE)
    for _ in range(8):
        kind = random.random()
        if kind < 0.25:
            tab.set(view=random.choice(QUICK))
        elif kind < 0.4:
            draw(tab, random)
        else:
            change(tab, random, OF_THE_DATA if kind < 0.55 else OTHERS)
    return tab, random


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_but_a_change_of_data_costs_the_data_or_the_drawing(seed):
    random, tab = Random(seed), Tab(STARTS[seed % len(STARTS)])
    if seed % 5 == 4:
        tab.upload(TABLE)
    source, steps = tab.link["data"], [["delete", 0]]
    tab.edit(steps[0])
    for _ in range(8):
        kind = random.random()
        if kind < 0.4:
            tab.set(view=random.choice(QUICK))
        elif kind < 0.5:
            tab.set(tour="tree").edit(["delete", 5]).set(step="2").set(tour="")
        elif kind < 0.6 and tab.fields["view"] != "quiz":
            tab.set(data="balls").set(data=source)
        else:
            change(tab, random, OTHERS)
        assert (tab.fields["data"], unpack_edits(tab.fields.get("edits"))) == (source, steps)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_detour_returns_to_the_same_picture_and_so_does_the_link(seed):
    tab, random = wander(seed)
    view, picture, link = tab.fields["view"], tab.picture, tab.link
    for other in random.sample(QUICK, 3):
        assert not tab.set(view=other).error
    assert (tab.set(view=view).picture, tab.link) == (picture, link)
    fresh = Tab("view=quiz")
    fresh.uploads, fresh.state = tab.uploads, None
    assert (fresh.open(link).picture, fresh.reply["notices"]) == (picture, [])


@pytest.mark.parametrize("view", VIEWS)
def test_a_link_of_nonsense_still_opens_its_view_and_says_why(view):
    names = [name for name in every_parameter() if name not in ("table", "data")]
    for value in ("?", "99999"):
        tab = Tab({"view": view, **dict.fromkeys(Random(view).sample(names, 30), value), "rows": "-1"})
        assert not tab.error and tab.link["view"] == view and "rows" in tab.said
        assert defaults_for(tab.fields)["data"] == VIEWS[view].data
