"""Which speaker each channel of a sound is for, and how they are mixed down to stereo."""

from typing import TypeAlias

Downmix: TypeAlias = list[tuple[float, float]]
"""For each channel, its share of the left and of the right. It is empty for plain mono and stereo."""

_HALF_POWER = 0.5**0.5
# In the order of a WAV channel mask's bits. The shares are ffmpeg's, except that it drops most speakers
# overhead. The LFE is left out, since it only adds weight to what the others hold.
_SHARES = {
    "FL": (1.0, 0.0),
    "FR": (0.0, 1.0),
    "FC": (_HALF_POWER, _HALF_POWER),
    "LFE": (0.0, 0.0),
    "BL": (_HALF_POWER, 0.0),
    "BR": (0.0, _HALF_POWER),
    "FLC": (1.0, 0.0),
    "FRC": (0.0, 1.0),
    "BC": (0.5, 0.5),
    "SL": (_HALF_POWER, 0.0),
    "SR": (0.0, _HALF_POWER),
    "TC": (0.5, 0.5),
    "TFL": (_HALF_POWER, 0.0),
    "TFC": (0.5, 0.5),
    "TFR": (0.0, _HALF_POWER),
    "TBL": (0.5, 0.0),
    "TBC": (_HALF_POWER / 2, _HALF_POWER / 2),
    "TBR": (0.0, 0.5),
}

# Those of FLAC, and of Vorbis once its decoder has put them in order.
STANDARD_LAYOUTS = (
    "FL FR FC",
    "FL FR BL BR",
    "FL FR FC BL BR",
    "FL FR FC LFE BL BR",
    "FL FR FC LFE BC SL SR",
    "FL FR FC LFE BL BR SL SR",
)
_GUESSED_LAYOUTS = ("FL FR LFE", "FL FR FC BC", *STANDARD_LAYOUTS[2:])  # as ffmpeg guesses


def layout_of_mask(mask: int) -> str:
    return " ".join(name for bit, name in enumerate(_SHARES) if mask >> bit & 1)


def downmix_for(channels: int, layouts: tuple[str, ...]) -> tuple[Downmix, str | None]:
    """The mix for the first of `layouts` that has so many speakers, and a warning if it had to guess."""
    stated = _having(channels, layouts)
    if channels == 1 or (channels == 2 and stated in {None, "FL FR"}):
        return [], None
    layout = stated or _having(channels, _GUESSED_LAYOUTS)
    mix = [_SHARES[name] for name in layout.split()] if layout else [(channels**-0.5,) * 2] * channels
    if stated:
        return mix, None
    guess = f"they are taken as {layout}" if layout else "all of them play in the middle"
    return mix, (
        f"this sound does not say which speakers its {channels} channels are for, so {guess}; "
        "export it as stereo, or with its channel layout"
    )


def _having(channels: int, layouts: tuple[str, ...]) -> str | None:
    return next((each for each in layouts if len(each.split()) == channels), None)
