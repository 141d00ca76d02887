"""Every view, in the order of the navigation, and every setting that they declare."""

from functools import cache
from typing import Any

from boundary_lab.errors import Refusal, out_of_range
from boundary_lab.settings.scopes import MODEL, Scope, declared_scopes
from boundary_lab.settings.text import parameters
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
FIRST_VIEW, LINKED = "knn", "linked"


def find_view(name: str) -> View[Any, Any]:
    wanted = name.strip().lower()
    if wanted == LINKED:
        raise Refusal("linked is a Panel app, at /app?view=linked. Here, use knn, split or tree.", "view")
    if wanted not in VIEWS:
        raise out_of_range("view", name, f"one of {', '.join(VIEWS)}")
    return VIEWS[wanted]


@cache
def every_parameter() -> dict[str, Any]:
    """By name. A name means the same in every view."""
    return {name: found for view in VIEWS.values() for name, found in parameters(view.settings).items()}


@cache
def _scopes() -> dict[str, Scope]:
    groups: list[type] = [view.settings for view in VIEWS.values()]
    return {name: scope for group in groups for name, scope in declared_scopes(group).items()}


def scope_of(name: str) -> Scope:
    return _scopes().get(name, MODEL)
