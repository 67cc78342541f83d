"""Guesses a clip's role from its name, using the spellings found in real animation packs."""

from collections.abc import Collection, Iterable, Sequence

from cinder.anim._internal import LEFT, RIGHT, word_set, words
from cinder.project._internal import Role

UPRIGHT: tuple[Role, ...] = ("walk", "jog", "run", "sprint")
GAITS: tuple[Role, ...] = (*UPRIGHT, "strafe", "crouch_walk")

_KINDS = {
    "idle": word_set("idle idling stand breathing breathe wait survey reposo repos stehen 待機 待机"),
    "walk": word_set("walk walking walkcycle gehen marche caminar andar 歩き 歩行 走路"),
    "hop": word_set("hop hopping bound bounding"),
    "jog": word_set("jog jogging trot trotting canter"),
    "run": word_set("run running runcycle runing rennen laufen course courir correr 走り 跑步"),
    "sprint": word_set("sprint sprinting gallop galloping"),
    "crouch": word_set("crouch crouched crouching sneak sneaking duck"),
    "strafe": word_set("strafe strafing sidestep back backward backwards bwd bw") | LEFT | RIGHT,
    "jump": word_set("jump jumping sprung saut salto saltar ジャンプ"),
    "fall": word_set("fall falling air airborne midair inair"),
    "land": word_set("land landing"),
    "dodge": word_set("dodge roll"),
    "wave": word_set("wave waving hello greet"),
}
_KNOWN = frozenset().union(*_KINDS.values())
_AHEAD = word_set("f fw fwd forward forwards front")
PLAIN = _AHEAD | word_set(
    "a an anim animation action armature rig root mixamo com layer base baselayer take clip loop cycle "
    "ip inplace in place rm motion m mm mf n normal standard standing default neutral unarmed locomotion "
    "character skeleton unreal scene"
)
# Any of these words rules a clip out of every role.
_OTHER = word_set(
    "attack punch kick hit hurt death die dead dying sit sitting lie lying climb climbing "
    "prone turn turning pivot stop to dance shoot reload push pull drive wheelchair pose tpose stairs "
    "ladder hang enter exit slide bite eat eating headbutt sleep wall ledge mantle vault pound slam stomp "
    "plunge stagger slash melee"
)
# With one of these words, a jump, a fall, a landing or a sidestep belongs to a move, as `Air_Dash` does.
_OF_A_MOVE = word_set("double triple second dash dashing")
# These count as gaits for a creature that flies or swims. For one that walks, they rule a clip out.
_AFLOAT = word_set(
    "fly flying flight hover hovering float floating swim swimming slither crawl move moving glide"
)
_ONE_SHOT = word_set("start begin end up")


def is_uninformative(clip: str) -> bool:
    """Whether a clip's name says nothing about its motion, like `Take 001` or `cmu_07_01`."""
    odd = [word for word in words(clip) if word not in PLAIN and len(word) > 1]
    return not odd or (len(odd) <= 2 and any(letter.isdigit() for letter in clip))


def candidates(
    clips: Sequence[str], favoured: Collection[str] = (), *, afloat: bool = False
) -> tuple[dict[Role, list[str]], list[str]]:
    """The candidate clips for each role, plainest name first, and the clips whose names match no role.

    The `favoured` clips win where names are about equally plain. If `afloat`, flying and swimming count as
    gaits.
    """
    said = {clip: set(words(clip)) for clip in clips}
    shared = set.intersection(*said.values()) - _KNOWN - _AFLOAT if len(clips) > 1 else set()
    found: dict[Role, list[tuple[float, int, str]]] = {}
    unmatched = []
    for clip, all_words in said.items():
        own = all_words - shared
        if own & _OTHER:
            continue
        kinds = {kind for kind, spellings in _KINDS.items() if own & spellings}
        if own & _OF_A_MOVE and kinds & {"jump", "fall", "land", "strafe"}:
            continue
        if own & _AFLOAT and not kinds & {"walk", "jog", "run", "sprint", "jump", "fall", "land", "crouch"}:
            if not afloat:
                continue
            kinds = kinds or {"run"}
        extras = own - _KNOWN - PLAIN - _ONE_SHOT - _AFLOAT
        # A lone letter only numbers a variant.
        oddness = sum(1 if len(word) > 1 else 0.1 for word in extras) - 0.5 * (clip in favoured)
        for role, doubt in _roles(kinds, own):
            found.setdefault(role, []).append((oddness + doubt, len(clip), clip))
        if not kinds:
            unmatched.append(clip)
    return {role: [clip for *_, clip in sorted(each)] for role, each in found.items()}, unmatched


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
            yield ("walk" if "walk" in kinds else "run"), 2  # the L or R may name the leading foot
    elif "sprint" in kinds or ("run" in kinds and "fast" in said):
        yield "sprint", 0
    elif gaits:
        yield ("walk" if "walk" in kinds else "jog" if "jog" in kinds else "run"), 0
    elif "hop" in kinds:
        yield "walk", 3
    elif "idle" in kinds:
        yield "idle", 0 if "idle" in said else 1
