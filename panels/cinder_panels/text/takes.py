"""A take's figures, limits and changes in words, for the panels and the command line alike."""

from collections.abc import Iterable, Mapping

from cinder import CinderError
from cinder.project import Document, Limit, describe_fields, get_value
from cinder.takes import Change, Metrics, Replay
from cinder_panels.text.rules import value_text
from cinder_panels.text.settings import title

FIGURES = {field.name: field for field in describe_fields(Metrics)}


def figure_names(measured: Iterable[Metrics]) -> list[str]:
    """Returns the names of any figures that the rules added to these, and then the built-in ones."""
    own = (name for each in measured for name in each.__struct_fields__ if name not in FIGURES)
    return [*dict.fromkeys(own), *FIGURES]


def figure_title(name: str, *, unit: bool = True) -> str:
    """Returns a figure's name as a label, with its unit if `unit` is set."""
    return title(name) + (f", {_unit_of(name)}" if unit and _unit_of(name) else "")


def figure_text(name: str, value: float | None, *, signed: bool = False, unit: bool = True) -> str:
    """Returns a figure's value, rounded to suit its unit."""
    if value is None:
        return "none"
    own = _unit_of(name)
    if name not in FIGURES:
        return f"{value:{'+' if signed else ''}.4g}"
    places = {"": 0, "dB": 1}.get(own, 3 if name == "foot_slide" else 2)
    return f"{value:{'+' if signed else ''}.{places}f} {own if unit else ''}".rstrip()


def _unit_of(name: str) -> str:
    """Returns a figure's unit. The rules' own figures have none."""
    return FIGURES[name].unit if name in FIGURES else ""


def warnings_of(replay: Replay) -> tuple[str, ...]:
    """Returns a replay's warnings, led by where and why it left its recorded path, if it did."""
    return (replay.off_path.message, *replay.warnings) if replay.off_path else replay.warnings


def bounds_text(limit: Limit) -> str:
    """Returns a limit's range in words, such as "at most 2 m"."""
    if limit.min is None or limit.max is None:
        text = f"at most {limit.max:g}" if limit.min is None else f"at least {limit.min:g}"
    else:
        text = f"from {limit.min:g} to {limit.max:g}"
    return f"{text} {_unit_of(limit.figure)}".rstrip()


def change_text(
    before: Document, change: Change, *, brief: bool = False, defaults: Mapping[str, object] | None = None
) -> str:
    """Returns a change to the document in words. If `brief`, it has its slider's label and not its path.

    `defaults` are those of the rules' settings, which the document does not hold.
    """
    name = ".".join(map(str, change.path))
    if change.path[0] == "rules" and len(change.path) == 2:
        key, usual = str(change.path[1]), defaults or {}
        values = (before.rules.get(key, usual.get(key)), usual.get(key) if change.removed else change.value)
        was, now = ("its default" if each is None else value_text(each) for each in values)
        return f"{title(key) if brief else name} from {was} to {now}"
    if brief:
        name = title(next(key for key in reversed(change.path) if isinstance(key, str)))
        if change.path[0] == "entities" and change.path[1:]:
            id = str(change.path[1])
            label = before.scene[id].label if id in before.scene else id
            name = f"{label}: {name}" if change.path[2:] else label
    if change.removed or change.added_at is not None:
        return f"{name} {'removed' if change.removed else 'added'}"
    try:
        old = get_value(before, change.path)
    except CinderError:
        old = None
    if isinstance(old, float) and isinstance(change.value, float):
        return f"{name} from {old:.4g} to {change.value:.4g}"
    return f"{name} from {old} to {change.value}" if isinstance(old, int | str) else f"{name} changed"
