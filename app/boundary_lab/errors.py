"""The exceptions that users are meant to read."""

from collections.abc import Sequence


class Refusal(ValueError):
    """Input that cannot be used, with the cause in plain words.

    `setting` names the setting at fault, so that a page can drop that one and keep the rest.
    """

    def __init__(self, message: str, setting: str | None = None) -> None:
        super().__init__(message)
        self.setting = setting


class Unfit(Refusal):
    """Data that is sound, but not of the kind that this view shows."""

    def __init__(self, message: str, better_view: str = "data", better_labels: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.better_view, self.better_labels = better_view, better_labels


def quoted(text: object) -> str:
    """A user's text as a message shows it: on one line, and short."""
    line = " ".join(str(text).split())
    return f"“{line[:59]}…”" if len(line) > 60 else f"“{line}”"


def listed(names: list[str], most: int = 12) -> str:
    """The choices that a message offers."""
    shown = ", ".join(" ".join(name.split())[:40] for name in names[:most])
    return shown + (f" and {len(names) - most} more" if len(names) > most else "")


def out_of_range(setting: str, value: object, allowed: str) -> Refusal:
    return Refusal(f"{setting} cannot be {quoted(value)}: it must be {allowed}.", setting)
