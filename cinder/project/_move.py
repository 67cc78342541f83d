"""A move, such as a dash, a glide or a punch: one kind of data for them all."""

from typing import Annotated, Literal

from msgspec import Meta

from cinder._errors import BadValueError, quoted
from cinder._maths import ZERO
from cinder._schema import Name, Point, Settings, SoundName, about, number
from cinder.anim._internal import Bone

JUMP = "jump"
"""What a window calls the controller's own jump, which is no move."""

MOST_MOVES = 64
_FASTEST = 100  # m/s, the most that a controller's own speeds may be

# It is part of a path and of its figures' names, so it is a plain word.
MoveId = Annotated[str, Meta(pattern=r"^[A-Za-z_][A-Za-z0-9_]{0,99}\Z")]
_Share = Annotated[float, Meta(ge=0, le=100)]


def _seconds(help: str, top: float, group: str = "") -> object:
    return number(0, 60, help, "s", slider=(0, top), group=group)


class MoveWindow(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """A stretch of a move in which other moves may cut it short, or be lined up to follow it."""

    start: Annotated[float, _seconds("When it opens, from the start of the move", 1)] = 0.0
    end: Annotated[float, _seconds("When it closes; left out, at the end of the move", 1)] | None = None
    moves: Annotated[
        tuple[MoveId, ...], about('The moves that it lets in, with "jump" for the jump; left out, all')
    ] = ()
    kind: Annotated[
        Literal["cancel", "follow"], about("They start at once, or they wait for this move to finish")
    ] = "cancel"

    def __post_init__(self) -> None:
        if self.kind == "follow" and JUMP in self.moves:
            raise BadValueError('the jump can only cut a move short; put it in a window of kind "cancel".')
        if (
            isinstance(self.start, float | int)
            and isinstance(self.end, float | int)
            and self.end < self.start
        ):
            raise BadValueError(
                f"it ends at {self.end:g} s, before it starts at {self.start:g} s; swap them."
            )


class HitVolume(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """A ball on a bone that strikes each body and character that it touches, once in each use of its move."""

    bone: Annotated[Bone, about("The bone that it rides on; left out, it is at the feet")] | None = None
    offset: Annotated[Point, about("Moves it to the character's right, up and back", "m")] = ZERO
    radius: Annotated[float, number(0.01, 50, "The size of the ball", "m", slider=(0.1, 3))] = 0.3
    phase: Annotated[Literal["active", "recovery"], about("The phase of the move in which it strikes")] = (
        "active"
    )
    push: Annotated[
        float,
        number(0, 100, "The speed at which it sends things away from the character", "m/s", slider=(0, 15)),
    ] = 4.0
    lift: Annotated[float, number(0, 100, "The speed at which it sends them up", "m/s", slider=(0, 10))] = 0.0
    stagger: Annotated[float, _seconds("How long a character that is struck loses control", 2)] = 0.4
    sound: Annotated[SoundName, about("A sound material that plays where it strikes")] | None = None


class Move(Settings, frozen=True, kw_only=True, omit_defaults=True):
    """Something that a character does at an action: when it may start, and what it does to the controller.

    A move runs through a windup, an active phase and a recovery, each a whole number of ticks. A character
    does one move at a time, and one overlay over that.
    """

    id: Annotated[MoveId, about("What windows, rules, figures and paths know it by")]

    action: Annotated[Name, about("The action that starts it", group="Trigger")] | None = None
    trigger: Annotated[
        Literal["press", "hold", "release", "automatic", "struck"],
        about(
            "It starts as its action is pressed, held or let go, whenever it can, or when a hit lands on it",
            group="Trigger",
        ),
    ] = "press"
    hold_time: Annotated[
        float, _seconds("How long the action must be held, for a hold or a release", 1, "Trigger")
    ] = 0.0
    buffer: Annotated[
        float, _seconds("How long a press waits for the move to be possible", 0.4, "Trigger")
    ] = 0.1
    priority: Annotated[
        int,
        number(-1000, 1000, "Moves of higher priority are tried first", slider=(-10, 10), group="Trigger"),
    ] = 0

    when: Annotated[
        tuple[Literal["ground", "air", "wall", "ledge"], ...],
        about("Where the character must be; left out, anywhere", group="Conditions"),
    ] = ()
    falling: Annotated[bool, about("Only in the air, and on the way down", group="Conditions")] = False
    pushing: Annotated[
        bool,
        about(
            "Only while the stick is pushed: toward the wall or ledge, if it is at one", group="Conditions"
        ),
    ] = False
    alternate_walls: Annotated[
        bool, about("Not further up the wall at which it was last done, until it lands", group="Conditions")
    ] = False
    min_speed: Annotated[
        float, number(0, 500, "Only at this speed or more", "m/s", slider=(0, 10), group="Conditions")
    ] = 0.0
    max_speed: (
        Annotated[
            float, number(0, 500, "Only at this speed or less", "m/s", slider=(0, 10), group="Conditions")
        ]
        | None
    ) = None
    reach: Annotated[
        float,
        number(
            0.05,
            20,
            "The highest ledge that counts, above the feet",
            "m",
            slider=(0.5, 3),
            group="Conditions",
        ),
    ] = 1.9
    during: Annotated[tuple[MoveId, ...], about("Only during one of these moves", group="Conditions")] = ()
    uses: (
        Annotated[
            int,
            number(1, 1000, "How often it can be done between landings", slider=(1, 5), group="Conditions"),
        ]
        | None
    ) = None
    cooldown: Annotated[float, _seconds("How long after it ends it can start again", 2, "Conditions")] = 0.0

    windup: Annotated[float, _seconds("How long the character holds still first", 1, "Phases")] = 0.0
    duration: Annotated[
        float,
        _seconds("How long it is active; with 0, for one tick, or until it lands or is let go", 2, "Phases"),
    ] = 0.0
    ends: Annotated[
        Literal["on_time", "on_landing", "on_release"],
        about(
            "What else ends the active phase: landing, or its action or a condition ceasing to hold",
            group="Phases",
        ),
    ] = "on_time"
    recovery: Annotated[float, _seconds("How long the stick is ignored afterward", 1, "Phases")] = 0.0
    windows: Annotated[
        tuple[MoveWindow, ...],
        Meta(max_length=16),
        about("When other moves and the jump are let in; outside these they wait", group="Phases"),
    ] = ()

    overlay: Annotated[
        bool, about("Run over whatever the character is doing, and leave its motion alone", group="Motion")
    ] = False
    height: Annotated[
        float, number(0, 100, "How far it rises from where it starts", "m", slider=(0, 4), group="Motion")
    ] = 0.0
    distance: Annotated[
        float, number(-1000, 1000, "How far it goes while it is active", "m", slider=(0, 10), group="Motion")
    ] = 0.0
    direction: Annotated[
        Literal["stick", "facing", "away"],
        about("It goes where the stick points, where it faces, or away from the wall", group="Motion"),
    ] = "stick"
    curve: Annotated[
        tuple[_Share, ...],
        Meta(min_length=1, max_length=32),
        about("Relative speeds, spread evenly over its duration", group="Motion"),
    ] = (1.0,)
    momentum: Annotated[
        float,
        number(0, 1, "The share of its last speed that it keeps, whatever the stick asks", group="Motion"),
    ] = 0.0
    gravity: Annotated[
        float, number(0, 100, "Multiplies gravity while it is active", "x", slider=(0, 3), group="Motion")
    ] = 1.0
    fall_speed: (
        Annotated[
            float,
            number(
                0, 500, "The fastest that it falls while it is active", "m/s", slider=(0, 30), group="Motion"
            ),
        ]
        | None
    ) = None
    steering: Annotated[
        float,
        number(
            0,
            10,
            "Multiplies how quickly the stick turns it or changes its speed",
            "x",
            slider=(0, 3),
            group="Motion",
        ),
    ] = 1.0
    speed: (
        Annotated[
            float,
            number(
                0,
                100,
                "The speed that the stick asks for, in place of the usual",
                "m/s",
                slider=(0, 12),
                group="Motion",
            ),
        ]
        | None
    ) = None
    crouch: Annotated[bool, about("Keep the capsule low", group="Motion")] = False
    climb: Annotated[bool, about("Go up onto the ledge", group="Motion")] = False
    refills: Annotated[
        bool, about("Give the other moves their uses back, as landing does", group="Motion")
    ] = False

    state: Annotated[Name, about("The animator's state that it plays", group="Look and sound")] | None = None
    recovery_state: (
        Annotated[Name, about("Another state for its recovery", group="Look and sound")] | None
    ) = None
    fade: Annotated[float, _seconds("How long its states take to fade in and out", 0.4, "Look and sound")] = (
        0.1
    )
    sound: (
        Annotated[
            SoundName, about("A sound material that plays as it becomes active", group="Look and sound")
        ]
        | None
    ) = None
    recovery_sound: (
        Annotated[
            SoundName, about("A sound material that plays as its recovery begins", group="Look and sound")
        ]
        | None
    ) = None
    hit: Annotated[HitVolume, about("What it strikes with", group="Hit")] | None = None


def check_move(move: Move) -> None:
    """Refuses settings that contradict each other, since the move could then never do what it states."""
    for field, problem in _problems(move).items():
        if problem:
            raise BadValueError(problem, place=(field,))


def _problems(move: Move) -> dict[str, str | None]:
    def unless(is_fine: object, problem: str) -> str | None:
        return None if is_fine else problem

    needs_action = move.trigger in ("hold", "release")
    drives = move.height or move.distance or move.climb or move.gravity != 1 or move.fall_speed is not None
    is_timed = move.duration or not (move.distance or move.climb)
    rises_for_ever = move.height and not move.gravity and not move.duration and move.ends != "on_time"
    fastest = abs(move.distance) / move.duration if move.duration else 0
    return {
        "id": unless(move.id != JUMP, f"{quoted(JUMP)} is the controller's own jump; choose another id."),
        "trigger": unless(move.action or not needs_action, f"a {move.trigger} needs an action; give it one."),
        "overlay": unless(
            not (move.overlay and drives),
            "an overlay leaves the motion alone, so it can have no height, distance, climb, gravity or "
            "fall_speed; remove those, or turn overlay off.",
        ),
        "duration": unless(is_timed, "a distance or a climb takes time; give it a duration above 0.")
        or unless(not rises_for_ever, "with no gravity it would never stop rising; give it a duration."),
        "distance": unless(
            fastest <= _FASTEST,
            f"{abs(move.distance):g} m in {move.duration:g} s is over {_FASTEST} m/s; lengthen the duration.",
        ),
        "curve": unless(any(move.curve), "its speeds are all zero; raise one."),
        "climb": unless(
            not move.climb or (move.when == ("ledge",) and not move.height and not move.distance),
            'a climb needs when = ["ledge"], and no height or distance, since the ledge gives those.',
        ),
        "direction": unless(
            move.direction != "away" or (move.when and set(move.when) <= {"wall", "ledge"}),
            'to go away from a wall it must be at one; set when = ["wall"].',
        ),
        "max_speed": unless(
            move.max_speed is None or move.max_speed >= move.min_speed, "it is below min_speed; swap them."
        ),
        "recovery": unless(
            move.recovery or not (move.hit and move.hit.phase == "recovery"),
            "its hit strikes in the recovery, which takes no time; give it some.",
        ),
    }
