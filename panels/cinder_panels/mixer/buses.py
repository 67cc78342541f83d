"""The pages that set up one bus, and the edits that add and remove buses."""

import itertools
from collections.abc import Sequence
from typing import Any

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec.structs import replace

from cinder.audio import BusSettings, Ducking
from cinder.project import Entity, get_value
from cinder_panels import widgets
from cinder_panels.state.document import KeyPath, OpenDocument
from cinder_panels.state.entities import with_each_entity
from cinder_panels.state.naming import bus_names
from cinder_panels.widgets import fields, theme

MASTER = "master"
_MIXER = ("audio", "mixer")
_HERTZ = (20.0, 20_000.0)
_MOST_ON_SLIDER = 128


def bus_path(doc: OpenDocument, id: str) -> KeyPath:
    """Returns the document path of a bus's settings. The master's are the mixer's own."""
    ids = [bus.id for bus in doc.current.audio.mixer.buses]
    return (*_MIXER, "buses", ids.index(id)) if id in ids else _MIXER


def add_bus(doc: OpenDocument) -> str:
    """Adds a bus under the master, and returns its ID."""
    id = next(id for n in itertools.count(1) if (id := f"bus {n}") not in bus_names(doc.current))
    doc.edit((*_MIXER, "buses"), (*doc.current.audio.mixer.buses, BusSettings(id)), "Add a bus")
    return id


def _ducked_by(bus: BusSettings, sources: Sequence[str]) -> Ducking | None:
    """Returns a bus's ducking with those sources. One is saved as a plain ID."""
    if not sources:
        return None
    by = sources[0] if len(sources) == 1 else tuple(sources)
    return replace(bus.duck, by=by) if bus.duck else Ducking(by)


def _remove_bus(doc: OpenDocument, gone: BusSettings) -> None:
    """Removes a bus. Whatever played on it or fed it goes to its parent."""

    def moved(user: Any) -> Any:
        return replace(user, bus=gone.parent) if user and user.bus == gone.id else user

    document, audio = doc.current, doc.current.audio
    buses = tuple(
        replace(
            bus,
            parent=gone.parent if bus.parent == gone.id else bus.parent,
            duck=bus.duck and _ducked_by(bus, [each for each in bus.duck.sources if each != gone.id]),
        )
        for bus in audio.mixer.buses
        if bus.id != gone.id
    )
    audio = replace(
        audio,
        mixer=replace(audio.mixer, buses=buses),
        materials=tuple(map(moved, audio.materials)),
        chime=moved(audio.chime),
    )

    def rerouted(entity: Entity) -> Entity:
        source = moved(entity.audio_source)
        return entity if source is entity.audio_source else replace(entity, audio_source=source)

    doc.edit(
        (),
        with_each_entity(replace(document, audio=audio), rerouted),
        f"Remove the bus {gone.name or gone.id}",
    )


def draw_bus(doc: OpenDocument, id: str) -> None:
    """Draws a bus's name, parent, filters, reverb and voice limit."""
    path, names = bus_path(doc, id), bus_names(doc.current)
    bus = get_value(doc.current, path)
    name = names.get(id, MASTER)

    def slider(
        label: str, key: str, span: tuple[float, float], form: str, off: float | None, tip: str
    ) -> None:
        """Draws a row for one setting.

        At `off`, which is one end of its span, the setting is switched off.
        """
        value, width = getattr(bus, key), widgets.row_label(label)
        shown = "Off" if value is None or (key == "reverb_db" and value <= span[0]) else form
        new = widgets.slider(
            key,
            value if value is not None else off or 0,
            span,
            shown,
            width,
            logarithmic=span[0] > 0,
            lit=value is not None,
        )
        widgets.tooltip(tip, "Ctrl+click to type a value.")
        if new is not None:
            doc.edit(
                (*path, key), None if new == off else round(new), f"{label} of {name}", gesture=(path, key)
            )

    if isinstance(bus, BusSettings):
        _draw_place(doc, bus, path)
    slider("Low-pass", "low_pass_hz", _HERTZ, "%.0f Hz", _HERTZ[1], "Cuts the frequencies above this one.")
    slider("High-pass", "high_pass_hz", _HERTZ, "%.0f Hz", _HERTZ[0], "Cuts the frequencies below this one.")
    slider(
        "Reverb", "reverb_db", (-80, 0), "%.0f dB", None, "How much of this bus is sent to the room reverb."
    )
    tip = "The most sounds at once on this bus. One more stops the oldest of the lowest priority."
    slider(
        "Voice limit",
        "max_voices",
        (1, _MOST_ON_SLIDER),
        "%.0f",
        None if id == MASTER else _MOST_ON_SLIDER,
        tip,
    )
    if not isinstance(bus, BusSettings):
        widgets.note("A limiter follows the master's fader, so the output never clips.")


def _draw_place(doc: OpenDocument, bus: BusSettings, path: KeyPath) -> None:
    name, square = bus.name or bus.id, imgui.get_frame_height()
    imgui.push_id(bus.id)
    typed = widgets.text_field(
        "bus name", name, widgets.row_label("Name") - square - imgui.get_style().item_spacing.x
    )
    imgui.pop_id()
    if typed is not None:
        doc.edit((*path, "name"), typed if typed not in ("", bus.id) else None, "Rename a bus", path)
    imgui.same_line()
    remove = widgets.button(
        icons.ICON_FA_TRASH,
        "remove bus",
        width=square,
        tip="Remove this bus. Its sounds move to the bus that it sends to.",
    )
    below = {bus.id, *(each.id for each in doc.current.audio.mixer.under(bus.id))}
    parents = {id: shown for id, shown in bus_names(doc.current).items() if id not in below}
    parent = widgets.choice("parent", bus.parent, parents, widgets.row_label("Sends to"))
    widgets.tooltip("The bus that this one's sound is sent to.")
    if parent != bus.parent:
        doc.edit((*path, "parent"), parent, f"Move the bus {name}")
    if remove:
        _remove_bus(doc, bus)


def draw_ducking(doc: OpenDocument, id: str) -> None:
    """Draws the buses that duck a bus, and how far and how fast they do."""
    path, names = bus_path(doc, id), bus_names(doc.current)
    bus = get_value(doc.current, path)
    if not isinstance(bus, BusSettings):
        widgets.note(
            "Ducking turns a bus down while others are loud. Click the name of the bus to turn down."
        )
        return
    name, sources = names[id], bus.duck.sources if bus.duck else ()
    shown = ", ".join(names[each] for each in sources) or "Nothing"
    with widgets.dropdown("duck", shown, widgets.row_label("Ducked by")) as is_open:
        for other in [each for each in names if each not in (id, MASTER)] if is_open else ():
            imgui.push_id(other)
            with widgets.colors(frame_bg=theme.HOVER):
                is_toggled = imgui.checkbox(widgets.as_label(names[other]), other in sources)[0]
            imgui.pop_id()
            widgets.mark(f"duck {other}")
            if is_toggled:
                wanted = [each for each in names if (each in sources) != (each == other)]
                doc.edit((*path, "duck"), _ducked_by(bus, wanted), f"Ducking of {name}")
        if is_open and len(names) < 3:
            widgets.colored("There is no other bus.", theme.DIM)
    widgets.tooltip(f"{name} is turned down while any of the ticked buses is loud.")
    if not get_value(doc.current, path).duck:
        widgets.note(f"Tick the buses whose sound should turn {name} down.")
        return
    for key in ("depth_db", "threshold_db", "attack", "release"):
        field = fields.field_info(doc, (*path, "duck", key))
        width = widgets.row_label(fields.title(field.name))
        fields.slider(doc, (*path, "duck", key), f"Ducking of {name}", width, default=field.default)
    widgets.note(f"{name} is turned down while {' or '.join(names[each] for each in sources)} is loud.")
