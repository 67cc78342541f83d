"""Retargets clips from other rigs: the user's files, and the mannequin's for roles that are still open."""

from collections.abc import Collection, Iterable
from pathlib import Path

from cinder._errors import BadValueError, listed, quoted
from cinder._files import ASSETS
from cinder.fit._assigner import ClipAssigner
from cinder.fit._body_plan import corrected_bones
from cinder.fit._log import SURE, FitLog
from cinder.fit._names import UPRIGHT, candidates
from cinder.models._internal import ClipFile, ModelBuilder, read_clip_file
from cinder.project import BorrowedClips, ClipSource, Project
from cinder.project._internal import BORROWED, Role

MANNEQUIN = ASSETS / "models" / "mannequin.glb"
_MANNEQUIN_MOVES = ASSETS / "models" / "mannequin_moves.glb"
_APART = 1.2  # a borrowed gait must be this many times slower or faster than the model's own gaits


def lender_files(project: Project) -> tuple[Path, Path]:
    """The mannequin's file and that of its clips for moves: the project's own copies, where it has them."""
    borrowed = project.document.player.borrowed

    def copy_or(original: Path, asset: str | None) -> Path:
        return project.path_of(asset) if asset and project.path_of(asset).is_file() else original

    return (
        copy_or(MANNEQUIN, borrowed.path if borrowed else None),
        copy_or(_MANNEQUIN_MOVES, borrowed.moves_path if borrowed else None),
    )


def borrowed_clips(project: Project, used: Iterable[str], builder: ModelBuilder) -> BorrowedClips | None:
    """The setting by which the player borrows those of the `used` clips that are the mannequin's."""
    files = {
        name: builder.origins[name].path
        for name in used
        if name.endswith(BORROWED) and name in builder.origins
    }
    mannequin, moves = lender_files(project)
    names = tuple(sorted(name.removesuffix(BORROWED) for name in files))
    moves_path = project.asset_of(moves) if moves in files.values() else None
    return BorrowedClips(project.asset_of(mannequin), names, moves_path) if names else None


def source_of(files: list[ClipFile], log: FitLog) -> ClipSource:
    """The bone map for files that share a skeleton. A correction may name any one of the files."""
    assert files[0].model
    corrected: dict[str, int | None] = {}
    for file in files:
        corrected |= corrected_bones(files[0].model.rig.skeleton, log, f" of {file.path.name}")
    return ClipSource(tuple(dict.fromkeys(file.path.name for file in files)), files[0].bone_map(corrected))


def add_foreign_clips(builder: ModelBuilder, log: FitLog) -> list[ClipSource]:
    """Adds the clips of each file that was made for another rig. It raises for a file that is unusable."""
    rigs: dict[object, list[ClipFile]] = {}
    for file in builder.foreign:
        rigs.setdefault(file.model and tuple(file.model.rig.skeleton.hierarchy().items()), []).append(file)
    source_by_file = {
        file: source
        for key, files in rigs.items()
        if key
        for source in [source_of(files, log)]
        for file in files
    }
    retargeted = [
        file
        for file in builder.foreign
        if builder.add_foreign(file, source_by_file[file].bone_map if file in source_by_file else None)
    ]
    if retargeted:
        names = listed([file.path.name for file in retargeted])
        log.notes.append(f"The clips of {names} were made for another rig, so they are retargeted.")
    log.notes += [
        f"{quoted(file.path.name)} seems to have {file.upright[0]} up, so its clips are stood up."
        for file in retargeted
        if file.upright[0] != "+Y"
    ]
    return list(dict.fromkeys(source_by_file[file] for file in retargeted))


class Lender:
    """The mannequin's clips, each retargeted to the character when it is first asked for."""

    def __init__(self, builder: ModelBuilder, file: ClipFile, moves_file: Path, log: FitLog) -> None:
        self._builder, self._file, self._moves_file, self._log = builder, file, moves_file, log
        self.source = source_of([file], log)
        if problem := builder.why_not_retargetable(file, self.source.bone_map):
            raise BadValueError(f"it cannot borrow clips, because {problem}. Correct that bone map.")
        self.names = [clip.name for clip in file.clips]

    def lend(self, clips: Collection[str]) -> None:
        """Retargets the clips that have these names, such as `Walk (mannequin)`. Other names are ignored."""
        wanted = [
            name
            for name in self.names
            if name + BORROWED in clips and name + BORROWED not in self._builder.clips
        ]
        self._builder.retarget(self._file, self.source.bone_map, wanted, BORROWED)
        others = [name for name in clips if name.endswith(BORROWED) and name not in self._builder.clips]
        if others:
            names = [name.removesuffix(BORROWED) for name in others]
            self._builder.borrow(read_clip_file(self._moves_file), self.source.bone_map, names, BORROWED)

    def fill(self, assigner: ClipAssigner, *, can_wave: bool) -> None:
        named, roles = candidates(self.names)[0], assigner.roles
        # A clip of a whole jump has its own fall and landing.
        leaves, lands = assigner.judge.measure(roles["jump"]).airborne if "jump" in roles else (0, 0)
        unwanted = {"fall", "land"} if leaves < lands < 0.8 else {"fall"} if leaves < lands < 1 else set()
        unwanted |= set() if can_wave else {"wave"}
        own = {role: assigner.judge.measure(roles[role]).speed for role in UPRIGHT if role in roles}
        if any(speed and not assigner.judge.measure(roles[role]).alternates for role, speed in own.items()):
            # The model hops, so the mannequin's steps would not match.
            unwanted |= {*UPRIGHT, "crouch_walk", "strafe"}
        for role, clips in named.items():
            if role in unwanted:
                continue
            if role == "strafe" and not assigner.strafes:
                assigner.strafes = [name + BORROWED for name in clips]
                self.lend(assigner.strafes)
                assigner.strafes.sort(key=lambda clip: assigner.judge.measure(clip).bearing_degrees)
            elif role != "strafe" and assigner.is_open(role):
                self.lend([clip := clips[0] + BORROWED])
                if role not in UPRIGHT or _has_room(role, assigner.judge.measure(clip).speed, own):
                    assigner.give(role, clip, SURE)


def _has_room(role: Role, speed: float, own: dict[Role, float]) -> bool:
    return all(
        speed > _APART * other if UPRIGHT.index(each) < UPRIGHT.index(role) else speed * _APART < other
        for each, other in own.items()
        if other
    )
