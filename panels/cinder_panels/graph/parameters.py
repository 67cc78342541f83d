"""The list of parameters: their live values, their pins and their settings."""

from imgui_bundle import imgui

from cinder import CinderError
from cinder.anim import Parameter
from cinder.input import Control
from cinder_panels import widgets
from cinder_panels.graph import edits, forms, reasons
from cinder_panels.graph.context import GRAPH, GraphContext
from cinder_panels.state.connections import Connections
from cinder_panels.widgets import controls, fields, theme

_KINDS: tuple[edits.ParameterKind, ...] = ("float", "bool", "trigger")


def draw(context: GraphContext, connections: Connections) -> None:
    """Draws a row for each parameter, and the button that adds one."""
    room, gap = controls.room() - 2 * controls.square(), imgui.get_style().item_spacing.x
    controls.column_headings(
        ("Name", room * 0.62, "The game, an input action or your rules set a parameter by this name."),
        ("Value", room * 0.38 - gap, "Its value now. Change it to try another in the preview."),
        ("Pin", imgui.get_frame_height(), "A pinned value is held in the preview, and never in the game."),
    )
    for index, parameter in enumerate(context.graph.parameters):
        _row(context, index, parameter)
        if parameter.name in connections.unset_parameters:
            _offer_action(context, connections, parameter)
    if (picked := controls.choice("add parameter", "Add a parameter", _KINDS, controls.room())) is not None:
        context.change("Add a parameter", lambda graph: edits.with_new_parameter(graph, _KINDS[picked]))
    widgets.note(
        "Change a value to pin it in a preview. The game sets those such as speed and grounded, "
        "and an input action sets the parameter of its own name."
    )


def _row(context: GraphContext, index: int, parameter: Parameter) -> None:
    name, room = parameter.name, controls.room() - 2 * controls.square()
    taken = [each.name for each in context.graph.parameters]
    if new := forms.unique_name(context, f"parameter name {index}", name, taken, room * 0.62):
        context.change("Rename a parameter", lambda graph: edits.parameter_renamed(graph, index, new))
    imgui.same_line()
    pins = context.preview.pins
    value = pins.get(name, context.status.parameters.get(name, parameter.default))
    width, text = room * 0.38 - imgui.get_style().item_spacing.x, reasons.value_text(parameter, value)
    if parameter.kind == "float":
        if (
            pinned := controls.number_box(
                f"value {name}", value, width, "%.2f", "Drag to try a value in the preview."
            )
        ) is not None:
            context.pin(name, pinned)
    elif parameter.kind == "bool":
        if widgets.button(
            text, f"value {name}", on=bool(value), width=width, tip="Click to switch it in the preview."
        ):
            context.pin(name, not value)
    elif widgets.button(
        "Fire", f"value {name}", on=bool(value), width=width, tip="Set the trigger in the preview."
    ):
        context.preview.fire(name)
    imgui.same_line()
    if parameter.kind == "trigger":
        imgui.dummy((imgui.get_frame_height(), 0))
    elif controls.icon(
        controls.PIN, f"pin {name}", "Hold this value in a preview, apart from the game.", on=name in pins
    ):
        if name not in pins:
            context.pin(name, value)
        elif len(pins) == 1 and context.preview.held_layer is None:
            context.later(context.preview.stop)
        else:
            del pins[name]
    imgui.same_line()
    if controls.icon("\uf142", f"more {name}", "Change its type or default value, or delete it."):
        imgui.open_popup(f"parameter {index}")
    imgui.set_next_window_size((widgets.em(16), 0))
    if imgui.begin_popup(f"parameter {index}"):
        _settings(context, index, parameter)
        imgui.end_popup()
    forms.complaints(context, (*GRAPH, "parameters", index))


def _offer_action(context: GraphContext, connections: Connections, parameter: Parameter) -> None:
    """Draws the button that adds the input action which would set a parameter."""
    if parameter.name in context.doc.current.bindings:
        if widgets.button("Bind a key", f"bind {parameter.name}", on=True):
            connections.show_control(parameter.name)
        return
    try:
        control = Control(parameter.name, "axis" if parameter.kind == "float" else "action")
    except CinderError:
        widgets.note("An action's name has only letters, digits, dots, dashes and underscores.")
        return
    tip = "Add it to the Input panel, where you bind a key to it."
    if widgets.button(f"Add an input {control.kind}", f"add action {control.name}", on=True, tip=tip):
        bindings = context.doc.current.bindings.with_control(control)
        context.doc.edit(("bindings",), bindings, f"Add the {control.kind} {control.name}")
        connections.show_control(control.name)


def _settings(context: GraphContext, index: int, parameter: Parameter) -> None:
    path = (*GRAPH, "parameters", index)
    forms.pick_row(context, (*path, "kind"), _KINDS, "Type")
    if parameter.kind == "float":
        forms.number(
            context, (*path, "default"), fields.caption("Default", "Its value at the start"), "Default"
        )
    elif parameter.kind == "bool":
        width = fields.caption("Default", "Its value at the start")
        if widgets.button(reasons.value_text(parameter, parameter.default), "default", width=width):
            context.set((*path, "default"), not parameter.default, "Default")
    else:
        changed, expires = imgui.checkbox("Reset it if no transition uses it", parameter.expires is not None)
        if changed:
            context.set((*path, "expires"), 0.2 if expires else None, "Expiry")
        if parameter.expires is not None:
            fields.row(context.doc, (*path, "expires"), "After")
    if widgets.button("Delete", "delete parameter", color=theme.RED):
        context.set(path[:-1], edits.without(context.graph.parameters, index), "Delete a parameter")
        imgui.close_current_popup()
