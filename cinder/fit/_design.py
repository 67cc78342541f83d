"""Fits a model as a design for placed characters, in the same way as for the player."""

import itertools
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from cinder._errors import BadValueError, quoted, suggest
from cinder._files import PathLike
from cinder._maths import Vec3, vec3
from cinder.fit._fit import fit_character
from cinder.project import Character, CharacterDesign, Document, Entity, Player, Project
from cinder.project._internal import shared_settings, validated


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
    start = document.settings_of(Character(design=id)) if old else _unfitted(document.player)
    alone = replace(document, player=start, characters=(), entities=())
    fitted = fit_character(replace(project, document=alone), model, clips=clips, corrections=corrections)
    design = CharacterDesign(id, **shared_settings(fitted.document.player))
    designs[id] = design if old and old.moves else replace(design, moves=())
    entities = (*document.entities, *_placed(document, id, places)) if places else document.entities
    return replace(
        project, document=validated(replace(document, characters=tuple(designs.values()), entities=entities))
    )


def _unfitted(player: Player) -> Player:
    """Settings from which to fit a new design: the player's moves and feet, and nothing of its model."""
    return Player(
        model=player.model,
        material=player.material,
        moves=player.moves,
        animator=player.animator,
    )


def _placed(document: Document, design: str, places: Sequence[Vec3]) -> list[Entity]:
    names = itertools.chain([design], (f"{design[:180]} {number}" for number in itertools.count(2)))
    free = (name for name in names if name not in document.scene)
    return [Entity(id=next(free), position=place, character=Character(design=design)) for place in places]
