"""Guesses which of a character's clips suits a preset move, from the clips' names."""

from collections.abc import Iterable, Mapping

from cinder.anim._internal import LEFT, RIGHT, word_set, words
from cinder.fit._names import PLAIN

COMBO = ("attack", "attack_2", "attack_3")

# A clip with one of these words shows something else, or only the way into a move or out of it.
_NEVER = word_set(
    "death die dead dying pose tpose enter exit to block blocking parry shoot shooting ranged swim sit "
    "ladder rope stairs back backward backwards"
)
_LANDS = "land landing end impact recover recovery"
_POUNDS = ("ground pound", "groundpound", "slam", "stomp", "plunge")
_BLOWS = ("attack", "punch", "jab", "slash", "slice", "chop", "melee", "bite", "headbutt", "stab")

# For each state: the phrases, one of which must be in the name, and the words that rule a clip out.
_SPELLINGS: dict[str, tuple[tuple[str, ...], str]] = {
    "double_jump": (
        ("double jump", "doublejump", "second jump", "flip", "frontflip", "somersault"),
        f"kick attack wall {_LANDS}",
    ),
    "dash": (("dash", "dashing", "airdash"), "attack left right start end"),
    "wall_jump": (("wall jump", "walljump", "wall kick"), _LANDS),
    "wall_slide": (("wall slide", "wall sliding", "wallslide", "wall cling", "wall grab"), "start end"),
    "mantle": (("mantle", "clamber", "climb", "climbup"), "loop idle down left right"),
    "slide": (("slide", "sliding"), "wall attack kick start end"),
    "glide": (("glide", "gliding"), f"start {_LANDS}"),
    "ground_pound": (_POUNDS, f"start {_LANDS}"),
    "ground_pound_land": (tuple(f"{pound} {land}" for pound in _POUNDS for land in _LANDS.split()), ""),
    "attack": (_BLOWS, "idle hit react air jump run walk dash slide spin spinning kick slam stomp plunge"),
    "stagger": (("stagger", "hit", "hitreact", "hurt", "flinch", "damage"), "attack"),
}
_HARMLESS = PLAIN | LEFT | RIGHT | word_set("up ledge react recieve receive cross hook")
# A pack that marks some clips as unarmed or two-handed is for a character with a weapon in one hand.
_DOUBTS = {"unarmed": 2.0, "dualwield": 2.0, "sword": 0.5, "stab": 0.6, "rm": 0.6}
_AS_GOOD = 1.05  # a combo takes in clips with one more odd word than the plainest, such as "diagonal"


def own_clips(clips: Iterable[str]) -> dict[str, str]:
    """The clip that suits each preset state best, for the states that any does."""
    said = {clip: set(words(clip)) for clip in clips}
    found = {state: _ranked(said, *spelling) for state, spelling in _SPELLINGS.items()}
    chosen = {state: ranked[0][1] for state, ranked in found.items() if ranked}
    if attacks := found["attack"]:
        best, first = attacks[0]
        alike = [
            clip
            for oddness, clip in attacks
            if oddness <= best + _AS_GOOD and _doubt(clip, said[clip]) == _doubt(first, said[first])
        ]
        chosen |= {state: alike[index % len(alike)] for index, state in enumerate(COMBO)}
    return chosen


def _ranked(said: Mapping[str, set[str]], phrases: tuple[str, ...], barred: str) -> list[tuple[float, str]]:
    """The clips whose names hold one of the phrases, plainest first, each with how odd its name is."""
    known, ruled_out = word_set(" ".join(phrases)) | _HARMLESS, _NEVER | word_set(barred)
    return sorted(
        (sum(len(word) > 1 for word in own - known) + _doubt(clip, own), clip)
        for clip, own in said.items()
        if not own & ruled_out and any(own >= word_set(phrase) for phrase in phrases)
    )


def _doubt(clip: str, said: set[str]) -> float:
    return sum(_DOUBTS.get(word, 0) for word in said) + 2 * ("2h" in clip.casefold())
