"""Builds the player's animator graph from a fit."""

import math
from collections.abc import Mapping
from itertools import pairwise

from msgspec.structs import replace

from cinder.anim import (
    AnimatorGraph,
    Blend1D,
    Blend2D,
    Condition,
    Event,
    Layer,
    Leaf,
    Parameter,
    Planting,
    State,
    Transition,
)
from cinder.anim._internal import footfall_phases
from cinder.fit._matched_states import MATCHING_PARAMETERS, matched_states
from cinder.fit._names import UPRIGHT
from cinder.fit._transitions import go, off, on
from cinder.project import Fit, FittedClip
from cinder.project._internal import BodyType

# Two gaits whose speeds differ by more than _WIDE_GAP times blend badly. Each then plays alone some way
# toward the other, faster or slower than authored, so that the blend between them is short.
_WIDE_GAP, _HURRIED, _SLOWED = 3.0, 1.5, 0.55
_SLOWEST, _QUICK_CHANGE = 0.35, 1.04
_MANY_LEGS = ("quadruped", "many_legged")
ClipsByRole = Mapping[str, FittedClip]


def pace_of(clip: FittedClip) -> float:
    """The ground speed, in m/s, at which a gait plays unblended."""
    return clip.pace or clip.speed


def _leaf(clip: FittedClip, threshold: float | None = None) -> Leaf:
    threshold = pace_of(clip) if threshold is None else round(threshold, 2)
    return Leaf(clip.clip, clip.speed, plants=clip.plants, in_place=clip.travels, threshold=threshold)


def _standing(still: FittedClip | None, gaits: list[FittedClip]) -> Leaf | None:
    if still or not gaits:
        return _leaf(still) if still else None
    return Leaf(gaits[0].clip, hold=gaits[0].still_at, in_place=gaits[0].travels)


def _blends_with(idle: FittedClip | None, gait: FittedClip) -> bool:
    """Whether a gait blends well with the idle. An idle with one foot ahead makes the blend limp."""
    return gait.role in ("walk", "crouch_walk") and idle is not None and not idle.staggered


def _locomotion(id: str, idle: FittedClip | None, gaits: list[FittedClip], body: BodyType) -> State:
    still = _standing(idle, gaits)
    leaves = [still] if still else []
    for slower, gait in zip([None, *gaits], gaits, strict=False):
        low, high = pace_of(slower) if slower else 0, pace_of(gait)
        if slower and high > _WIDE_GAP * low:
            leaves += [_leaf(slower, low * _HURRIED), _leaf(gait, high * _SLOWED)]
        elif not slower and body != "legless" and (body in _MANY_LEGS or not _blends_with(idle, gait)):
            leaves.append(_leaf(gait, high * _SLOWEST))
        leaves.append(_leaf(gait))
    if not gaits:
        return State(id, still)
    state = _stepping(id, Blend1D("speed", tuple(leaves)))
    return replace(state, events=()) if body == "legless" else state


def _faster_gaits(gaits: list[FittedClip]) -> tuple[list[State], list[Transition]]:
    """A state for each gait after the first, and the changes between them.

    A walk and a gallop put their feet down in different orders, so no steady speed may blend the two.
    """
    states, changes = [_stepping(gait.role, _leaf(gait, 0)) for gait in gaits[1:]], []
    ids = ["move", *(state.id for state in states)]
    for (slower, faster), (low, high) in zip(pairwise(ids), pairwise(map(pace_of, gaits)), strict=False):
        change = math.sqrt(low * high)
        changes += [
            go(slower, faster, 0.25, Condition("speed", above=round(change * _QUICK_CHANGE, 2))),
            go(faster, slower, 0.25, Condition("speed", below=round(change / _QUICK_CHANGE, 2))),
        ]
    return states, changes


def _stepping(id: str, tree: Leaf | Blend1D | Blend2D) -> State:
    steps = tuple(
        Event("footstep", round(phase, 3)) for phase in footfall_phases(State(id, tree)) or (0.0, 0.5)
    )
    return State(id, tree, match_ground_speed="speed", events=steps)


def _strafing(still: Leaf | None, gaits: list[FittedClip]) -> State:
    def placed(clip: FittedClip) -> Leaf:
        bearing = math.radians(clip.bearing_degrees)
        right, ahead = (round(clip.speed * part(bearing), 3) + 0.0 for part in (math.sin, math.cos))
        return replace(_leaf(clip), threshold=0.0, point=(right, ahead))

    leaves = (*([still] if still else []), *map(placed, gaits))
    return _stepping("strafe", Blend2D("right_speed", "forward_speed", leaves))


def _waving(clip: FittedClip, spine: str | int) -> Layer:
    return Layer(
        name="Upper body",
        mask=(spine,),
        states=(State("arms free"), State("wave", _leaf(clip), loop=False)),
        transitions=(
            go("arms free", "wave", 0.2, on("wave"), off("root_motion")),
            go("wave", "arms free", 0.1, on("root_motion")),
            go("wave", "arms free", 0.25, after=0.85),
        ),
    )


def _aerial(by_role: ClipsByRole) -> tuple[list[State], float, float, float]:
    """The jump, fall and land states, and the phases of the jump's start, its end and the touchdown."""
    jump, fall, land = (by_role.get(role) for role in ("jump", "fall", "land"))
    leaves, landed = jump.airborne if jump else (0, 0)
    # A clip of a whole jump supplies its own fall and landing. Its wind-up is skipped, since the controller
    # leaves the ground at once.
    is_whole = jump is not None and leaves < landed < 1
    ends = leaves + 0.7 * (landed - leaves) if is_whole else 1.0
    states = [State("jump", _leaf(jump), loop=False)] if jump else []
    if fall or jump:
        states.append(
            State("fall", _leaf(fall) if fall else replace(_leaf(by_role["jump"]), hold=round(ends, 3)))
        )
    touches = landed if is_whole else 0.0
    if land:
        touches = land.airborne[1] if land.airborne[0] == 0 and land.airborne[1] < 0.7 else 0.0
    if states and (land or (is_whole and landed < 0.8)):
        states.append(State("land", _leaf(land or by_role["jump"]), loop=False))
    return states, 0.85 * leaves, ends, touches


def build_graph(fit: Fit, by_role: ClipsByRole, walk_speed: float) -> AnimatorGraph:
    by_speed = {pace_of(by_role[role]): by_role[role] for role in UPRIGHT if role in by_role}
    gaits = [by_speed[speed] for speed in sorted(by_speed)]
    faster, gait_changes = _faster_gaits(gaits if fit.body in _MANY_LEGS else [])
    states = [_locomotion("move", by_role.get("idle"), gaits[: len(gaits) - len(faster)], fit.body), *faster]
    if strafes := [clip for clip in fit.clips if clip.role == "strafe"]:
        states.append(_strafing(_standing(by_role.get("idle"), gaits), [*gaits[:1], *strafes]))
    creeps = [by_role["crouch_walk"]] if "crouch_walk" in by_role else []
    if creeps or "crouch_idle" in by_role:
        states.append(_locomotion("crouch", by_role.get("crouch_idle"), creeps, fit.body))
    aerial, takes_off, jump_ends, touches = _aerial(by_role)
    states += aerial
    if dodge := by_role.get("dodge"):
        thud = (Event("footstep", 0.7),)
        states.append(State("dodge", Leaf(dodge.clip), loop=False, root_motion=True, events=thud))

    moving, falling = (
        Condition("speed", above=round(min(0.8, 0.55 * walk_speed), 2)),
        Condition("air_time", above=0.1),
    )
    matched, matched_ways = matched_states(fit.matched_clips, [states[0], *faster], falling)
    states += matched
    ids = {None, *(state.id for state in states)}
    grounded, standing = on("grounded"), ("move", *(state.id for state in faster), "strafe", "land")
    landings = [
        transition
        for airborne in ("jump", "fall")
        for transition in (
            go(airborne, "crouch", 0.12, grounded, on("crouched")),
            go(airborne, "move", 0.12, grounded, *([moving] if "land" in ids else [])),
            go(airborne, "land", 0.05, grounded, at=touches),
        )
    ]
    transitions = (
        replace(go(None, "jump", 0.15, on("jumped"), at=takes_off), inertial=True),
        *landings,
        go("jump", "fall", 0.15, after=jump_ends),
        *(go(state, "fall", 0.2, falling) for state in (*standing, "crouch")),
        *(go(state, "dodge", 0.05, on("dodge"), grounded) for state in standing),
        *(go(state, "crouch", 0.18, on("crouched")) for state in ("move", "strafe")),
        go("crouch", "move", 0.22, off("crouched")),
        go("move", "strafe", 0.2, on("strafing")),
        go("strafe", "move", 0.2, off("strafing")),
        *matched_ways,
        *gait_changes,
        go("land", "crouch", 0.12, on("crouched")),
        go("land", "move", 0.15, moving),
        go("land", "move", 0.15, after=0.85),
        # A roll off a ledge finishes turning over before it becomes a fall.
        go("dodge", "fall", 0.2, falling, after=0.65),
        go("dodge", "move", 0.15, after=0.9),
    )
    return AnimatorGraph(
        parameters=(
            *(Parameter(name) for name in ("speed", "right_speed", "forward_speed", "air_time")),
            *(Parameter(name, kind="bool") for name in ("grounded", "crouched", "strafing", "root_motion")),
            Parameter("jumped", kind="bool"),
            *(MATCHING_PARAMETERS if matched else ()),
            *(Parameter(name, kind="trigger", expires=0.2) for name in ("dodge", "wave")),
        ),
        states=tuple(states),
        transitions=tuple(each for each in transitions if {each.source, each.target} <= ids),
        layers=(_waving(by_role["wave"], fit.spine),) if "wave" in by_role and fit.spine is not None else (),
        planting=Planting(left=fit.left, right=fit.right, more_legs=fit.more_legs),
    )
