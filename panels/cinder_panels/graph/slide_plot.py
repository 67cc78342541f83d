"""Draws a blend's foot slide: its curve under a 1D blend's ruler, and the line that sums it up."""

import functools
import math
from collections.abc import Mapping

import numpy as np
from imgui_bundle import ImVec2, ImVec4, imgui

from cinder import printable
from cinder_panels import widgets
from cinder_panels.fit.footprint_shapes import BAD_SLIDE, GOOD_SLIDE, slide_color
from cinder_panels.graph.slide_map import Measurement, Point, SlideMap
from cinder_panels.widgets import controls, ruler, theme

_SAMPLES, _LEAST_TOP = 24, 0.06
_WORST, _PURPLE = 0.3, (0.62, 0.3, 0.85)
_MEANING = "How far a planted foot moves in each step, with the game running this state on flat ground."


@functools.lru_cache(8)
def points_along(span: tuple[float, float], *marked: float) -> tuple[Point, ...]:
    """Returns the values at which to measure a 1D blend: even steps, and the marked ones."""
    values = {round(each, 2) for each in (*np.linspace(*span, _SAMPLES + 1).tolist(), *marked)}
    return tuple((value,) for value in sorted(values))


def color_of(metres: float, *, graded: bool = False) -> ImVec4:
    """Returns green for a slide that nobody would notice, through amber to red. `graded` ends in purple."""
    share = min(max((metres - BAD_SLIDE) / (_WORST - BAD_SLIDE), 0), 1) * graded
    red, green, blue = (a + (b - a) * share for a, b in zip(slide_color(metres), _PURPLE, strict=True))
    return ImVec4(red, green, blue, 1)


def draw_key() -> None:
    """Draws, on one line, the slide that each colour of a plane stands for."""
    with widgets.small_font():
        for index, metres in enumerate((0, GOOD_SLIDE * 1.25, BAD_SLIDE, _WORST)):
            if index:
                imgui.same_line()
            widgets.colored(
                f"\uf0c8 {metres * 100:g}{' cm or more' * (metres == _WORST)}", color_of(metres, graded=True)
            )


def summary(slides: SlideMap, axes: tuple[str, ...]) -> None:
    """Draws the worst slide and where it is, or that it is being measured, and the switch of foot IK."""
    latest, earlier = slides.latest, slides.earlier
    assert latest
    start, room = imgui.get_cursor_pos_x(), controls.room() - widgets.em(5.4)
    if latest.problem:
        text, color = f"Foot slide cannot be measured: {latest.problem}", theme.RED
    elif not latest.is_whole:
        stale = "is out of date. Measuring again" if earlier else "is being measured"
        text, color = f"Foot slide {stale}: {latest.answered / len(latest.points):.0%}", theme.AMBER
    elif (worst := latest.worst) is None:
        text, color = "Foot slide: no foot is planted.", theme.DIM
    else:
        text, color = f"Worst foot slide: {worst[0] * 100:.1f} cm", color_of(worst[0])
        if earlier and earlier.worst and abs(earlier.worst[0] - worst[0]) > 0.001:
            text += f" (was {earlier.worst[0] * 100:.1f})"
        if worst[0] >= 0.001:
            text += f" at {', '.join(f'{printable(n)} {v:.2f}' for n, v in zip(axes, worst[1], strict=True))}"
    imgui.align_text_to_frame_padding()
    widgets.colored(widgets.elided(text, room), color)
    widgets.mark("slide summary")
    widgets.tooltip(text, f"{_MEANING} Under 2 cm is green, and from 6 cm red.")
    imgui.same_line(start + room + widgets.em(0.2))
    if latest.problem:
        if widgets.button("Try again", "slide again"):
            slides.try_again()
        return
    slides.with_ik = imgui.checkbox("With IK", slides.with_ik)[1]
    widgets.mark("slide with ik")
    widgets.tooltip(
        "Measure with foot IK, as the game plays.",
        "Untick it to see the slide that the IK has to hide, which shows where a clip is missing. "
        "It does not change the game.",
    )


def draw_curve(slides: SlideMap, span: tuple[float, float], marked: Mapping[str, float]) -> float | None:
    """Draws slide against a 1D blend's parameter, in line with its ruler, with the `marked` values named.

    It returns the value under the pointer while that is pressed.
    """
    origin, em, canvas = imgui.get_cursor_screen_pos(), widgets.em(), imgui.get_window_draw_list()
    size, shown = ImVec2(max(controls.room(), em * 3), em * 4.6), slides.shown
    assert shown
    left, width = origin.x + em * ruler.MARGIN, size.x - 2 * em * ruler.MARGIN
    top, bottom = origin.y + em * 1.2, origin.y + size.y - em * 0.4
    most = max(math.ceil((shown.worst or (0, ()))[0] * 50) / 50, _LEAST_TOP)

    def at(value: float, metres: float) -> ImVec2:
        share = min(max((value - span[0]) / (span[1] - span[0]), 0), 1)
        return ImVec2(left + width * share, bottom - (bottom - top) * metres / most)

    canvas.add_rect_filled(origin, origin + size, theme.packed(theme.WELL), imgui.get_style().frame_rounding)
    faint, taken = theme.packed(theme.DIM, 0.25), left + em * 3.2
    with widgets.small_font():
        for metres, color in ((0, faint), (GOOD_SLIDE, theme.packed(theme.GREEN, 0.3)), (most, faint)):
            canvas.add_line(at(span[0], metres), at(span[1], metres), color)
        widgets.draw_text(f"{most * 100:g} cm", left, top - em, theme.DIM)
        for name, value in sorted(marked.items(), key=lambda each: each[1]):
            canvas.add_line(at(value, 0), at(value, most), theme.packed(theme.BLUE, 0.5))
            wide = imgui.calc_text_size(name).x
            x = min(max(at(value, 0).x - wide / 2, taken), origin.x + size.x - wide)
            if x >= taken and x - at(value, 0).x < em:
                widgets.draw_text(name, x, top - em, theme.BLUE)
                taken = x + wide + em * 0.3
    is_stale, last = shown is not slides.latest, None
    for (value,), metres in zip(shown.points, shown.metres.tolist(), strict=True):
        if math.isnan(metres):
            continue
        here, color = (
            at(value, metres),
            theme.packed(theme.faded(theme.DIM, 0.4) if is_stale else color_of(metres)),
        )
        if last is not None:
            canvas.add_line(last, here, color, em * 0.11)
        canvas.add_circle_filled(last := here, em * 0.16, color)
    if is_stale:
        widgets.draw_text("Out of date", origin.x + size.x / 2, (top + bottom - em) / 2, theme.AMBER, 0.5)
    imgui.invisible_button("slide", size)
    widgets.mark("graph slide")
    pointed = round(
        span[0] + (span[1] - span[0]) * min(max((imgui.get_mouse_pos().x - left) / width, 0), 1), 2
    )
    if imgui.is_item_hovered():
        hint = "The blue lines are the character's own speeds. " * bool(marked)
        widgets.tooltip(text_at(slides, (pointed,)) or _MEANING, f"{hint}Press or drag to preview.")
    return pointed if imgui.is_item_active() else None


def text_at(slides: SlideMap, point: Point) -> str:
    """Returns the slide at the measured point that is nearest, in words, or "" if there is none."""
    shown: Measurement | None = slides.shown
    if shown is None:
        return ""
    index = int(np.linalg.norm(np.subtract(shown.points, point), axis=1).argmin())
    if math.isnan(metres := shown.metres[index]):
        return ""
    where = ", ".join(f"{value:.2f}" for value in shown.points[index])
    return f"Foot slide at {where}: {metres * 100:.1f} cm per step" + " (out of date)" * (
        shown is not slides.latest
    )
