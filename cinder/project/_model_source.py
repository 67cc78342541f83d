"""Puts a character's model together as the document describes it, with every clip that it has been given."""

from pathlib import Path

from msgspec import Struct

from cinder._errors import CinderError, located, quoted, suggest
from cinder._files import file_error
from cinder.anim import ClipEdit, MappedBone
from cinder.models import Model, load_model
from cinder.models._internal import Axis, ClipFile, ModelBuilder, read_clip_file, with_bone_mesh
from cinder.project._assets import asset_file
from cinder.project._document import CharacterBase
from cinder.project._fit import BorrowedClips, ClipSource

BORROWED = " (mannequin)"
"""The suffix of a borrowed clip's name."""


class ModelSource(Struct, frozen=True):
    """The settings that a character's model depends on. Equal ones give equal models from the same files."""

    model: str
    clips: tuple[str, ...]
    borrowed: BorrowedClips | None
    edits: tuple[ClipEdit, ...]
    fit_edits: tuple[ClipEdit, ...] = ()
    up: Axis = "+Y"
    bone_map: tuple[MappedBone, ...] = ()
    sources: tuple[ClipSource, ...] = ()
    is_checked: bool = False
    """Whether a fit checked its clips. The first release checked none, and its projects must still open."""

    @staticmethod
    def of(settings: CharacterBase) -> "ModelSource":
        fit, files = settings.fit, (settings.model, settings.clips, settings.borrowed)
        if fit is None:
            return ModelSource(*files, settings.clip_edits)
        bone_map = fit.bone_map if settings.clips or settings.borrowed else ()
        return ModelSource(
            *files,
            settings.clip_edits,
            fit.clip_edits,
            fit.up,
            bone_map,
            fit.sources,
            bool(fit.guesses and settings.clips),
        )

    def load(self, folder: Path) -> Model:
        """Puts the model together from its files. An error's place is the character's setting at fault."""
        builder = self.builder(folder)
        with located("model"):
            model = builder.model()
            is_drawable = model.parts or not model.rig.skeleton.parents
            return model if is_drawable else with_bone_mesh(model, builder.anatomy)

    def builder(self, folder: Path) -> ModelBuilder:
        """Reads the files, and returns the model with all its clips gathered, ready to be given more."""
        with located("model"):
            model = load_model(asset_file(folder, self.model))
            if not model.rig.skeleton.parents and (self.borrowed or self.edits or self.fit_edits):
                raise file_error(
                    model.path, "it has no nodes for the character's clips to move. Export it again."
                )
        paths = [asset_file(folder, each) for each in self.clips]
        builder = self._with_own_rigs_clips(model, paths)
        builder.bone_map = self.bone_map or None
        for file in builder.foreign:
            with located("clips", paths.index(file.path)):
                builder.add_foreign(file, self._map_of(file), strict=self.is_checked)
        if self.borrowed:
            self._borrow(builder, model.path, self.borrowed, folder)
        for owner, edits in (((), self.edits), (("fit",), self.fit_edits)):
            for index, edit in enumerate(edits):
                with located(*owner, "clip_edits"):
                    try:
                        builder.edit([edit])
                    except CinderError as error:
                        error.place = (index,)  # the message already names the clip
                        raise
        return builder

    def _with_own_rigs_clips(self, model: Model, paths: list[Path]) -> ModelBuilder:
        try:
            return ModelBuilder(model, paths, self.up)
        except CinderError:
            # The files are read together, so the one at fault is found by trying each alone.
            with located("model"):
                ModelBuilder(model, (), self.up)
            for index, path in enumerate(paths):
                with located("clips", index):
                    ModelBuilder(model, [path], self.up)
            with located("clips"):
                raise

    def _borrow(self, builder: ModelBuilder, model: Path, borrowed: BorrowedClips, folder: Path) -> None:
        with located("borrowed", "path"):
            files = [read_clip_file(asset_file(folder, borrowed.path))]
        if borrowed.moves_path:
            with located("borrowed", "moves_path"):
                files.append(read_clip_file(asset_file(folder, borrowed.moves_path)))
        names = [clip.name for file in files for clip in file.clips]
        if lost := [name for name in borrowed.clips if name not in names]:
            with located("borrowed", "clips", borrowed.clips.index(lost[0])):
                problem = f"it has no clip {quoted(lost[0])}. {suggest(lost[0], names)}"
                raise file_error(files[0].path, problem)
        bone_map = self._map_of(files[0])
        with located(*(("fit", "bone_map") if self.bone_map else ("borrowed",))):
            if problem := builder.why_not_retargetable(files[0], bone_map):
                cure = "Fit it again, or correct its bone map."
                raise file_error(model, f"it cannot borrow clips, because {problem}. {cure}")
            builder.retarget(files[0], bone_map, borrowed.clips, BORROWED)
            for file in files[1:]:
                builder.borrow(file, bone_map, borrowed.clips, BORROWED)

    def _map_of(self, file: ClipFile) -> tuple[MappedBone, ...] | None:
        """Returns the bone map saved for a file, unless the file has since been exported with other bones."""
        skeleton = file.model.rig.skeleton if file.model else None
        saved = (source.bone_map for source in self.sources if file.path.name in source.files)
        return next(
            (each for each in saved if skeleton and all(skeleton.find(b.bone) is not None for b in each)),
            None,
        )
