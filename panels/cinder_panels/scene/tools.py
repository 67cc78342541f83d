"""The scene's tools, over the viewport's picture: their buttons, the gizmo, picking and the free camera."""

import numpy as np
from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons
from msgspec.structs import replace
from numpy.typing import NDArray

from cinder import Simulation, printable
from cinder_panels import widgets
from cinder_panels.scene.actions import SceneActions
from cinder_panels.scene.gizmo import Gizmo
from cinder_panels.scene.menu import TOOL_KEYS
from cinder_panels.scene.palette import POPUP, PiecePalette
from cinder_panels.scene.paths import PathHandles
from cinder_panels.scene.picking import Picker
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.notices import Notices
from cinder_panels.state.player_input import PlayerInput
from cinder_panels.state.selection import Selection, Tool
from cinder_panels.state.transport import Transport
from cinder_panels.state.viewport import ViewportState
from cinder_panels.state.window import WindowRequests
from cinder_panels.text.keys import modifier
from cinder_panels.widgets import theme

_TOOLS: dict[Tool, tuple[str, str]] = {
    "select": (
        icons.ICON_FA_ARROW_POINTER,
        f"Click to select, with {modifier()} for several; drag to grab a prop",
    ),
    "move": (icons.ICON_FA_UP_DOWN_LEFT_RIGHT, "Move the selection"),
    "rotate": (icons.ICON_FA_ROTATE, "Rotate the selection"),
    "scale": (icons.ICON_FA_UP_RIGHT_AND_DOWN_LEFT_FROM_CENTER, "Scale the selection"),
}
_STEPS: dict[Tool, tuple[tuple[float, float], str]] = {
    "move": ((0.01, 5), "%.2f m"),
    "rotate": ((1, 90), "%.0f°"),
    "scale": ((0.01, 1), "%.2f x"),
}
_SPRINT = 4.0


class SceneTools:
    """The viewport's editing tools: their buttons, the gizmo, picking, and flying the free camera."""

    def __init__(
        self,
        doc: OpenDocument,
        sim: Simulation,
        transport: Transport,
        view: ViewportState,
        selection: Selection,
        inputs: PlayerInput,
        notices: Notices,
        window: WindowRequests,
        actions: SceneActions,
        palette: PiecePalette,
        paths: PathHandles,
    ) -> None:
        self._paths = paths
        self._doc = doc
        self._view = view
        self._selection = selection
        self._inputs = inputs
        self._notices = notices
        self._window = window
        self._actions = actions
        self._palette = palette
        self._gizmo = Gizmo(doc, sim, transport, view, selection, actions)
        self._picker = Picker(doc, sim, view, selection, notices, actions)
        self._outlined_for: tuple[object, ...] = (None, None)

    def draw(self, origin: ImVec2, size: tuple[int, int]) -> bool:
        """Draws the tools, and returns whether the gizmo has the pointer.

        Call it before the picture's own button.
        """
        self._outline()
        if (free := self._view.free_camera) and self._view.follow.zoom != 1:
            free.dolly(self._view.camera, self._view.follow.zoom)
            self._view.follow.zoom = 1
        self._picker.draw_markers(origin, size)
        self._view.aspect = size[0] / size[1]
        self._paths.draw(origin, size)
        has_pointer = self._gizmo.draw(origin, size)
        self._draw_prefab_frame(origin, size)
        _draw_buttons(
            self._view, self._selection, self._notices, self._actions, self._palette, origin, size[1]
        )
        return has_pointer and not imgui.is_mouse_down(imgui.MouseButton_.right)

    def use_pointer(self, ray: NDArray[np.floating], height: int, *, may_select: bool) -> None:
        """Selects on a click, and moves the free camera. Call it after the picture's own button."""
        io = imgui.get_io()
        is_click = may_select and widgets.is_click()
        if imgui.is_item_deactivated() and imgui.is_mouse_released(imgui.MouseButton_.left) and is_click:
            self._picker.click(ray)
        if not (free := self._view.free_camera):
            return
        if imgui.is_item_active() and imgui.is_mouse_down(imgui.MouseButton_.middle):
            free.move(
                self._view.camera, np.array([-io.mouse_delta.x, io.mouse_delta.y, 0]) * free.reach / height
            )
        if self._view.orbiting:

            def pushed(name: str) -> float:
                return self._inputs.state.axis(name) if name in self._inputs.state.map else 0

            way = np.array(
                [
                    pushed("move_x"),
                    self._inputs.is_held("jump") - self._inputs.is_held("crouch"),
                    -pushed("move_y"),
                ]
            )
            speed = max(free.reach, 4.0) * (_SPRINT if self._inputs.is_held("sprint") else 1)
            free.move(self._view.camera, way * speed * min(io.delta_time, 0.25))
            self._window.animating = True

    def _draw_prefab_frame(self, origin: ImVec2, size: tuple[int, int]) -> None:
        """Frames the picture while a prefab is being edited, since a change then reaches other instances."""
        root, scene = self._selection.prefab_being_edited, self._doc.current.scene
        if root is None or root not in scene:
            return
        canvas, color = imgui.get_window_draw_list(), theme.packed(theme.BLUE)
        text = widgets.elided(f"Editing the prefab {printable(str(scene[root].prefab))}", size[0] / 2)
        middle, half = origin.x + size[0] / 2, imgui.calc_text_size(text).x / 2 + widgets.em(0.6)
        canvas.add_rect(origin, origin + ImVec2(*size), color, thickness=widgets.em(0.3))
        canvas.add_rect_filled((middle - half, origin.y), (middle + half, origin.y + widgets.em(1.6)), color)
        widgets.draw_text(text, middle, origin.y + widgets.em(0.3), theme.BACKDROP, 0.5)

    def _outline(self) -> None:
        (selection, roots) = self._outlined_for
        now = self._selection.ids, self._doc.current.scene.children(None)
        if now[0] != selection or now[1] is not roots:
            self._outlined_for = now
            self._view.overlays = replace(self._view.overlays, outlined=self._actions.with_children())


def _draw_buttons(
    view: ViewportState,
    selection: Selection,
    notices: Notices,
    actions: SceneActions,
    palette: PiecePalette,
    origin: ImVec2,
    height: int,
) -> None:
    side, inset = widgets.em(1.7), widgets.em(0.4)
    at = origin + ImVec2(inset, inset)

    def button(icon: str, name: str, tip: str, *, on: bool = False, gap: float = 0) -> bool:
        at.y += widgets.em(gap)
        if at.y + imgui.get_frame_height() > origin.y + height:
            at.x, at.y = at.x + side + 2, origin.y + inset
        corner = at + ImVec2(side, imgui.get_frame_height())
        imgui.get_window_draw_list().add_rect_filled(at, corner, theme.packed(theme.PANEL), widgets.em(0.2))
        imgui.set_cursor_screen_pos(at)
        at.y = corner.y + 2
        return widgets.button(icon, name, on=on, width=side, tip=tip)

    if button(icons.ICON_FA_PLUS, "palette", "Add a shape, stairs, a joint, a character, a prefab…"):
        imgui.open_popup(POPUP)
    for tool, (icon, tip) in _TOOLS.items():
        gap = 0.4 if tool == "select" else 0
        if button(icon, f"tool {tool}", f"{tip} ({TOOL_KEYS[tool]})", on=selection.tool == tool, gap=gap):
            selection.tool = tool
    tip = f"Snap while dragging; holding {modifier()} does so too. Right-click to set the increments."
    selection.snapping ^= button(icons.ICON_FA_MAGNET, "snap", tip, on=selection.snapping, gap=0.4)
    if imgui.is_item_clicked(imgui.MouseButton_.right):
        imgui.open_popup("steps")
    tip = "Move and rotate along the selection's local axes, rather than the world's"
    selection.local_axes ^= button(icons.ICON_FA_CUBE, "local axes", tip, on=selection.local_axes)
    tip = "Free camera (Ctrl+E). Hold the right button and use the move keys to fly; the middle button pans."
    if button(icons.ICON_FA_VIDEO, "free camera", tip, on=bool(view.free_camera), gap=0.4):
        actions.toggle_camera()
    if button(icons.ICON_FA_EXPAND, "frame", "Frame the selection (Ctrl+F)"):
        if selection.ids:
            actions.frame()
        else:
            notices.tell("Select something to frame first: click it, or its row in the Outliner.")
    palette.draw_popup()
    if imgui.begin_popup("steps"):
        for tool, (span, form) in _STEPS.items():
            widgets.row_label(f"{tool.capitalize()} by")
            step = widgets.slider(
                f"step {tool}", selection.snap_steps[tool], span, form, widgets.em(9), logarithmic=True
            )
            selection.snap_steps[tool] = (
                selection.snap_steps[tool] if step is None else min(max(step, 0.001), 180)
            )
        imgui.end_popup()
