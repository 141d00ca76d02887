"""Between a setting's value and the text that stands for it."""

import csv
import io
import math
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import param

from boundary_lab.errors import Refusal, out_of_range
from boundary_lab.settings.shared import FULL, Depth, Settings

Fields = dict[str, str]  # settings as text, by name, as a link holds them
S = TypeVar("S", bound=Settings)

LARGEST_NUMBER = 1e100  # its square, summed over every row, still fits a float
LONGEST_TEXT = 8_000
PACKED = ("table", "edits")
TRUTH = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def parameters(settings: type[param.Parameterized]) -> dict[str, Any]:
    return {name: found for name, found in settings.param.objects(instance=False).items() if name != "name"}


def own_names(group: type[Settings]) -> set[str]:
    """The settings that a group adds to those of every view."""
    return parameters(group).keys() - parameters(Settings).keys()


def build(settings: type[S], fields: Mapping[str, str]) -> S:
    """Settings from text. Names that the class lacks are passed over."""
    known = parameters(settings)
    return settings(**{name: parse(known[name], text) for name, text in fields.items() if name in known})


def parse(parameter: Any, text: str) -> Any:
    if len(text) > LONGEST_TEXT and parameter.name not in PACKED:
        raise Refusal(f"{parameter.name} is longer than {LONGEST_TEXT:,} characters.", parameter.name)
    try:
        return _convert(parameter, text.strip())
    except (ValueError, KeyError, csv.Error):
        raise out_of_range(parameter.name, text, allowed(parameter)) from None


def allowed(parameter: Any) -> str:
    """The values that a parameter takes, in words."""
    if isinstance(parameter, param.Selector):
        *others, last = parameter.objects
        return f"{', '.join(others)} or {last}"
    if isinstance(parameter, param.Boolean):
        return "0 or 1"
    if isinstance(parameter, param.List):
        return f"{'numbers' if parameter.item_type is float else 'names'} with commas between"
    if not isinstance(parameter, param.Number):
        return "text"
    kind = "a whole number" if isinstance(parameter, param.Integer) else "a number"
    low, high = parameter.bounds or (None, None)
    if low is not None:
        kind += f" from {written(low)} " + ("up" if high is None else f"to {written(high)}")
    return kind + (", or full" if isinstance(parameter, Depth) else "")


def written(value: object) -> str:
    """The text for a value, which `parse` reads back."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(int(value))
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, Iterable):
        line = io.StringIO()
        csv.writer(line, lineterminator="").writerow(map(written, value))
        return line.getvalue()
    return "" if value is None else str(value)


def written_setting(parameter: Any, value: object) -> str:
    return "full" if isinstance(parameter, Depth) and value == FULL else written(value)


def split_list(text: str) -> list[str]:
    """Commas separate, and a name that holds one goes in double quotes."""
    return [item.strip() for item in next(csv.reader([text], skipinitialspace=True), [])]


def number(text: str) -> float:
    value = float(text.replace("−", "-"))
    if not math.isfinite(value) or abs(value) > LARGEST_NUMBER:
        raise ValueError(text)
    return value


def _convert(parameter: Any, text: str) -> Any:
    if isinstance(parameter, param.Selector):
        return {option: option for option in parameter.objects}[text.lower()]
    if isinstance(parameter, param.Boolean):
        return TRUTH[text.lower()]
    if isinstance(parameter, param.List):
        items = split_list(text)
        return [number(item) for item in items] if parameter.item_type is float else items
    if not isinstance(parameter, param.Number):
        return text
    if isinstance(parameter, Depth) and text.lower() == "full":
        return FULL
    value = number(text)
    low, high = parameter.bounds or (None, None)
    whole = isinstance(parameter, param.Integer)
    if (low is not None and value < low) or (high is not None and value > high) or (whole and value % 1):
        raise ValueError(text)
    return int(value) if whole else value
