"""The Viewport panel: the picture, the hint of the controls, and what the mouse does there."""

from dataclasses import dataclass

import numpy as np
from imgui_bundle import ImVec2, imgui
from numpy.typing import NDArray

from cinder.input import Device
from cinder.physics import Body, Motion
from cinder.sim import Grab, Release
from cinder_panels import labels, theme, widgets
from cinder_panels.editor import Editor
from cinder_panels.toolbar import draw_toolbar

_GRAB_REACH = 60.0
_WHEEL_STEP = 0.9
_HINTS = {
    "move": (("move_y", 1), ("move_x", -1), ("move_y", -1), ("move_x", 1)),
    "jump": (("jump", 1),),
    "sprint": (("sprint", 1),),
    "crouch": (("crouch", 1),),
    "walk": (("walk", 1),),
}


@dataclass
class _Held:
    entity: str
    part: int
    point: tuple[float, float, float]
    distance: float


class ViewportPanel:
    title = "Viewport"

    def __init__(self) -> None:
        self._held: _Held | None = None

    def draw(self, editor: Editor) -> None:
        draw_toolbar(editor)
        # The picture runs to the panel's edges, past its padding.
        origin = ImVec2(imgui.get_window_pos().x, imgui.get_cursor_screen_pos().y + widgets.em(0.2))
        corner = imgui.get_window_pos() + imgui.get_window_size()
        size = (int(corner.x - origin.x), int(corner.y - origin.y))
        if min(size) < 8:
            return
        texture = editor.renderer.render(editor.scene, editor.camera, size)
        canvas = imgui.get_window_draw_list()
        canvas.push_clip_rect(origin, corner)
        canvas.add_image(imgui.ImTextureRef(texture), origin, origin + ImVec2(*size), (0, 1), (1, 0))
        if editor.view.show_controls:
            _draw_hints(editor, origin, corner)
        canvas.pop_clip_rect()

        imgui.set_cursor_screen_pos(origin)
        buttons = imgui.ButtonFlags_.mouse_button_left | imgui.ButtonFlags_.mouse_button_right
        imgui.invisible_button("picture", size, buttons)
        widgets.mark("viewport")
        view = editor.view
        view.hovered = imgui.is_item_hovered()
        view.orbiting = imgui.is_item_active() and imgui.is_mouse_down(imgui.MouseButton_.right)
        pointer = imgui.get_mouse_pos() - origin
        ray = editor.camera.ray(2 * pointer.x / size[0] - 1, 1 - 2 * pointer.y / size[1], size[0] / size[1])
        self._use_mouse(editor, ray)

    def _use_mouse(self, editor: Editor, ray: NDArray[np.floating]) -> None:
        wheel = _WHEEL_STEP ** imgui.get_io().mouse_wheel if editor.view.hovered else 1
        if imgui.is_item_clicked(imgui.MouseButton_.left):
            self._held = _pick(editor, ray)
        held = self._held
        if held is None:
            editor.follow.zoom = min(max(editor.follow.zoom * wheel, 0.35), 6)
        elif imgui.is_mouse_down(imgui.MouseButton_.left) and held.entity in editor.sim.entities():
            held.distance = min(max(held.distance / wheel, 1), _GRAB_REACH)
            x, y, z = (editor.camera.position + ray * held.distance).tolist()
            if not editor.view.paused:
                editor.sim.submit(Grab(held.entity, held.point, (x, y, z), held.part))
        else:
            editor.sim.submit(Release())
            self._held = None


def _pick(editor: Editor, ray: NDArray[np.floating]) -> _Held | None:
    sim = editor.sim
    hit = sim.physics.cast_ray(editor.camera.position, ray, _GRAB_REACH, ignore=sim.player)
    if not hit or not isinstance(hit.body, Body) or hit.body.motion is not Motion.DYNAMIC:
        return None
    found = sim.entity_of(hit.body)
    return _Held(*found, hit.body.to_local(hit.point), hit.distance) if found else None


def _keys_of(editor: Editor, ways: tuple[tuple[str, int], ...]) -> list[str]:
    controls = {control.name: control for control in editor.input.map.controls}
    keys = []
    for control, sign in ((controls[name], sign) for name, sign in ways if name in controls):
        pressed = (each for each in control.bindings if each.device in (Device.KEY, Device.MOUSE_BUTTON))
        keys += [
            labels.binding_label(editor, each) for each in pressed if labels.drives(control, each, sign)
        ][:1]
    return keys


def _draw_hints(editor: Editor, low: ImVec2, high: ImVec2) -> None:
    """Key caps along the bottom, from the bindings as they are now."""
    hints = [(keys, what) for what, ways in _HINTS.items() if (keys := _keys_of(editor, ways))]
    hints += [(["Right-drag"], "look"), (["Drag"], "grab a prop")]
    canvas = imgui.get_window_draw_list()
    with widgets.small_font():
        em = widgets.em()

        def width_of(keys: list[str], what: str) -> float:
            return (
                sum(imgui.calc_text_size(key).x + em for key in keys)
                + imgui.calc_text_size(what).x
                + em * 1.2
            )

        lines: list[list[tuple[list[str], str]]] = [[]]
        for hint in hints:
            if lines[-1] and sum(width_of(*each) for each in [*lines[-1], hint]) > high.x - low.x - 2 * em:
                lines.append([])
            lines[-1].append(hint)
        for rank, line in enumerate(reversed(lines)):
            total = sum(width_of(*hint) for hint in line)
            x, y = (low.x + high.x - total) / 2 + em * 0.5, high.y - em * (2.2 + 2.3 * rank)
            plate = (x - em * 0.5, y - em * 0.55), (x + total - em * 0.5, y + em * 1.55)
            canvas.add_rect_filled(*plate, theme.packed(theme.BACKDROP, 0.72), em * 0.5)
            for keys, what in line:
                for key in keys:
                    cap = imgui.calc_text_size(key).x + em * 0.8
                    canvas.add_rect_filled(
                        (x, y - em * 0.2), (x + cap, y + em * 1.2), theme.packed(theme.TEXT, 0.2), em / 4
                    )
                    widgets.draw_text(key, x + cap / 2, y, theme.TEXT, 0.5)
                    x += cap + em * 0.2
                widgets.draw_text(what, x + em * 0.2, y, theme.faded(theme.TEXT, 0.8))
                x += imgui.calc_text_size(what).x + em * 1.2
