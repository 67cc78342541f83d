"""The Mixer panel: a fader and a meter for each bus."""

from imgui_bundle import ImVec2, imgui

from cinder.project import get_value
from cinder_panels import fields, theme, widgets
from cinder_panels.editor import Editor, KeyPath
from cinder_panels.traces import METER_FLOOR_DB

_MIXER = ("audio", "mixer")
_TOP_DB = 6.0
_HOT_DB = -6.0
_MARKS_DB = (0, -12, -24, -36, -48)


class MixerPanel:
    title = "Mixer"

    def draw(self, editor: Editor) -> None:
        buses = editor.document.audio.mixer.buses
        strips: list[tuple[str, KeyPath]] = [(bus.id, (*_MIXER, "buses", i)) for i, bus in enumerate(buses)]
        strips.append(("master", _MIXER))
        available, gap = imgui.get_content_region_avail(), imgui.get_style().item_spacing.x
        width = min(max((available.x + gap) / len(strips) - gap, widgets.em(4.4)), widgets.em(7))
        for index, (name, path) in enumerate(strips):
            if index:
                imgui.same_line()
            imgui.push_id(name)
            imgui.begin_group()
            _strip(editor, name, path, ImVec2(width, available.y))
            imgui.end_group()
            imgui.pop_id()


def _strip(editor: Editor, name: str, path: KeyPath, size: ImVec2) -> None:
    settings, em = get_value(editor.document, path), widgets.em()
    origin = imgui.get_cursor_screen_pos()
    imgui.dummy((size.x, em))
    widgets.draw_text(widgets.fitted(name, size.x), origin.x + size.x / 2, origin.y, theme.TEXT, 0.5)
    height = max(size.y - 2 * em - imgui.get_frame_height() - 3 * imgui.get_style().item_spacing.y, 3 * em)

    top = imgui.get_cursor_screen_pos().y
    fader_x = origin.x + size.x / 2 - em * 0.55
    _scale(fader_x, top, height)
    _meter(
        ImVec2(fader_x + em * 1.6, top),
        ImVec2(em * 0.6, height),
        *editor.traces.meters.get(name, (METER_FLOOR_DB,) * 2),
    )
    imgui.set_cursor_screen_pos((fader_x, top))
    with widgets.colors(frame_bg=theme.WELL):
        changed, volume = imgui.v_slider_float(
            "##fader", (em * 1.3, height), settings.volume_db, METER_FLOOR_DB, _TOP_DB, ""
        )
    widgets.mark(f"fader {name}")
    widgets.tooltip(f'The volume of "{name}".', "Right-click for 0 dB.")
    if changed:
        editor.edit((*path, "volume_db"), round(fields.typed(volume), 1), f"Volume of {name}", gesture=path)
    elif imgui.is_item_clicked(imgui.MouseButton_.right):
        editor.edit((*path, "volume_db"), 0.0, f"Reset the volume of {name}")

    y = imgui.get_cursor_screen_pos().y
    imgui.dummy((size.x, em))
    with widgets.small_font():
        widgets.draw_text(f"{settings.volume_db:+.1f} dB", origin.x + size.x / 2, y, theme.DIM, 0.5)
    if widgets.button("Muted" if settings.muted else "Mute", f"mute {name}", on=settings.muted, width=size.x):
        editor.edit((*path, "muted"), not settings.muted, f"{'Unmute' if settings.muted else 'Mute'} {name}")


def _y_of(decibels: float, top: float, height: float) -> float:
    # The same inset as ImGui gives the fader's grab, so that one scale serves the fader and the meter.
    inset = 2 + imgui.get_style().grab_min_size / 2
    share = (_TOP_DB - min(decibels, _TOP_DB)) / (_TOP_DB - METER_FLOOR_DB)
    return top + inset + share * (height - 2 * inset)


def _scale(right: float, top: float, height: float) -> None:
    with widgets.small_font():
        for decibels in _MARKS_DB[:: 1 if height > widgets.em(7) else 2]:
            y = _y_of(decibels, top, height) - widgets.em(0.5)
            widgets.draw_text(str(decibels), right - widgets.em(0.3), y, theme.faded(theme.DIM, 0.7), 1)


def _meter(low: ImVec2, size: ImVec2, peak: float, rms: float) -> None:
    canvas, high = imgui.get_window_draw_list(), low + size
    canvas.add_rect_filled(low, high, theme.packed(theme.WELL))
    color = theme.RED if peak >= 0 else theme.AMBER if peak >= _HOT_DB else theme.GREEN
    for level, alpha in ((peak, 0.4), (rms, 1.0)):
        if level > METER_FLOOR_DB:
            canvas.add_rect_filled((low.x, _y_of(level, low.y, size.y)), high, theme.packed(color, alpha))
