"""The preview's picture, with the bones over it and the scrubber under it."""

import numpy as np
from imgui_bundle import ImVec2, imgui
from imgui_bundle import icons_fontawesome_6 as icons

from cinder import printable
from cinder.anim import RigPose
from cinder.render import Renderer
from cinder.sim import Camera
from cinder_panels import widgets
from cinder_panels.widgets import theme
from cinder_panels.widgets.model_preview import ModelPreview

_NAME = "assets"
_MOST_BONES_DRAWN = 2000


class PreviewPicture:
    """The picture of the previewed model, and the controls that play its clip."""

    def __init__(self, renderer: Renderer) -> None:
        self._renderer = renderer
        self.show_bones = False
        self._drawn = False

    def release_if_hidden(self) -> None:
        """Frees the picture's texture if it was not drawn in the last frame."""
        if not self._drawn:
            self._renderer.release_picture(_NAME)
        self._drawn = False

    def draw(self, preview: ModelPreview, pose: RigPose) -> None:
        """Draws the model in a pose, with its bones and the scrubber."""
        room, origin = imgui.get_content_region_avail(), imgui.get_cursor_screen_pos()
        size = (int(room.x), int(room.y - imgui.get_frame_height_with_spacing()))
        if min(size) < 8:
            return
        self._drawn = True
        camera = preview.camera(pose, size[0] / size[1])
        texture = self._renderer.render(preview.scene(pose), camera, size, picture=_NAME)
        canvas, corner = imgui.get_window_draw_list(), origin + ImVec2(*size)
        canvas.push_clip_rect(origin, corner, True)
        canvas.add_image(imgui.ImTextureRef(texture), origin, corner, (0, 1), (1, 0))
        everything = self.show_bones or not preview.model.parts
        _draw_bones(preview, pose, camera, origin, size, everything=everything)
        if clip := preview.clip:
            name = widgets.elided(printable(clip.name), size[0] - widgets.em())
            widgets.draw_text(name, origin.x + widgets.em(0.5), origin.y + widgets.em(0.3), theme.BACKDROP)
        canvas.pop_clip_rect()
        buttons = imgui.ButtonFlags_.mouse_button_left | imgui.ButtonFlags_.mouse_button_right
        imgui.invisible_button("preview", size, buttons)
        widgets.mark("asset preview")
        preview.orbit()
        self._transport(preview)

    def _transport(self, preview: ModelPreview) -> None:
        start, end = preview.span
        imgui.begin_disabled(end <= start)
        icon, tip = (icons.ICON_FA_PAUSE, "Pause") if preview.playing else (icons.ICON_FA_PLAY, "Play")
        if widgets.button(icon, "asset play", width=widgets.em(1.9), tip=f"{tip} the clip"):
            preview.playing = not preview.playing
        imgui.same_line()
        bones_width = widgets.em(3.8)
        imgui.set_next_item_width(-bones_width - imgui.get_style().item_spacing.x)
        text = f"%.2f / {end:.2f} s" if preview.clip else "Rest pose"
        with widgets.colors(slider_grab=theme.faded(theme.EMBER, 0.6)):
            time = imgui.slider_float(
                "##time", preview.time, start, end, text, imgui.SliderFlags_.always_clamp
            )[1]
        widgets.mark("asset scrubber")
        if imgui.is_item_active():
            preview.time, preview.playing = time, False
        imgui.end_disabled()
        imgui.same_line()
        tip = "Draw the skeleton over the model."
        if widgets.button("Bones", "asset bones", on=self.show_bones, width=bones_width, tip=tip):
            self.show_bones = not self.show_bones


def _draw_bones(
    preview: ModelPreview,
    pose: RigPose,
    camera: Camera,
    origin: ImVec2,
    size: tuple[int, int],
    *,
    everything: bool,
) -> None:
    skeleton, canvas = preview.model.rig.skeleton, imgui.get_window_draw_list()
    to_clip = camera.view_projection(size[0] / size[1]) @ preview.transform
    pixels = widgets.on_screen(to_clip, pose.bones[:, :, 3], origin, size)
    seen = (np.abs(pixels) < 1e5).all(axis=1)
    shown = sorted(preview.joints or range(len(pixels)))[:_MOST_BONES_DRAWN] if everything else []
    places = {bone: ImVec2(*pixels[bone]) for bone in shown if seen[bone]}
    ink, edge, em = theme.packed(theme.GREEN), theme.packed(theme.BACKDROP, 0.8), widgets.em()
    for color, width in ((edge, 0.24 * em), (ink, 0.11 * em)):
        for bone, place in places.items():
            if skeleton.parents[bone] in places:
                canvas.add_line(places[skeleton.parents[bone]], place, color, width)
    for place in places.values():
        canvas.add_circle_filled(place, 0.2 * em, edge)
        canvas.add_circle_filled(place, 0.13 * em, theme.packed(theme.TEXT))
    if preview.bone is not None and seen[preview.bone]:
        place = ImVec2(*pixels[preview.bone])
        name = widgets.elided(bone_name(preview, preview.bone), size[0] - em)
        half = imgui.calc_text_size(name).x / 2 + 0.3 * em
        middle = min(max(place.x, origin.x + half), origin.x + size[0] - half)
        canvas.add_circle_filled(place, 0.38 * em, edge)
        canvas.add_circle_filled(place, 0.28 * em, theme.packed(theme.BLUE))
        canvas.add_rect_filled(
            (middle - half, place.y - 2 * em), (middle + half, place.y - 0.7 * em), edge, em / 4
        )
        widgets.draw_text(name, middle, place.y - 1.85 * em, theme.TEXT, 0.5)


def bone_name(preview: ModelPreview, bone: int) -> str:
    """Returns a bone's name, or its node's number if it has none."""
    skeleton = preview.model.rig.skeleton
    return printable(skeleton.names[bone]) or f"Node {skeleton.nodes[bone]}"
