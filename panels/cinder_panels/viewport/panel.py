"""The Viewport panel: the picture, and what the mouse and the sandbox's own actions do there."""

import math

import numpy as np
from imgui_bundle import ImVec2, imgui

from cinder.input import Device
from cinder.project import get_value
from cinder.render import Renderer
from cinder_panels import widgets
from cinder_panels.fit.overlay import BoneOverlay
from cinder_panels.panel import Panel
from cinder_panels.scene import SceneTools
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.frame_times import FrameTimes
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.move_lists import owner_of
from cinder_panels.state.player_input import PlayerInput
from cinder_panels.state.transport import Transport
from cinder_panels.state.viewport import ViewportState
from cinder_panels.timeline import draw_banner
from cinder_panels.viewport.grabbing import Grabber
from cinder_panels.viewport.hints import HintStrip
from cinder_panels.viewport.toolbar import Toolbar
from cinder_panels.whatif import draw_markers


class ViewportPanel(Panel):
    """Shows the game, with the toolbar, the editing tools and the overlays."""

    title = "Viewport"

    def __init__(
        self,
        doc: OpenDocument,
        transport: Transport,
        view: ViewportState,
        inputs: PlayerInput,
        renderer: Renderer,
        times: FrameTimes,
        toolbar: Toolbar,
        grabber: Grabber,
        tools: SceneTools,
        bones: BoneOverlay,
    ) -> None:
        self._doc = doc
        self._transport = transport
        self._view = view
        self._inputs = inputs
        self._renderer = renderer
        self._times = times
        self._toolbar = toolbar
        self._grabber = grabber
        self._tools = tools
        self._bones = bones
        self._hints = HintStrip(inputs)

    def commands(self) -> list[MenuCommand]:
        return self._toolbar.commands()

    def draw(self) -> None:
        self._toolbar.draw()
        # The picture runs to the panel's edges, past its padding.
        origin = ImVec2(imgui.get_window_pos().x, imgui.get_cursor_screen_pos().y + widgets.em(0.2))
        corner = imgui.get_window_pos() + imgui.get_window_size()
        size = (int(corner.x - origin.x), int(corner.y - origin.y))
        if min(size) < 8:
            return
        with self._times.part("Rendering"):
            texture = self._renderer.render(self._view.scene, self._view.camera, size)
        canvas = imgui.get_window_draw_list()
        canvas.push_clip_rect(origin, corner)
        canvas.add_image(imgui.ImTextureRef(texture), origin, origin + ImVec2(*size), (0, 1), (1, 0))
        self._bones.draw(origin, size)
        draw_markers(self._doc, self._transport, self._view, origin, size)
        draw_banner(self._transport, origin, corner)
        character = self._character_box(origin, size)
        if character:
            widgets.marks["viewport character"] = character
        if self._view.show_controls and not (self._transport.loop or self._bones.is_shown):
            document = self._doc.current
            moves = get_value(document, owner_of(document, self._inputs.possessed)).moves
            self._hints.draw(origin, corner, moves, character)
        on_gizmo = self._tools.draw(origin, size)
        canvas.pop_clip_rect()

        imgui.set_cursor_screen_pos(origin)
        buttons = imgui.ButtonFlags_.mouse_button_left | imgui.ButtonFlags_.mouse_button_right
        if on_gizmo:  # ImGuizmo takes no click that an item could take
            imgui.dummy(size)
        else:
            imgui.invisible_button("picture", size, buttons | imgui.ButtonFlags_.mouse_button_middle)
        widgets.mark("viewport")
        self._view.hovered = imgui.is_item_hovered()
        self._view.orbiting = imgui.is_item_active() and imgui.is_mouse_down(imgui.MouseButton_.right)
        pointer = imgui.get_mouse_pos() - origin
        ray = self._view.camera.ray(
            2 * pointer.x / size[0] - 1, 1 - 2 * pointer.y / size[1], size[0] / size[1]
        )
        if not on_gizmo:
            on_a_bone = self._bones.use_pointer()
            if imgui.is_item_clicked(imgui.MouseButton_.left) and not on_a_bone:
                self._grabber.pick(ray)
            self._tools.use_pointer(ray, size[1], may_select=not on_a_bone)
        self._bones.draw_menu()
        notches = imgui.get_io().mouse_wheel if self._view.hovered else 0
        if self._grabber.dragging:
            self._grabber.pull(ray, notches, holding=imgui.is_mouse_down(imgui.MouseButton_.left))
        elif notches and not _wheel_is_bound(self._inputs):
            self._view.follow.zoom_in(notches)

    def _character_box(self, origin: ImVec2, size: tuple[int, int]) -> widgets.Rect | None:
        """Returns roughly the part of the picture that the played character fills, if it is in view."""
        view, body = self._view, self._doc.current.player.character
        reach = max(1.3 * body.radius, 0.3 * body.height)
        offset = np.subtract(view.scene.position_of(view.follow.target), view.camera.position)
        axes = view.camera.axes
        (x, y, z), (_, up_y, up_z) = (offset @ axes).tolist(), axes[1].tolist()
        focal = size[1] / 2 / math.tan(math.radians(view.camera.field_of_view_degrees) / 2)
        feet, head = -z, -z - up_z * body.height  # how far each is in front of the camera
        if min(feet, head) < 0.01:
            return None
        near, middle = min(feet, head), origin + ImVec2(*size) / 2
        sides = [middle.x + focal * (x + way * reach) / depth for way in (-1, 1) for depth in (feet, head)]
        spread = focal * reach * (0.25 + abs(up_z) / 2) / near  # from above, the body's depth shows as height
        ends = middle.y - focal * y / feet, middle.y - focal * (y + up_y * body.height) / head
        left, top, right, bottom = min(sides), min(ends) - spread, max(sides), max(ends) + spread
        left, top = max(left, origin.x), max(top, origin.y)
        right, bottom = min(right, origin.x + size[0]), min(bottom, origin.y + size[1])
        return (left, top, right, bottom) if left < right and top < bottom else None

    def update(self) -> None:
        """Handles the actions that stand for the toolbar and the pointer, whichever panel is in front."""
        if self._inputs.was_pressed("grab") and not self._grabber.dragging:
            self._grabber.pick_nearest()
        if self._inputs.was_pressed("throw"):
            self._toolbar.throw_crate()
        if self._inputs.was_pressed("reset"):
            self._toolbar.reset()
        if self._inputs.was_pressed("pause"):
            self._toolbar.toggle_pause()
        if not self._grabber.dragging:
            self._grabber.pull(self._view.ahead, 0, holding=self._inputs.is_held("grab"))
        elif not imgui.is_mouse_down(imgui.MouseButton_.left):
            self._grabber.pull(self._view.ahead, 0, holding=False)


def _wheel_is_bound(inputs: PlayerInput) -> bool:
    """Returns whether the game uses the mouse wheel, which then must not zoom as well."""
    controls = inputs.state.map.controls
    return any(each.device is Device.MOUSE_WHEEL for control in controls for each in control.bindings)
