"""The row of buttons over the viewport."""

import itertools

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec.structs import replace

from cinder.physics import BodySettings, Box
from cinder.project import Entity
from cinder.sim import Reset, Spawn
from cinder_panels import widgets
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.naming import material_if_known
from cinder_panels.state.transport import Transport
from cinder_panels.state.viewport import ViewportState

_TIME_SCALES = (1.0, 0.5, 0.25, 0.1)
_OVERLAYS = {
    "colliders": ("Colliders", "Outline each collider: green static, blue kinematic, yellow dynamic."),
    "contacts": ("Contacts", "Mark where bodies touch, with the normal."),
    "ground_normal": ("Ground", "Show the normal of the ground under the player; red if it is too steep."),
    "joints": ("Joints", "Show each joint's anchors and axis."),
}
_THROW_SPEED = 9.0


class Toolbar:
    """The buttons that pause, step, reset and slow the game, throw a crate, and switch overlays."""

    def __init__(self, doc: OpenDocument, transport: Transport, view: ViewportState) -> None:
        self._doc = doc
        self._transport = transport
        self._view = view
        self._crate_numbers = itertools.count(1)

    def draw(self) -> None:
        """Draws the row of buttons."""
        square = widgets.em(1.9)
        icon, tip = (icons.ICON_FA_PLAY, "Play") if self._transport.paused else (icons.ICON_FA_PAUSE, "Pause")
        if widgets.button(icon, "pause", on=self._transport.paused, width=square, tip=f"{tip} (Ctrl+P)"):
            self.toggle_pause()
        imgui.same_line()
        if widgets.button(icons.ICON_FA_FORWARD_STEP, "step", width=square, tip="Pause, and run one tick"):
            self._transport.paused, self._transport.single_steps = True, 1
        imgui.same_line()
        if widgets.button(
            icons.ICON_FA_ROTATE_LEFT, "reset", width=square, tip="Reset the scene to its start (Ctrl+R)"
        ):
            self.reset()
        imgui.same_line()
        slowed = self._transport.time_scale != 1
        if widgets.button(
            f"{self._transport.time_scale:g}x",
            "time scale",
            on=slowed,
            width=widgets.em(3),
            tip="The game's speed. Click for slow motion.",
        ):
            self._transport.time_scale = _TIME_SCALES[
                (_TIME_SCALES.index(self._transport.time_scale) + 1) % len(_TIME_SCALES)
            ]
        imgui.same_line(spacing=widgets.em(0.9))
        if widgets.button(
            "Throw a crate",
            "throw",
            tip="Throw a crate to test with. It is not saved, and a reset removes it.",
        ):
            self.throw_crate()
        for index, (field, (text, tip)) in enumerate(_OVERLAYS.items()):
            imgui.same_line(spacing=-1 if index else widgets.em(0.9))
            if imgui.get_content_region_avail().x < imgui.calc_text_size(text).x + widgets.em(1):
                imgui.new_line()
            shown = getattr(self._view.overlays, field)
            if widgets.button(text, f"overlay {field}", on=shown, tip=tip):
                self._view.overlays = replace(self._view.overlays, **{field: not shown})

    def commands(self) -> list[MenuCommand]:
        """Returns the Play menu's Pause and Reset."""
        return [
            MenuCommand("Play", "Pause", self.toggle_pause, "Ctrl+P", checked=self._transport.paused),
            MenuCommand("Play", "Reset", self.reset, "Ctrl+R"),
        ]

    def toggle_pause(self) -> None:
        """Pauses the game, or plays on."""
        self._transport.paused = not self._transport.paused

    def reset(self) -> None:
        """Puts the scene and the camera back as they began."""
        self._transport.sim.submit(Reset())
        self._view.follow.face_start()

    def throw_crate(self) -> None:
        """Throws a crate ahead of the player. It joins the running scene, and not the document."""
        ahead = self._view.ahead
        x, y, z = (self._transport.sim.player.position + ahead * 0.9 + (0, 1.4, 0)).tolist()
        crate = Entity(
            id=f"thrown crate {next(self._crate_numbers)}",
            position=(x, y, z),
            angles=(20, 30, 0),
            shape=Box((0.25, 0.25, 0.25)),
            body=BodySettings(mass=10),
            material=material_if_known(self._doc.current, "wood_prop"),
            color="#c08a4e",
            finish="crate",
        )
        x, y, z = (ahead * _THROW_SPEED + (0, 3, 0)).tolist()
        self._transport.sim.submit(Spawn(crate, (x, y, z)))
