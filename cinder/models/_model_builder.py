"""Gives a model the clips of other files: bound by name where the rigs are the same, and else retargeted."""

import functools
import hashlib
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from cinder._errors import BadFileError, BadValueError, listed, printable, quoted
from cinder._files import PathLike, as_path, file_error
from cinder.anim import Clip, ClipEdit, MappedBone, Rig, bind_clip
from cinder.anim._internal import Anatomy, Retargeter, TPose, bones_of, edited, why_not_humanoid
from cinder.models._anatomy import anatomy_of, bone_map_of
from cinder.models._ankles import with_ankles
from cinder.models._clip_files import ClipFile, read_clip_file
from cinder.models._gltf._animations import ClipNames
from cinder.models._model import Model
from cinder.models._report import Report
from cinder.models._same_rig import likeness
from cinder.models._upright import Axis, stood_up

BoneMap = tuple[MappedBone, ...]


def add_clips(model: Model, *paths: PathLike, keep_own: bool = True) -> Model:
    """Returns the model with the clips of these files added, or with only those if `keep_own` is false.

    Clips made for another humanoid are retargeted, through guessed bone maps. The new model's `report` says
    what was done.
    """
    if not isinstance(model, Model):
        raise BadValueError(f"expected what load_model() returned, not a {type(model).__name__}")
    builder = ModelBuilder(model, [as_path(path) for path in paths], keep_own=keep_own)
    for file in builder.foreign:
        builder.add_foreign(file)
    return builder.model()


class ModelBuilder:
    """Gathers clips for a model. Files made for another rig wait in `foreign` until `add_foreign`."""

    def __init__(
        self, model: Model, paths: Sequence[Path] = (), up: Axis = "+Y", *, keep_own: bool = True
    ) -> None:
        self._original, self._up, self._report = model, up, Report()
        self._upright = with_ankles(stood_up(model, up))
        own = self._upright.rig.clips
        self.clips: dict[str, Clip] = {clip.name: clip for clip in own if keep_own}
        self.origins: dict[str, ClipFile] = {}
        """The file that each added clip came from."""
        self._names = ClipNames(self.clips, self._report)
        self.foreign: list[ClipFile] = []
        for file in map(read_clip_file, paths):
            if not model.rig.skeleton.parents:
                raise file_error(file.path, f"{model.rig.name} has no bones for its clips to move.")
            if likeness(file, model.rig.skeleton).is_same:
                self._bind(file)
            else:
                self.foreign.append(file)
        added = [self.clips[name] for name in self.origins]
        self.base = self._with(self._upright, [*own, *added]) if added else self._upright
        """The model with only the clips that were made for its rig, which show how it stands."""
        self.bone_map: BoneMap | None = None
        """The model's bone map. Unless the caller sets it, it is guessed when first needed."""

    @functools.cached_property
    def anatomy(self) -> Anatomy:
        return anatomy_of(self.base)

    def bones(self) -> dict[str, int]:
        if self.bone_map is None:
            self.bone_map = bone_map_of(self.base, self.anatomy)
        return bones_of(self.bone_map, self.base.rig.skeleton)

    def add_foreign(self, file: ClipFile, bone_map: BoneMap | None = None, *, strict: bool = True) -> bool:
        """Adds the clips of a file made for another rig, and returns whether they were retargeted.

        Clips that cannot be retargeted are bound by bone name. That raises if the rigs differ too much or,
        when not `strict`, only if no bone matches.
        """
        if not (problem := self.why_not_retargetable(file, bone_map)):
            self.retarget(file, bone_map)
            self._report.corrected(
                "These files are for another rig, so their clips were retargeted", quoted(file.path.name)
            )
            if (up := file.upright[0]) != "+Y":
                self._report.corrected(
                    f"Clips that seem to have {up} up were stood up", quoted(file.path.name)
                )
            return True
        if strict:
            self._require_close(file, problem)
        self._bind(file)
        return False

    def require_usable(self, path: Path) -> None:
        """Raises, with the reason, if this file's clips can be neither retargeted nor bound to the model."""
        file = read_clip_file(path)
        if problem := self.why_not_retargetable(file):
            self._require_close(file, problem)

    def why_not_retargetable(self, file: ClipFile, bone_map: BoneMap | None = None) -> str:
        if not file.model:
            return "a cooked clip holds no skeleton to retarget from"
        theirs = bones_of(bone_map or file.bone_map(), file.model.rig.skeleton)
        for name, problem in (
            (printable(file.path.name), why_not_humanoid(file.upright[2], theirs)),
            (self.base.rig.name, why_not_humanoid(self.anatomy, self.bones())),
        ):
            if problem:
                return f"{name} is not a humanoid: {problem}"
        return ""

    def retarget(
        self,
        file: ClipFile,
        bone_map: BoneMap | None = None,
        only: Collection[str] | None = None,
        suffix: str = "",
    ) -> None:
        _, source, anatomy = file.upright
        theirs, ours = bones_of(bone_map or file.bone_map(), source.rig.skeleton), self.bones()
        baked = file.retargeted.get((self._fingerprint, *theirs.items(), None, *ours.items()), dict)

        @functools.cache
        def retargeter() -> Retargeter:
            return Retargeter(
                TPose(anatomy, theirs, as_in_its_clips=False), TPose(self.anatomy, ours, as_in_its_clips=True)
            )

        for named, clip in zip(file.clips, source.rig.clips, strict=True):
            if only is not None and named.name not in only:
                continue
            if named.name not in baked:
                try:
                    with np.errstate(all="ignore"):  # a Clip refuses values that are not finite
                        moved = retargeter().retarget(clip)
                except (BadValueError, np.linalg.LinAlgError) as error:
                    raise file_error(file.path, f"it cannot be retargeted: {error}") from None
                baked[named.name] = _with_morphs(moved, clip, self.base)
            self._add(file, replace(baked[named.name], name=named.name + suffix))

    def borrow(self, file: ClipFile, bone_map: BoneMap | None, only: Collection[str], suffix: str) -> None:
        """Adds some of a humanoid's clips: as they are if it has this model's rig, and else retargeted."""
        if likeness(file, self._original.rig.skeleton).is_same:
            self._bind(file, only, suffix)
        else:
            self.retarget(file, bone_map, only, suffix)

    def edit(self, edits: Iterable[ClipEdit]) -> None:
        for edit in edits:
            if edit.name in self.clips:
                raise BadValueError(
                    f"there is already a clip {quoted(edit.name)}; give its edit another name."
                )
            rig = Rig(self.base.rig.skeleton, list(self.clips.values()), name=self.base.rig.name)
            self.clips[edit.name] = edited(self.anatomy, rig.clips[rig.clip_index(edit.source)], edit)

    def model(self) -> Model:
        model = self._upright
        if list(self.clips.values()) != list(model.rig.clips):
            model = self._with(model, list(self.clips.values()))
        files = dict.fromkeys(
            [*model.files, *(each for file in self.origins.values() for each in file.stamps)]
        )
        return replace(model, files=tuple(files), report=model.report + self._report.notes())

    @functools.cached_property
    def _fingerprint(self) -> bytes:
        """A hash of everything in this model that a retargeted clip depends on."""
        anatomy, skeleton = self.anatomy, self.base.rig.skeleton
        arrays = (skeleton.rest, anatomy.bones, anatomy.standing.seen, anatomy.points)
        digest = hashlib.blake2b(repr((skeleton.hierarchy(), skeleton.morphs)).encode())
        for array in arrays:
            digest.update(array.tobytes())
        return digest.digest()

    def _with(self, model: Model, clips: list[Clip]) -> Model:
        return replace(model, rig=Rig(model.rig.skeleton, clips, name=model.rig.name))

    def _require_close(self, file: ClipFile, problem: str) -> None:
        found = likeness(file, self._original.rig.skeleton)
        if not found.is_close:
            raise self._refusal(file, found.missing, found.unlike, problem)

    def _bind(self, file: ClipFile, only: Collection[str] | None = None, suffix: str = "") -> None:
        clips = [clip for clip in file.clips if only is None or clip.name in only]
        bindings = [bind_clip(clip, self._original.rig.skeleton) for clip in clips]
        if unbound := list(dict.fromkeys(quoted(name) for _, names in bindings for name in names)):
            if not any(clip.channels for clip, _ in bindings):
                raise self._refusal(file, [name for _, names in bindings for name in names], (), "")
            self._report.ignored(
                f"Nodes that {quoted(file.path.name)} moves, and that did not bind to a bone", *unbound
            )
        for clip in stood_up(self._with(self._original, [clip for clip, _ in bindings]), self._up).rig.clips:
            self._add(file, replace(clip, name=clip.name + suffix))

    def _add(self, file: ClipFile, clip: Clip) -> None:
        name = self._names.unique(clip.name)
        self.clips[name], self.origins[name] = replace(clip, name=name), file

    def _refusal(
        self, file: ClipFile, missing: Sequence[str], unlike: Sequence[str], problem: str
    ) -> BadFileError:
        name, moved = self._original.rig.name, {each.node for clip in file.clips for each in clip.channels}
        faults = []
        if len(missing) >= len(moved):
            faults.append(f"none of the bones that it moves ({listed(missing)}) is in {name}")
        elif missing:
            faults.append(f"it moves bones that {name} lacks ({listed(missing)})")
        if unlike:
            faults.append(f"its bones have other lengths or parents than in {name} ({listed(unlike)})")
        fault = ", and ".join(faults) or f"its bones are of a different size from those of {name}"
        why = f" It cannot be retargeted, because {problem}." if problem else ""
        return file_error(file.path, f"{fault}.{why} Use clips made for the rig of {name}.")


def _with_morphs(moved: Clip, clip: Clip, model: Model) -> Clip:
    """Adds the source clip's morph channels, for meshes with the same name and number of morph targets."""
    morphs = replace(clip, channels=tuple(each for each in clip.channels if each.path == "weights"))
    if not morphs.channels:
        return moved
    bound = bind_clip(morphs, model.rig.skeleton)[0].channels
    return replace(
        moved, channels=(*moved.channels, *(replace(c, times=c.times - clip.start) for c in bound))
    )
