"""Builds the states and transitions that play a character's starts, stops, pivots and turns in place."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from cinder.anim import Condition, Event, Leaf, Parameter, State, Transition
from cinder.anim._internal import footfall_phases
from cinder.fit._starts_and_stops import LEAST_PIVOT, is_same_pace
from cinder.fit._transitions import go, on
from cinder.project import MatchedClip

# How far a clip is stretched: to these multiples of its own speed, and by this many degrees either way.
_SLOWEST, _FASTEST, _WIDEST_WARP = 0.55, 1.8, 60.0
_LEAST_TURN = 45.0
_STILL = 0.3  # m/s
MATCHING_PARAMETERS = (
    Parameter("wanted_speed"),
    Parameter("angle_to_turn"),
    Parameter("starting", kind="bool"),
)


def matched_states(
    clips: Sequence[MatchedClip], gaits: Sequence[State], falling: Condition
) -> tuple[list[State], list[Transition]]:
    """A state for each clip. Each is chosen for the speeds and angles to which it is the nearest."""
    states, transitions = list[State](), list[Transition]()
    for clip in clips:
        fellows = [each for each in clips if each.kind == clip.kind]
        state = _state(clip, _id(clip, fellows))
        states.append(state)
        transitions += _ways_in(clip, state.id, fellows, [gait.id for gait in gaits])
        transitions += _ways_out(clip, state.id, gaits[0], falling)
    return states, transitions


def _id(clip: MatchedClip, fellows: Sequence[MatchedClip]) -> str:
    words: list[str] = [clip.kind]
    if not all(is_same_pace(each.speed, clip.speed) for each in fellows):
        words.append(f"{clip.speed:.1f} m/s")
    if clip.turn_degrees:
        words.append(f"{'left' if clip.turn_degrees > 0 else 'right'} {abs(clip.turn_degrees):.0f}")
    return " ".join(words)


def _state(clip: MatchedClip, id: str) -> State:
    return State(
        id,
        Leaf(clip.clip),
        loop=False,
        events=tuple(Event("footstep", plant.down) for plant in clip.plants if plant.down),
        match_distance=clip.kind != "turn",
        warp_turn=bool(clip.turn_degrees),
    )


def _nearest(own: float, others: Sequence[float], low: float, high: float) -> tuple[float, float]:
    """The part of a range that is nearer to one value than to the others."""
    low = max([low, *((own + other) / 2 for other in others if other < own)])
    high = min([high, *((own + other) / 2 for other in others if other > own)])
    return round(low, 2), round(high, 2)


def _ways_in(
    clip: MatchedClip, id: str, fellows: Sequence[MatchedClip], gaits: Sequence[str]
) -> Iterator[Transition]:
    own = clip.turn_degrees
    paces = [each.speed for each in fellows if not is_same_pace(each.speed, clip.speed)]
    speeds = _nearest(clip.speed, paces, _SLOWEST * clip.speed, _FASTEST * clip.speed)
    turns = [each.turn_degrees for each in fellows if is_same_pace(each.speed, clip.speed)]
    low, high = _nearest(own, turns, own - _WIDEST_WARP, own + _WIDEST_WARP)
    if own:
        least = LEAST_PIVOT if clip.kind == "pivot" else _LEAST_TURN
        low, high = (max(low, least), high) if own > 0 else (low, min(high, -least))
    angle = Condition("angle_to_turn", low, high)
    conditions = {
        "start": (on("starting"), Condition("wanted_speed", *speeds), angle),
        "stop": (Condition("wanted_speed", below=0.05), Condition("speed", *speeds)),
        "pivot": (Condition("wanted_speed", above=_STILL), Condition("speed", *speeds), angle),
        "turn": (Condition("wanted_speed", below=_STILL), Condition("speed", below=_STILL), angle),
    }[clip.kind]
    for source in ("move", "strafe") if clip.kind == "turn" else gaits:
        yield replace(go(source, id, 0.2, on("grounded"), *conditions), inertial=True)


def _ways_out(clip: MatchedClip, id: str, move: State, falling: Condition) -> Iterator[Transition]:
    yield go(id, "fall", 0.2, falling)
    yield go(id, "dodge", 0.05, on("dodge"), on("grounded"))
    yield go(id, "crouch", 0.18, on("crouched"))
    if clip.kind != "turn":
        yield go(id, "strafe", 0.2, on("strafing"))
    if clip.kind in ("stop", "turn"):
        yield replace(go(id, "move", 0.2, Condition("wanted_speed", above=_STILL)), inertial=True)
        yield go(id, "move", 0.25, after=0.9)
        return
    slowed = Condition("wanted_speed", below=round(0.9 * _SLOWEST * clip.speed, 2))
    yield replace(go(id, "move", 0.2, slowed), inertial=True)
    # Along a wall it may never get up to speed, and would play in slow motion.
    held_up = Condition("speed", below=round(0.2 * clip.speed, 2))
    yield go(id, "move", 0.25, held_up, after=0.4 if clip.kind == "start" else 0.7)
    # It hands over as a foot lands, to the gait's landing of the same foot.
    landings, footfalls = [each for each in clip.plants if 0.5 < each.down < 0.95], footfall_phases(move)
    if landings and footfalls:
        last = landings[-1]
        yield replace(go(id, "move", 0.2, after=last.down, at=footfalls[last.foot == "right"]), inertial=True)
    else:
        yield go(id, "move", 0.2, after=0.9)
