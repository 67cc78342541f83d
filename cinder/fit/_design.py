"""Fits a model as a design for placed characters, in the same way as for the player."""

import itertools
import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from cinder._errors import BadValueError, CinderError, quoted, suggest
from cinder._files import PathLike
from cinder._maths import Vec3, vec3
from cinder.fit._fit import fit_character
from cinder.fit._move_states import MoveStates, states_in
from cinder.fit._sources import borrowed_clips, lender_files
from cinder.project import Character, CharacterDesign, Document, Entity, Player, Project
from cinder.project._internal import ModelSource, shared_settings, validated


def fit_design(
    project: Project,
    id: str,
    model: PathLike | None = None,
    *,
    clips: Sequence[PathLike] = (),
    corrections: Mapping[str, float | str | None] | None = None,
    positions: Sequence[Vec3] = (),
) -> Project:
    """Returns the project with `model` as the character design of that ID, or with the design fitted again.

    A standing character of the design is added at each of `positions`, under the first free ID of `id`,
    "`id` 2" and so on. Nothing is saved. `clips` and `corrections` are as `fit_character` takes them.
    """
    if not isinstance(project, Project):
        raise BadValueError(f"expected what load_project() returned, not a {type(project).__name__}")
    if not isinstance(id, str):
        raise BadValueError(f"give the design's ID as text, and then its model, not a {type(id).__name__}.")
    document, places = project.document, [vec3(each, "each of positions") for each in positions]
    designs = {each.id: each for each in document.characters}
    if (old := designs.get(id)) is None and model is None:
        raise BadValueError(
            f"there is no character design {quoted(id)} to fit again, so give a model. {suggest(id, designs)}"
        )
    parts = (part for prefab in document.prefabs for part in prefab.entities)
    users = [each for each in (*document.entities, *parts) if _plays_own_moves_on(id, each)]
    lone = tuple(replace(_as_the_players(each), id=str(row)) for row, each in enumerate(users))
    alone = replace(document, player=_as_player(document, old), characters=(), prefabs=(), entities=lone)
    fitted = fit_character(replace(project, document=alone), model, clips=clips, corrections=corrections)
    designs[id] = _as_design(id, fitted.document.player, has_own_moves=bool(old and old.moves))
    refitted = {
        entity: replace(entity, character=replace(each.character, design=id))
        for entity, each in zip(users, fitted.document.entities, strict=True)
        if each.character
    }

    def renewed(entity: Entity) -> Entity:
        return refitted[entity] if _plays_own_moves_on(id, entity) else entity

    entities = document.entities
    if refitted or places:
        entities = (*map(renewed, entities), *_placed(document, id, places))
    prefabs = tuple(replace(each, entities=tuple(map(renewed, each.entities))) for each in document.prefabs)
    return replace(
        project,
        document=validated(
            replace(document, characters=tuple(designs.values()), prefabs=prefabs, entities=entities)
        ),
    )


def with_move_states(project: Project, ids: Sequence[str]) -> tuple[Document, list[str]]:
    """Returns the document with these preset states in each design that has the player's moves, and notes."""
    document, designs, notes = project.document, [], []
    for design in document.characters:
        wanted = [] if design.moves else [id for id in ids if id not in states_in(design.animator)]
        if wanted:
            design, note = _with_states(project, design, wanted)
            notes.append(note)
        designs.append(design)
    return replace(document, characters=tuple(designs)), notes


def _with_states(project: Project, design: CharacterDesign, ids: list[str]) -> tuple[CharacterDesign, str]:
    player, name = _as_player(project.document, design), f"The character design {quoted(design.id)}"
    alone = replace(project, document=replace(project.document, player=player))
    try:
        builder = ModelSource.of(design).builder(project.folder)
    except CinderError as error:
        return design, f"{name} got no states for it, so fit that again once this is mended: {error}"
    states = MoveStates(builder, lender_files(alone)[1])
    player = states.added_to(player, ids)
    player = replace(player, moves=(), borrowed=borrowed_clips(alone, builder.clips, builder))
    return (
        replace(design, **shared_settings(player)),
        _without_panels(" ".join([f"{name} has the move too.", *states.notes])),
    )


def _as_player(document: Document, design: CharacterDesign | None) -> Player:
    """The settings from which to fit a design. A new one takes none of the player's model."""
    player = document.player
    if design:
        player = document.settings_of(Character(design=design.id))
        if design.moves:
            return player
    else:
        kept = ("model", "material", "character", "moves", "animator")
        player = Player(**{name: getattr(player, name) for name in kept})
    # The player's moves are there only so that the design gets their states. Their bones stay the player's.
    moves = (replace(each, hit=each.hit and replace(each.hit, bone=None)) for each in player.moves)
    return replace(player, moves=tuple(moves))


def _as_design(id: str, fitted: Player, *, has_own_moves: bool) -> CharacterDesign:
    assert fitted.fit
    notes = tuple(map(_without_panels, fitted.fit.notes))
    moves = fitted.moves if has_own_moves else ()
    return CharacterDesign(
        id, **shared_settings(replace(fitted, moves=moves, fit=replace(fitted.fit, notes=notes)))
    )


def _without_panels(note: str) -> str:
    """A fit's note, changed to suit a design: the panels that it names edit only the player."""
    return re.sub("in the (Graph|Clip tools) panel", "in the design's settings", note)


def _plays_own_moves_on(design: str, entity: Entity) -> bool:
    own = entity.character
    return bool(own and own.design == design and own.moves and not own.animator)


def _as_the_players(entity: Entity) -> Entity:
    """The character alone and with no design, so that fitting the player mends its moves."""
    return Entity(id=entity.id, character=entity.character and replace(entity.character, design=None))


def _placed(document: Document, design: str, places: Sequence[Vec3]) -> list[Entity]:
    names = itertools.chain([design], (f"{design[:180]} {number}" for number in itertools.count(2)))
    free = (name for name in names if name not in document.scene)
    return [Entity(id=next(free), position=place, character=Character(design=design)) for place in places]
