"""What the names of bones and clips say, in the spellings that real packs use."""

import re
from collections.abc import Iterable, Sequence

from cinder.project._fit import Role


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_LEFT = _set("l left lft lf lt links gauche izquierda izq 左")
_RIGHT = _set("r right rgt rt rechts droite derecha der 右")
_CONTROLS = _set("ik fk ctrl ctl control pole target mch org vis tweak helper roll socket")
_CLOTH = _set("skirt dress robe coat cape cloak cloth hair tail sec")
_JOINTS = {
    "thigh": re.compile(r"thigh|upleg|upperleg|legupper|femur"),
    "knee": re.compile(r"shin|calf|lowerleg|leglower|lowleg|knee|tibia"),
    "ankle": re.compile(r"foot|ankle"),
    "toe": re.compile(r"toe|ball"),
}

_KINDS = {
    "idle": _set("idle idling stand breathing breathe wait survey reposo repos stehen 待機 待机"),
    "walk": _set("walk walking walkcycle gehen marche caminar andar 歩き 歩行 走路"),
    "jog": _set("jog jogging trot"),
    "run": _set("run running runcycle rennen laufen course courir correr 走り 跑步"),
    "sprint": _set("sprint sprinting gallop"),
    "crouch": _set("crouch crouched crouching sneak sneaking duck"),
    "strafe": _set("strafe strafing sidestep back backward backwards bwd bw") | _LEFT | _RIGHT,
    "jump": _set("jump jumping sprung saut salto saltar ジャンプ"),
    "fall": _set("fall falling air airborne midair inair"),
    "land": _set("land landing"),
    "dodge": _set("dodge roll"),
    "wave": _set("wave waving"),
}
_KNOWN = frozenset().union(*_KINDS.values())
_AHEAD = _set("f fw fwd forward forwards front")
_PLAIN = _AHEAD | _set(
    "a an anim animation action armature rig root mixamo com layer base baselayer take clip loop cycle "
    "ip inplace in place rm motion m mm mf n normal standard standing default neutral unarmed locomotion "
    "character skeleton unreal scene"
)
# With one of these a clip is something else, whatever else it is called.
_OTHER = _set(
    "attack punch kick hit hurt death die dead dying sit sitting lie lying swim swimming climb climbing "
    "prone turn turning pivot stop to dance shoot reload push pull drive wheelchair pose tpose stairs fly "
    "crawl ladder hang enter exit slide"
)
_ONE_SHOT = _set("start begin end up")


def words(name: str) -> list[str]:
    """`mixamorig:LeftUpLeg2` is mixamorig, left, up and leg."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[左右])", " ", name)
    return re.findall(r"[^\W\d_]+", spaced.casefold())


def side_of(name: str) -> int:
    """1 for left, -1 for right, and otherwise 0."""
    said = set(words(name))
    return bool(said & _LEFT) - bool(said & _RIGHT)


def is_control(name: str) -> bool:
    return bool(_CONTROLS.intersection(words(name)))


def is_cloth(name: str) -> bool:
    return bool(_CLOTH.intersection(words(name)))


def names_joint(name: str, joint: str) -> bool:
    return bool(_JOINTS[joint].search("".join(words(name))))


def candidates(clips: Sequence[str]) -> tuple[dict[Role, list[str]], list[str]]:
    """The clips that each role might take, the plainest name first; and those whose names say nothing."""
    said = {clip: set(words(clip)) for clip in clips}
    shared = set.intersection(*said.values()) - _KNOWN if len(clips) > 1 else set()
    found: dict[Role, list[tuple[float, int, str]]] = {}
    silent = []
    for clip, all_words in said.items():
        own = all_words - shared
        if own & _OTHER:
            continue
        kinds = {kind for kind, spellings in _KINDS.items() if own & spellings}
        extras = own - _KNOWN - _PLAIN - _ONE_SHOT
        # A lone letter only numbers a variant.
        oddness = sum(1 if len(word) > 1 else 0.1 for word in extras)
        for role, doubt in _roles(kinds, own):
            found.setdefault(role, []).append((oddness + doubt, len(clip), clip))
        if not kinds:
            silent.append(clip)
    return {role: [clip for *_, clip in sorted(each)] for role, each in found.items()}, silent


def _roles(kinds: set[str], said: set[str]) -> Iterable[tuple[Role, float]]:
    gaits = kinds & {"walk", "jog", "run", "sprint"}
    if "dodge" in kinds:
        if "strafe" not in kinds:
            yield "dodge", 0
    elif "land" in kinds or ("jump" in kinds and "end" in said):
        yield "land", len(gaits)
    elif "jump" in kinds and ("idle" in kinds or "loop" in said):
        yield "fall", 0.5
    elif "jump" in kinds:
        yield (
            "jump",
            len(gaits) + ("strafe" in kinds) + ("fall" in kinds) * 0.2 - 0.5 * bool(said & _ONE_SHOT),
        )
    elif "fall" in kinds:
        yield "fall", 0
    elif said & _ONE_SHOT:
        return
    elif "crouch" in kinds:
        if "strafe" not in kinds:
            moves = gaits or said & _AHEAD
            if "idle" not in kinds:
                yield "crouch_walk", 0 if moves else 1
            if not moves:
                yield "crouch_idle", 0 if "idle" in kinds else 1
    elif "wave" in kinds:
        yield "wave", 0
    elif "strafe" in kinds and "idle" not in kinds:
        yield "strafe", 0
        if gaits and not said & {"strafe", "back", "backward", "backwards", "bwd"}:
            yield ("walk" if "walk" in kinds else "run"), 2  # the letter may name the foot that leads
    elif "sprint" in kinds or ("run" in kinds and "fast" in said):
        yield "sprint", 0
    elif gaits:
        yield ("walk" if "walk" in kinds else "jog" if "jog" in kinds else "run"), 0
    elif "idle" in kinds:
        yield "idle", 0 if "idle" in said else 1
