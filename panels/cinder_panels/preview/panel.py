"""The Preview panel: its picture, the caption over it, and the controls under it."""

import numpy as np
from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons
from msgspec.structs import replace

from cinder import Simulation, printable
from cinder.anim import RigPose
from cinder.models import Model
from cinder.render import Renderer
from cinder.sim import Camera, RenderScene, SkinnedModel
from cinder_panels import widgets
from cinder_panels.fit.bones import bones_of
from cinder_panels.fit.skeleton import plate
from cinder_panels.panel import Panel
from cinder_panels.preview import masks
from cinder_panels.preview.framing import Framing, OrbitCamera
from cinder_panels.state.preview import Preview
from cinder_panels.state.viewport import ViewportState
from cinder_panels.state.window import WindowRequests
from cinder_panels.text.times import seconds_and_frames
from cinder_panels.widgets import controls, theme
from cinder_panels.widgets.model_preview import FLOOR

_PICTURE = "preview"
_GRID = replace(FLOOR, looks=np.array([(0.2, 0.21, 0.23, 1)], np.float32))
_SPEEDS = (1.0, 0.5, 0.25, 0.1)
_MOST_BONES_DRAWN = 500


class PreviewPanel(Panel):
    """Shows the player's model on a floor, playing the state, clip or transition that is being edited."""

    title = "Preview"

    def __init__(
        self,
        sim: Simulation,
        view: ViewportState,
        preview: Preview,
        renderer: Renderer,
        window: WindowRequests,
    ) -> None:
        self._sim, self._view, self._preview = sim, view, preview
        self._renderer, self._window = renderer, window
        self.orbit = OrbitCamera()
        self._shows_skeleton = True
        self._framed: tuple[object, Framing] | None = None
        self._painted: tuple[object, tuple[Model, ...]] | None = None
        self._was_drawn = self._has_picture = False

    def update(self) -> None:
        """Plays the preview, and frees the picture's texture while the panel is hidden."""
        self._preview.advance(imgui.get_io().delta_time)
        self._preview.is_seen, self._was_drawn = self._was_drawn, False
        if not self._has_picture:
            self._renderer.release_picture(_PICTURE)
        self._has_picture = False

    def draw(self) -> None:
        self._was_drawn, room = True, imgui.get_content_region_avail()
        self.draw_picture((int(room.x), int(room.y - imgui.get_frame_height_with_spacing())))
        self._draw_controls()

    def draw_picture(self, size: tuple[int, int]) -> None:
        """Draws the model at a size in pixels. A clip picker does too, while this panel is hidden."""
        preview, drawn, origin = self._preview, self._view.player, imgui.get_cursor_screen_pos()
        if min(size) < 8 or drawn.model.rig is not self._sim.animator.rig:
            return
        self._window.animating |= preview.is_playing
        self._has_picture = True
        pose, framing, mask = preview.pose(), self._framing(drawn), preview.shown.mask
        flags = masks.moved_bones(drawn.model.rig.skeleton, mask) if mask else None
        outfit = self._painted_outfit(drawn, flags) if flags else drawn.outfit
        posed = SkinnedModel(drawn.model, framing.transform, pose.palette, pose.morphs, outfit)
        camera = self.orbit.camera(framing, pose, size[0] / size[1])
        texture = self._renderer.render(RenderScene((_GRID,), (posed,)), camera, size, picture=_PICTURE)

        canvas, corner = imgui.get_window_draw_list(), origin + ImVec2(*size)
        canvas.push_clip_rect(origin, corner, True)
        canvas.add_image(imgui.ImTextureRef(texture), origin, corner, (0, 1), (1, 0))
        if self._shows_skeleton or flags or not drawn.model.parts:
            self._draw_skeleton(posed, pose, camera, origin, size, flags)
        with widgets.small_font():
            color, em = theme.EMBER if self._is_apart or preview.shown.clip else theme.TEXT, widgets.em()
            plate(widgets.elided(self.caption(), size[0] - 1.5 * em), origin.x + 4, origin.y + 4, color)
            if mask:
                text = f'Orange: what the layer "{printable(mask.name)}" moves'
                plate(widgets.elided(text, size[0] - 1.5 * em), origin.x + 4, corner.y - 1.6 * em, theme.TEXT)
        canvas.pop_clip_rect()
        imgui.invisible_button("picture", size, imgui.ButtonFlags_.mouse_button_mask_)
        widgets.mark("preview picture")
        self.orbit.use_pointer(size[1])

    def caption(self) -> str:
        """Returns what is on show, in words."""
        preview = self._preview
        if preview.shown.clip is not None:
            return f"Clip: {printable(preview.shown.clip)}"
        if loop := preview.loop:
            names = printable(loop.timing.source.id), printable(loop.timing.target.id)
            return f"Transition: {names[0]} {controls.ARROW} {names[1]}"
        layers, held = preview.animator.status.layers, preview.held_layer
        playing = " + ".join(
            printable(each[-1].state) for each in (layers if held is None else [layers[held]])
        )
        pins = "".join(f", {printable(name)} {value:.3g}" for name, value in preview.pins.items())
        return (
            f"{'State' if held is not None else 'Graph' if preview.is_running else 'Game'}: {playing}{pins}"
        )

    @property
    def _is_apart(self) -> bool:
        """Whether something is playing apart from the game."""
        return self._preview.is_running or self._preview.loop is not None

    def _framing(self, drawn: SkinnedModel) -> Framing:
        player, rig = self._sim.project.document.player, drawn.model.rig
        wanted = (drawn.model, drawn.outfit, player.offset, player.facing_degrees, player.scale)
        if not self._framed or self._framed[0] != wanted:
            # The rest pose may be a T, or lie on its back, so the first state's pose is the one to frame.
            leaves = self._sim.animator.graph.states[0].leaves()
            self._framed = wanted, Framing(drawn, player, rig.sample(leaves[0].clip if leaves else None))
        return self._framed[1]

    def _painted_outfit(self, drawn: SkinnedModel, flags: tuple[bool, ...]) -> tuple[Model, ...]:
        pieces, joints = drawn.outfit or (drawn.model,), bones_of(drawn.model).palette_bones
        if not self._painted or self._painted[0] != (pieces, flags):
            self._painted = (pieces, flags), tuple(masks.painted(each, joints, flags) for each in pieces)
        return self._painted[1]

    def _draw_skeleton(
        self,
        posed: SkinnedModel,
        pose: RigPose,
        camera: Camera,
        origin: ImVec2,
        size: tuple[int, int],
        flags: tuple[bool, ...] | None,
    ) -> None:
        bones, canvas, em = bones_of(posed.model), imgui.get_window_draw_list(), widgets.em()
        to_clip = camera.view_projection(size[0] / size[1]) @ posed.transform
        pixels = widgets.on_screen(to_clip, pose.bones[:, :, 3], origin, size)
        seen, points = (np.abs(pixels) < 1e5).all(axis=1), pixels.tolist()
        places = {bone: ImVec2(*points[bone]) for bone in bones.deforming[:_MOST_BONES_DRAWN] if seen[bone]}
        parents, edge = posed.model.rig.skeleton.parents, theme.packed(theme.BACKDROP, 0.7)
        ink, faint = theme.packed(theme.TEXT if flags else theme.GREEN), theme.packed(theme.DIM, 0.6)
        for bone, place in places.items():
            if parents[bone] in places:
                canvas.add_line(places[parents[bone]], place, edge, 0.2 * em)
                color = faint if flags and not flags[parents[bone]] else ink
                canvas.add_line(places[parents[bone]], place, color, 0.09 * em)
        for bone, place in places.items():
            canvas.add_circle_filled(place, 0.15 * em, faint if flags and not flags[bone] else ink)
        if (pointed := self._preview.shown.bone) is not None and pointed < len(seen) and seen[pointed]:
            x, y = points[pointed]
            canvas.add_circle((x, y), 0.5 * em, theme.packed(theme.BLUE), 0, 0.18 * em)
            plate(bones.labels[pointed], x + 0.8 * em, y - 0.65 * em, theme.TEXT)

    def _draw_controls(self) -> None:
        preview = self._preview
        before = preview.paused, preview.speed
        icon, verb = (icons.ICON_FA_PLAY, "Play") if preview.paused else (icons.ICON_FA_PAUSE, "Pause")
        preview.paused ^= controls.icon(icon, "preview pause", f"{verb} the preview, and not the game.")
        imgui.same_line(0, 2)
        slowed, tip = preview.speed != 1, "Slow motion, for the preview only."
        if widgets.button(f"{preview.speed:g}x", "preview speed", on=slowed, width=widgets.em(2.8), tip=tip):
            preview.speed = _SPEEDS[(_SPEEDS.index(preview.speed) + 1) % len(_SPEEDS)]
        if (preview.paused, preview.speed) != before and not self._is_apart:
            preview.start()  # the game itself is not to be paused or slowed from here
        imgui.same_line()
        self._shows_skeleton ^= controls.icon(
            icons.ICON_FA_BONE, "preview skeleton", "Show the skeleton.", on=self._shows_skeleton
        )
        imgui.same_line(0, 2)
        tip = "Frame the whole model. Drag the picture to orbit, with Shift to pan, and scroll to zoom."
        if controls.icon(icons.ICON_FA_EXPAND, "preview frame", tip):
            self.orbit.frame()
        imgui.same_line()
        if preview.is_running and not preview.loop:
            if widgets.button(
                "End preview", "preview end", on=True, tip="Unpin all, and watch the game again."
            ):
                preview.stop()
            imgui.same_line()
        held = preview.held_layer
        if preview.loop:
            text = seconds_and_frames(preview.loop.time)
        elif held is not None:
            text = f"Phase {preview.animator.status.layers[held][-1].phase:.2f}"
        else:
            text = "" if preview.is_running else "Double-click a state to preview it"
        imgui.align_text_to_frame_padding()
        widgets.colored(text if widgets.elided(text, controls.room()) == text else "", theme.DIM)
