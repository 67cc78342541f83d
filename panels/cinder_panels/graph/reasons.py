"""Puts into words why a transition fires or waits."""

from msgspec import Struct

from cinder import printable
from cinder.anim import Condition, Parameter, StateChange, Transition
from cinder_panels.graph.context import GraphContext


class Check(Struct, frozen=True):
    """One requirement of a transition: whether it holds, and why in words."""

    holds: bool
    text: str


def parameter_named(context: GraphContext, name: str) -> Parameter | None:
    """Returns the graph's parameter of that name, if it has one."""
    return next((each for each in context.graph.parameters if each.name == name), None)


def value_text(parameter: Parameter | None, value: float) -> str:
    """Returns a parameter's value in the words that suit its kind."""
    if parameter is None or parameter.kind == "float":
        return f"{value:.2f}"
    return ("on" if value else "off") if parameter.kind == "bool" else "set" if value else "not set"


def condition_check(context: GraphContext, condition: Condition) -> Check:
    """Returns whether a condition holds now."""
    parameter, name = parameter_named(context, condition.parameter), printable(condition.parameter)
    if parameter is None:
        return Check(False, f"{name} does not exist")
    value = context.status.parameters.get(parameter.name, parameter.default)
    low, high = condition.limits(parameter)
    text = f"{name} is {value_text(parameter, value)}"
    if parameter.kind == "float" and not low < value < high:
        text += f", not above {low:g}" if value <= low else f", not below {high:g}"
    return Check(low < value < high, text)


def source_checks(context: GraphContext, transition: Transition) -> list[Check]:
    """Returns whether a transition's source is playing, and has reached its exit phase."""
    if transition.mute:
        return [Check(False, "it is muted")]
    target = next((state for state in context.layer.states if state.id == transition.target), None)
    if target and target.is_matched and not context.graph.planting.matching:
        return [Check(False, "Start and stop clips is off, on the Fit panel's Feet page")]
    if not context.stack:
        return [Check(False, "its layer is not playing yet")]
    now = context.stack[-1]
    name = printable(now.state)
    if transition.source is None:
        holds = now.state != transition.target
        checks = [Check(holds, f'"{name}" is playing' + ("" if holds else " already"))]
    else:
        holds = now.state == transition.source
        checks = [
            Check(
                holds, f'"{name}" is playing' + ("" if holds else f', not "{printable(transition.source)}"')
            )
        ]
    if transition.exit_phase and holds:
        reached = now.phase >= transition.exit_phase
        side = "past" if reached else "short of"
        text = f"it is at {now.phase:.2f}, {side} the exit time {transition.exit_phase:.2f}"
        checks.append(Check(reached, text))
    return checks


def obstacle(context: GraphContext, transition: Transition) -> str | None:
    """Returns the first reason that a transition cannot fire now, or None if it can."""
    checks = [condition_check(context, each) for each in transition.conditions]
    source = source_checks(context, transition)
    return next((check.text for check in [source[0], *checks, *source[1:]] if not check.holds), None)


def in_order(context: GraphContext, state: str | None) -> list[int]:
    """Returns the indices of the transitions that can leave a state, in the order that they are tried."""
    transitions = context.layer.transitions
    leaving = (
        i for i, t in enumerate(transitions) if t.source == state or (t.source is None and t.target != state)
    )
    return sorted(leaving, key=lambda index: -transitions[index].priority)


def cause(context: GraphContext, change: StateChange) -> str:
    """Returns why a change of state happened, in words."""
    if change.played:
        return "started by a move, by code or by the preview"
    parts = [
        f"{printable(name)} {value_text(parameter_named(context, name), value)}"
        for name, value in change.values.items()
    ]
    if change.exit_phase:
        parts.append(f"exit time {change.exit_phase:.2f} reached")
    return ", ".join(parts) or "no conditions"
