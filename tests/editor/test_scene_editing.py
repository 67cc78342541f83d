import numpy as np
import pytest
from imgui_bundle import imguizmo
from msgspec.structs import replace

import cinder
from cinder.audio import write_wav
from cinder.physics import Box, Capsule, Hinge, Motion, Slider
from cinder.project import Attachment, Entity, get_value, save_project
from cinder_panels import widgets
from tests.support.scenes import STATIC, crate, scene

gizmo = imguizmo.im_guizmo


def block(id, position, **more):
    return Entity(id=id, position=position, shape=Box(), body=STATIC, **more)


def on_screen(ui, point):
    left, top, right, bottom = widgets.marks["viewport"]
    x, y, _, w = ui.editor.view.camera.view_projection((right - left) / (bottom - top)) @ (*point, 1)
    return np.array([left + (1 + x / w) * (right - left) / 2, top + (1 - y / w) * (bottom - top) / 2])


def click_at(ui, point):
    ui.move_pointer(*on_screen(ui, point))
    ui.button(True)
    ui.button(False)
    ui.frames()


def drag_between(ui, start, end):
    ui.move_pointer(*start)
    ui.frames()
    ui.button(True)
    for share in (0.5, 1):
        ui.move_pointer(*(start + (end - start) * share))
    ui.button(False)
    ui.frames()


def middle(mark):
    return np.reshape(widgets.marks[mark], (2, 2)).mean(axis=0)


def enter(ui, mark, text):
    ui.key("LeftCtrl", True)
    ui.click(mark)
    ui.key("LeftCtrl", False)
    ui.frames()
    ui.type(text)
    ui.press("Enter")


def pick(ui, mark, option):
    ui.click(mark)
    ui.click(f"{mark} {option}")


def add(ui, piece):
    ui.click("palette" if "palette" in widgets.marks else "outliner add")
    ui.click(f"add {piece}")
    ui.frames(2)


def give(ui, component):
    ui.click("add component")
    ui.click(f"component {component}")


def test_a_scene_is_built_edited_undone_redone_saved_and_reopened(open_sandbox, tmp_path):
    ui = open_sandbox(save_project(scene(), tmp_path), size=(540, 700), scale=0.55)
    editor, start = ui.editor, ui.editor.doc.current
    expected = {}

    def typed(path, value):
        enter(ui, path, str(value))
        expected[path] = value

    def chosen(path, option, value=None):
        pick(ui, path, option)
        expected[path] = value or option

    def ticked(path, value):
        ui.click(path)
        expected[path] = value

    ui.click("panel Assets")  # hides the picture, which is slow to draw without a GPU
    ui.click("panel Outliner")
    ui.choose("Scene", "Collision layers")
    ui.frames(2)
    ui.click("add layer")
    enter(ui, "layer 3", "ghosts")
    ui.click("layers 3 2")

    add(ui, "Box")
    typed("entities.box.name", 'My "crate" ## 100% ящик')
    pick(ui, "entities.box.shape.type", "capsule")
    typed("entities.box.shape.radius", 0.75)
    expected["entities.box.shape"] = Capsule(0.75, 1.5)
    chosen("entities.box.body.layer", "ghosts")
    chosen("entities.box.material", "metal_prop")
    ui.click("give entities.box.body.mass")
    typed("entities.box.body.mass", 42.5)
    give(ui, "attachments")
    pick(ui, "entities.box.attachments.0.joint.type", "slider")
    chosen("entities.box.attachments.0.to", "floor")
    ui.click("give entities.box.attachments.0.joint.limits")
    expected["entities.box.attachments.0.joint"] = Slider(limits=(-1, 1))

    add(ui, "Stairs")
    give(ui, "mover")
    expected["entities.stairs.body.motion"] = Motion.KINEMATIC
    typed("entities.stairs.mover.travel.0", -3.5)
    give(ui, "emitter")
    typed("entities.stairs.emitter.stable_id", 7)

    add(ui, "Ramp")
    ticked("entities.ramp.body.sensor", True)
    typed("entities.ramp.angles.1", 30)

    add(ui, "Ragdoll")
    chosen("entities.ragdoll.finish", "crate")

    add(ui, "Empty")
    chosen("entities.group.parent", "stairs")
    give(ui, "audio_source")
    chosen("entities.group.audio_source.bus", "effects")
    typed("entities.group.audio_source.pitch", 1.5)
    give(ui, "audio_listener")
    ticked("entities.group.audio_listener.doppler", False)
    give(ui, "sign")
    typed("entities.group.sign", "%s {0}")
    give(ui, "model")
    typed("entities.group.model.scale", 0.5)

    add(ui, "Character")
    own = "entities.character.character"
    chosen(f"{own}.behaviour", "mirror")
    ui.click(f"give {own}.animator")
    ui.click(f"unfold {own}.animator.states")
    ui.click(f"unfold {own}.animator.states.0")
    typed(f"{own}.animator.states.0.speed", 1.25)
    ui.click(f"give {own}.controller")
    typed(f"{own}.controller.jump_height", 2.5)

    built = editor.doc.current
    assert {path: get_value(built, path) for path in expected} == expected
    assert ("character", "ghosts") not in built.physics.collision.pairs
    assert ("moving", "ghosts") in built.physics.collision.pairs
    assert editor.sim.project.document == built
    assert editor.sim.body("box").mass == pytest.approx(42.5)
    assert not editor.transport.paused

    labels = []
    while label := editor.doc.history.undo_label:
        labels.append(label)
        ui.press("LeftCtrl", "Z")
    assert labels[0] == "Jump height of character"
    assert editor.doc.current == editor.sim.project.document == start
    assert editor.sim.entities() == ["floor"]
    for _ in labels:
        ui.press("LeftCtrl", "Y")
    assert editor.doc.current == editor.sim.project.document == built

    ui.press("LeftCtrl", "S")
    assert open_sandbox(cinder.load_project(tmp_path), size=(640, 480)).editor.doc.current == built


def test_the_outliner_parents_renames_searches_duplicates_and_deletes(open_sandbox):
    door = crate("door", (2, 1, -4), attachments=(Attachment(to="post", joint=Hinge()),))
    ui = open_sandbox(
        scene(block("post", (4, 0.5, -4), angles=(0, 90, 0)), door, block("wall", (-3, 0.5, -4)))
    )
    editor = ui.editor
    ui.click("panel Outliner")
    drag_between(ui, middle("entity door"), middle("entity post"))
    assert editor.doc.current.scene["door"].parent == "post"
    assert editor.doc.current.scene["door"].position == (0, 0.5, -2)
    drag_between(ui, middle("entity post"), middle("entity door"))
    assert "inside itself" in editor.notices.current.text

    ui.click("entity post")
    ui.press("F2")
    ui.frames(2)
    ui.type("Gate ### pöst")
    ui.press("Enter")
    assert editor.doc.current.scene["post"].name == "Gate ### pöst"
    assert len(editor.sim.physics.joints()) == 1

    ui.press("LeftCtrl", "D")
    copy = editor.doc.current.scene["door 2"]
    assert (copy.parent, copy.attachments[0].to) == ("post 2", "post 2")
    assert len(editor.sim.physics.joints()) == 2

    ui.click("outliner search")
    ui.type("PÖST copy")
    ui.press("Enter")
    assert [name for name in widgets.marks if name.startswith("entity ")] == ["entity post 2"]
    ui.click("entity post 2")
    ui.press("Delete")
    assert editor.sim.entities() == ["floor", "post", "door", "wall"]
    assert editor.doc.history.undo_label == "Delete Gate ### pöst copy"


def test_deleting_a_body_takes_the_joints_to_it_and_two_selected_bodies_can_be_joined(open_sandbox):
    ui = open_sandbox(scene(block("post", (2, 0.5, -3)), crate("door", (-2, 0.25, -3))))
    click_at(ui, (2, 0.5, -2.5))
    ui.key("LeftCtrl", True)
    click_at(ui, (-2, 0.25, -2.75))
    ui.key("LeftCtrl", False)
    add(ui, "Weld")
    assert [each.to for each in ui.editor.doc.current.scene["door"].attachments] == ["post"]
    click_at(ui, (2, 0.5, -2.5))
    ui.press("Delete")
    assert ui.editor.doc.current.scene["door"].attachments == ()


@pytest.mark.pixels
def test_a_click_outlines_what_it_picks(open_sandbox):
    ui = open_sandbox(scene(block("block", (2, 0.5, -3))))

    def outline():
        picture = ui.sandbox.renderer.read_picture().astype(int)
        rows, columns = np.nonzero(np.abs(picture - (255, 204, 64)).max(axis=2) < 4)
        return np.column_stack([columns, rows]) + widgets.marks["viewport"][:2]

    assert len(outline()) == 0
    click_at(ui, (2, 0.5, -2.5))
    ui.frames()
    assert ui.editor.selection.ids == ("block",)
    corners = np.array([on_screen(ui, np.add((1.5, 0, -3.5), each)) for each in np.ndindex(2, 2, 2)])
    assert outline().min(axis=0) == pytest.approx(corners.min(axis=0), abs=4)
    assert outline().max(axis=0) == pytest.approx(corners.max(axis=0), abs=4)
    click_at(ui, (0, 9, -100))
    ui.frames()
    assert len(outline()) == 0


@pytest.mark.parametrize("paused", [False, True])
def test_the_gizmo_moves_turns_and_scales_in_steps_and_each_drag_is_one_undo(open_sandbox, paused):
    ui = open_sandbox(scene(block("block", (1, 0.5, -1)), block("child", (0, 1, 0), parent="block")))
    editor = ui.editor
    editor.transport.paused, ticks = paused, editor.sim.ticks
    click_at(ui, (1, 0.5, -0.5))
    ui.click("snap")
    ui.press("2")
    drag_between(ui, on_screen(ui, (1.5, 0.5, -1)), on_screen(ui, (2.55, 0.5, -1)))
    assert editor.doc.current.scene["block"].position == (2, 0.5, -1)
    assert editor.sim.body("child").position == pytest.approx((2, 1.5, -1))

    ui.press("4")
    drag_between(ui, on_screen(ui, (2, 1, -1)), on_screen(ui, (2, 1.5, -1)))
    width, height, depth = editor.doc.current.scene["block"].shape.half_extents
    assert (width, depth) == (0.5, 0.5)
    assert height == pytest.approx(1, abs=0.11)
    assert editor.doc.current.scene["child"].position == pytest.approx((0, 2 * height, 0))

    ui.press("3")
    centre, radius = np.array((2, 0.5, -1)), 0.8
    while gizmo.get_hovered_handle_type() != gizmo.MOVETYPE.mt_rotate_z:
        radius += 0.08
        assert radius < 3
        ui.move_pointer(*on_screen(ui, centre + radius * np.array((0.6, 0.8, 0))))
    drag_between(
        ui, *(on_screen(ui, centre + radius * np.array(way)) for way in ((0.6, 0.8, 0), (-0.8, 0.6, 0)))
    )
    assert editor.doc.current.scene["block"].angles == (0, 0, 90)

    labels = []
    while label := editor.doc.history.undo_label:
        labels.append(label)
        editor.doc.undo()
    assert labels == ["Rotate block", "Scale block", "Move block"]
    assert (editor.sim.ticks == ticks) == paused


def test_reset_puts_back_the_default_and_typing_stays_in_range(open_sandbox):
    ui = open_sandbox(scene(crate("box", (0, 0.25, -3))))
    ui.click("panel Outliner")
    ui.click("entity box")
    ui.frames()
    enter(ui, "entities.box.body.restitution", "7")
    assert ui.editor.sim.body("box").settings.restitution == 1
    ui.click("reset entities.box.body.restitution")
    assert ui.editor.sim.body("box").settings.restitution == 0
    ui.drag("entities.box.position.0", (0.5, 0.5), (1, 0.5), (1.5, 0.5))
    assert ui.editor.doc.current.scene["box"].position[0] > 0.1
    ui.editor.doc.undo()
    assert ui.editor.doc.history.undo_label == "Reset bounciness of box"


def test_an_edit_that_cannot_run_is_undone_and_delete_in_another_panel_spares_the_selection(open_sandbox):
    ui = open_sandbox(scene(), size=(800, 600))
    add(ui, "Hinge")
    editor, before = ui.editor, ui.editor.doc.current
    editor.doc.edit(("entities", "hinge body", "attachments", 0, "joint", "axis"), (0, 0, 0), "Axis")
    ui.frames(2)
    assert "axis must be a direction" in editor.notices.current.text
    ui.click("panel Graph")
    ui.press("Delete")
    assert editor.doc.current == editor.sim.project.document == before


def test_a_sound_source_takes_a_file_from_anywhere(open_sandbox, tmp_path):
    write_wav(tmp_path / "hum.wav", np.full((4800, 2), 0.1), 48_000)
    ui = open_sandbox(scene(), size=(800, 600))
    add(ui, "Sound")
    ui.click(next(mark for mark in widgets.marks if mark.startswith("choose") and "audio_source" in mark))
    ui.frames(2)
    enter(ui, "file path", str(tmp_path / "hum.wav"))
    ui.frames()
    assert ui.editor.doc.current.scene["sound"].audio_source.path == (tmp_path / "hum.wav").as_posix()


def test_framing_shows_the_selection_and_the_keys_fly_only_under_the_right_button(open_sandbox):
    far = replace(block("far", (30, 4, 20)), shape=Box((4, 4, 4)))
    ui = open_sandbox(scene(far))
    ui.click("panel Outliner")
    ui.click("entity far")
    ui.press("LeftCtrl", "F")
    low, high = np.reshape(widgets.marks["viewport"], (2, 2))
    corners = np.array([on_screen(ui, (26, 0, 16) + 8 * np.array(each)) for each in np.ndindex(2, 2, 2)])
    assert ((low < corners) & (corners < high)).all()
    assert np.ptp(corners[:, 1]) > 0.4 * (high - low)[1]

    framed, stood = ui.editor.view.camera.position, ui.player.position
    ui.point_at("viewport", 0.9, 0.2)
    ui.button(True, "Right")
    ui.hold("W", seconds=0.5)
    ui.button(False, "Right")
    flown = ui.editor.view.camera.position
    assert flown[2] < framed[2] - 1
    assert ui.player.position == pytest.approx(stood, abs=1e-3)
    ui.hold("W", seconds=0.5)
    assert ui.player.position[2] < -1
    assert ui.editor.view.camera.position == flown
    ui.scroll(3)
    ui.frames()
    assert ui.editor.view.camera.position[2] < flown[2] - 1
    ui.press("LeftCtrl", "E")
    assert np.linalg.norm(np.subtract(ui.editor.view.camera.position, ui.player.position)) < 6
