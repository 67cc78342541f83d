"""One channel strip: a name, a fader, a meter with its clip light, and mute and solo."""

from imgui_bundle import ImVec2, imgui

from cinder.project import get_value
from cinder.sim import Soundscape
from cinder_panels import widgets
from cinder_panels.mixer.buses import MASTER, bus_path
from cinder_panels.state.bus_meters import METER_FLOOR_DB, BusMeters, Meter
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.naming import bus_names
from cinder_panels.widgets import theme

_TOP_DB = 6.0
_HOT_DB = -6.0
_MARKS_DB = (0, -12, -24, -36, -48)


def draw_strip(
    doc: OpenDocument, soundscape: Soundscape, meters: BusMeters, id: str, size: ImVec2, *, chosen: bool
) -> bool:
    """Draws one bus's strip, and returns whether its name was clicked."""
    path, names, em = bus_path(doc, id), bus_names(doc.current), widgets.em()
    settings, name = get_value(doc.current, path), names[id]
    origin, gap = imgui.get_cursor_screen_pos(), imgui.get_style().item_spacing.y
    imgui.get_window_draw_list().add_rect_filled(
        origin, origin + size, theme.packed(theme.FIELD, 0.75 if id == MASTER else 0.35), em * 0.2
    )
    parent = getattr(settings, "parent", None)
    tip = f"{name} is sent to {names[parent] if parent else 'the sound device'}. Click for its settings."
    nested = parent not in (None, MASTER)
    clicked = widgets.button(f"· {name}" if nested else name, f"bus {id}", on=chosen, width=size.x, tip=tip)

    top = imgui.get_cursor_screen_pos().y
    height = max(size.y - 2 * imgui.get_frame_height() - em - 3 * gap, 3 * em)
    fader_x = origin.x + size.x / 2 - em * 0.6
    _scale(fader_x, top, height)
    _meter(meters, id, ImVec2(fader_x + em * 1.5, top), ImVec2(em * 0.6, height))
    imgui.set_cursor_screen_pos((fader_x, top))
    changed, volume = _fader(settings.volume_db, ImVec2(em * 1.3, height))
    widgets.mark(f"fader {id}")
    widgets.tooltip(f'The volume of "{name}".', "Right-click for 0 dB.")
    if changed:
        doc.edit((*path, "volume_db"), round(widgets.typed(volume), 1), f"Volume of {name}", gesture=path)
    elif imgui.is_item_clicked(imgui.MouseButton_.right):
        doc.edit((*path, "volume_db"), 0.0, f"Reset the volume of {name}")

    y = imgui.get_cursor_screen_pos().y
    imgui.dummy((size.x, em))
    with widgets.small_font():
        widgets.draw_text(f"{settings.volume_db:+.1f} dB", origin.x + size.x / 2, y, theme.DIM, 0.5)
    width = size.x if id == MASTER else (size.x - gap) / 2
    if widgets.button("M", f"mute {id}", on=settings.muted, width=width, tip="Mute"):
        doc.edit((*path, "muted"), not settings.muted, f"{'Unmute' if settings.muted else 'Mute'} {name}")
    if id != MASTER and id in soundscape.mixer:  # a new bus goes live in the next frame
        bus = soundscape.mixer[id]
        imgui.same_line(0, gap)
        if widgets.button(
            "S", f"solo {id}", on=bus.solo, width=width, tip="Solo: hear only this bus. It is not saved."
        ):
            bus.solo = not bus.solo
    return clicked


def _fader(decibels: float, size: ImVec2) -> tuple[bool, float]:
    low, canvas, em = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list(), widgets.em()
    unseen = ("frame_bg", "frame_bg_hovered", "frame_bg_active", "slider_grab", "slider_grab_active")
    with widgets.colors(**dict.fromkeys(unseen, theme.CLEAR)):
        changed, decibels = imgui.v_slider_float("##fader", size, decibels, METER_FLOOR_DB, _TOP_DB, "")
    x, y = low.x + size.x / 2, _y_of(decibels, low.y, size.y)
    slot = theme.packed(theme.BACKDROP)
    canvas.add_rect_filled((x - em * 0.13, low.y), (x + em * 0.13, low.y + size.y), slot, em * 0.1)
    cap = theme.EMBER if imgui.is_item_hovered() or imgui.is_item_active() else theme.TEXT
    canvas.add_rect_filled(
        (low.x, y - em * 0.38), (low.x + size.x, y + em * 0.38), theme.packed(cap), em * 0.15
    )
    canvas.add_rect_filled((low.x, y - em * 0.05), (low.x + size.x, y + em * 0.05), slot)
    return changed, decibels


def _y_of(decibels: float, top: float, height: float) -> float:
    # The same inset as ImGui gives the fader's grab, so that one scale serves the fader and the meter.
    inset = 2 + imgui.get_style().grab_min_size / 2
    share = min(max((_TOP_DB - decibels) / (_TOP_DB - METER_FLOOR_DB), 0), 1)
    return top + inset + share * (height - 2 * inset)


def _scale(right: float, top: float, height: float) -> None:
    with widgets.small_font():
        for decibels in _MARKS_DB[:: 1 if height > widgets.em(7) else 2]:
            y = _y_of(decibels, top, height) - widgets.em(0.5)
            widgets.draw_text(str(decibels), right - widgets.em(0.2), y, theme.faded(theme.DIM, 0.7), 1)


def _meter(meters: BusMeters, id: str, low: ImVec2, size: ImVec2) -> None:
    meter = meters.by_bus.get(id, Meter())
    canvas, high = imgui.get_window_draw_list(), low + size
    lamp_bottom = low.y + size.x * 0.8
    canvas.add_rect_filled((low.x, lamp_bottom + 2), high, theme.packed(theme.BACKDROP))
    color = theme.RED if meter.peak >= 0 else theme.AMBER if meter.peak >= _HOT_DB else theme.GREEN
    for level, alpha in ((meter.peak, 0.4), (meter.rms, 1.0)):
        if level > METER_FLOOR_DB:
            top = max(_y_of(level, low.y, size.y), lamp_bottom + 2)
            canvas.add_rect_filled((low.x, top), high, theme.packed(color, alpha))
    if meter.reduction > 0.1:
        bottom = _y_of(-meter.reduction, low.y, size.y)
        left = high.x + 1
        canvas.add_rect_filled(
            (left, _y_of(0, low.y, size.y)), (left + size.x / 3, bottom), theme.packed(theme.BLUE)
        )
    canvas.add_rect_filled(low, (high.x, lamp_bottom), theme.packed(theme.RED, 1 if meter.clipped else 0.16))

    imgui.set_cursor_screen_pos(low)
    if imgui.invisible_button("meter", size):
        meter.clipped = False
    widgets.mark(f"meter {id}")
    cause = "The limiter" if id == MASTER else "Ducking"
    widgets.tooltip(
        f"Peak {meter.peak:.1f} dB, RMS {meter.rms:.1f} dB. {cause}: -{meter.reduction:.1f} dB.",
        "The clip light at the top stays on once the level has passed 0 dB. Click to reset it.",
    )
