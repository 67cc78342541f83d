"""What a bone's name says, in the spellings of Mixamo, Unreal, Rigify, Biped, VRM, Daz and plain words."""

import functools
import re
from collections.abc import Iterator, Sequence

from msgspec import Struct


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


LEFT = word_set("l left lft lf lt links gauche izquierda izq 左")
RIGHT = word_set("r right rgt rt rechts droite derecha der 右")
_CONTROLS = word_set(
    "ik fk ctrl ctl control pole target pt mch org vis tweak helper socket effector slot attach prop weapon "
    "footsteps"
)
_HELPERS = word_set("twist roll share corrective correctiveroot bck fwd scale nub end tip site 捩")
_APPENDAGES = word_set(
    "skirt dress robe coat cape cloak cloth hair tail sec wing wings ear ears fin flipper antenna horn eye "
    "brow breast bust ribbon whisker jaw mandible fang sleeve"
)
# The first that is found in the name wins, so that a forearm is no arm, and a thumb in HandThumb no hand.
_PARTS = {
    part: re.compile(pattern)
    for part, pattern in {
        "thumb": "thumb|親指",
        "index": "index|pointer|人指|人差",
        "middle": "middle(?!leg)|mid$|中指",
        "ring": "(?<!sp)(?<!st)(?<!ear)ring|薬指",
        "little": "pinky|pinkie|little|小指",
        "finger": "finger|digit",
        "toe": "toe|ball$|zehe|つま先",
        "ankle": "foot|feet|ankle|paw|hoof|fuss|^pied?$|足首",
        "knee": "shin|calf|low(er)?leg|leglow|foreleg$|knee|knie|tibia|schienbein|unterschenkel|ひざ|膝",
        "thigh": "thigh|up(per)?leg|legup|femur|oberschenkel|cuisse|muslo|^足$",
        "palm": "palm|carpal",
        "hand": "hand|wrist|fist|^mano$|手首",
        "forearm": "forearm|low(er)?arm|armlow|elbow|radius|unterarm|antebrazo|ひじ|肘",
        "upper_arm": "up(per)?arm|armup|humerus|shldr|oberarm|bicep|^腕$",
        "collar": "clavicle|collar|scapula|^肩$",
        "shoulder": "shoulder|schulter|hombro",
        "leg": "leg|bein|jambe|pierna",
        "arm": "arm(?!ature|ou?r)|brazo|^bras$",
        "head": "head|kopf|cabeza|頭",
        "neck": "neck|hals|cuello|首",
        "hips": "hip|pelvis|becken|下半身",
        "spine": "spine|chest|torso|abdomen|waist|tummy|belly|thorax|back$|上半身",
        "mouth": "mouth|jaw|tongue|nose|snout|beak",
        "tail": "tail",
    }.items()
}
_SWAPS = (("left", "right"), ("Left", "Right"), ("LEFT", "RIGHT"), ("L", "R"), ("l", "r"), ("左", "右"))


class BoneName(Struct, frozen=True):
    """What a bone's name says about it."""

    part: str
    """Such as thigh or index; leg, arm and shoulder do not say which bone they are. Empty if unknown."""
    side: int
    """1 for left, -1 for right, and otherwise 0."""
    is_control: bool
    is_helper: bool
    """Whether it is a twist bone, or marks the end of another."""
    is_appendage: bool
    """Whether it is cloth, hair, a wing or the like, and so no arm or leg."""


def words(name: str) -> list[str]:
    """The words of a name, in lower case: `mixamorig:LeftUpLeg2` gives mixamorig, left, up and leg."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[左右])", " ", name)
    return re.findall(r"[^\W\d_]+", spaced.casefold())


def read_names(names: Sequence[str]) -> tuple[list[BoneName], dict[int, int]]:
    """What each name says, and the bone on the other side of each that has one by name."""
    bare = [re.sub(r"^.*[:|]", "", name[:200]) for name in names]
    said = [_words(name) for name in bare]
    # A word that most names share is the character's or the exporter's, as in `Knight_Armature_Thigh`.
    named = [set(each) for each in said if each]
    common = {word for each in named[-8:] for word in each} - LEFT - RIGHT
    shared = {word for word in common if sum(word in each for each in named) > max(0.8 * len(named), 8)}
    twins, sides = _twins(bare)
    return [
        _read(tuple(word for word in each if word not in shared), sides.get(bone, 0))
        for bone, each in enumerate(said)
    ], twins


@functools.lru_cache(4096)
def _words(name: str) -> tuple[str, ...]:
    return tuple(words(name))


@functools.lru_cache(4096)
def _read(said: tuple[str, ...], side_of_twin: int) -> BoneName:
    plain = "".join(word for word in said if word not in LEFT | RIGHT | _HELPERS)
    is_appendage = bool(_APPENDAGES.intersection(said))
    part = next((part for part, pattern in _PARTS.items() if pattern.search(plain)), "")
    return BoneName(
        part="" if is_appendage and part not in ("tail", "mouth") else part,
        side=side_of_twin or bool(LEFT.intersection(said)) - bool(RIGHT.intersection(said)),
        is_control=bool(_CONTROLS.intersection(said)),
        is_helper=bool(_HELPERS.intersection(said)),
        is_appendage=is_appendage,
    )


def _twins(names: list[str]) -> tuple[dict[int, int], dict[int, int]]:
    """Each bone's twin and its side, from names that differ only in a side, as `lfemur` and `rfemur` do."""
    twins: dict[int, int] = {}
    sides: dict[int, int] = {}
    for spelt in (names, [re.sub(r"_\d+$", "", name) for name in names]):
        free: dict[str, list[int]] = {}
        for bone, name in enumerate(spelt):
            if bone not in twins:
                free.setdefault(name, []).append(bone)
        for name, lefts in free.items():
            rights = next((free[other] for other in _on_the_right(name) if other in free), [])
            for left, right in zip(lefts, rights, strict=False):
                if left not in twins and right not in twins:
                    twins |= {left: right, right: left}
                    sides |= {left: 1, right: -1}
    return twins, sides


def _on_the_right(name: str) -> Iterator[str]:
    for left, right in _SWAPS:
        for found in reversed(list(re.finditer(left, name))):
            yield name[: found.start()] + right + name[found.end() :]
