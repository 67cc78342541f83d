"""Changes to a character's moves, as pure functions."""

import itertools
import math
import re
from collections.abc import Container
from typing import Any

from msgspec.structs import replace

from cinder import BadValueError, printable
from cinder.fit import AddedMove, add_move
from cinder.input import Binding, Control, Device
from cinder.project import Character, Document, Limit, Move, MoveWindow, Player, Project, get_value, set_value
from cinder.sim import TICK
from cinder_panels.state.document import KeyPath
from cinder_panels.state.move_lists import PLAYER, base_of, settings_at
from cinder_panels.text.takes import FIGURES, move_figure_names

JUMP = "jump"
"""What a window calls the controller's own jump."""

AHEAD = (0.0, 1.2, -0.6)
"""The offset from the feet at which a hit volume with no bone starts out: in front of the chest."""

_SPARE_KEYS = "EQZBNHJKMYUIO"  # those near WASD first
_USUAL_DURATION, _USUAL_RECOVERY = 0.3, 0.2
_FASTEST = 100  # m/s; a faster move is refused
_NO_MOTION = {"height": 0.0, "distance": 0.0, "climb": False, "gravity": 1.0, "fall_speed": None}


def seconds(ticks: int) -> float:
    """Returns the short number of seconds that is saved for a whole number of ticks."""
    return round(ticks * TICK, 3)


def free_id(wanted: str, taken: Container[str]) -> str:
    """Returns `wanted` if it is not taken, or else that ID with a number that is free."""
    stem = re.sub(r"_\d+$", "", wanted)[:90]
    ids = itertools.chain([wanted], (f"{stem}_{number}" for number in itertools.count(2)))
    return next(id for id in ids if id not in taken)


def typed_id(typed: str, moves: tuple[Move, ...]) -> str:
    """Returns the ID for a name that the user typed, or raises if it cannot be a new move's."""
    id = "_".join(typed.split())
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,99}", id):
        raise BadValueError("Name the move with up to 100 letters, digits and underscores, a letter first.")
    if id == JUMP or any(each.id == id for each in moves):
        raise BadValueError(f'There is already a move "{printable(id)}". Choose another name.')
    return id


def with_action(document: Document, name: str) -> Document:
    """Returns the document with an action of that name, on a free key if the action is new."""
    bindings = document.bindings
    if name in bindings:
        return document
    used = {each.code for control in bindings.controls for each in control.bindings}
    keys = tuple(Binding(Device.KEY, key) for key in _SPARE_KEYS if key not in used)
    return set_value(document, "bindings", bindings.with_control(Control(name, "action", keys[:1])))


def with_preset(project: Project, owner: KeyPath, name: str) -> tuple[Document, tuple[str, ...]]:
    """Returns the document with a preset added to an owner's moves, and the notes on what was done."""
    document, own = project.document, get_value(project.document, owner)
    if owner == PLAYER:
        added = add_move(project, name)
        return added.document, added.notes

    def added_to(settings: Player) -> AddedMove:
        """Presets are made for a player, so the owner stands in for it."""
        return add_move(
            replace(
                project, document=replace(document, player=settings, characters=(), prefabs=(), entities=())
            ),
            name,
        )

    settings, base = settings_at(document, owner), base_of(own) if isinstance(own, Character) else owner
    added = added_to(settings)
    new = shared = added.document.player
    changes: dict[str, Any] = {"moves": new.moves}
    if isinstance(own, Character) and own.animator:
        # Its model is shared, and must keep the clips of the shared graph as well.
        shared = added_to(replace(settings_at(document, base), moves=())).document.player
        changes["animator"] = new.animator
    document = replace(document, audio=added.document.audio, bindings=added.document.bindings)
    document = set_value(
        document, base, replace(get_value(document, base), borrowed=shared.borrowed, animator=shared.animator)
    )
    return set_value(document, owner, replace(get_value(document, owner), **changes)), added.notes


def with_blank(document: Document, owner: KeyPath, id: str) -> Document:
    """Returns the document with a move that does nothing yet, started by an action of its own name."""
    axes = {each.name for each in document.bindings.controls if each.kind == "axis"}
    move = Move(id=id, action=free_id(id.lower(), axes), duration=_USUAL_DURATION)
    return set_value(
        with_action(document, str(move.action)), (*owner, "moves"), (*get_value(document, owner).moves, move)
    )


def with_copy(document: Document, owner: KeyPath, move: Move, id: str) -> Document:
    """Returns the document with a copy of a move after it, under another ID."""
    moves = get_value(document, owner).moves
    after = moves.index(move) + 1
    return set_value(document, (*owner, "moves"), (*moves[:after], replace(move, id=id), *moves[after:]))


def renamed(document: Document, owner: KeyPath, old: str, new: str | None) -> Document:
    """Returns the document with a move renamed, or with None removed, in windows, `during` and limits too."""

    def followed(ids: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(filter(None, (new if id == old else id for id in ids)))

    def changed(move: Move) -> Move:
        # A window that named only the removed move would now let every move in.
        kept = (each for each in move.windows if followed(each.moves) or not each.moves)
        windows = tuple(replace(each, moves=followed(each.moves)) for each in kept)
        return replace(move, id=followed((move.id,))[0], during=followed(move.during), windows=windows)

    moves = tuple(changed(each) for each in get_value(document, owner).moves if new or each.id != old)
    if owner == PLAYER:  # figures are the player's
        document = replace(document, limits=_limits_following(document.limits, old, new))
    return set_value(document, (*owner, "moves"), moves)


def _limits_following(limits: tuple[Limit, ...], old: str, new: str | None) -> tuple[Limit, ...]:
    figures = {
        was: now
        for was, now in zip(move_figure_names(old), move_figure_names(new or ""), strict=True)
        if was not in FIGURES
    }
    kept = (each for each in limits if new or each.figure not in figures)
    return tuple(replace(each, figure=figures.get(each.figure, each.figure)) for each in kept)


def with_setting(move: Move, path: KeyPath, value: object) -> tuple[Move, dict[str, Any]]:
    """Returns a move with a value set, and the other fields that had to change for it to be valid."""
    if path == ("hit", "bone") and move.hit and (move.hit.bone is None) != (value is None):
        # An offset that suits the feet would put it far from any bone, and the other way about.
        move = replace(move, hit=replace(move.hit, offset=AHEAD if value is None else (0.0, 0.0, 0.0)))
    move = _replaced(move, path, value)
    others = {name: new for name, new in _needed_with(move, path[0]).items() if getattr(move, name) != new}
    return replace(move, **others), others


def _replaced(node: Any, path: KeyPath, value: Any) -> Any:
    if not path:
        return value
    if isinstance(key := path[0], int):
        return (*node[:key], _replaced(node[key], path[1:], value), *node[key + 1 :])
    if isinstance(node, MoveWindow) and value is not None:  # either end pushes the other along
        if key == "start" and node.end is not None:
            node = replace(node, end=max(value, node.end))
        elif key == "end":
            node = replace(node, start=min(value, node.start))
    return replace(node, **{key: _replaced(getattr(node, key), path[1:], value)})


def _needed_with(move: Move, field: str | int) -> dict[str, Any]:
    """Returns the values that other fields need to go with the one that was just set."""
    needed: dict[str, Any] = {}
    if field == "overlay" and move.overlay:
        return _NO_MOTION
    if field == "climb" and move.climb:
        needed |= {"when": ("ledge",), "height": 0.0, "distance": 0.0}
    if move.direction == "away" and not (move.when and set(move.when) <= {"wall", "ledge"}):
        needed |= {"when": ("wall",)} if field == "direction" else {"direction": "stick"}
    if field == "action" and not move.action and move.trigger in ("hold", "release"):
        needed["trigger"] = "press"
    if move.max_speed is not None and move.max_speed < move.min_speed:
        needed |= {"max_speed": move.min_speed} if field == "min_speed" else {"min_speed": move.max_speed}
    if move.hit and move.hit.phase == "recovery" and not move.recovery:
        needed["recovery"] = seconds(1) if field == "recovery" else _USUAL_RECOVERY
    rises_for_ever = move.height and not move.gravity and move.ends != "on_time"
    if move.distance or move.climb or rises_for_ever:
        shortest = seconds(max(math.ceil((abs(move.distance) / _FASTEST + 0.001) / TICK), 1))
        is_unset = not move.duration and field != "duration"
        if not move.duration or abs(move.distance) > _FASTEST * move.duration:
            needed["duration"] = max(_USUAL_DURATION if is_unset else 0, shortest)
    return needed
