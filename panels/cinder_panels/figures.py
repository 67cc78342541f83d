"""A take's figures, limits and changes in words, for the panels and the command line alike."""

from cinder import CinderError
from cinder.project import Document, Limit, describe_fields, get_value
from cinder.takes import Change, Metrics

FIGURES = {field.name: field for field in describe_fields(Metrics)}


def figure_text(name: str, value: float | None, *, signed: bool = False, unit: bool = True) -> str:
    if value is None:
        return "none"
    own = FIGURES[name].unit
    places = {"": 0, "dB": 1}.get(own, 3 if name == "foot_slide" else 2)
    return f"{value:{'+' if signed else ''}.{places}f} {own if unit else ''}".rstrip()


def bounds_text(limit: Limit) -> str:
    if limit.min is None or limit.max is None:
        text = f"at most {limit.max:g}" if limit.min is None else f"at least {limit.min:g}"
    else:
        text = f"from {limit.min:g} to {limit.max:g}"
    return f"{text} {FIGURES[limit.figure].unit}".rstrip()


def change_text(before: Document, change: Change, *, keys: int = 0) -> str:
    """With only the path's last so many `keys`, if they are given."""
    path = ".".join(map(str, change.path[-keys:]))
    if change.removed or change.added_at is not None:
        return f"{path} {'removed' if change.removed else 'added'}"
    try:
        old = get_value(before, change.path)
    except CinderError:
        old = None
    if isinstance(old, float) and isinstance(change.value, float):
        return f"{path} {old:g} -> {change.value:g}"
    return f"{path} {old} -> {change.value}" if isinstance(old, int | str) else f"{path} changed"
