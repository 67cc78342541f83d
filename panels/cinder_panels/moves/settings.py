"""The chosen move's settings, a page at a time."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from imgui_bundle import imgui

from cinder import printable
from cinder.project import HitVolume, Move, MoveWindow, get_value
from cinder_panels import widgets
from cinder_panels.fit.bones import Bones
from cinder_panels.moves import bar, edits
from cinder_panels.moves.context import MAIN_PAGE, MoveContext
from cinder_panels.moves.curve import SpeedCurve
from cinder_panels.moves.keys import keys_of
from cinder_panels.scene.form import Choices, Form
from cinder_panels.scene.schema import FieldSpec, spec_of, specs_of
from cinder_panels.state.document import KeyPath
from cinder_panels.state.move_lists import settings_at, state_ids
from cinder_panels.state.player_input import PlayerInput
from cinder_panels.state.window import WindowRequests
from cinder_panels.widgets import controls, fields, theme
from cinder_panels.widgets.file_slots import FileSlots

_SPECS = {spec.name: spec for spec in specs_of(Move)}
_PAGES = (MAIN_PAGE, *dict.fromkeys(spec.group for spec in _SPECS.values() if spec.group), "Windows")
_MAIN = (
    "height",
    "distance",
    "duration",
    "speed",
    "fall_speed",
    "gravity",
    "steering",
    "reach",
    "cooldown",
    "uses",
)
"""The numbers that a designer tunes most. The main page has those of them that the move sets."""
_FIRST_VALUES = {"max_speed": 5.0, "fall_speed": 5.0, "speed": 4.0, "hit": HitVolume(offset=edits.AHEAD)}
"""What an optional setting starts at. Its lowest value would make a move that cannot be seen to work."""
_KEYS = replace(_SPECS["action"], label="Keys", help="What the action is bound to")
_NONE = {"bone": "The feet", "when": "Anywhere", "during": "Any time", "moves": "Any move"}


def _has_effect(move: Move, name: str) -> bool:
    """Returns whether a setting matters, given the move's others."""
    drives = not move.overlay and not move.climb
    needs: dict[str, object] = {
        "action": move.trigger not in ("automatic", "struck"),
        "hold_time": move.trigger in ("hold", "release"),
        "buffer": move.trigger in ("press", "release"),
        "reach": "ledge" in move.when,
        "alternate_walls": "wall" in move.when,
        **dict.fromkeys(("height", "distance", "gravity", "fall_speed"), drives),
        **dict.fromkeys(("curve", "momentum"), move.distance),
        **dict.fromkeys(("recovery_state", "recovery_sound"), move.recovery),
        "climb": not move.overlay,
        "fade": move.state or move.recovery_state,
    }
    return bool(needs.get(name, True))


def _fields_on(page: str) -> Sequence[str]:
    if page == MAIN_PAGE:
        return ("action", *_MAIN, "curve")
    return [name for name, spec in _SPECS.items() if spec.group == page and name != "windows"]


def _worth_showing(move: Move, page: str) -> set[str]:
    """Returns those of a page's settings that the move sets, and those that it might well want to."""
    names = _fields_on(page)
    given = {name for name in names if getattr(move, name) != _SPECS[name].default}
    if page == MAIN_PAGE:
        is_blank = given <= {"action", "duration"} and not move.hit
        names = ("action", "curve", "reach", *(("height", "distance", "duration") if is_blank else ()))
    return given | {name for name in names if _has_effect(move, name)}


class MoveSettings:
    """Draws the pages of the chosen move's settings. Those that would have no effect are left out."""

    def __init__(
        self,
        context: MoveContext,
        inputs: PlayerInput,
        window: WindowRequests,
        bones: Callable[[], Bones],
        files: FileSlots,
    ) -> None:
        self._context, self._inputs, self._window, self._bones = context, inputs, window, bones
        self._curve = SpeedCurve(context)
        self._form = Form(self._change, self._choices, self._named, files)
        self._listed_for: object = None
        self._listed: set[str] = set()
        """The settings on the page. They stay, or a slider would vanish as it passed its default."""

    def draw_tabs(self) -> None:
        """Draws a button for each page."""
        with widgets.small_font():
            imgui.push_style_var(imgui.StyleVar_.item_spacing, (2, 2))
            for index, page in enumerate(_PAGES):
                if index:
                    controls.wrap_for(page)
                if widgets.button(page, f"move page {page}", on=page == self._context.page):
                    self._context.page = page
            imgui.pop_style_var()
        imgui.spacing()

    def draw(self, move: Move) -> None:
        """Draws the present page."""
        page, path = self._context.page, self._context.path_of(move)
        if self._listed_for != (path, page):
            self._listed_for, self._listed = (path, page), set()
        if page == "Windows":
            self._draw_windows(move, path)
            return
        if page != MAIN_PAGE and not imgui.is_any_item_active():
            self._listed.clear()
        self._listed.update(_worth_showing(move, page))
        for name in _fields_on(page):
            if name in self._listed:
                self._draw_row(move, (*path, name))
        if page == MAIN_PAGE and move.hit:
            for name in ("radius", "push"):
                self._form.row(
                    (*path, "hit", name),
                    spec_of(HitVolume, name).titled(f"Hit {name}"),
                    getattr(move.hit, name),
                )

    def _draw_row(self, move: Move, path: KeyPath) -> None:
        spec = _SPECS[name := str(path[-1])]
        if name == "curve":
            self._curve.draw(move)
        elif name == "when":
            self._draw_several(path, spec, move.when, getattr(spec.items[0].kind, "values", ()))
        elif name == "during":
            self._draw_several(path, spec, move.during, [each.id for each in self._context.moves])
        else:
            self._form.row(path, spec, getattr(move, name))
        if name == "action" and move.action:
            self._draw_keys(move.action)

    def _draw_keys(self, action: str) -> None:
        doc, width = self._context.doc, self._form.caption((), _KEYS, None)
        if action not in doc.current.bindings:
            tip = f'There is no action "{printable(action)}", so nothing starts this move.'
            if widgets.button("Add the action", "move keys", width=width, tip=tip, color=theme.AMBER):
                doc.try_edit(f"Add {printable(action)}", lambda: edits.with_action(doc.current, action))
        elif widgets.button(
            ", ".join(keys_of(self._inputs, action, doc.current.bindings)) or "Not bound",
            "move keys",
            width=width,
            tip="Rebind it in the Input panel.",
        ):
            self._inputs.wanted_control = action
            self._window.show_panel("Input")

    def _draw_windows(self, move: Move, path: KeyPath) -> None:
        names = [edits.JUMP, *(each.id for each in self._context.moves)]
        for index, window in enumerate(move.windows):
            imgui.push_id(index)
            controls.heading(f"Window {index + 1}")
            here = (*path, "windows", index)
            options = names[window.kind == "follow" :]  # the jump cannot be lined up
            self._draw_several(
                (*here, "moves"), spec_of(MoveWindow, "moves").titled("Lets in"), window.moves, options
            )
            self._form.rows(here, window, only=("kind",))
            self._form.rows(here, window, only=("start", "end"))
            imgui.pop_id()
        if not move.windows:
            kept_out = "no other overlay" if move.overlay else "no other move or jump"
            widgets.note(f"While this move runs, {kept_out} can start. Add a window to allow it.")
        if widgets.button("\uf067 Add a window", "add window", width=controls.room()):
            bar.add_window(self._context, move)

    def _draw_several(
        self, path: KeyPath, spec: FieldSpec, chosen: Collection[str], options: Sequence[str]
    ) -> None:
        """Draws a dropdown in which any number of options can be ticked."""
        name, width = fields.mark_name(path), self._form.caption(path, spec, chosen)
        with widgets.dropdown(name, ", ".join(chosen) or _NONE[spec.name], width) as is_open:
            for option in options if is_open else ():
                with widgets.colors(frame_bg=theme.HOVER):
                    is_toggled = imgui.checkbox(option, option in chosen)[0]
                if is_toggled:
                    new = tuple(each for each in options if (each in chosen) != (each == option))
                    self._change(path, partial(tuple, new), spec.title, None)
                widgets.mark(f"{name} {option}")
        widgets.tooltip(spec.tip)

    def _change(self, path: KeyPath, value: Callable[[], object], label: str, gesture: Hashable) -> None:
        context = self._context
        assert context.move
        move_path, old = context.path_of(context.move), get_value(context.doc.current, path)

        def wanted() -> object:
            new: Any = value()
            if path[-1] == "bone" and new is not None:
                return self._bones().options[new]
            if path[-1] == "end" and old is None and context.move:
                return edits.seconds(bar.phase_spans(context.move)["recovery"][1])
            return _FIRST_VALUES.get(str(path[-1]), new) if old is None and new is not None else new

        context.set(path[len(move_path) :], wanted, label, gesture)

    def _choices(self, path: KeyPath) -> Callable[[], Choices] | None:
        document, owner = self._context.doc.current, self._context.owner
        offers: dict[object, Callable[[], Collection[str]]] = {
            "action": lambda: [each.name for each in document.bindings.controls if each.kind == "action"],
            "state": lambda: state_ids(settings_at(document, owner).animator),
            "sound": lambda: [each.id for each in document.audio.materials if each.variants],
            "bone": lambda: self._bones().options,
        }
        offer = offers.get(str(path[-1]).removeprefix("recovery_"))
        return (lambda: {each: each for each in offer()}) if offer else None

    def _named(self, path: KeyPath, id: str | None) -> str:
        if id is None:
            return _NONE.get(str(path[-1]), "None")
        return self._bones().label(id) if path[-1] == "bone" else id
