"""Every view, in the order of the navigation."""

from typing import Any

from boundary_lab.errors import out_of_range
from boundary_lab.view import View
from boundary_lab.views import (
    compare,
    cost,
    data,
    dimensions,
    forest,
    knn,
    linear,
    prune,
    quiz,
    regression,
    split,
    tree,
)

_MODULES = (knn, split, tree, dimensions, cost, prune, forest, compare, linear, regression, quiz, data)

VIEWS: dict[str, View[Any, Any]] = {module.VIEW.name: module.VIEW for module in _MODULES}


def find_view(name: str) -> View[Any, Any]:
    if name.strip().lower() not in VIEWS:
        raise out_of_range("view", name, f"one of {', '.join(VIEWS)}")
    return VIEWS[name.strip().lower()]
