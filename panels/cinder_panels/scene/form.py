"""Rows that edit any settings, made from their schema: its types, ranges, units, help and defaults."""

import enum
import math
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import NODEFAULT, Struct, inspect

from cinder import printable
from cinder_panels import widgets
from cinder_panels.scene.schema import FieldSpec, converted, following, initial, specs_of, struct_spec
from cinder_panels.scene.wording import choice_of, when_not_set
from cinder_panels.state.document import KeyPath
from cinder_panels.widgets import fields, theme
from cinder_panels.widgets.file_slots import FileSlots

Choices = Mapping[str | None, str]

_LABEL_SHARE, _VECTOR_LABEL_SHARE = 0.44, 0.31
_LABEL_STRETCH = 0.14
_WIDEST_SLIDER = 3000
_PAGE = 25
_MOST_CHOICES = 200
_AXES = (theme.RED, theme.GREEN, theme.BLUE, theme.DIM)


@dataclass
class Form:
    """Draws settings as rows, and reports each change with its path. It changes nothing itself."""

    change: Callable[[KeyPath, Callable[[], object], str, Hashable], None]
    """Called with the path, a function that makes the new value, the edit's label, and its gesture."""
    choices: Callable[[KeyPath], Callable[[], Choices] | None]
    """For a setting that refers to something by name, returns a function that lists the names."""
    named: Callable[[KeyPath, str | None], str]
    """Returns the text to show for such a name."""
    files: FileSlots | None = None
    """Draws "Choose a file…" under each setting that takes a file."""
    overridden: Collection[KeyPath] = ()
    """The paths of the values that differ from their prefab's, whose labels are blue."""

    def rows(
        self, path: KeyPath, owner: Struct, only: Collection[str] = (), but: Collection[str] = ()
    ) -> None:
        """Draws a row for each field of a struct, or `only` some, or all `but` some."""
        group = ""
        for spec in specs_of(type(owner)):
            if (only and spec.name not in only) or spec.name in but:
                continue
            if spec.group != group:
                widgets.note(group := spec.group)
            self.row((*path, spec.name), spec, getattr(owner, spec.name))

    def row(self, path: KeyPath, spec: FieldSpec, value: Any) -> None:
        """Draws one value with the control that suits its type."""
        imgui.push_id(str(path[-1]))
        kind = spec.kind
        if offer := self.choices(path):
            self._reference(path, spec, value, offer)
        elif isinstance(kind, inspect.StructType | inspect.UnionType) and spec.variants:
            self._struct(path, spec, value)
        elif isinstance(kind, inspect.VarTupleType | inspect.TupleType) and not spec.is_vector:
            self._list(path, spec, value)
        else:
            width = self.caption(path, spec, value, _VECTOR_LABEL_SHARE if spec.is_vector else _LABEL_SHARE)
            if spec.optional:
                width = self._switch(path, spec, value, width)
            if value is not None:
                self._control(path, spec, value, width)
        if self.files and (spec.asset or spec.names_a_sound):
            self._file_button(self.files, path, spec, value)
        imgui.pop_id()

    def _file_button(self, files: FileSlots, path: KeyPath, spec: FieldSpec, value: str | None) -> None:
        def chosen(new: str, gesture: Hashable = None) -> None:
            self.change(path, lambda: new, spec.title, gesture)

        room, name = imgui.get_content_region_avail().x, f"choose {fields.mark_name(path)}"
        imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + room * _LABEL_SHARE)
        if spec.asset:
            files.button(name, spec.asset, chosen, present=value, width=room * (1 - _LABEL_SHARE))
        else:
            files.material_button(name, chosen, room * (1 - _LABEL_SHARE))

    def variant(self, path: KeyPath, spec: FieldSpec, value: Struct) -> None:
        """Draws the rows of a struct, after the choice of its type if there are several."""
        if len(spec.variants) > 1:
            width = self.caption(path, FieldSpec("type", spec.kind, spec.help), value)
            tags = {str(each.tag): each for each in spec.variants}
            present, texts = str(value.__struct_config__.tag), {tag: choice_of(tag) for tag in tags}
            if (tag := widgets.choice(fields.mark_name((*path, "type")), present, texts, width)) != present:
                self.change(
                    path, lambda: converted(value, self.initial(path, struct_spec(tags[tag]))), "Type", None
                )
        self.rows(path, value)

    def initial(self, path: KeyPath, spec: FieldSpec) -> object:
        """Returns a valid first value for a setting."""

        def named(below: KeyPath) -> str | None:
            offer = self.choices((*path, *below))
            return next(filter(None, offer()), None) if offer else None

        return initial(spec, named)

    def caption(self, path: KeyPath, spec: FieldSpec, value: object, share: float = _LABEL_SHARE) -> float:
        """Begins a row, with a button for the default if it is off that. It returns the width left."""
        width, start = imgui.get_content_region_avail().x, imgui.get_cursor_pos_x()
        can_reset = spec.default is not NODEFAULT and value != spec.default and not spec.optional
        # A long label takes room from its control, up to a point, rather than be cut short.
        wanted = imgui.calc_text_size(spec.title).x + widgets.em(1.3)
        share = min(max(share, wanted / max(width, 1)), share + _LABEL_STRETCH)
        room = width * share - widgets.em(1.2 if can_reset else 0.3)
        imgui.align_text_to_frame_padding()
        is_overridden = path in self.overridden
        widgets.colored(widgets.elided(spec.title, room), theme.BLUE if is_overridden else theme.TEXT)
        widgets.tooltip(
            spec.tip, "This instance overrides its prefab's value." if is_overridden else spec.hint
        )
        if can_reset:
            imgui.same_line(0, 0)
            imgui.set_cursor_pos_x(start + room)
            if _small_button(
                icons.ICON_FA_ROTATE_LEFT, f"reset {fields.mark_name(path)}", "Reset to the default"
            ):
                self._reset(path, spec)
        imgui.same_line(0, 0)
        imgui.set_cursor_pos_x(start + width * share)
        return width * (1 - share)

    def _reset(self, path: KeyPath, spec: FieldSpec) -> None:
        self.change(path, lambda: spec.default, f"Reset {spec.title.lower()}", None)

    def _switch(self, path: KeyPath, spec: FieldSpec, value: object, width: float) -> float:
        changed, is_given = imgui.checkbox("##given", value is not None)
        widgets.mark(f"give {fields.mark_name(path)}")
        widgets.tooltip(spec.tip, "Tick the box to set it yourself.")
        if changed:
            self.change(path, lambda: self.initial(path, spec) if is_given else None, spec.title, None)
        imgui.same_line(0, widgets.em(0.3))
        if value is None:
            widgets.colored(
                widgets.elided(when_not_set(spec.name), imgui.get_content_region_avail().x), theme.DIM
            )
        return width - imgui.get_frame_height() - widgets.em(0.3)

    def _control(self, path: KeyPath, spec: FieldSpec, value: Any, width: float) -> None:
        name, kind = fields.mark_name(path), spec.kind
        new: object = None
        if isinstance(value, bool):
            changed, ticked = imgui.checkbox("##value", value)
            widgets.mark(name)
            new = ticked if changed else None
        elif isinstance(kind, inspect.EnumType | inspect.LiteralType):
            options = list(kind.cls) if isinstance(kind, inspect.EnumType) else kind.values
            by_text = {str(each.value if isinstance(each, enum.Enum) else each): each for each in options}
            present = next(text for text, each in by_text.items() if each == value)
            new = by_text[widgets.choice(name, present, {text: choice_of(text) for text in by_text}, width)]
        elif isinstance(kind, inspect.StrType):
            new = _color(name, value, width) if kind.pattern else widgets.finished_text(name, value, width)
        elif spec.is_vector:
            new = _vector(name, spec.items, value, width)
        else:
            new = _number(name, spec, value, width)
        widgets.tooltip(spec.tip, spec.hint)
        if new is not None and new != value:
            self.change(path, lambda: new, spec.title, path if imgui.is_any_item_active() else None)
        elif spec.default is not NODEFAULT and imgui.is_item_clicked(imgui.MouseButton_.right):
            self._reset(path, spec)

    def _reference(
        self, path: KeyPath, spec: FieldSpec, value: str | None, offer: Callable[[], Choices]
    ) -> None:
        name, width = fields.mark_name(path), self.caption(path, spec, value)
        with widgets.dropdown(name, printable(self.named(path, value)), width) as is_open:
            options = _narrowed(name, offer()) if is_open else {}
            for key in [None, *options] if is_open and spec.optional else options:
                text = printable(options[key] if key else self.named(path, None))
                if widgets.option(text, f"{name} {key}", key == value) and key != value:
                    self.change(path, lambda key=key: key, spec.title, None)  # type: ignore[misc]
        widgets.tooltip(spec.tip)

    def _struct(self, path: KeyPath, spec: FieldSpec, value: Struct | None) -> None:
        if spec.optional:
            self._switch(path, spec, value, self.caption(path, spec, value))
            if value is not None:
                imgui.new_line()
                _indented(lambda: self.variant(path, spec, value))
        elif value is not None and _unfolded(path, spec.title, spec.tip, at_first=len(spec.variants) > 1):
            _indented(lambda: self.variant(path, spec, value))

    def _list(self, path: KeyPath, spec: FieldSpec, values: tuple[Any, ...]) -> None:
        if _unfolded(path, f"{spec.title} ({len(values):,})", spec.tip):
            _indented(lambda: self.items(path, spec, values))

    def items(self, path: KeyPath, spec: FieldSpec, values: tuple[Any, ...], *, unfold: bool = False) -> None:
        """Draws a list's items a page at a time, with buttons to add and remove them."""
        name, kind = fields.mark_name(path), spec.kind
        is_free = isinstance(kind, inspect.VarTupleType)
        first = _page(name, len(values))
        for index, value in enumerate(values[first : first + _PAGE], first):
            item = spec.items[0 if is_free else index].titled(_item_title(value, index))
            imgui.push_id(index)
            if is_free and len(values) > (getattr(kind, "min_length", None) or 0):
                if _small_button(icons.ICON_FA_XMARK, f"remove {name}.{index}", "Remove it"):
                    rest = values[:index] + values[index + 1 :]
                    self.change(path, lambda rest=rest: rest, f"Remove from {spec.title.lower()}", None)  # type: ignore[misc]
                imgui.same_line(0, 0)
            if not item.variants:
                self.row((*path, index), item, value)
            elif _unfolded((*path, index), item.title, item.tip, at_first=unfold):
                imgui.indent(widgets.em(0.6))
                self.variant((*path, index), item, value)
                imgui.unindent(widgets.em(0.6))
            imgui.pop_id()
        if is_free and widgets.button(f"{icons.ICON_FA_PLUS} Add", f"add {name}"):

            def longer() -> object:
                if values and not isinstance(values[-1], Struct | str):
                    return (*values, values[-1])
                return (*values, following(values, self.initial((*path, len(values)), spec.items[0])))

            self.change(path, longer, f"Add to {spec.title.lower()}", None)


def _small_button(icon: str, name: str, tip: str) -> bool:
    low, side = imgui.get_cursor_screen_pos(), widgets.em(1.1)
    pressed = imgui.invisible_button("small", (side, imgui.get_frame_height()))
    widgets.mark(name)
    color = theme.EMBER if imgui.is_item_hovered() else theme.DIM
    widgets.tooltip(tip)
    with widgets.small_font():
        widgets.draw_text(
            icon, low.x + side / 2, low.y + (imgui.get_item_rect_size().y - widgets.em()) / 2, color, 0.5
        )
    return pressed


def _indented(draw: Callable[[], None]) -> None:
    imgui.indent(widgets.em(0.6))
    draw()
    imgui.unindent(widgets.em(0.6))


def _unfolded(path: KeyPath, title: str, tip: str, *, at_first: bool = False) -> bool:
    flags = imgui.TreeNodeFlags_.no_tree_push_on_open | imgui.TreeNodeFlags_.span_avail_width
    flags |= imgui.TreeNodeFlags_.frame_padding | (imgui.TreeNodeFlags_.default_open if at_first else 0)
    low, width = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail().x
    is_open = imgui.tree_node_ex("##node", flags)
    widgets.mark(f"unfold {fields.mark_name(path)}")
    widgets.tooltip(tip)
    text = widgets.elided(printable(title), width - widgets.em(1.8))
    widgets.draw_text(text, low.x + widgets.em(1.7), low.y + imgui.get_style().frame_padding.y, theme.TEXT)
    return is_open


def _item_title(value: object, index: int) -> str:
    config = getattr(getattr(value, "joint", value), "__struct_config__", None)
    own = (getattr(value, name, None) for name in ("id", "name", "clip", "target", "parameter", "material"))
    return (
        next(filter(None, own), None)
        or f"{index + 1}  {str(config.tag).capitalize() if config and config.tag else ''}"
    )


def _page(name: str, count: int) -> int:
    """Draws the choice of a page, and returns the index of its first item. A mesh may have a million."""
    if count <= _PAGE:
        return 0
    storage, key = imgui.get_state_storage(), imgui.get_id("page")
    imgui.set_next_item_width(-1)
    last = (count - 1) // _PAGE + 1
    page = imgui.slider_int("##page", min(storage.get_int(key, 1), last), 1, last, f"Page %d of {last}")[1]
    widgets.mark(f"page {name}")
    storage.set_int(key, page := min(max(page, 1), last))
    return (page - 1) * _PAGE


_narrowing = {"text": ""}


def _narrowed(name: str, options: Choices) -> Choices:
    """Draws a search field over a long list, and returns the options that match it."""
    if imgui.is_window_appearing():
        _narrowing["text"] = ""
    if len(options) <= 20:
        return options
    typed = widgets.text_field(f"{name} search", _narrowing["text"], -1, "Search")
    wanted = _narrowing["text"] = _narrowing["text"] if typed is None else typed
    return dict([each for each in options.items() if wanted.casefold() in each[1].casefold()][:_MOST_CHOICES])


def _color(name: str, value: str, width: float) -> str | None:
    imgui.set_next_item_width(width)
    flags = imgui.ColorEditFlags_.display_hex | imgui.ColorEditFlags_.no_options
    changed, channels = imgui.color_edit3("##color", [byte / 255 for byte in bytes.fromhex(value[1:])], flags)
    widgets.mark(name)
    return (
        "#" + bytes(min(max(round(channels[n] * 255), 0), 255) for n in range(3)).hex() if changed else None
    )


def _number(name: str, spec: FieldSpec, value: float, width: float) -> float | None:
    low, high = spec.slider
    is_whole = isinstance(spec.kind, inspect.IntType)
    if high - low <= _WIDEST_SLIDER:
        moved = widgets.slider(
            name, value, (low, high), fields.number_format(low, high, spec.unit, is_whole), width
        )
        return None if moved is None else spec.clamped(round(moved) if is_whole else moved)
    if not is_whole:
        return _drag(name, spec, value, width, fields.spaced(spec.unit))
    typed = widgets.finished_text(name, str(value), width)  # a float would lose the digits of a long one
    return (
        spec.clamped(int(typed))
        if typed and len(typed) < 30 and typed.removeprefix("-").isdecimal()
        else None
    )


def _drag(name: str, spec: FieldSpec, value: float, width: float, unit: str) -> float | None:
    speed = 0.5 if spec.unit.startswith("°") else 0.01 if spec.limits[0] < 0 else max(abs(value) / 100, 0.01)
    imgui.set_next_item_width(width)
    flags = imgui.SliderFlags_.no_round_to_format
    changed, moved = imgui.drag_float(f"##{name}", value, speed, format=f"%.5g{unit}", flags=flags)
    widgets.mark(name)
    if not changed or not math.isfinite(moved):
        return None
    return spec.clamped(widgets.typed(moved if imgui.get_io().want_text_input else round(moved, 3)))


def _vector(
    name: str, specs: Sequence[FieldSpec], values: tuple[float, ...], width: float
) -> tuple[float, ...]:
    each, new = (width - 2 * (len(values) - 1)) / len(values), list(values)
    imgui.begin_group()
    for index, (spec, value) in enumerate(zip(specs, values, strict=True)):
        if index:
            imgui.same_line(0, 2)
        with widgets.small_font():
            padding = (
                imgui.get_style().frame_padding.x / 3,
                (widgets.em(theme.FONT_SIZE / theme.SMALL_FONT_SIZE) - widgets.em()) / 2
                + imgui.get_style().frame_padding.y,
            )
            imgui.push_style_var(imgui.StyleVar_.frame_padding, padding)
            moved = _drag(
                f"{name}.{index}", spec, value, each, fields.spaced(spec.unit) if each > widgets.em(4) else ""
            )
            imgui.pop_style_var()
        if len(values) > 2:
            low, high = imgui.get_item_rect_min(), imgui.get_item_rect_max()
            imgui.get_window_draw_list().add_rect_filled(
                low, (low.x + 2, high.y), theme.packed(_AXES[index], 0.8)
            )
        new[index] = value if moved is None else moved
    imgui.end_group()
    return tuple(new)
