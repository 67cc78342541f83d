"""Puts the player's model together as the document describes it, with every clip that it has been given."""

from pathlib import Path

from msgspec import Struct

from cinder._errors import BadValueError, quoted, suggest
from cinder._files import file_error
from cinder.anim import ClipEdit, MappedBone
from cinder.models import Model, load_model
from cinder.models._internal import Axis, Character, ClipFile, read_clip_file, with_stick_figure
from cinder.project._assets import asset_file
from cinder.project._document import Player
from cinder.project._fit import BorrowedClips, ClipSource

BORROWED = " (mannequin)"
"""What the name of a borrowed clip ends in."""


class ModelSource(Struct, frozen=True):
    """All that the player's model depends on. Equal ones give the same model from the same files."""

    model: str
    clips: tuple[str, ...]
    borrowed: BorrowedClips | None
    edits: tuple[ClipEdit, ...]
    up: Axis = "+Y"
    bone_map: tuple[MappedBone, ...] = ()
    sources: tuple[ClipSource, ...] = ()
    is_checked: bool = False
    """Its clips were checked by a fit. The first release checked none, and its projects must open."""

    @staticmethod
    def of(player: Player) -> "ModelSource":
        fit, files = player.fit, (player.model, player.clips, player.borrowed)
        if fit is None:
            return ModelSource(*files, player.clip_edits)
        bone_map = fit.bone_map if player.clips or player.borrowed else ()
        return ModelSource(
            *files,
            player.clip_edits + fit.clip_edits,
            fit.up,
            bone_map,
            fit.sources,
            bool(fit.guesses and player.clips),
        )

    def load(self, folder: Path) -> Model:
        model = load_model(asset_file(folder, self.model))
        character = Character(model, [asset_file(folder, each) for each in self.clips], self.up)
        character.bone_map = self.bone_map or None
        for file in character.foreign:
            character.adopt(file, self._map_of(file), strict=self.is_checked)
        if self.borrowed:
            file = read_clip_file(asset_file(folder, self.borrowed.path))
            names = [clip.name for clip in file.clips]
            if lost := [name for name in self.borrowed.clips if name not in names]:
                raise file_error(file.path, f"it has no clip {quoted(lost[0])}. {suggest(lost[0], names)}")
            if problem := character.why_not_retargetable(file, self._map_of(file)):
                cure = "Fit the player again, or correct its bone map."
                raise file_error(model.path, f"it cannot borrow clips, because {problem}. {cure}")
            character.retarget(file, self._map_of(file), self.borrowed.clips, BORROWED)
        try:
            character.edit(self.edits)
        except BadValueError as error:
            raise BadValueError(f"player.clip_edits: {error}") from None
        model = character.model()
        return (
            model
            if model.parts or not model.rig.skeleton.parents
            else with_stick_figure(model, character.anatomy)
        )

    def _map_of(self, file: ClipFile) -> tuple[MappedBone, ...] | None:
        """The one that was saved for it, unless the file has since been exported with other bones."""
        skeleton = file.model.rig.skeleton if file.model else None
        saved = (source.bone_map for source in self.sources if file.path.name in source.files)
        return next(
            (each for each in saved if skeleton and all(skeleton.find(b.bone) is not None for b in each)),
            None,
        )
