"""The player's skeleton over the viewport's picture, where a click on a bone corrects the fit."""

import math

import numpy as np
from imgui_bundle import ImVec2, imgui
from numpy.typing import NDArray

from cinder import Simulation
from cinder_panels import widgets
from cinder_panels.fit.bones import bones_of, own_map
from cinder_panels.fit.skeleton import BoneMenu, ScreenSkeleton, plate
from cinder_panels.fit.spring_shapes import draw_spring_shapes
from cinder_panels.state.fitting import Fitting
from cinder_panels.state.viewport import ViewportState
from cinder_panels.text.fit import DOUBTFUL
from cinder_panels.widgets import theme


class BoneOverlay:
    """Draws the player's skeleton in the viewport, and lets its bones be clicked."""

    def __init__(self, sim: Simulation, view: ViewportState, fitting: Fitting) -> None:
        self._sim = sim
        self._view = view
        self._fitting = fitting
        self._menu = BoneMenu("bone on the model")
        self._skeleton: ScreenSkeleton | None = None
        self._pressed: list[int] = []

    @property
    def is_shown(self) -> bool:
        """Whether the skeleton is drawn over the player."""
        return self._fitting.shows_skeleton

    def draw(self, origin: ImVec2, size: tuple[int, int]) -> None:
        """Draws the skeleton, if it is shown. Call it before the picture's own button."""
        fitting, self._skeleton = self._fitting, None
        if fitting.shows_springs:
            draw_spring_shapes(self._sim, self._view, origin, size)
        if not fitting.shows_skeleton:
            return
        drawn, fit = self._view.player, self._sim.project.document.player.fit
        bone_map = own_map(fit)
        joints = joints_of(self._sim, self._view)
        if len(joints) != len(drawn.model.rig.skeleton.nodes):  # a panel has just rewound to another model
            return
        self._skeleton = skeleton = ScreenSkeleton(
            bones_of(drawn.model), _on_screen(self._view, joints, origin, size), bone_map
        )
        skeleton.draw("bone")
        if fit:
            is_sure = all(
                each.confidence >= DOUBTFUL for each in fit.guesses if each.name == "facing_degrees"
            )
            _draw_forward(self._sim, self._view, origin, size, is_sure=is_sure)
        skeleton.flag_doubts(origin, origin + ImVec2(*size))
        if picking := fitting.picking:
            if present := bone_map.get(picking.name):
                skeleton.ring(skeleton.bones.find(present.bone), theme.TEXT)
            text = widgets.elided(
                f"Click the bone for {picking.title}. Esc cancels.", size[0] - widgets.em(6)
            )
            left = origin.x + (size[0] - imgui.calc_text_size(text).x) / 2
            plate(text, left, origin.y + widgets.em(0.5), theme.EMBER)

    def use_pointer(self) -> bool:
        """Handles clicks on bones, and returns whether it took the left button.

        Call it after the picture's own button.
        """
        fitting, skeleton = self._fitting, self._skeleton
        is_free = imgui.is_item_hovered() and (imgui.is_item_activated() or not imgui.is_item_active())
        found = skeleton.at(imgui.get_mouse_pos()) if skeleton and is_free else []
        if imgui.is_item_clicked(imgui.MouseButton_.left):
            self._pressed = found
        picking, pressed = fitting.picking, self._pressed
        if imgui.is_mouse_released(imgui.MouseButton_.left):
            self._pressed = []
            if skeleton and pressed and widgets.is_click() and max(pressed) < len(skeleton.pixels):
                fitting.picking = None
                self._menu.click(skeleton, pressed, picking.chosen if picking else None)
        elif skeleton and found:
            skeleton.describe(
                found, f"Click to use it for {picking.title}." if picking else "Click to give it a slot."
            )
        # While a bone is wanted, a near miss must not select the floor or grab a crate.
        return bool(pressed or picking)

    def draw_menu(self) -> None:
        """Draws the popup that follows a click on a bone."""
        self._menu.draw(self._skeleton, self._fitting.correct)


def joints_of(sim: Simulation, view: ViewportState) -> NDArray[np.floating]:
    """Returns the player's joints in world space, placed as it is drawn between two ticks."""
    transform = view.player.transform
    return np.asarray(sim.player_pose()[1].bones[:, :, 3] @ transform[:3, :3].T + transform[:3, 3])


def _on_screen(
    view: ViewportState, points: NDArray[np.floating], origin: ImVec2, size: tuple[int, int]
) -> NDArray[np.floating]:
    return widgets.on_screen(view.camera.view_projection(size[0] / size[1]), points, origin, size)


def _draw_forward(
    sim: Simulation, view: ViewportState, origin: ImVec2, size: tuple[int, int], *, is_sure: bool
) -> None:
    """Draws an arrow on the ground ahead, which shows up a model that faces the wrong way."""
    heading, length = sim.player.heading, sim.player.settings.height / 2
    ahead = np.array([-math.sin(heading), 0, -math.cos(heading)]) * length
    aside = np.cross(ahead, (0, 0.14, 0))
    arrow = np.array([0 * ahead, ahead, 0.75 * ahead + aside, 0.75 * ahead - aside])
    pixels = _on_screen(view, arrow + view.scene.player_position, origin, size)
    if (np.abs(pixels) < 1e5).all():
        tail, tip, left, right = (ImVec2(*pixel) for pixel in pixels)
        canvas, color = imgui.get_window_draw_list(), theme.TEXT if is_sure else theme.AMBER
        canvas.add_line(tail, tip, theme.packed(color, 0.7), widgets.em(0.12))
        canvas.add_triangle_filled(tip, left, right, theme.packed(color, 0.7))
        if not is_sure:
            with widgets.small_font():
                plate("Forward?", tip.x + widgets.em(3), tip.y, color)
