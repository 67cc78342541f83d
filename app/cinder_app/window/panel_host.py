"""Docks the open project's panels, and calls their hooks."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from imgui_bundle import imgui

from cinder.platform import FileDropped
from cinder_app.window import docking
from cinder_app.window.guard import Guard
from cinder_app.window.workspaces import WORKSPACES, Area
from cinder_panels import widgets
from cinder_panels.panel import Panel
from cinder_panels.state.frame_times import FrameTimes
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.window import WindowRequests
from cinder_panels.widgets import theme

P = TypeVar("P", bound=Panel)

_NO_FOCUS = imgui.WindowFlags_.no_focus_on_appearing.value


@dataclass(frozen=True)
class PanelEntry:
    """A panel, with its place in the Play workspace and its ImGui window flags."""

    panel: Panel
    area: Area
    flags: int = 0
    shown: bool = True


class PanelHost:
    """One project's panels. A panel that raises is stopped by the guard, and the others go on."""

    def __init__(
        self, entries: Sequence[PanelEntry], guard: Guard, window: WindowRequests, times: FrameTimes
    ) -> None:
        self.entries = {each.panel.title: each for each in entries}
        self.panels = {title: each.panel for title, each in self.entries.items()}
        self._guard, self._window, self._times = guard, window, times
        # Guarding a call costs more than most updates do, so panels that have none are left out.
        self._updating = [each for each in self.panels.values() if type(each).update is not Panel.update]

    def panel(self, kind: type[P]) -> P:
        """Returns the panel of that class."""
        return next(panel for panel in self.panels.values() if isinstance(panel, kind))

    def commands(self) -> list[MenuCommand]:
        """Returns the commands that the panels offer."""
        offered: list[MenuCommand] = []
        for title, panel in self.panels.items():
            with self._guard.action(title):
                offered += panel.commands()
        return offered

    def visibility_commands(self, layout: docking.Layout) -> list[MenuCommand]:
        """Returns the commands that change workspace, and that show and hide each panel."""

        def toggle(title: str) -> None:
            layout.shown[title] = not layout.shown[title]
            self._window.wanted_panel = title if layout.shown[title] else None

        return [
            *(
                MenuCommand(
                    "View",
                    f"{each.name} workspace",
                    partial(layout.switch_to, each.name),
                    f"Ctrl+{number}",
                    checked=each is layout.workspace,
                )
                for number, each in enumerate(WORKSPACES, 1)
            ),
            *(
                MenuCommand("", f"Show {title}", partial(self._window.show_panel, title))
                for title in self.panels
            ),
            *(
                MenuCommand("View/Panels", title, partial(toggle, title), checked=shown)
                for title, shown in sorted(layout.shown.items())
            ),
        ]

    def take_dropped_file(self, event: FileDropped) -> bool:
        """Offers a dropped file to each panel in turn, and returns whether one took it."""
        return any(panel.take_dropped_file(event) for panel in self.panels.values())

    def draw(self, layout: docking.Layout) -> None:
        """Updates every panel, and draws those that are shown."""
        layout.draw_dock_space()
        self._window.animating = False
        for panel in self._updating:
            if panel.title not in self._guard.faults:
                with self._guard.drawing(panel.title):
                    panel.update()
        if unwanted := self._window.unwanted_panel:
            layout.shown[unwanted], self._window.unwanted_panel = False, None
        front, self._window.wanted_panel = self._window.wanted_panel, None
        if front:
            layout.shown[front] = True
        for title in [title for title, is_shown in layout.shown.items() if is_shown]:
            layout.shown[title] = self._draw_panel(title, self.entries[title])
        central = layout.settle()
        front = front or central
        if front:
            imgui.set_window_focus(front)
            self._window.focused_panel = front
        elif (focused := self._window.focused_panel) and not layout.shown[focused]:
            self._window.focused_panel = None

    def close(self) -> None:
        """Closes every panel."""
        for title, panel in self.panels.items():
            with self._guard.action(title):
                panel.close()

    def _draw_panel(self, title: str, entry: PanelEntry) -> bool:
        """Draws one panel, and returns whether it stays open."""
        flags = int(entry.flags) | _NO_FOCUS
        if entry.area == "floating":
            docking.float_next_window()
            imgui.push_style_var(imgui.StyleVar_.window_border_size, 1)
            with widgets.colors(border=theme.DIM, title_bg=theme.FIELD, title_bg_active=theme.FIELD):
                is_visible, stays = imgui.begin(title, True, flags)
            imgui.pop_style_var()
        else:
            is_visible, stays = imgui.begin(title, flags=flags)[0], True
        widgets.mark(f"panel {title}")  # just after `begin`, the last item is its tab
        if is_visible and imgui.is_window_focused(imgui.FocusedFlags_.child_windows):
            self._window.focused_panel = title
        elif not is_visible and self._window.focused_panel == title:
            self._window.focused_panel = None
        if is_visible and title in self._guard.faults:
            self._guard.draw_fault(title)
        elif is_visible:
            with self._guard.drawing(title), self._times.part(f"panel {title}"):
                entry.panel.draw()
        imgui.end()
        return bool(stays)
