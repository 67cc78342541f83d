"""The docked panels."""

from typing import TypeVar

from imgui_bundle import imgui

from cinder.platform import FileDropped
from cinder_app.files.preferences import SavedLayout
from cinder_app.window import docking
from cinder_app.window.guard import Guard
from cinder_app.window.panel_list import PANELS
from cinder_panels import widgets
from cinder_panels.assets import AssetsPanel
from cinder_panels.state.editor import Editor
from cinder_panels.state.menu_command import Command
from cinder_panels.widgets import theme

P = TypeVar("P")


class Layout:
    def __init__(self, guard: Guard, saved: SavedLayout | None) -> None:
        self._guard = guard
        self.panels = {(panel := entry.make()).title: panel for entry in PANELS}
        self._entries = dict(zip(self.panels, PANELS, strict=True))
        self.assets = self.panel(AssetsPanel)
        self._measures = self._last_wanted = (1.0, 1.0)
        self._to_load: str | None = None
        self.reset()
        if saved and saved.shown.keys() == self.shown.keys():  # or else it is of a release with other panels
            self.shown.update(saved.shown)
            self._to_load, self._arranged = saved.docking, True
            self._measures = (saved.side_width, saved.bottom_height)

    def panel(self, kind: type[P]) -> P:
        return next(panel for panel in self.panels.values() if isinstance(panel, kind))

    def reset(self) -> None:
        self.shown = {title: entry.shown for title, entry in self._entries.items()}
        self._arranged = False
        self._to_load = None

    def saved(self) -> SavedLayout | None:
        is_live = self._arranged and self._to_load is None
        text = imgui.save_ini_settings_to_memory()
        return SavedLayout.of(self.shown, text, self._measures) if is_live else None

    def fit(self, size: tuple[int, int], em: float) -> None:
        """Between frames. It follows the window's size and scale, once they have stopped changing."""
        wanted = docking.measures_for(size, em)
        has_settled, self._last_wanted = wanted == self._last_wanted, wanted
        if not self._arranged:
            self._measures = wanted
        elif self._to_load is not None or (has_settled and wanted != self._measures):
            text = self._to_load or imgui.save_ini_settings_to_memory()
            imgui.load_ini_settings_from_memory(docking.rescaled(text, self._measures, wanted))
            self._to_load, self._measures = None, wanted

    def commands(self, editor: Editor) -> list[Command]:
        offered: list[Command] = []
        for title, panel in self.panels.items():
            if hasattr(panel, "commands"):
                with self._guard.action(title, editor):
                    offered += panel.commands(editor)
        return offered

    def offer(self, editor: Editor, event: FileDropped) -> bool:
        """Whether a panel took the file."""
        return any(hasattr(each, "dropped") and each.dropped(editor, event) for each in self.panels.values())

    def close(self, editor: Editor) -> None:
        for title, panel in self.panels.items():
            if hasattr(panel, "close"):
                with self._guard.action(title, editor):
                    panel.close()

    def draw(self, editor: Editor) -> None:
        dock = imgui.get_id("dock")
        if not self._arranged:
            docking.arrange(dock, {title: each.area for title, each in self._entries.items()}, self._measures)
            self._arranged = True
        imgui.dock_space_over_viewport(dock, flags=imgui.internal.DockNodeFlagsPrivate_.no_close_button)
        editor.view.hovered = editor.view.orbiting = editor.view.animating = False
        for title, panel in self.panels.items():
            if hasattr(panel, "update") and title not in self._guard.faults:
                with self._guard.drawing(title, editor):
                    panel.update(editor)
        front, editor.view.wanted_panel = editor.view.wanted_panel, None
        if front:
            self.shown[front] = True
        for title in self.panels:
            if self.shown[title]:
                self._draw_panel(title, editor)
        if front:
            imgui.set_window_focus(front)
        if not imgui.is_any_item_active():
            editor.history.end_gesture()

    def _draw_panel(self, title: str, editor: Editor) -> None:
        flags = self._entries[title].flags | imgui.WindowFlags_.no_focus_on_appearing
        if self._entries[title].area == "floating":
            docking.float_next_window()
            imgui.push_style_var(imgui.StyleVar_.window_border_size, 1)
            with widgets.colors(border=theme.DIM, title_bg=theme.FIELD, title_bg_active=theme.FIELD):
                is_visible, stays = imgui.begin(title, True, flags)
            imgui.pop_style_var()
            self.shown[title] = bool(stays)
        else:
            is_visible = imgui.begin(title, flags=flags)[0]
        widgets.mark(f"panel {title}")  # just after `begin`, the last item is its tab
        if is_visible and title in self._guard.faults:
            self._guard.draw_fault(title)
        elif is_visible:
            with self._guard.drawing(title, editor), editor.times.part(f"panel {title}"):
                self.panels[title].draw(editor)
        imgui.end()
