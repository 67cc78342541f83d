"""The Clip tools panel's picture: the player, playing what an edit would make."""

import math

from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons
from msgspec.structs import replace

from cinder import CinderError, printable
from cinder.anim import ClipEdit, Rig, edit_clip
from cinder.render import Renderer
from cinder.sim import RenderScene
from cinder_panels import widgets
from cinder_panels.fit.skeleton import plate
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.jobs import Finish, Jobs, Progress
from cinder_panels.state.notices import Notices
from cinder_panels.state.viewport import ViewportState
from cinder_panels.state.window import WindowRequests
from cinder_panels.widgets import controls, theme
from cinder_panels.widgets.model_preview import ModelPreview

_PICTURE = "clip tools"
_FROM_THE_SIDE = 1.0


class ClipPreview:
    """Makes the edited clip on another thread, and plays it on the player's model."""

    def __init__(
        self,
        doc: OpenDocument,
        view: ViewportState,
        renderer: Renderer,
        notices: Notices,
        window: WindowRequests,
    ) -> None:
        self._doc = doc
        self._view = view
        self._renderer = renderer
        self._window = window
        self.jobs = Jobs(notices, window)
        self.result: Rig | str | None = None
        """A rig with only the new clip, or why it cannot be made, or None while it is being made."""
        self.time, self.playing = 0.0, True
        self._wanted: tuple[Rig, ClipEdit] | None = None
        self._preview: ModelPreview | None = None
        self._is_drawn = False

    @property
    def length(self) -> float:
        """The new clip's length in seconds, or 0 if there is none."""
        return self.result.clips[0].end - self.result.clips[0].start if isinstance(self.result, Rig) else 0

    def update(self) -> None:
        """Collects a finished clip, and frees the picture's texture while it is hidden."""
        self.jobs.update()
        if not self._is_drawn:
            self._renderer.release_picture(_PICTURE)
        self._is_drawn = False

    def want(self, rig: Rig, edit: ClipEdit) -> None:
        """Starts making the clip for an edit, unless it is the one that was last asked for."""

        def work(progress: Progress) -> Finish:
            progress(0, "Making it")
            result: Rig | str
            try:
                result = Rig(rig.skeleton, [edit_clip(rig, edit)])
                result.sample(0)  # a clip is cooked when it is first played, which is slow and may fail
            except CinderError as error:
                result = str(error)
            return lambda: setattr(self, "result", result)

        if (wanted := (rig, replace(edit, name="preview"))) != self._wanted:
            self._wanted, self.result, self.time = wanted, None, 0.0
            self.jobs.cancel()
            self.jobs.add("Preview", work)

    def draw(self, edit: ClipEdit, frame: float | None, size: ImVec2) -> None:
        """Draws the new clip playing or, given a `frame` in seconds, the source clip at that time."""
        drawn, origin = self._view.player, imgui.get_cursor_screen_pos()
        if self._preview is None or self._preview.model.parts is not drawn.model.parts:
            old, self._preview = self._preview, ModelPreview(drawn.model)
            side = _FROM_THE_SIDE + math.radians(self._doc.current.player.facing_degrees)
            self._preview.heading = old.heading if old and old.model.path == drawn.model.path else side
        if self.playing and self.length:
            self.time = (self.time + imgui.get_io().delta_time) % self.length
            self._window.animating = True
        rig, preview = drawn.model.rig, self._preview
        if frame is None and isinstance(self.result, Rig):
            pose, caption = self.result.sample(0, self.result.clips[0].start + self.time), edit.name
        else:
            time = edit.start if frame is None else frame
            start = rig.clips[rig.clip_index(edit.source)].start
            pose, caption = rig.sample(edit.source, start + time), f"{edit.source} at {time:.2f} s"
        pixels, self._is_drawn = (int(size.x), int(size.y)), True
        alone = preview.scene(pose)
        dressed = replace(alone.models[0], model=drawn.model, outfit=drawn.outfit)
        scene, camera = RenderScene(alone.batches, (dressed,)), preview.camera(pose, size.x / size.y)
        texture = self._renderer.render(scene, camera, pixels, picture=_PICTURE)
        imgui.get_window_draw_list().add_image(
            imgui.ImTextureRef(texture), origin, origin + size, (0, 1), (1, 0)
        )
        with widgets.small_font():
            plate(
                widgets.elided(printable(caption), size.x - widgets.em()),
                origin.x + 2,
                origin.y + 2,
                theme.TEXT,
            )
        imgui.invisible_button("picture", size, imgui.ButtonFlags_.mouse_button_mask_)
        widgets.mark("clip picture")
        preview.orbit()

    def draw_scrubber(self, width: float) -> None:
        """Draws the play button and the slider of the new clip's time."""
        icon, tip = (icons.ICON_FA_PAUSE, "Pause") if self.playing else (icons.ICON_FA_PLAY, "Play")
        self.playing ^= controls.icon(icon, "clip play", f"{tip} the new clip.")
        imgui.same_line()
        length = self.length
        form = f"%.2f / {length:.2f} s" if self.result else "Making it…"
        moved = widgets.slider(
            "clip scrubber", self.time, (0, max(length, 1e-3)), form, width - controls.square()
        )
        if moved is not None:
            self.time, self.playing = min(max(moved, 0), length), False
