"""Asks, for each change on disk that clashes with an unsaved edit, which of the two to keep."""

from functools import partial

from imgui_bundle import imgui

from cinder import printable
from cinder.project import Clash
from cinder_app.files.banner import Banner
from cinder_app.files.outside_edits import OutsideEdits
from cinder_panels import widgets
from cinder_panels.text.clashes import setting_text, taking_text, value_texts
from cinder_panels.text.keys import local
from cinder_panels.widgets import theme

WIDTH_EMS = 44
_MOST_ROWS, _MOST_NEEDS = 30, 3


class ClashDialog:
    """A banner, and a window that it opens. Neither stops the game, or any editing."""

    def __init__(self, outside: OutsideEdits) -> None:
        self._outside = outside
        self._is_open = False
        self._described: tuple[Clash, ...] = ()
        self._rows: list[tuple[str, str, str]] = []
        self._needs: dict[int, str] = {}

    def banner(self) -> Banner | None:
        """Returns the question in one line, if anything clashes."""
        clashes = self._outside.clashes
        if not clashes:
            return None
        keep, load = (partial(self._outside.answer, clashes, take_theirs=each) for each in (False, True))
        choose = {"Choose…": partial(setattr, self, "_is_open", True)}
        if len(clashes) > 1 or self._outside.needed_by(clashes[0]):
            count = (
                f"{len(clashes)} changes on disk clash" if len(clashes) > 1 else "A change on disk clashes"
            )
            return Banner(f"{count} with your unsaved edits. Everything else is merged.", choose)
        (setting, ours, theirs), key = self._texts()[0], printable(".".join(map(str, clashes[0].path)))
        text = f"A change on disk clashes with your edit to {setting}. Yours: {ours}. On disk: {theirs}."
        hint = f" ({key})" * (clashes[0].path[0] != "bindings")
        return Banner(text + hint, {"Keep mine": keep, "Load it": load, **choose})

    def draw(self) -> None:
        """Draws the window, if it has been opened and anything still clashes."""
        self._is_open &= bool(self._outside.clashes)
        if not self._is_open:
            return
        viewport, flags = imgui.get_main_viewport(), imgui.WindowFlags_
        top = (viewport.get_work_center().x, viewport.work_pos.y + widgets.em(2))
        imgui.set_next_window_pos(top, imgui.Cond_.appearing, (0.5, 0))
        imgui.set_next_window_size((min(widgets.em(WIDTH_EMS), viewport.work_size.x), 0))
        plain = flags.no_resize | flags.no_collapse | flags.no_docking | flags.no_saved_settings
        imgui.push_style_var(imgui.StyleVar_.window_border_size, 1)
        with widgets.colors(border=theme.DIM, title_bg=theme.FIELD, title_bg_active=theme.FIELD):
            is_visible, stays = imgui.begin("Changed both here and on disk", True, plain)
        imgui.pop_style_var()
        self._is_open = bool(stays)
        if is_visible:
            imgui.text_wrapped(local("Click the value to keep. It plays at once, and Ctrl+Z asks again."))
            self.draw_choices()
            imgui.same_line()
            if widgets.button("Later", "clashes later"):
                self._is_open = False
        imgui.end()

    def draw_choices(self) -> None:
        """Draws a row for each clash, and buttons that answer them all."""
        clashes, rows = self._outside.clashes, self._texts()
        answer: tuple[tuple[Clash, ...], bool] | None = None
        tallest = imgui.get_main_viewport().work_size.y * 0.55
        imgui.set_next_window_size_constraints((0, 0), (imgui.FLT_MAX, tallest))
        is_shown = imgui.begin_child("clashes", child_flags=imgui.ChildFlags_.auto_resize_y)
        flags = imgui.TableFlags_.borders_inner_h | imgui.TableFlags_.sizing_stretch_same
        if is_shown and imgui.begin_table("clashes", 3, flags):
            imgui.table_next_row()
            for heading in ("Setting", "Yours", "On disk"):
                imgui.table_next_column()
                widgets.colored(heading, theme.DIM)
            for index, (clash, row) in enumerate(zip(clashes, rows, strict=False)):
                if (take_theirs := _draw_row(index, *row)) is not None:
                    answer = (clash,), take_theirs
                if imgui.is_item_visible() and (needs := self._needs_text(clash)):  # finding them can be slow
                    widgets.note(needs, theme.AMBER)
            imgui.end_table()
            if len(clashes) > len(rows):
                widgets.note(f"{len(clashes) - len(rows)} more will be listed as you answer these.")
        imgui.end_child()
        imgui.spacing()
        if widgets.button("Keep all of mine", "keep all"):
            answer = clashes, False
        imgui.same_line()
        if widgets.button("Load all from disk", "load all"):
            answer = clashes, True
        if answer:
            self._outside.answer(answer[0], take_theirs=answer[1])

    def _texts(self) -> list[tuple[str, str, str]]:
        outside = self._outside
        if outside.clashes is not self._described:
            self._described, self._needs, base = outside.clashes, {}, outside.base
            self._rows = [
                (setting_text(base, each), *value_texts(base, each)) for each in outside.clashes[:_MOST_ROWS]
            ]
        return self._rows

    def _needs_text(self, clash: Clash) -> str:
        if id(clash) in self._needs:
            return self._needs[id(clash)]
        needs, base = self._outside.needed_by(clash), self._outside.base
        texts = [taking_text(base, each) for each in needs[:_MOST_NEEDS]]
        more = f" and {len(needs) - _MOST_NEEDS} more" * (len(needs) > _MOST_NEEDS)
        return self._needs.setdefault(id(clash), f"This also {', '.join(texts)}{more}." * bool(needs))


def _draw_row(index: int, setting: str, ours: str, theirs: str) -> bool | None:
    """Returns True if the disk's value was clicked, and False if the user's was."""
    chosen = None
    imgui.table_next_row()
    imgui.table_next_column()
    imgui.align_text_to_frame_padding()
    imgui.text_wrapped(setting)
    for name, text, take_theirs in (("mine", ours, False), ("theirs", theirs, True)):
        imgui.table_next_column()
        if _wrapped_button(text, f"clash {index} {name}"):
            chosen = take_theirs
    return chosen


def _wrapped_button(text: str, name: str) -> bool:
    padding, width = imgui.get_style().frame_padding, imgui.get_content_region_avail().x
    wrap = width - 2 * padding.x
    pressed = imgui.button(
        f"##{name}", (width, imgui.calc_text_size(text, wrap_width=wrap).y + 2 * padding.y)
    )
    widgets.mark(name)
    corner, color = imgui.get_item_rect_min() + padding, theme.packed(theme.TEXT)
    imgui.get_window_draw_list().add_text(
        imgui.get_font(), widgets.em(), corner, color, text, wrap_width=wrap
    )
    return pressed
