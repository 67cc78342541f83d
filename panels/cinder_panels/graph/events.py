"""A state's phase as a strip, with its events to drag along it, and the sounds that they play."""

from collections.abc import Hashable
from functools import partial

from imgui_bundle import ImVec2, imgui
from msgspec.structs import replace

from cinder import printable
from cinder.anim import Event, State
from cinder.audio import Material
from cinder_panels import widgets
from cinder_panels.graph import edits, forms
from cinder_panels.graph.context import GraphContext
from cinder_panels.state.document import KeyPath
from cinder_panels.state.naming import bus_names
from cinder_panels.widgets import controls, fields, theme
from cinder_panels.widgets.file_slots import CHOOSE, FileSlots

_PLAY = "\uf04b"


def draw(context: GraphContext, files: FileSlots, path: KeyPath, state: State) -> None:
    """Draws a state's phase strip, and the rows of each of its events."""
    controls.heading("Events and their sounds")
    _strip(context, path, state)
    for index in range(len(state.events)):
        imgui.push_id(f"event {index}")
        _event(context, files, (*path, "events"), state, index)
        imgui.pop_id()
    tip = "Mark a moment of this state. It can play a sound, and rules can read it."
    if widgets.button("Add an event", "add event", tip=tip):
        context.set((*path, "events"), (*state.events, _new_event(state)), "Add an event")


def _new_event(state: State) -> Event:
    if state.events:
        last = state.events[-1]
        return replace(last, phase=round((last.phase + (0.5 if len(state.events) < 2 else 0.2)) % 1, 2))
    is_a_gait = state.loop and any(leaf.ground_speed for leaf in state.leaves())
    return Event("footstep" if is_a_gait else state.id, 0.25)


def _event(context: GraphContext, files: FileSlots, events: KeyPath, state: State, index: int) -> None:
    event, path, em = state.events[index], (*events, index), widgets.em()
    if controls.icon(controls.NO, f"delete event {index}", "Remove this event."):
        context.set(events, edits.without(state.events, index), "Remove an event")
    imgui.same_line()
    if name := widgets.finished_text(f"event name {index}", event.name, 6 * em):
        context.set((*path, "name"), name, "Rename an event")
    widgets.tooltip('The event\'s name. One named "footstep" plays the sound of the ground under the feet.')
    imgui.same_line()
    fields.slider(context.doc, (*path, "phase"), "Move an event", 4 * em)

    def set_sound(id: str | None, gesture: Hashable = None) -> None:
        context.doc.edit((*path, "sound"), id, f"Sound of the event {printable(event.name)}", gesture)

    materials = context.doc.current.audio.materials
    sounds = {each.id: each for each in materials if each.variants or each.id == event.sound}
    none = "Ground sound" if event.name == "footstep" else "None"
    _label("Sound", 9 * em)
    picked = controls.choice(f"event sound {index}", event.sound or none, [none, *sounds], 9 * em)
    if picked is not None:
        context.later(partial(set_sound, [None, *sounds][picked]))
    controls.wrap_for(CHOOSE)
    files.material_button(f"event file {index}", set_sound)
    if event.sound in sounds:
        imgui.indent(controls.square())
        _sound(context, files, path, event, sounds[event.sound])
        imgui.unindent(controls.square())
        imgui.spacing()
    forms.complaints(context, path)


def _sound(context: GraphContext, files: FileSlots, path: KeyPath, event: Event, material: Material) -> None:
    """Draws where an event's sound comes from, and the settings of its material."""
    index, em, doc = path[-1], widgets.em(), context.doc
    at: KeyPath = ("audio", "materials", material.id)
    if controls.icon(_PLAY, f"hear event {index}", "Hear it."):
        files.soundscape.play_sound(material.id)
    _label("From", 7 * em)
    bones = list(dict.fromkeys(filter(None, context.animator.rig.skeleton.names)))
    forms.pick(context, (*path, "bone"), bones, 7 * em, "Bone of an event's sound", none="The feet")
    _label("Bus", 6 * em)
    buses = bus_names(doc.current)
    picked = controls.choice(f"event bus {index}", buses[material.bus], list(buses.values()), 6 * em)
    if picked is not None:
        context.set((*at, "bus"), list(buses)[picked], f"Bus of {material.id}")
    _label("Volume", 4.5 * em)
    fields.slider(doc, (*at, "volume_db"), f"Volume of {material.id}", 4.5 * em, default=0)
    controls.wrap_for(text := "Add a variation…")
    files.button(
        f"event variation {index}",
        "sound",
        lambda asset: files.add_variations(material.id, [asset]),
        text=text,
    )
    names = ", ".join(doc.project.path_of(each.path).name for each in material.variants)
    plays = "Plays one of" if len(material.variants) > 1 else "Plays"
    shared = f'The bus, volume and variations belong to the sound "{material.id}", wherever it is used.'
    widgets.note(printable(f"{plays} {names or 'nothing'}. {shared}"))
    for problem in filter(None, (files.soundscape.problem_with(each.path) for each in material.variants)):
        widgets.note(problem, theme.RED)
    if event.name == "footstep":
        widgets.note('A "footstep" is silent while the character stands still. Rename it to hear it always.')


def _label(text: str, width: float) -> None:
    """Draws the label of a control of that width: on this line if both fit, or else on the next."""
    imgui.same_line()
    if controls.room() < imgui.calc_text_size(text).x + imgui.get_style().item_spacing.x + width:
        imgui.new_line()
    imgui.align_text_to_frame_padding()
    widgets.colored(text, theme.DIM)
    imgui.same_line()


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
