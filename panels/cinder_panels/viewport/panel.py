"""The Viewport panel: the picture, and what the mouse and the sandbox's own actions do there."""

from imgui_bundle import ImVec2, imgui

from cinder.input import Device
from cinder_panels import widgets
from cinder_panels.fit.overlay import BoneOverlay
from cinder_panels.scene import SceneTools
from cinder_panels.state.editor import Editor
from cinder_panels.timeline import draw_banner
from cinder_panels.viewport.grabbing import Hands
from cinder_panels.viewport.hints import HintStrip
from cinder_panels.viewport.toolbar import draw_toolbar, reset, throw_crate
from cinder_panels.whatif import draw_pins


class ViewportPanel:
    title = "Viewport"

    def __init__(self) -> None:
        self._hands = Hands()
        self._hints = HintStrip()
        self._tools = SceneTools()
        self._bones = BoneOverlay()

    def draw(self, editor: Editor) -> None:
        draw_toolbar(editor)
        # The picture runs to the panel's edges, past its padding.
        origin = ImVec2(imgui.get_window_pos().x, imgui.get_cursor_screen_pos().y + widgets.em(0.2))
        corner = imgui.get_window_pos() + imgui.get_window_size()
        size = (int(corner.x - origin.x), int(corner.y - origin.y))
        if min(size) < 8:
            return
        with editor.times.part("Rendering"):
            texture = editor.renderer.render(editor.scene, editor.camera, size)
        canvas = imgui.get_window_draw_list()
        canvas.push_clip_rect(origin, corner)
        canvas.add_image(imgui.ImTextureRef(texture), origin, origin + ImVec2(*size), (0, 1), (1, 0))
        self._bones.draw(editor, origin, size)
        draw_pins(editor, origin, size)
        draw_banner(editor, origin, corner)
        if editor.view.show_controls and not (
            editor.transport.playback or editor.view.fitting.shows_skeleton
        ):
            self._hints.draw(editor, origin, corner)
        on_gizmo = self._tools.draw(editor, origin, size)
        canvas.pop_clip_rect()

        imgui.set_cursor_screen_pos(origin)
        buttons = imgui.ButtonFlags_.mouse_button_left | imgui.ButtonFlags_.mouse_button_right
        if on_gizmo:  # ImGuizmo takes no click that an item could take
            imgui.dummy(size)
        else:
            imgui.invisible_button("picture", size, buttons | imgui.ButtonFlags_.mouse_button_middle)
        widgets.mark("viewport")
        view = editor.view
        view.hovered = imgui.is_item_hovered()
        view.orbiting = imgui.is_item_active() and imgui.is_mouse_down(imgui.MouseButton_.right)
        pointer = imgui.get_mouse_pos() - origin
        ray = editor.camera.ray(2 * pointer.x / size[0] - 1, 1 - 2 * pointer.y / size[1], size[0] / size[1])
        if not on_gizmo:
            on_a_bone = self._bones.use_pointer(editor)
            if imgui.is_item_clicked(imgui.MouseButton_.left) and not on_a_bone:
                self._hands.pick(editor, ray)
            self._tools.use_pointer(editor, ray, size[1], may_select=not on_a_bone)
        self._bones.draw_menu(editor)
        self._use_actions(editor)
        notches = imgui.get_io().mouse_wheel if view.hovered else 0
        if self._hands.dragging:
            self._hands.pull(editor, ray, notches, holding=imgui.is_mouse_down(imgui.MouseButton_.left))
            return
        self._hands.pull(editor, ray, 0, holding=editor.is_held("grab"))
        if notches and not _wheel_is_bound(editor):
            editor.follow.zoom_in(notches)

    def _use_actions(self, editor: Editor) -> None:
        """What the toolbar and the pointer do, for someone who holds only a pad."""
        if editor.was_pressed("grab") and not self._hands.dragging:
            self._hands.pick_nearest(editor)
        if editor.was_pressed("throw"):
            throw_crate(editor)
        if editor.was_pressed("reset"):
            reset(editor)
        if editor.was_pressed("pause"):
            editor.view.paused = not editor.view.paused


def _wheel_is_bound(editor: Editor) -> bool:
    """Someone who jumps with the wheel does not want it to zoom as well."""
    controls = editor.input.map.controls
    return any(each.device is Device.MOUSE_WHEEL for control in controls for each in control.bindings)
