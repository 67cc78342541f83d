"""The docked panels and the status bar."""

from typing import Protocol

from imgui_bundle import imgui

from cinder_panels import theme, widgets
from cinder_panels.animator import AnimatorPanel
from cinder_panels.assets import AssetsPanel
from cinder_panels.bindings import InputPanel
from cinder_panels.character import CharacterPanel
from cinder_panels.editor import Editor
from cinder_panels.graph import GraphPanel
from cinder_panels.impacts import ImpactsPanel
from cinder_panels.mixer import MixerPanel
from cinder_panels.resources import ResourcesPanel
from cinder_panels.viewport import ViewportPanel


class Panel(Protocol):
    title: str

    def draw(self, editor: Editor) -> None: ...


_FLAGS: dict[str, int] = {
    "Viewport": imgui.WindowFlags_.no_scrollbar | imgui.WindowFlags_.no_scroll_with_mouse,
    "Graph": imgui.WindowFlags_.no_focus_on_appearing | imgui.WindowFlags_.no_scrollbar,
    "Assets": imgui.WindowFlags_.no_focus_on_appearing,
    "Resources": imgui.WindowFlags_.no_focus_on_appearing,
    "Impacts": imgui.WindowFlags_.no_focus_on_appearing,
}


class Layout:
    def __init__(self) -> None:
        self.assets = AssetsPanel()
        self.graph = GraphPanel()
        self.impacts = ImpactsPanel()
        self._panels: list[Panel] = [
            ViewportPanel(),
            self.assets,
            self.graph,
            CharacterPanel(),
            AnimatorPanel(),
            InputPanel(),
            MixerPanel(),
            self.impacts,
            ResourcesPanel(),
        ]
        self.reset()

    def reset(self) -> None:
        self.shown = {panel.title: True for panel in self._panels}
        self._arranged = False

    def draw(self, editor: Editor) -> None:
        _status_bar(editor)
        dock = imgui.get_id("dock")
        if not self._arranged:
            _arrange(dock)
            self._arranged = True
        imgui.dock_space_over_viewport(dock, flags=imgui.internal.DockNodeFlagsPrivate_.no_close_button)
        editor.view.hovered = editor.view.orbiting = False
        self.assets.update(editor)
        self.graph.update(editor)
        if front := self.impacts.title if self.impacts.wanted_in_front else self.assets.wanted_in_front:
            self.shown[front] = True
        for panel in self._panels:
            if self.shown[panel.title]:
                is_visible = imgui.begin(panel.title, flags=_FLAGS.get(panel.title, 0))[0]
                widgets.mark(f"panel {panel.title}")  # just after `begin`, the last item is its tab
                if is_visible:
                    panel.draw(editor)
                imgui.end()
        if front:
            imgui.set_window_focus(front)
            self.assets.wanted_in_front, self.impacts.wanted_in_front = None, False
        if not imgui.is_any_item_active():
            editor.history.end_gesture()


def _arrange(dock: int) -> None:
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
    places = {
        "Character": left,
        "Animator": upper_right,
        "Input": lower_right,
        "Viewport": centre,
        "Assets": centre,
        "Graph": centre,
        "Mixer": bottom,
        "Impacts": bottom,
        "Resources": bottom,
    }
    for title, node in places.items():
        builder.dock_builder_dock_window(title, node)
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
