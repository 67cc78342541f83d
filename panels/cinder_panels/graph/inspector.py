"""The settings of whatever is selected: a state, a transition, or else the layer."""

from functools import partial

from imgui_bundle import imgui
from msgspec.structs import replace

from cinder import printable
from cinder.anim import Condition, Parameter
from cinder_panels import widgets
from cinder_panels.graph import actions, edits, forms, reasons
from cinder_panels.graph.context import GRAPH, GraphContext
from cinder_panels.state.document import KeyPath
from cinder_panels.state.move_lists import state_ids
from cinder_panels.text.times import frames
from cinder_panels.widgets import controls, fields, theme


def draw(context: GraphContext) -> None:
    """Draws the settings of the selected transition or state, or else of the layer."""
    if context.transition is not None:
        _transition(context, context.transition)
    elif context.state is not None:
        _state(context, context.state)
    elif context.states:
        _several_states(context)
    elif context.layer_index:
        _layer(context)
    else:
        widgets.note("Click a state or an arrow to edit it, and double-click a state to open its tree.")
        widgets.note(
            "Drag a state's dot onto another to connect them. Double-click empty space for a new state."
        )
        widgets.note("Drag a box or Ctrl+click to select several, and right-click for a menu.")
        widgets.note("Drag with the right or middle button to pan, and scroll to zoom.")
        controls.heading("Root motion")
        forms.pick_row(context, (*GRAPH, "root_bone"), _bones(context), "Root bone", "Automatic")
        imgui.spacing()
        tip = "Delete every state, transition, layer and parameter. Ctrl+Z brings them back."
        if widgets.button("Delete the whole graph", "delete graph", color=theme.RED, tip=tip):
            context.change("Delete the whole graph", edits.emptied)


def _several_states(context: GraphContext) -> None:
    imgui.text_unformatted(f"{len(context.states)} states are selected")
    widgets.note(
        ", ".join(printable(context.layer.states[index].id) for index in sorted(context.states)[:30])
    )
    for command in actions.edit_commands(context):
        if command.text in ("Copy", "Duplicate", "Delete"):
            if command.text != "Copy":
                controls.wrap_for(command.text)
            if widgets.button(command.text, f"states {command.text}", tip=command.shortcut):
                command.action()


def _bones(context: GraphContext) -> list[str]:
    return list(dict.fromkeys(filter(None, context.animator.rig.skeleton.names)))


def _state(context: GraphContext, index: int) -> None:
    state, path = context.layer.states[index], (*context.path, "states", index)
    width = controls.room() - controls.square()
    if name := forms.unique_name(context, "state name", state.id, state_ids(context.graph), width):
        context.change_layer("Rename a state", lambda layer: edits.state_renamed(layer, index, name))
    imgui.same_line()
    if controls.icon(controls.TRASH, "delete state", "Delete this state and its transitions."):
        actions.delete_states(context)
    forms.complaints(context, path, deep=False)
    if context.opened is None:
        forms.complaints(context, (*path, "tree"))
        if widgets.button("Open", "open state", tip="Edit its clip or blend tree, and its events."):
            context.later(lambda: context.open(index))
        imgui.same_line()
    if widgets.button("Preview", "preview state", tip="Play it in the Preview panel, apart from the game."):
        context.play(state.id)
    if index:
        controls.wrap_for("Set as default")
        if widgets.button(
            "Set as default", "start here", tip="Make this the state that its layer starts in."
        ):
            actions.make_default(context, index)
    fields.row(context.doc, (*path, "loop"))
    fields.row(context.doc, (*path, "speed"), "Playback rate")
    forms.pick_row(context, (*path, "match_ground_speed"), context.floats, "Speed matching", "Off")
    fields.row(context.doc, (*path, "root_motion"))
    if state.root_motion:
        fields.row(context.doc, (*path, "root_yaw"), "Root rotation")
        fields.row(context.doc, (*path, "keep_sway"), "Keep hip sway")
        if any(leaf.in_place for leaf in state.leaves()):
            widgets.note("Clips that are set to In place give no root motion.", theme.AMBER)
    if state.is_matched or not (state.loop or state.root_motion or context.layer_index):
        fields.row(context.doc, (*path, "match_distance"), "Distance matching")
        fields.row(context.doc, (*path, "warp_turn"), "Turn warping")
    controls.heading("Transitions, in the order tried")
    ways = reasons.in_order(context, state.id)
    is_current = bool(context.stack) and context.stack[-1].state == state.id
    for number in ways:
        transition = context.layer.transitions[number]
        text = f"{controls.ARROW} {printable(transition.target)}"
        text += " (from Any state)" * (transition.source is None)
        if widgets.button(text, f"way out {number}", width=controls.room(), align=0):
            context.later(partial(context.select, transition=number))
        if is_current:
            widgets.note(
                f"Not now: {why}"
                if (why := reasons.obstacle(context, transition))
                else "Its conditions are met"
            )
    if not ways:
        widgets.note("None yet. Drag the dot on this state onto another.")


def _verdict(check: reasons.Check) -> None:
    widgets.note(
        f"{controls.YES if check.holds else controls.NO} {check.text}",
        theme.GREEN if check.holds else theme.RED,
    )


def _transition(context: GraphContext, index: int) -> None:
    transition, path = context.layer.transitions[index], (*context.path, "transitions", index)
    states = [state.id for state in context.layer.states]
    width = (controls.room() - controls.square() - widgets.em(1.7)) / 2
    forms.pick(context, (*path, "source"), states, width, "Change a transition's source", none="Any state")
    imgui.same_line()
    widgets.colored(controls.ARROW, theme.DIM)
    imgui.same_line()
    forms.pick(context, (*path, "target"), states, width, "Change a transition's target")
    imgui.same_line()
    if controls.icon(controls.TRASH, "delete transition", "Delete this transition."):
        actions.delete_selection(context)
    for end in ("source", "target"):
        forms.complaints(context, (*path, end))
    for check in reasons.source_checks(context, transition):
        _verdict(check)
    order = reasons.in_order(context, context.stack[-1].state) if context.stack else []
    if index in order and order[0] != index:
        rivals = (printable(context.layer.transitions[each].target) for each in order[: order.index(index)])
        widgets.note(f"Transitions that are tried before it lead to: {', '.join(rivals)}.")

    controls.heading("Conditions")
    for number, condition in enumerate(transition.conditions):
        _condition(context, (*path, "conditions"), transition.conditions, number)
        _verdict(reasons.condition_check(context, condition))
        forms.complaints(context, (*path, "conditions", number))
    parameters = context.graph.parameters
    picked = controls.choice(
        "add condition", "Add a condition", [each.name for each in parameters], controls.room()
    )
    if picked is not None:
        context.set(path, edits.with_condition(transition, parameters[picked]), "Add a condition")
    forms.complaints(context, (*path, "mute"))
    fields.row(context.doc, (*path, "mute"))
    controls.heading("Blend")
    fields.row(context.doc, (*path, "duration"), aside=frames(transition.duration))
    fields.row(context.doc, (*path, "exit_phase"), "Exit time")
    fields.row(context.doc, (*path, "start_phase"), "Start offset")
    for key in ("inertial", "priority"):
        fields.row(context.doc, (*path, key))


def _condition(
    context: GraphContext, siblings: KeyPath, conditions: tuple[Condition, ...], index: int
) -> None:
    condition, path = conditions[index], (*siblings, index)
    name, parameters = fields.mark_name(path), context.graph.parameters
    parameter = reasons.parameter_named(context, condition.parameter) or Parameter(condition.parameter)
    gap, room = imgui.get_style().item_spacing.x, controls.room() - controls.square()
    color = forms.color_of(context.problems_under((*path, "parameter")), theme.TEXT)
    picked = controls.choice(
        f"{name}.parameter", condition.parameter, [p.name for p in parameters], room * 0.55, color
    )
    if picked is not None:
        new = parameters[picked]
        kept = replace(condition, parameter=new.name)
        context.set(
            path, kept if new.kind == parameter.kind else edits.condition_on(new), "Change a condition"
        )

    low, high = condition.limits(parameter)
    bounds = [key for key in ("above", "below") if getattr(condition, key) is not None]
    if parameter.kind == "float":
        level = getattr(condition, bounds[0]) if bounds else 0.5
        tests = {
            "above": Condition(parameter.name, above=level),
            "below": Condition(parameter.name, below=level),
            "between": Condition(parameter.name, above=level, below=level + 1),
        }
        current = "between" if len(bounds) == 2 else bounds[0] if bounds else "any"
    else:
        tests = {"on": Condition(parameter.name), "off": Condition(parameter.name, equals=False)}
        current, bounds = "on" if low < 1 < high else "off", []
    imgui.same_line()
    picked = controls.choice(f"{name}.test", current, list(tests), room * 0.45 - gap)
    if picked is not None and list(tests)[picked] != current:
        context.set(path, list(tests.values())[picked], "Change a condition")
    imgui.same_line()
    if controls.icon(controls.NO, f"delete {name}", "Remove this condition."):
        context.set(siblings, edits.without(conditions, index), "Remove a condition")
    for number, key in enumerate(bounds):
        if number:
            imgui.same_line()
        form = f"{key} %.4g" if bounds[1:] else "%.4g"
        forms.number(context, (*path, key), (room + gap) / len(bounds) - gap, "Condition's limit", form)


def _layer(context: GraphContext) -> None:
    layer, path, index = context.layer, context.path, context.layer_index
    taken = [each.name for each in context.graph.all_layers]
    if name := forms.unique_name(
        context, "layer name", layer.name, taken, controls.room() - controls.square()
    ):
        context.set((*path, "name"), name, "Rename a layer")
    imgui.same_line()
    if controls.icon(controls.TRASH, "delete layer", "Delete this layer and its states."):
        context.set((*GRAPH, "layers"), edits.without(context.graph.layers, index - 1), "Delete a layer")
        context.later(lambda: context.show_layer(0))
    forms.pick_row(context, (*path, "mode"), ["override", "additive"], "Blending")
    if layer.mode == "additive":
        forms.pick_row(context, (*path, "reference"), ["first_frame", "rest"], "Reference pose")
    fields.row(context.doc, (*path, "weight"))
    forms.pick_row(context, (*path, "weight_parameter"), context.floats, "Weight parameter", "None")
