"""Long work can be called off, and needs no threads."""

import threading
from itertools import count

import numpy as np
import pytest

from boundary_lab import report
from boundary_lab.ml.cancellation import watched
from boundary_lab.ml.fast.knn import Knn, KnnRules
from boundary_lab.ml.parallel import lend_threads
from tests.support.pictures import picture_of


class CalledOff(Exception):
    pass


def checkpoints(work, stop_at=None):
    calls = count(1)

    def watcher():
        if next(calls) == stop_at:
            raise CalledOff

    with watched(watcher):
        work()
    return next(calls) - 1


@pytest.mark.parametrize(
    "view", ["knn", "split", "tree", "compare", "prune", "forest", "regression", "cost", "dimensions"]
)
def test_a_watcher_stops_every_view(view):
    with pytest.raises(CalledOff):
        checkpoints(lambda: picture_of(view), stop_at=5)


@pytest.mark.parametrize(
    ("view", "name", "small", "large", "settings"),
    [
        ("tree", "rows", 200, 2000, {"criterion": "error"}),
        ("prune", "rows", 200, 2000, {}),
        ("split", "rows", 200, 2000, {}),
        ("tree", "folds", 2, 20, {}),
        ("knn", "folds", 2, 20, {}),
    ],
)
def test_checkpoints_grow_with_the_work(view, name, small, large, settings):
    few, many = (checkpoints(lambda n=n: report(view, "moons", **{name: n}, **settings)) for n in (small, large))
    assert many > 2 * few


def test_lent_threads_do_the_work_and_change_no_answer():
    random = np.random.default_rng(0)
    model, ks = Knn(random.normal(size=(300, 2)), random.integers(3, size=300), 3, KnnRules()), np.array([1, 8, 299])
    grid, queries = [np.linspace(-2, 2, 150)[None], np.linspace(-2, 2, 30)[:, None]], random.normal(size=(4000, 2))

    def answers(threads):
        workers = set()
        lend_threads(threads)
        try:
            with watched(lambda: workers.add(threading.current_thread())):
                regions, predicted = model.regions(grid, ks), model.predict(queries, ks)
        finally:
            lend_threads(1)
        assert (workers == {threading.current_thread()}) == (threads == 1)
        return regions.winner, regions.share, *predicted

    np.testing.assert_equal(answers(3), answers(1))
