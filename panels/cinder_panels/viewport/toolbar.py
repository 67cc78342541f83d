"""The row of buttons over the viewport."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec.structs import replace

from cinder.physics import BodySettings, Box
from cinder.project import Entity
from cinder.sim import Reset, Spawn
from cinder_panels import widgets
from cinder_panels.state.editor import Editor
from cinder_panels.state.naming import material_if_known

_TIME_SCALES = (1.0, 0.5, 0.25, 0.1)
_OVERLAYS = {
    "colliders": ("Colliders", "Outline each collider: green static, blue kinematic, yellow dynamic."),
    "contacts": ("Contacts", "Mark where bodies touch, with the normal."),
    "ground_normal": ("Ground", "Show the normal of the ground under the player; red if it is too steep."),
    "joints": ("Joints", "Show each joint's anchors and axis."),
}
_THROW_SPEED = 9.0


def draw_toolbar(editor: Editor) -> None:
    view, square = editor.view, widgets.em(1.9)
    icon, tip = (icons.ICON_FA_PLAY, "Play") if view.paused else (icons.ICON_FA_PAUSE, "Pause")
    if widgets.button(icon, "pause", on=view.paused, width=square, tip=f"{tip} (Ctrl+P)"):
        view.paused = not view.paused
    imgui.same_line()
    if widgets.button(icons.ICON_FA_FORWARD_STEP, "step", width=square, tip="Pause, and run one tick"):
        view.paused, view.single_steps = True, 1
    imgui.same_line()
    if widgets.button(icons.ICON_FA_ROTATE_LEFT, "reset", width=square, tip="Put the scene back (Ctrl+R)"):
        reset(editor)
    imgui.same_line()
    slowed = view.time_scale != 1
    if widgets.button(
        f"{view.time_scale:g}x", "time scale", on=slowed, width=widgets.em(3), tip="Slow motion"
    ):
        view.time_scale = _TIME_SCALES[(_TIME_SCALES.index(view.time_scale) + 1) % len(_TIME_SCALES)]
    imgui.same_line(spacing=widgets.em(0.9))
    if widgets.button("Throw a crate", "throw", tip="It joins the running scene, and not the project."):
        throw_crate(editor)
    for index, (field, (text, tip)) in enumerate(_OVERLAYS.items()):
        imgui.same_line(spacing=-1 if index else widgets.em(0.9))
        if imgui.get_content_region_avail().x < imgui.calc_text_size(text).x + widgets.em(1):
            imgui.new_line()
        shown = getattr(view.overlays, field)
        if widgets.button(text, f"overlay {field}", on=shown, tip=tip):
            view.overlays = replace(view.overlays, **{field: not shown})


def reset(editor: Editor) -> None:
    editor.sim.submit(Reset())
    editor.follow.face_start()


def throw_crate(editor: Editor) -> None:
    ahead = editor.ahead
    x, y, z = (editor.sim.player.position + ahead * 0.9 + (0, 1.4, 0)).tolist()
    crate = Entity(
        id=f"thrown crate {next(editor.spawn_numbers)}",
        position=(x, y, z),
        angles=(20, 30, 0),
        shape=Box((0.25, 0.25, 0.25)),
        body=BodySettings(mass=10),
        material=material_if_known(editor.document, "wood_prop"),
        color="#c08a4e",
        finish="crate",
    )
    x, y, z = (ahead * _THROW_SPEED + (0, 3, 0)).tolist()
    editor.sim.submit(Spawn(crate, (x, y, z)))
