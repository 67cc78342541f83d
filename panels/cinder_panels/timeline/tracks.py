"""Draws a stretch of the timeline's moments, as tracks."""

import itertools
import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from imgui_bundle import ImVec4, imgui

from cinder.physics import Ground
from cinder.sim import TICK
from cinder.takes import Moment
from cinder_panels import theme, widgets

K = TypeVar("K", bound=Hashable)

_MOST_SAMPLES = 200
_BUTTONS = ("jump", "dodge", "wave", "crouch", "sprint", "strafe", "walk")
_GROUNDS = {
    Ground.WALKABLE: ("ground", theme.GREEN),
    Ground.STEEP: ("steep", theme.RED),
    Ground.AIR: ("air", theme.BLUE),
}


@dataclass
class Stretch:
    """The ticks on show, and where they lie on screen."""

    start: int
    stop: int
    left: float
    width: float
    first: int
    """The tick that `moments` begin at."""
    moments: Sequence[Moment]
    states: Sequence[str]
    """Of the animator's base layer."""

    def x(self, tick: float) -> float:
        return self.left + (tick - self.start) * self.width / (self.stop - self.start)

    def tick_at(self, x: float) -> int:
        return self.start + round((x - self.left) / self.width * (self.stop - self.start))

    @property
    def stride(self) -> int:
        return math.ceil((self.stop - self.start) / _MOST_SAMPLES)

    def samples(self) -> Iterator[tuple[int, Moment]]:
        """The same ticks from frame to frame, or the tracks would shimmer as they scroll."""
        skip = -self.first % self.stride
        return zip(itertools.count(self.first + skip, self.stride), self.moments[skip :: self.stride])

    def runs(self, key: Callable[[Moment], K]) -> Iterator[tuple[float, float, K]]:
        """The left, right and key of each run of moments that share one."""
        end = self.first + len(self.moments)
        for value, run in itertools.groupby(self.samples(), lambda sample: key(sample[1])):
            ticks = [tick for tick, _ in run]
            yield self.x(ticks[0]), self.x(min(ticks[-1] + self.stride, end)), value

    def marks(self, items: Callable[[Moment], Sequence[K]]) -> Iterator[tuple[int, K]]:
        """No more than one of a kind to every few pixels."""
        found = (
            (tick, item) for tick, each in enumerate(self.moments, self.first + 1) for item in items(each)
        )
        spacing = max(round(3 * (self.stop - self.start) / self.width), 1)
        spaced = {(tick // spacing, item): tick for tick, item in found}
        return ((round(self.x(tick)), item) for (_, item), tick in spaced.items())


def _block(left: float, top: float, right: float, bottom: float, color: ImVec4, text: str = "") -> None:
    imgui.get_window_draw_list().add_rect_filled((left, top), (right, bottom), theme.packed(color, 0.55))
    if text and right - left > imgui.calc_text_size(text).x + 4:
        widgets.draw_text(text, left + 3, (top + bottom - widgets.em()) / 2, theme.TEXT)


def _speed_of(moment: Moment) -> float:
    return math.hypot(*moment.player.velocity[::2])


def _held(moment: Moment) -> tuple[bool, str]:
    """Whether the stick is pushed, and the button that matters most."""
    actions = moment.actions
    return bool(actions["move_x"] or actions["move_y"]), next(
        (name for name in _BUTTONS if actions[name]), ""
    )


def _input(stretch: Stretch, top: float, bottom: float) -> None:
    line = bottom - (bottom - top) * 0.22
    for left, right, (moving, button) in stretch.runs(_held):
        if moving:
            _block(left, line + 1, right, bottom, theme.TEXT)
        if button:
            _block(left, top, right, line, theme.SERIES[_BUTTONS.index(button)], button)


def _speed(stretch: Stretch, top: float, bottom: float) -> None:
    speeds = [(tick + 1, _speed_of(moment)) for tick, moment in stretch.samples()]
    scale = (bottom - top - 2) / max([7.0, *(speed for _, speed in speeds)])
    points: list[Any] = [(stretch.x(tick), bottom - 1 - speed * scale) for tick, speed in speeds]
    imgui.get_window_draw_list().add_polyline(points, theme.packed(theme.EMBER), widgets.em(0.12), 0)


def _ground(stretch: Stretch, top: float, bottom: float) -> None:
    for left, right, ground in stretch.runs(lambda moment: moment.player.ground):
        word, color = _GROUNDS[ground]
        _block(left, top, right, bottom, color, word)


def _animator(stretch: Stretch, top: float, bottom: float) -> None:
    states = stretch.states
    for left, right, weights in stretch.runs(lambda moment: moment.weights):
        y = top
        for index, weight in sorted((states.index(id), weight) for id, weight in weights if id in states):
            _block(left, y, right, y + weight * (bottom - top), theme.SERIES[(index + 1) % len(theme.SERIES)])
            y += weight * (bottom - top)
    for left, right, state in stretch.runs(lambda moment: moment.weights[0][0]):
        if right - left > imgui.calc_text_size(state).x + 4:
            widgets.draw_text(state, left + 3, (top + bottom - widgets.em()) / 2, theme.TEXT)


def _events(stretch: Stretch, top: float, bottom: float) -> None:
    canvas, size = imgui.get_window_draw_list(), min((bottom - top) * 0.4, widgets.em(0.35))
    for items, color in (
        (lambda m: bool(m.events) * (1,), theme.TEXT),
        (lambda m: bool(m.commands) * (1,), theme.AMBER),
    ):
        for x, _ in stretch.marks(items):
            canvas.add_ngon_filled((x, (top + bottom) / 2), size, theme.packed(color), 4)


def _sounds(stretch: Stretch, top: float, bottom: float) -> None:
    canvas = imgui.get_window_draw_list()
    for x, is_step in stretch.marks(lambda moment: moment.cues and [cue.footstep for cue in moment.cues]):
        color = theme.packed(theme.GREEN if is_step else theme.EMBER)
        canvas.add_rect_filled((x - 1, (top + bottom) / 2 - 2 if is_step else top), (x + 1, bottom), color)


TRACKS: tuple[tuple[str, float, Callable[[Stretch, float, float], None]], ...] = (
    ("Input", 1.4, _input),
    ("Speed", 1.6, _speed),
    ("Ground", 1, _ground),
    ("Animator", 1.4, _animator),
    ("Events", 1, _events),
    ("Sounds", 1, _sounds),
)
"""Each one's name, its share of the height, and what draws it."""


def describe(moment: Moment, tick: int) -> str:
    held = [name for name, value in moment.actions.items() if value and name != "heading"]
    lines = {
        "Input": held,
        "Animator": [f"{id} {weight:.0%}" for id, weight in moment.weights],
        "Events": [*moment.events, *(type(command).__name__ for command in moment.commands)],
        "Sounds": [f"{cue.output} at {cue.volume_db:.0f} dB" for cue in moment.cues],
    }
    head = (
        f"Tick {tick}, {tick * TICK:.2f} s: {_speed_of(moment):.2f} m/s, {_GROUNDS[moment.player.ground][0]}"
    )
    return "\n".join([head, *(f"{name}: {', '.join(words)}" for name, words in lines.items() if words)])
