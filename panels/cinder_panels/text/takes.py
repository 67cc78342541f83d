"""A take's figures, limits and changes in words, for the panels and the command line alike."""

from collections.abc import Iterable, Mapping

from cinder import CinderError
from cinder.project import Document, FieldInfo, Limit, describe_fields, get_value
from cinder.takes import Change, Metrics, Replay
from cinder_panels.text.rules import value_text
from cinder_panels.text.settings import title

FIGURES = {field.name: field for field in describe_fields(Metrics)}
MIX_FIGURES = ("impacts_played", "impacts_dropped", "peak_level")
"""The figures that a quick replay does not have."""


def figures_of(measured: Iterable[Metrics]) -> dict[str, FieldInfo]:
    """Returns each figure's help and unit by its name: first those of moves and rules, then the built-in."""
    fields = (field for each in measured for field in describe_fields(type(each)))
    return {field.name: field for field in fields if field.name not in FIGURES} | FIGURES


def figure_info(name: str, measured: Metrics) -> FieldInfo:
    """Returns a figure's help and unit, be it a take's or one jump's, start's, stop's or turn's."""
    if name in (figures := figures_of([measured])):
        return figures[name]
    episode, _, figure = name.partition(".")
    unit = {"speed": "m/s", "time": "s", "time_to_apex": "s"}.get(figure, "m")
    return FieldInfo(name, None, f"The {figure.replace('_', ' ')} of {episode}", unit, "", None, None)


def move_figure_names(id: str) -> list[str]:
    """Returns the names that a move's figures may have."""
    return [f"{id}_{ending}" for ending in ("count", "height", "distance", "hits")]


def figure_title(figure: FieldInfo) -> str:
    """Returns a figure's name as a label, with its unit."""
    return title(figure.name) + (f", {figure.unit}" if figure.unit else "")


def figure_text(figure: FieldInfo, value: float | None, *, signed: bool = False, unit: bool = True) -> str:
    """Returns a figure's value, rounded to suit its unit."""
    if value is None:
        return "none"
    if figure.name not in FIGURES and not figure.unit:
        return f"{value:{'+' if signed else ''}.4g}"
    places = {"": 0, "dB": 1}.get(figure.unit, 3 if figure.name.startswith("foot_") else 2)
    return f"{value:{'+' if signed else ''}.{places}f} {figure.unit if unit else ''}".rstrip()


def warnings_of(replay: Replay) -> tuple[str, ...]:
    """Returns a replay's warnings, led by where and why it left its recorded path, if it did."""
    return (replay.off_path.message, *replay.warnings) if replay.off_path else replay.warnings


def bounds_text(limit: Limit, figure: FieldInfo) -> str:
    """Returns a limit's range in words, such as "at most 2 m"."""
    if limit.min is None or limit.max is None:
        text = f"at most {limit.max:g}" if limit.min is None else f"at least {limit.min:g}"
    else:
        text = f"from {limit.min:g} to {limit.max:g}"
    return f"{text} {figure.unit}".rstrip()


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
        elif change.path[:2] == ("player", "moves") and change.path[2:]:
            name = title(str(change.path[2])) + (f" {name.lower()}" if change.path[3:] else "")
    if change.removed or change.added_at is not None:
        return f"{name} {'removed' if change.removed else 'added'}"
    try:
        old = get_value(before, change.path)
    except CinderError:
        old = None
    if isinstance(old, float) and isinstance(change.value, float):
        return f"{name} from {old:.4g} to {change.value:.4g}"
    return f"{name} from {old} to {change.value}" if isinstance(old, int | str) else f"{name} changed"
