"""The page that sets up one bus, and the edits that add and remove buses."""

import itertools
from typing import Any

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec.structs import replace

from cinder.audio import BusSettings, Ducking
from cinder.project import get_value
from cinder_panels import widgets
from cinder_panels.state.document import KeyPath, OpenDocument
from cinder_panels.widgets import fields

MASTER = "master"
_MIXER = ("audio", "mixer")
_HERTZ = (20.0, 20_000.0)
_MOST_ON_SLIDER = 128


def bus_path(doc: OpenDocument, id: str) -> KeyPath:
    """Returns the document path of a bus's settings. The master's are the mixer's own."""
    ids = [bus.id for bus in doc.current.audio.mixer.buses]
    return (*_MIXER, "buses", ids.index(id)) if id in ids else _MIXER


def bus_names(doc: OpenDocument) -> dict[str, str]:
    """Returns each bus's name by its ID, with the master first."""
    return {MASTER: MASTER} | {bus.id: bus.name or bus.id for bus in doc.current.audio.mixer.buses}


def add_bus(doc: OpenDocument) -> str:
    """Adds a bus under the master, and returns its ID."""
    id = next(id for n in itertools.count(1) if (id := f"bus {n}") not in bus_names(doc))
    doc.edit((*_MIXER, "buses"), (*doc.current.audio.mixer.buses, BusSettings(id)), "Add a bus")
    return id


def _remove_bus(doc: OpenDocument, gone: BusSettings) -> None:
    """Removes a bus. Whatever played on it or fed it goes to its parent."""

    def moved(user: Any) -> Any:
        return replace(user, bus=gone.parent) if user and user.bus == gone.id else user

    document, audio = doc.current, doc.current.audio
    buses = tuple(
        replace(
            bus,
            parent=gone.parent if bus.parent == gone.id else bus.parent,
            duck=None if bus.duck and bus.duck.by == gone.id else bus.duck,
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
    entities = tuple(
        each
        if (source := moved(each.audio_source)) is each.audio_source
        else replace(each, audio_source=source)
        for each in document.entities
    )
    doc.edit((), replace(document, audio=audio, entities=entities), f"Remove the bus {gone.name or gone.id}")


def draw_bus(doc: OpenDocument, id: str) -> None:
    """Draws a bus's name, parent, filters, reverb, voice limit and ducking."""
    path, names = bus_path(doc, id), bus_names(doc)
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
    slider("Low-pass", "low_pass_hz", _HERTZ, "%.0f Hz", _HERTZ[1], "Cuts what is above this.")
    slider("High-pass", "high_pass_hz", _HERTZ, "%.0f Hz", _HERTZ[0], "Cuts what is below this.")
    slider("Reverb", "reverb_db", (-80, 0), "%.0f dB", None, "How much is sent to the reverb.")
    tip = "The most at once. One more steals the oldest of the lowest priority."
    slider(
        "Voice limit",
        "max_voices",
        (1, _MOST_ON_SLIDER),
        "%.0f",
        None if id == MASTER else _MOST_ON_SLIDER,
        tip,
    )
    if isinstance(bus, BusSettings):
        _draw_ducking(doc, bus, path)
    else:
        widgets.note("A limiter follows the master's fader, so the output never clips.")


def _draw_place(doc: OpenDocument, bus: BusSettings, path: KeyPath) -> None:
    name, square = bus.name or bus.id, imgui.get_frame_height()
    imgui.push_id(bus.id)
    typed = widgets.text_field(
        "bus name", name, widgets.row_label("Name") - square - imgui.get_style().item_spacing.x
    )
    imgui.pop_id()
    if typed is not None:
        doc.edit(
            (*path, "name"), typed if typed not in ("", bus.id) else None, f"Rename the bus {bus.id}", path
        )
    imgui.same_line()
    remove = widgets.button(
        icons.ICON_FA_TRASH, "remove bus", width=square, tip="Remove this bus. Its sounds go to its parent."
    )
    below = {bus.id, *(each.id for each in doc.current.audio.mixer.under(bus.id))}
    parents = {id: shown for id, shown in bus_names(doc).items() if id not in below}
    if (parent := widgets.choice("parent", bus.parent, parents, widgets.row_label("Feeds"))) != bus.parent:
        doc.edit((*path, "parent"), parent, f"Move the bus {name}")
    if remove:
        _remove_bus(doc, bus)


def _draw_ducking(doc: OpenDocument, bus: BusSettings, path: KeyPath) -> None:
    name, by = bus.name or bus.id, bus.duck.by if bus.duck else None
    others = {None: "Nothing"} | {
        id: each for id, each in bus_names(doc).items() if id not in (bus.id, MASTER)
    }
    if (chosen := widgets.choice("duck", by, others, widgets.row_label("Ducks under"))) != by:
        duck = chosen and (replace(bus.duck, by=chosen) if bus.duck else Ducking(chosen))
        doc.edit((*path, "duck"), duck, f"Ducking of {name}")
    elif bus.duck and bus.id in bus_names(doc):
        for key in ("depth_db", "threshold_db", "attack", "release"):
            field = fields.field_info(doc, (*path, "duck", key))
            width = widgets.row_label(f"  {fields.title(field.name)}")
            fields.slider(doc, (*path, "duck", key), f"Ducking of {name}", width, default=field.default)
