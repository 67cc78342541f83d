"""Short ways to write the conditions and transitions of a fitted graph."""

from cinder.anim import Condition, Transition


def on(parameter: str) -> Condition:
    return Condition(parameter, equals=True)


def off(parameter: str) -> Condition:
    return Condition(parameter, equals=False)


def go(
    source: str | None, target: str, duration: float, *conditions: Condition, after: float = 0, at: float = 0
) -> Transition:
    return Transition(
        source=source,
        target=target,
        conditions=conditions,
        duration=duration,
        exit_phase=round(after, 3),
        start_phase=round(at, 3),
    )
