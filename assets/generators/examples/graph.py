"""The default character's animator."""

import math

from cinder.anim import (
    AnimatorGraph,
    Blend1D,
    Blend2D,
    Condition,
    Event,
    Layer,
    Leaf,
    Parameter,
    State,
    Transition,
)

FOOTSTEPS = (Event("footstep", 0.0), Event("footstep", 0.5))
WALK_SPEED = 1.5
# Degrees from straight ahead, with {} for the side.
STRAFES = {
    "WalkForward{}": 45,
    "Strafe{}Forward": 67.5,
    "Strafe{}": 90,
    "Strafe{}Back": 112.5,
    "WalkBack{}": 135,
}


def gaits(*clips: tuple[str, float]) -> Blend1D:
    return Blend1D("speed", tuple(Leaf(clip, speed, threshold=speed) for clip, speed in clips))


def strafes() -> Blend2D:
    def walk(clip: str, degrees: float) -> Leaf:
        bearing = math.radians(degrees)
        right, ahead = (round(WALK_SPEED * part(bearing), 4) + 0.0 for part in (math.sin, math.cos))
        return Leaf(clip, WALK_SPEED, point=(right, ahead))

    around = (
        walk(clip.format(side), sign * degrees)
        for side, sign in (("Left", -1), ("Right", 1))
        for clip, degrees in STRAFES.items()
    )
    return Blend2D(
        "right_speed", "forward_speed", (Leaf("Idle"), walk("Walk", 0), walk("WalkBack", 180), *around)
    )


def on(parameter: str) -> Condition:
    return Condition(parameter, equals=True)


def off(parameter: str) -> Condition:
    return Condition(parameter, equals=False)


def go(
    source: str | None, target: str, duration: float, *conditions: Condition, after: float = 0
) -> Transition:
    return Transition(
        source=source, target=target, conditions=conditions, duration=duration, exit_phase=after
    )


def upper_body() -> Layer:
    return Layer(
        name="Upper body",
        # The left arm goes on swinging with the legs.
        mask=("UpperChest",),
        exclude=("LeftShoulder",),
        states=(State("arms free"), State("wave", Leaf("Wave"), loop=False)),
        transitions=(
            go("arms free", "wave", 0.2, on("wave"), off("root_motion")),
            go("wave", "arms free", 0.1, on("root_motion")),
            go("wave", "arms free", 0.25, after=0.85),
        ),
    )


def animator() -> AnimatorGraph:
    moving, falling = Condition("speed", above=0.8), Condition("air_time", above=0.1)
    upright = gaits(("Idle", 0), ("Walk", WALK_SPEED), ("Run", 4), ("Sprint", 6.5))
    crouching = gaits(("CrouchIdle", 0), ("CrouchWalk", 1.2))
    standing = ("move", "strafe", "land")
    landings = [
        transition
        for airborne in ("jump", "fall")
        for transition in (
            go(airborne, "crouch", 0.12, on("grounded"), on("crouched")),
            go(airborne, "move", 0.12, on("grounded"), moving),
            go(airborne, "land", 0.05, on("grounded")),
        )
    ]
    return AnimatorGraph(
        parameters=(
            *(Parameter(name) for name in ("speed", "right_speed", "forward_speed", "air_time")),
            *(Parameter(name, kind="bool") for name in ("grounded", "crouched", "strafing", "root_motion")),
            Parameter("jumped", kind="bool"),
            *(Parameter(name, kind="trigger", expires=0.2) for name in ("dodge", "wave")),
        ),
        states=(
            State("move", upright, match_ground_speed="speed", events=FOOTSTEPS),
            State("strafe", strafes(), match_ground_speed="speed", events=FOOTSTEPS),
            State("crouch", crouching, match_ground_speed="speed", events=FOOTSTEPS),
            State("jump", Leaf("Jump"), loop=False),
            State("fall", Leaf("Fall")),
            State("land", Leaf("Land"), loop=False),
            State("dodge", Leaf("Dodge"), loop=False, root_motion=True, events=(Event("footstep", 0.7),)),
        ),
        transitions=(
            go(None, "jump", 0.08, on("jumped")),
            *landings,
            go("jump", "fall", 0.15, after=1),
            *(go(state, "fall", 0.2, falling) for state in (*standing, "crouch")),
            *(go(state, "dodge", 0.05, on("dodge"), on("grounded")) for state in standing),
            *(go(state, "crouch", 0.18, on("crouched")) for state in ("move", "strafe")),
            go("crouch", "move", 0.22, off("crouched")),
            go("move", "strafe", 0.2, on("strafing")),
            go("strafe", "move", 0.2, off("strafing")),
            go("land", "crouch", 0.12, on("crouched")),
            go("land", "move", 0.15, moving),
            go("land", "move", 0.15, after=0.85),
            # It finishes turning over before it falls.
            go("dodge", "fall", 0.2, falling, after=0.65),
            go("dodge", "move", 0.15, after=0.9),
        ),
        layers=(upper_body(),),
    )
