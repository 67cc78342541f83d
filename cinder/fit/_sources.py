"""Takes clips from other rigs: the user's files, and the mannequin's for the roles that are still open."""

from collections.abc import Collection

from cinder._errors import BadValueError, listed, quoted
from cinder._files import ASSETS
from cinder.fit._body import told_bones
from cinder.fit._casting import Casting
from cinder.fit._log import SURE, FitLog
from cinder.fit._names import UPRIGHT, candidates
from cinder.models._internal import Character, ClipFile
from cinder.project import ClipSource
from cinder.project._internal import BORROWED, Role

MANNEQUIN = ASSETS / "models" / "mannequin.glb"
_APART = 1.2  # a borrowed gait must be this many times slower or faster than one of its own


def source_of(files: list[ClipFile], log: FitLog) -> ClipSource:
    """For files that share a skeleton. A correction may name any of them."""
    assert files[0].model
    told: dict[str, int | None] = {}
    for file in files:
        told |= told_bones(files[0].model.rig.skeleton, log, f" of {file.path.name}")
    return ClipSource(tuple(dict.fromkeys(file.path.name for file in files)), files[0].bone_map(told))


def adopt_all(character: Character, log: FitLog) -> list[ClipSource]:
    """Takes the clips of each file that was made for another rig. It raises for one that it cannot use."""
    rigs: dict[object, list[ClipFile]] = {}
    for file in character.foreign:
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
        for file in character.foreign
        if character.adopt(file, source_by_file[file].bone_map if file in source_by_file else None)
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
    """The mannequin, whose clips are retargeted as they are asked for."""

    def __init__(self, character: Character, file: ClipFile, log: FitLog) -> None:
        self._character, self._file, self._log = character, file, log
        self.source = source_of([file], log)
        if problem := character.why_not_retargetable(file, self.source.bone_map):
            raise BadValueError(f"it cannot borrow clips, because {problem}. Correct that bone map.")
        self.names = [clip.name for clip in file.clips]

    def lend(self, clips: Collection[str]) -> None:
        """By their names as borrowed clips. Any other name is passed over."""
        wanted = [
            name
            for name in self.names
            if name + BORROWED in clips and name + BORROWED not in self._character.clips
        ]
        self._character.retarget(self._file, self.source.bone_map, wanted, BORROWED)

    def fill(self, casting: Casting, *, can_wave: bool) -> None:
        named, roles = candidates(self.names)[0], casting.roles
        # A clip of a whole jump has its own fall and landing.
        leaves, lands = casting.judge.measure(roles["jump"]).airborne if "jump" in roles else (0, 0)
        unwanted = {"fall", "land"} if leaves < lands < 0.8 else {"fall"} if leaves < lands < 1 else set()
        unwanted |= set() if can_wave else {"wave"}
        own = {role: casting.judge.measure(roles[role]).speed for role in UPRIGHT if role in roles}
        if any(speed and not casting.judge.measure(roles[role]).alternates for role, speed in own.items()):
            unwanted |= {*UPRIGHT, "crouch_walk", "strafe"}  # it hops
        for role, clips in named.items():
            if role in unwanted:
                continue
            if role == "strafe" and not casting.strafes:
                casting.strafes = [name + BORROWED for name in clips]
                self.lend(casting.strafes)
                casting.strafes.sort(key=lambda clip: casting.judge.measure(clip).bearing_degrees)
            elif role != "strafe" and casting.is_open(role):
                self.lend([clip := clips[0] + BORROWED])
                if role not in UPRIGHT or _has_room(role, casting.judge.measure(clip).speed, own):
                    casting.give(role, clip, SURE)


def _has_room(role: Role, speed: float, own: dict[Role, float]) -> bool:
    return all(
        speed > _APART * other if UPRIGHT.index(each) < UPRIGHT.index(role) else speed * _APART < other
        for each, other in own.items()
        if other
    )
