"""The docked panels and the status bar."""

from typing import TypeVar

from imgui_bundle import imgui

from cinder.platform import FileDropped
from cinder_app.guard import Guard
from cinder_app.panels import PANELS, Area
from cinder_panels import theme, widgets
from cinder_panels.assets import AssetsPanel
from cinder_panels.commands import Command
from cinder_panels.editor import Editor

P = TypeVar("P")


class Layout:
    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self.panels = {(panel := entry.make()).title: panel for entry in PANELS}
        self._entries = dict(zip(self.panels, PANELS, strict=True))
        self.assets = self.panel(AssetsPanel)
        self.reset()

    def panel(self, kind: type[P]) -> P:
        return next(panel for panel in self.panels.values() if isinstance(panel, kind))

    def reset(self) -> None:
        self.shown = {title: entry.shown for title, entry in self._entries.items()}
        self._arranged = False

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
        _status_bar(editor)
        dock = imgui.get_id("dock")
        if not self._arranged:
            _arrange(dock, {title: entry.area for title, entry in self._entries.items()})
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
        is_visible = imgui.begin(title, flags=flags)[0]
        widgets.mark(f"panel {title}")  # just after `begin`, the last item is its tab
        if is_visible and title in self._guard.faults:
            self._guard.draw_fault(title)
        elif is_visible:
            with self._guard.drawing(title, editor):
                self.panels[title].draw(editor)
        imgui.end()


def _arrange(dock: int, areas: dict[str, Area]) -> None:
    builder, size = imgui.internal, imgui.get_main_viewport().size
    builder.dock_builder_remove_node(dock)
    builder.dock_builder_add_node(dock, builder.DockNodeFlagsPrivate_.dock_space)
    builder.dock_builder_set_node_size(dock, size)

    def split(node: int, side: imgui.Dir, share: float) -> tuple[int, int]:
        result = builder.dock_builder_split_node(node, side, share)
        return result.id_at_dir, result.id_at_opposite_dir

    left_width, right_width = min(widgets.em(20), size.x * 0.23), min(widgets.em(22), size.x * 0.25)
    left, rest = split(dock, imgui.Dir.left, left_width / size.x)
    right, middle = split(rest, imgui.Dir.right, right_width / (size.x - left_width))
    upper_right, lower_right = split(right, imgui.Dir.up, min(widgets.em(24.5) / size.y, 0.48))
    bottom, centre = split(middle, imgui.Dir.down, min(widgets.em(16.5) / size.y, 0.345))
    nodes = {
        "centre": centre,
        "left": left,
        "upper right": upper_right,
        "lower right": lower_right,
        "bottom": bottom,
    }
    for title, area in areas.items():
        builder.dock_builder_dock_window(title, nodes[area])
    builder.dock_builder_finish(dock)


def _status_bar(editor: Editor) -> None:
    flags = imgui.WindowFlags_.no_scrollbar | imgui.WindowFlags_.menu_bar
    viewport, height = imgui.get_main_viewport(), imgui.get_frame_height()
    if imgui.internal.begin_viewport_side_bar("##status", viewport, imgui.Dir.down, height, flags):
        imgui.begin_menu_bar()
        with widgets.small_font():
            facts = f"tick {editor.sim.ticks}"
            if not editor.soundscape.engine.headless:  # offscreen there is neither sound nor real time
                sound = editor.soundscape.engine.device_name or "No sound card"
                sound += " has stopped" if editor.soundscape.engine.stalled else ""
                facts = f"{sound}   ·   {facts}   ·   {imgui.get_io().framerate:.0f} fps"
            low, em = imgui.get_window_pos(), widgets.em()
            y = low.y + (height - em) / 2
            widgets.draw_text(facts, low.x + viewport.size.x - em, y, theme.DIM, 1)
            if notice := editor.notice:
                text = widgets.fitted(notice.text, viewport.size.x - imgui.calc_text_size(facts).x - 4 * em)
                widgets.draw_text(text, low.x + em, y, theme.RED if notice.is_error else theme.TEXT)
        imgui.end_menu_bar()
    imgui.end()
