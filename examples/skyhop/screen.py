"""Draws the score and the options, as an image to lay over the game."""

import functools

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from options import Options
from rules import State

_HEIGHT = 720  # the height that the coordinates below assume; they are scaled to the window
_WHITE, _GREY, _AMBER, _INK = "#f4f5f7", "#aab1bc", "#f2b544", "#15181ed8"
_Text = tuple[str, float, float, int, str, str]
"""A piece of text: its words, x from the middle, y, size, colour and anchor."""
_Plate = tuple[float, float, float, float]


def overlay(size: tuple[int, int], state: State, options: Options) -> NDArray[np.uint8]:
    minutes, seconds = divmod(int(state.seconds), 60)
    clock = f"{minutes}:{seconds:02}"
    plates: list[_Plate] = [(-215, 16, 215, 62)]
    texts: list[_Text] = [
        (f"Gems {len(state.taken)} of {state.gems}", -195, 39, 24, _AMBER, "lm"),
        (clock, 15, 39, 24, _WHITE, "mm"),
        ("Esc: options", 195, 39, 18, _GREY, "rm"),
    ]
    if options.is_open:
        plates.append((-260, 84, 260, 664))
        texts.append(("Options", 0, 122, 32, _WHITE, "mm"))
        for index, row in enumerate(options.rows()):
            y, is_chosen = 174 + 36 * index, index == options.chosen
            value = f"<  {row.value}  >" if is_chosen and row.adjust else row.value
            color = _AMBER if is_chosen else _WHITE
            texts += [(row.name, -220, y, 23, color, "lm"), (value, 220, y, 23, color, "rm")]
        hint = options.message or "Arrows move and adjust. Enter chooses. Esc goes back."
        texts.append((hint, 0, 630, 17, _AMBER if options.message else _GREY, "mm"))
    elif state.won:
        plates.append((-260, 110, 260, 230))
        falls = {0: "no falls", 1: "one fall"}.get(state.falls, f"{state.falls} falls")
        texts += [
            ("You have them all!", 0, 152, 40, _AMBER, "mm"),
            (f"{clock}, {falls}", 0, 200, 22, _WHITE, "mm"),
        ]
    return _draw(size, tuple(plates), tuple(texts))


@functools.lru_cache(maxsize=1)  # the renderer skips the upload if it is given the same image again
def _draw(size: tuple[int, int], plates: tuple[_Plate, ...], texts: tuple[_Text, ...]) -> NDArray[np.uint8]:
    image, scale, middle = Image.new("RGBA", size), size[1] / _HEIGHT, size[0] / 2
    pen = ImageDraw.Draw(image)
    for left, top, right, bottom in plates:
        corners = (middle + left * scale, top * scale, middle + right * scale, bottom * scale)
        pen.rounded_rectangle(corners, 10 * scale, _INK)
    for words, x, y, height, color, anchor in texts:
        pen.text(
            (middle + x * scale, y * scale), words, color, ImageFont.load_default(height * scale), anchor
        )
    return np.asarray(image)
