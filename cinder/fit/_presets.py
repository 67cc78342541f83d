"""The preset moves, as data. Each is a starting point, to be tuned in the project that it is added to."""

from collections.abc import Mapping

from cinder.physics import CharacterSettings
from cinder.project import HitVolume, Move, MoveWindow

_USUAL_HEIGHT = 1.8

# No window names another preset's move, since removing that one would leave the name dangling.
_ANY_TIME = (MoveWindow(),)

DESCRIPTIONS = {
    "double_jump": "A second jump in the air.",
    "dash": "A quick, level burst, on the ground or once in the air.",
    "wall_jump": "Slide down a wall, and kick away from it.",
    "mantle": "Grab a ledge and climb onto it.",
    "attack": "A combo of three blows that push things and stagger characters.",
    "slide": "Slide under low things from a run.",
    "glide": "Fall slowly and steer, for as long as the button is held.",
    "ground_pound": "Plunge from the air, and scatter whatever is near the landing.",
}

HOW_TO = {
    "double_jump": "Press {} again in the air.",
    "dash": "Press {} to dash.",
    "wall_jump": "Push against a wall in the air to slide down it, and press {} to kick away.",
    "mantle": "Hold {} and push toward a ledge to climb it.",
    "attack": "Press {} to strike, and again for the second and third blows.",
    "slide": "Press {} while running to slide.",
    "glide": "Hold {} while falling to glide.",
    "ground_pound": "Press {} in the air to plunge.",
}

SOUND_VOLUMES_DB = {
    "move_flip": -8.0,
    "move_whoosh": -6.0,
    "move_scrape": -10.0,
    "move_kick": -6.0,
    "move_grab": -6.0,
    "move_swing": -8.0,
    "move_hit": -3.0,
    "move_glide": -9.0,
    "move_pound": -2.0,
}


def preset_moves(character: CharacterSettings, hands: Mapping[str, str | int]) -> dict[str, tuple[Move, ...]]:
    """The moves of each preset, its namesake first, sized for a character.

    `hands` gives the bone with which each attack strikes, by the move's ID. One with none strikes ahead.
    """

    def sized(metres: float) -> float:
        return round(metres * float(character.height) / _USUAL_HEIGHT, 2)  # numpy rounds halves differently

    def paced(factor: float, most: float = 100) -> float:
        return round(min(factor * float(character.run_speed), most), 2)

    def blow(id: str, push: float, lift: float, stagger: float) -> HitVolume:
        ahead = (0.0, sized(0.8), -round(float(character.radius) + sized(0.35), 2))
        below = (0.0, -sized(0.35), -sized(0.1))  # so that it also reaches a crate on the ground
        return HitVolume(
            bone=hands.get(id),
            offset=below if id in hands else ahead,
            radius=sized(0.6),
            push=push,
            lift=lift,
            stagger=stagger,
            sound="move_hit",
        )

    def jab(id: str, during: tuple[str, ...]) -> Move:
        return Move(
            id=id,
            action="attack",
            buffer=0.25,
            priority=len(during),
            during=during,
            windup=0.12,
            duration=0.1,
            recovery=0.23,
            windows=(MoveWindow(start=0.28),),
            overlay=True,
            state=id,
            fade=0.06,
            sound="move_swing",
            # A light push leaves the target within reach of the next blow.
            hit=blow(id, push=min(sized(2.0), 2.0), lift=0.4, stagger=0.35),
        )

    return {
        "double_jump": (
            Move(
                id="double_jump",
                action="jump",
                buffer=0.15,
                when=("air",),
                uses=1,
                duration=0.5,
                ends="on_landing",
                windows=_ANY_TIME,
                height=1.1,
                steering=1.5,
                state="double_jump",
                fade=0.06,
                sound="move_flip",
            ),
        ),
        "dash": (
            Move(
                id="dash",
                action="dash",
                buffer=0.15,
                uses=1,
                cooldown=0.35,
                duration=0.25,
                windows=(MoveWindow(start=0.1, moves=("jump",)),),
                distance=4.0,
                curve=(1.0, 1.0, 0.85, 0.3),
                gravity=0.0,
                steering=0.0,
                state="dash",
                fade=0.05,
                sound="move_whoosh",
            ),
        ),
        "wall_jump": (
            Move(
                id="wall_jump",
                action="jump",
                buffer=0.15,
                priority=2,
                when=("wall",),
                alternate_walls=True,
                duration=0.35,
                ends="on_landing",
                windows=(MoveWindow(start=0.15),),
                height=1.3,
                distance=1.6,
                direction="away",
                momentum=1.0,
                steering=0.0,
                refills=True,
                state="wall_jump",
                fade=0.06,
                sound="move_kick",
            ),
            Move(
                id="wall_slide",
                trigger="automatic",
                priority=1,
                when=("wall",),
                falling=True,
                pushing=True,
                ends="on_release",
                windows=_ANY_TIME,
                fall_speed=2.0,
                state="wall_slide",
                sound="move_scrape",
            ),
        ),
        "mantle": (
            Move(
                id="mantle",
                action="jump",
                trigger="hold",
                priority=3,
                when=("ledge",),
                falling=True,
                pushing=True,
                reach=sized(1.9),
                windup=0.08,
                duration=0.7,
                climb=True,
                state="mantle",
                fade=0.08,
                sound="move_grab",
            ),
        ),
        "attack": (
            jab("attack", during=()),
            jab("attack_2", during=("attack",)),
            Move(
                id="attack_3",
                action="attack",
                buffer=0.25,
                priority=1,
                during=("attack_2",),
                windup=0.2,
                duration=0.12,
                recovery=0.33,
                overlay=True,
                state="attack_3",
                fade=0.06,
                sound="move_swing",
                hit=blow("attack_3", push=7.0, lift=2.5, stagger=0.6),
            ),
            Move(
                id="stagger",
                trigger="struck",
                duration=0.4,
                windows=_ANY_TIME,
                state="stagger",
                fade=0.05,
            ),
        ),
        "slide": (
            Move(
                id="slide",
                action="crouch",
                when=("ground",),
                min_speed=paced(0.75),
                cooldown=0.2,
                duration=0.7,
                windows=(MoveWindow(start=0.2),),
                distance=paced(1.0, most=50),
                curve=(1.0, 0.95, 0.75, 0.45),
                steering=0.2,
                crouch=True,
                state="slide",
                sound="move_scrape",
            ),
        ),
        "glide": (
            Move(
                id="glide",
                action="glide",
                trigger="hold",
                when=("air",),
                falling=True,
                ends="on_release",
                windows=_ANY_TIME,
                fall_speed=1.3,
                speed=paced(1.3),
                state="glide",
                fade=0.2,
                sound="move_glide",
            ),
        ),
        "ground_pound": (
            Move(
                id="ground_pound",
                action="crouch",
                when=("air",),
                windup=0.25,
                ends="on_landing",
                recovery=0.35,
                gravity=6.0,
                fall_speed=24.0,
                steering=0.0,
                speed=0.0,
                state="ground_pound",
                recovery_state="ground_pound_land",
                fade=0.05,
                sound="move_whoosh",
                recovery_sound="move_pound",
                hit=HitVolume(radius=sized(2.0), phase="recovery", push=5.0, lift=4.0, stagger=0.6),
            ),
        ),
    }


def presets_by_id(character: CharacterSettings, hands: Mapping[str, str | int]) -> dict[str, Move]:
    """Every move of every preset, by its ID."""
    return {move.id: move for moves in preset_moves(character, hands).values() for move in moves}
