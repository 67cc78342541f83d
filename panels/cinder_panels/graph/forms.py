"""Controls that edit one value of the graph, and show what is wrong with it."""

from collections.abc import Iterable, Sequence

from imgui_bundle import ImVec4

from cinder import printable
from cinder.anim import GraphProblem
from cinder.project import get_value
from cinder_panels import widgets
from cinder_panels.graph.context import GRAPH, GraphContext
from cinder_panels.state.document import KeyPath
from cinder_panels.widgets import controls, fields, theme

_NONE = "(none)"


def color_of(problems: Sequence[GraphProblem], otherwise: ImVec4) -> ImVec4:
    """Returns red if any of the problems is an error, amber if they are warnings, and else `otherwise`."""
    return theme.RED if any(each.is_error for each in problems) else theme.AMBER if problems else otherwise


def unique_name(
    context: GraphContext, name: str, value: str, taken: Iterable[str], width: float
) -> str | None:
    """Draws a text field, and returns a newly entered name unless it is taken."""
    entered = widgets.finished_text(name, value, width) or None
    if entered is not None and entered in taken:
        context.notices.tell(f'The name "{printable(entered)}" is taken; choose another.', is_error=True)
        return None
    return entered


def pick(
    context: GraphContext,
    path: KeyPath,
    options: Sequence[str],
    width: float,
    label: str,
    *,
    none: str | None = None,
) -> None:
    """Draws a dropdown that sets the name at `path`. `none` is the text for no name, if that is allowed."""
    value = get_value(context.doc.current, path)
    values = [*([None] if none else []), *options]
    shown = [each or none or _NONE for each in values]
    color = color_of(context.problems_under(path), theme.TEXT)
    current = f"node {value}" if isinstance(value, int) else value or none or _NONE
    index = controls.choice(fields.mark_name(path), current, shown, width, color)
    if index is not None:
        context.set(path, values[index], label)


def pick_row(
    context: GraphContext, path: KeyPath, options: Sequence[str], label: str, none: str | None = None
) -> None:
    """Draws `pick` as a labelled row, with any problems under it."""
    width = fields.caption(label, fields.field_info(context.doc, path).help)
    pick(context, path, options, width, label, none=none)
    complaints(context, path)


def number(
    context: GraphContext, path: KeyPath, width: float, label: str, form: str = "%.4g", low: float = -1e6
) -> None:
    """Draws a box that edits the number at `path`."""
    value = controls.number_box(
        f"number {fields.mark_name(path)}", get_value(context.doc.current, path), width, form, f"{label}."
    )
    if value is not None:
        context.doc.edit(path, max(value, low), label, gesture=path)


def complaints(context: GraphContext, path: KeyPath, *, deep: bool = True) -> None:
    """Draws the problems at a path, with a button for each suggested cure."""
    for problem in context.problems_under(path):
        place = (*GRAPH, *problem.place)
        if deep or place == path:
            message = f"{controls.WARNING} {problem.message[:1].upper()}{problem.message[1:]}"
            widgets.note(message, color_of([problem], theme.DIM))
            if cure := problem.suggestion:
                text = f'Use "{printable(cure)}"'
                if widgets.button(text, f"mend {fields.mark_name(place)}", on=True):
                    context.set(place, cure, text)
