"""The Manual panel: the list of pages, and the page that is open."""

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from cinder_panels import widgets
from cinder_panels.manual import pages
from cinder_panels.manual.typesetting import SetPage
from cinder_panels.panel import Panel
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.window import WindowRequests
from cinder_panels.widgets import rows, theme

_WIDEST_PAGE = 62  # ems


class ManualPanel(Panel):
    """Shows the manual, opened at what it says of the panel that had the focus."""

    title = "Manual"

    def __init__(self, window: WindowRequests) -> None:
        self._window = window
        self._pages: dict[str, list[pages.Block]] = {}
        self.place = pages.HOME
        """The link that was last followed, such as "takes.md#what-if"."""
        self._visited: list[str] = []
        self._set: SetPage | None = None
        self._set_for: object = None
        self._scroll_in = 0
        self._search = ""
        self._opened_from: str | None = None

    def commands(self) -> list[MenuCommand]:
        return [
            MenuCommand("Help", "Manual, at the focused panel", self._open_at_focus, "F1"),
            MenuCommand("Help", "Tutorial", lambda: self.open("tutorial.md")),
            MenuCommand("", "Close the manual", self._close, "Escape", panels=(self.title,)),
        ]

    def open(self, link: str) -> None:
        """Shows a page, at the heading that the link names."""
        name, _, anchor = link.partition("#")
        name = name or self._name
        if name in self._read():
            self._visited.append(self.place)
            self.place, self._scroll_in = f"{name}#{anchor}".rstrip("#"), 2
        if self._window.focused_panel != self.title:
            self._opened_from = self._window.focused_panel
            self._window.show_panel(self.title)

    def draw(self) -> None:
        if self._name not in self._read():
            widgets.note(f"The manual is missing from {pages.FOLDER}. Install Cinder again.", theme.RED)
            return
        if imgui.begin_child("contents", (min(widgets.em(17), imgui.get_content_region_avail().x / 3), 0)):
            self._draw_contents()
        imgui.end_child()
        imgui.same_line(0, widgets.em())
        if imgui.begin_child("page", window_flags=imgui.WindowFlags_.always_vertical_scrollbar):
            self._draw_page()
        imgui.end_child()

    @property
    def _name(self) -> str:
        return self.place.partition("#")[0]

    def _read(self) -> dict[str, list[pages.Block]]:
        self._pages = self._pages or {name: pages.read_page(name) for name in pages.page_names()}
        return self._pages

    def _open_at_focus(self) -> None:
        if self._window.focused_panel == self.title:
            self._close()
        else:
            self.open(pages.place_of(self._window.focused_panel))

    def _close(self) -> None:
        self._window.unwanted_panel, self._window.wanted_panel = self.title, self._opened_from

    def _draw_contents(self) -> None:
        imgui.begin_disabled(not self._visited)
        if widgets.button(icons.ICON_FA_ARROW_LEFT, "manual back", tip="Back"):
            self.place, self._scroll_in = self._visited.pop(), 2
        imgui.end_disabled()
        imgui.same_line()
        if (typed := widgets.text_field("manual search", self._search, -1, "Search")) is not None:
            self._search = typed.casefold()
        if imgui.begin_child("headings"):
            for name, blocks in self._pages.items():
                self._draw_headings(name, blocks)
        imgui.end_child()

    def _draw_headings(self, name: str, blocks: list[pages.Block]) -> None:
        """Draws a page's title, and the headings of the open page or of the sections that were found."""
        found: dict[str, pages.Block] = {}
        heading = blocks[0]
        for block in blocks if self._search or name == self._name else blocks[:1]:
            heading = block if block.kind == "heading" else heading
            if self._search in block.text.casefold():
                found[heading.anchor] = heading
        for block in ({blocks[0].anchor: blocks[0]} | found).values() if found else ():
            is_title = block is blocks[0]
            link, color = (name, theme.TEXT) if is_title else (f"{name}#{block.anchor}", theme.DIM)
            text, indent = block.text.replace("`", ""), 0 if is_title else widgets.em()
            if rows.row(text, f"manual {link}", on=link == self.place, indent=indent, color=color):
                self.open(link)

    def _draw_page(self) -> None:
        origin, room, em = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail(), widgets.em()
        width = max(min(room.x - em, _WIDEST_PAGE * em), 8 * em)
        if not self._set or self._set_for != (self._name, width, em):
            self._set, self._set_for = SetPage(self._pages[self._name], width), (self._name, width, em)
        page, canvas, visible = self._set, imgui.get_window_draw_list(), imgui.get_window_height()
        target = page.anchors.get(self.place.partition("#")[2], 0)
        imgui.dummy((width, max(page.height, target + visible)))
        widgets.mark("manual page")
        if self._scroll_in:  # twice, since ImGui keeps the scroll within the last frame's height
            self._scroll_in -= 1
            imgui.set_scroll_y(target)
        for top, bottom, color in page.boxes:
            canvas.add_rect_filled(
                origin + ImVec2(0, top), origin + ImVec2(width, bottom), theme.packed(color)
            )
        scrolled, pointer = imgui.get_scroll_y(), imgui.get_mouse_pos() - origin
        for run in page.runs:
            if not scrolled - 2 * em < run.y < scrolled + visible:
                continue
            at, ink = ImVec2(round(origin.x + run.x), round(origin.y + run.y)), theme.packed(run.color)
            canvas.add_text(imgui.get_font(), round(em * run.scale), at, ink, run.text)
            if not run.link:
                continue
            widgets.marks[f"manual link {run.link}"] = (at.x, at.y, at.x + run.width, at.y + em)
            if imgui.is_window_hovered() and 0 < pointer.x - run.x < run.width and 0 < pointer.y - run.y < em:
                imgui.set_mouse_cursor(imgui.MouseCursor_.hand)
                canvas.add_line((at.x, at.y + em), (at.x + run.width, at.y + em), ink)
                if imgui.is_mouse_clicked(imgui.MouseButton_.left):
                    self.open(run.link)
