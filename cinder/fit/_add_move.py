"""Adds a preset move to a project's document, with its binding, animation and sounds."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from cinder._errors import BadValueError, located, quoted, suggest
from cinder._files import ASSETS
from cinder.anim import AnimatorGraph
from cinder.audio import Material, Variant
from cinder.fit._design import with_move_states
from cinder.fit._move_controls import described, with_action
from cinder.fit._move_names import COMBO
from cinder.fit._move_states import MoveStates, states_in, states_of, with_known_states
from cinder.fit._presets import DESCRIPTIONS, HOW_TO, SOUND_VOLUMES_DB, preset_moves
from cinder.fit._sources import borrowed_clips, lender_files
from cinder.project import AudioSettings, Document, Move, Project
from cinder.project._internal import ModelSource, validated

_SOUNDS = ASSETS / "sounds"


class AddedMove(Struct, frozen=True):
    """The result of adding a preset move to a project."""

    document: Document
    """The project's document with the move, and with its bindings, animator states, clips and sounds."""
    notes: tuple[str, ...]
    """Sentences for the user: how to do the move, which clips it plays, and what was guessed or left out."""


def move_presets() -> dict[str, str]:
    """Returns the name of each preset move, with a one-line description."""
    return dict(DESCRIPTIONS)


def add_move(project: Project, name: str) -> AddedMove:
    """Returns a project's document with a preset move added to its player, and notes on what was done.

    `name` is one of `move_presets()`, and becomes the move's ID. Some presets add further moves, such as the
    rest of a combo. Nothing is written: saving the project copies in the clips and sounds that it needs.
    """
    if not isinstance(project, Project):
        raise BadValueError(f"expected what load_project() returned, not a {type(project).__name__}")
    if not isinstance(name, str) or name not in DESCRIPTIONS:
        known = f"The presets are {', '.join(DESCRIPTIONS)}."
        hint = suggest(str(name), DESCRIPTIONS)
        raise BadValueError(f"there is no preset {quoted(name)}. {hint if hint.endswith('?') else known}")
    document = validated(project.document)
    player = document.player
    wanted = preset_moves(player.character, {})[name]
    new, notes = _not_yet_added(wanted, player.moves)
    ids = states_of(new)
    kept = [id for id in ids if _has_spare_state(player.animator, id)]
    action = str(wanted[0].action)
    bindings, shared = with_action(document.bindings, action)

    with located("player"):
        builder = ModelSource.of(player).builder(project.folder)
    states = MoveStates(builder, lender_files(project)[1])
    player = states.added_to(player, [id for id in ids if id not in kept])
    known_states, new_ids = states_in(player.animator), [move.id for move in new]
    moves = [
        with_known_states(move, known_states)
        for move in preset_moves(player.character, states.hands)[name]
        if move.id in new_ids
    ]
    player = replace(
        player,
        moves=(*player.moves, *moves),
        borrowed=borrowed_clips(project, builder.clips, builder),
    )
    audio = _with_sounds(project, moves)
    document, of_designs = with_move_states(replace(project, document=document), ids)
    notes = [
        HOW_TO[name].format(described(bindings[action])),
        *shared,
        *([f"It comes with {', '.join(new_ids[1:])}."] if new_ids[1:] else []),
        *notes,
        *([f"It plays the states that the graph already has for {', '.join(kept)}."] if kept else []),
        *states.notes,
        *of_designs,
    ]
    return AddedMove(
        validated(replace(document, player=player, audio=audio, bindings=bindings)), tuple(notes)
    )


def _not_yet_added(wanted: Sequence[Move], present: Sequence[Move]) -> tuple[list[Move], list[str]]:
    """The moves of a preset that the player lacks, and a note on those left from adding it before."""
    by_id, name = {move.id: move for move in present}, wanted[0].id
    if name in by_id:
        raise BadValueError(
            f"the player already has a move {quoted(name)}. Tune that one, or remove or rename it to add the "
            "preset."
        )
    left = [move for move in wanted if move.id in by_id]
    for move in left:
        if (by_id[move.id].trigger, by_id[move.id].action) != (move.trigger, move.action):
            raise BadValueError(
                f"{name} comes with a move {quoted(move.id)}, and the player has another of that id; "
                "rename or remove that one."
            )
    notes = [f"The player's own {', '.join(move.id for move in left)} stays as it is."] if left else []
    return [move for move in wanted if move not in left], notes


def _has_spare_state(graph: AnimatorGraph, id: str) -> bool:
    """Whether the graph has this state, free for a move to play. It raises if the state has another use."""
    for depth, layer in enumerate(graph.all_layers):
        if id in (state.id for state in layer.states):
            is_connected = any(id in (each.source, each.target) for each in layer.transitions)
            if is_connected or layer.states[0].id == id or bool(depth) != (id in COMBO):
                raise BadValueError(
                    f"the move needs a state {quoted(id)}, and the player's graph already uses one of that "
                    "name. Rename that state; you can then name it as the move's state."
                )
            return True
    return False


def _with_sounds(project: Project, moves: Sequence[Move]) -> AudioSettings:
    audio = project.document.audio
    named = {
        sound for move in moves for sound in (move.sound, move.recovery_sound, move.hit and move.hit.sound)
    }
    bus = "effects" if any(each.id == "effects" for each in audio.mixer.buses) else "master"
    materials = (
        Material(
            id,
            variants=tuple(Variant(project.asset_of(_SOUNDS / f"{id}_{n}.wav")) for n in (1, 2)),
            bus=bus,
            volume_db=volume_db,
        )
        for id, volume_db in SOUND_VOLUMES_DB.items()
        if id in named and all(each.id != id for each in audio.materials)
    )
    return replace(audio, materials=(*audio.materials, *materials))
