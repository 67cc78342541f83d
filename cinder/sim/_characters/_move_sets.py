"""Compiles the characters' moves for `native/sim/moves.h`: seconds to ticks, and names to indices."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from cinder._errors import BadValueError, ItemId, located, quoted, suggest
from cinder._native import sim as native
from cinder.anim import AnimationSystem, AnimatorGraph, Skeleton
from cinder.physics import CharacterSettings
from cinder.project import HitVolume, Move, MoveWindow
from cinder.project._internal import JUMP
from cinder.sim._characters._batch import CharacterBatch
from cinder.sim._clock import TICK

_BoneFinder: TypeAlias = Callable[[str | int], int | None]

_FOR_EVER = 2**32 - 1
_CHEST = 0.7  # of a character's height
_AS_THEY_ARE = (
    *("priority", "falling", "pushing", "min_speed", "reach", "overlay", "height", "distance", "momentum"),
    *("curve", "gravity", "steering", "fall_speed", "speed", "crouch", "climb", "refills", "fade"),
    "alternate_walls",
)


class CompiledMoves:
    """The moves of one `CharacterBatch`. Characters that are alike share the work."""

    def __init__(self, batch: CharacterBatch, animation: AnimationSystem) -> None:
        self.batch = batch
        known: dict[object, tuple[int, tuple[Move, ...]]] = {}
        sets, performers, own = list[list[native.Move]](), list[native.Performer](), list[tuple[Move, ...]]()
        columns = {name: column for column, name in enumerate(batch.columns)}
        for name, character in zip(batch.ids, batch.characters, strict=True):
            player, graph = character.spec.settings, batch.graph_of[name]
            controller, skeleton = player.character, animation.lookup(character.animator).rig.skeleton
            knows_nodes = character.spec.has_own_moves or character.spec.design is None
            key = id(player.moves), id(graph), id(skeleton), knows_nodes, controller.height, controller.radius
            if key not in known:
                known[key] = len(sets), _in_trial_order(player.moves)
                sets.append(
                    _compile(known[key][1], graph, _bone_finder(skeleton, knows_nodes), controller, columns)
                )
            turn_rate, coyote_time = (
                math.radians(controller.turn_rate_degrees),
                _ticks(controller.coyote_time),
            )
            performers.append(
                native.Performer(
                    known[key][0],
                    character.controller,
                    character.animator,
                    turn_rate,
                    coyote_time,
                    controller.fall_multiplier,
                )
            )
            own.append(known[key][1])
        self.sets = tuple(own)
        self.native = native.MoveBatch(TICK, len(columns), sets, performers)
        self.has_hits = any(move.hit for _, moves in known.values() for move in moves)


def _ticks(seconds: float) -> int:
    """The nearest whole number of ticks, but at least one for any time at all."""
    return max(round(seconds / TICK), seconds > 0)


def _in_trial_order(moves: Sequence[Move]) -> tuple[Move, ...]:
    return tuple(sorted(moves, key=lambda move: -move.priority))


def check_hit_bones(moves: Sequence[Move], skeleton: Skeleton) -> None:
    for move in moves:
        if move.hit and (bone := move.hit.bone) is not None and skeleton.find(bone) is None:
            with located(ItemId(move.id), "hit", "bone"):
                raise BadValueError(
                    f"the model has no bone {quoted(bone)}. {suggest(str(bone), skeleton.names)}"
                )


def _bone_finder(skeleton: Skeleton, knows_nodes: bool) -> _BoneFinder:
    """A node's index in the player's model would name some unrelated bone in another."""
    return lambda bone: skeleton.find(bone) if knows_nodes or isinstance(bone, str) else None


def _compile(
    moves: Sequence[Move],
    graph: AnimatorGraph,
    find_bone: _BoneFinder,
    controller: CharacterSettings,
    columns: Mapping[str, int],
) -> list[native.Move]:
    """A character that takes the player's moves may lack their states. It then plays none."""
    ids = [state.id for layer in graph.all_layers for state in layer.states]
    states: dict[str | None, int] = {id: index for index, id in enumerate(ids)}
    bits = {move.id: 1 << index for index, move in enumerate(moves)}
    compiled = []
    for move in moves:
        each = native.Move()
        for name in _AS_THEY_ARE:
            setattr(each, name, getattr(move, name))
        for name in ("hold_time", "buffer", "cooldown", "windup", "duration", "recovery"):
            setattr(each, name, _ticks(getattr(move, name)))
        each.column = columns[move.action] if move.action else None
        each.trigger, each.ends = native.Trigger[move.trigger], native.Ending[move.ends]
        each.when, each.direction = [native.Place[at] for at in move.when], native.Direction[move.direction]
        each.max_speed = math.inf if move.max_speed is None else move.max_speed
        each.during, each.uses = sum({bits[id] for id in move.during}), move.uses or 0
        each.windows = [_window(window, bits) for window in move.windows]
        each.state, each.recovery_state = states.get(move.state), states.get(move.recovery_state)
        each.hit = _hit(move.hit, find_bone, controller) if move.hit else None
        compiled.append(each)
    return compiled


def _window(window: MoveWindow, bits: Mapping[str, int]) -> native.Window:
    each = native.Window()
    each.start, each.end = _ticks(window.start), _FOR_EVER if window.end is None else _ticks(window.end)
    each.moves = sum(bit for id, bit in bits.items() if not window.moves or id in window.moves)
    each.follows = window.kind == "follow"
    each.jump = not each.follows and (not window.moves or JUMP in window.moves)
    return each


def _hit(hit: HitVolume, find_bone: _BoneFinder, controller: CharacterSettings) -> native.HitVolume:
    each = native.HitVolume()
    bone = None if hit.bone is None else find_bone(hit.bone)
    right, up, back = hit.offset
    if bone is None and hit.bone is not None:  # the player's move, on another skeleton
        up, back = up + _CHEST * controller.height, back - 2 * controller.radius
    each.bone, each.offset = -1 if bone is None else bone, (right, up, back)
    each.radius, each.push, each.lift = hit.radius, hit.push, hit.lift
    each.stagger, each.phase = _ticks(hit.stagger), native.Phase[hit.phase]
    return each
