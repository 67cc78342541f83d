"""A state's phase as a strip, with its events to drag along it."""

from imgui_bundle import ImVec2, imgui

from cinder import printable
from cinder.anim import Event, State
from cinder_panels import widgets
from cinder_panels.graph import edits
from cinder_panels.graph.context import GraphContext
from cinder_panels.state.document import KeyPath
from cinder_panels.widgets import controls, fields, theme


def draw(context: GraphContext, path: KeyPath, state: State) -> None:
    """Draws a state's phase strip, and a row for each of its events."""
    controls.heading("Phase and events")
    _strip(context, path, state)
    for index, event in enumerate(state.events):
        width = min(controls.room() * 0.5, widgets.em(12))
        if name := widgets.finished_text(f"event name {index}", event.name, width):
            context.set((*path, "events", index, "name"), name, "Rename an event")
        imgui.same_line()
        fields.slider(context.doc, (*path, "events", index, "phase"), "Move an event", width * 0.7)
        imgui.same_line()
        if controls.icon(controls.NO, f"delete event {index}", "Remove this event."):
            context.set((*path, "events"), edits.without(state.events, index), "Remove an event")
    if widgets.button("Add an event", "add event", tip='The game plays a sound for each "footstep".'):
        last = state.events[-1] if state.events else Event("footstep", 0.75)
        event = Event(last.name, round((last.phase + (0.5 if len(state.events) < 2 else 0.2)) % 1, 2))
        context.set((*path, "events"), (*state.events, event), "Add an event")


def _strip(context: GraphContext, path: KeyPath, state: State) -> None:
    origin, canvas, em = imgui.get_cursor_screen_pos(), imgui.get_window_draw_list(), widgets.em()
    size = ImVec2(max(controls.room(), em * 3), em * 2.5)
    left, length, y = origin.x + em * 0.7, size.x - em * 1.4, origin.y + em * 1.7
    pointed = round(min(max((imgui.get_mouse_pos().x - left) / length, 0), 1), 3)
    canvas.add_rect_filled(origin, origin + size, theme.packed(theme.WELL), imgui.get_style().frame_rounding)
    canvas.add_line((left, y), (left + length, y), theme.packed(theme.LINE), em * 0.25)
    if playing := next((each for each in reversed(context.stack) if each.state == state.id), None):
        canvas.add_line((left, y), (left + length * playing.phase, y), theme.packed(theme.GREEN), em * 0.25)
    for index, event in enumerate(state.events):
        x, phase = left + length * event.phase, (*path, "events", index, "phase")
        imgui.set_cursor_screen_pos((x - em / 2, y - em * 0.7))
        imgui.invisible_button(f"event {index}", (em, em * 1.4))
        widgets.mark(f"event {index}")
        widgets.tooltip("Drag to move this event.")
        just_passed = playing is not None and (playing.phase - event.phase) % 1 < 0.1
        radius = em * (0.55 if just_passed or imgui.is_item_hovered() else 0.42)
        canvas.add_ngon_filled((x, y), radius, theme.packed(theme.TEXT if just_passed else theme.AMBER), 4)
        with widgets.small_font():
            name = widgets.elided(printable(event.name), length / max(len(state.events), 2))
            widgets.draw_text(name, x, origin.y + em * 0.15, theme.DIM, event.phase)
        if imgui.is_item_active() and imgui.is_mouse_dragging(imgui.MouseButton_.left, 1):
            context.doc.edit(phase, pointed, "Move an event", phase)
    imgui.set_cursor_screen_pos(origin)
    imgui.invisible_button("phase", size)
    widgets.mark("graph phase")
    widgets.tooltip("Drag to scrub this state in a preview.")
    if imgui.is_item_active():
        context.play(state.id, phase=pointed)
