"""What a setting declares about itself: where it follows the reader, and what makes it meaningless."""

from dataclasses import dataclass
from functools import cache
from typing import Literal, get_type_hints

SOURCE = ("data", "table")
READING = (*SOURCE, "header", "decimal", "sheet")
SAMPLING = ("rows", "noise", "seed")
ROWS = (*READING, *SAMPLING, "label", "features")


@dataclass(frozen=True)
class Scope:
    """Goes in a setting's annotation. A `view` setting has its own value in each view, and the others are shared."""

    kind: Literal["look", "data", "place", "model", "view"]
    goes_with: tuple[str, ...] = ()  # when one of these changes, it returns to its default
    is_work: bool = False  # the reader made it by hand, so it never goes without a word


LOOK, MODEL, ONE_VIEW = Scope("look"), Scope("model"), Scope("view")
PLACE, PLACE_IN_ONE_VIEW = Scope("place", ROWS), Scope("view", ROWS)


@cache
def declared_scopes(settings: type) -> dict[str, Scope]:
    hints = get_type_hints(settings, include_extras=True)
    return {name: hint.__metadata__[0] for name, hint in hints.items() if hasattr(hint, "__metadata__")}
