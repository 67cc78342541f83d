"""Stairs and ramps, platforms' paths, where new things land, the clipboard, prefabs and large levels."""

import itertools
import threading
import time

import numpy as np
import pytest
from msgspec.structs import replace

import cinder
from benchmarks._level import level_project
from cinder.physics import Box, CharacterSettings, Hinge
from cinder.project import Attachment, Entity, Mover, save_project, set_value
from cinder.sim import _models
from cinder_panels import widgets
from cinder_panels.scene import clipboard, edits, prefabs
from cinder_panels.scene.slopes import Slope, slope_of, why_not_climbable
from cinder_panels.state import large_models
from tests.editor.test_scene_editing import add, block, drag_between, enter, middle, on_screen
from tests.support.scenes import KINEMATIC, crate, playground, scene


def test_the_playgrounds_stairs_and_slopes_are_read_from_their_shapes():
    placed = playground().document.scene
    stairs = slope_of(placed["stairs 20 cm"].shape)
    assert (stairs.steps, stairs.step_height, stairs.step_depth) == pytest.approx((6, 0.2, 0.35))
    assert stairs.shape == placed["stairs 20 cm"].shape
    assert slope_of(placed["slope 30"].shape).angle == pytest.approx(30, abs=0.01)
    assert slope_of(replace(stairs.shape, parts=stairs.shape.parts[::-1])) is None


@pytest.mark.parametrize("steps", [0, 6])
def test_one_measure_of_a_slope_follows_through_to_the_others(steps):
    def after(name, value):
        slope = slope_of(Slope(1.2, 2.4, steps=steps).changed(name, value).shape)
        return pytest.approx((slope.rise, slope.run, slope.angle), abs=0.01)

    assert after("angle", 45) == (1.2, 1.2, 45)
    assert after("rise", 2.4) == (2.4, 2.4, 45)
    assert after("run", 1.2) == (1.2, 1.2, 45)
    for name, value in itertools.product(("rise", "run", "angle", "width", "steps"), (-1, 0, 1e9)):
        assert slope_of(Slope(1.2, 2.4, steps=steps).changed(name, value).shape), (name, value)


@pytest.mark.parametrize(
    ("slope", "why"),
    [
        (Slope(1.2, 2.1, steps=6), None),
        (Slope(3.0, 2.1, steps=6), "each step is 0.50 m high, and its limit is 0.40 m"),
        (Slope(20, 21), None),
        (Slope(2, 1.8), "the ramp is 48.0° steep, and its limit is 45°"),
    ],
)
def test_whether_the_player_can_climb_is_found_by_trying(slope, why):
    assert why_not_climbable(slope, CharacterSettings()) == why


def two_gates():
    door = crate("door", (1, 0, 0), parent="gate", attachments=(Attachment(to="gate", joint=Hinge()),))
    document, root = prefabs.made_of(scene(block("gate", (2, 0.5, -4)), door).document, ["gate"])
    assert root == "gate"
    return set_value(edits.added(document, prefabs.new_instance(document, document.prefabs[0])), "seed", 1)


def test_overrides_are_listed_applied_and_reverted():
    start = two_gates()
    assert prefabs.overrides(start, "gate") == prefabs.overrides(start, "gate 2") == []
    assert start.scene["gate 2/door"].attachments[0].to == "gate 2"
    document = set_value(set_value(start, "entities.door.body.mass", 3), "entities.gate.color", "#ff0000")
    document = edits.added(document, [Entity(id="sign", parent="door", sign="Hi")])
    color, mass, sign = prefabs.overrides(document, "gate")
    assert (color.keys, mass.keys, sign.entity.id) == (("color",), ("body", "mass"), "sign")
    assert prefabs.reverted(document, "gate") == start
    assert prefabs.overrides(prefabs.reverted(document, "gate", mass), "gate") == [color, sign]

    one = prefabs.applied(document, "gate", mass)
    assert (one.scene["gate 2/door"].body.mass, one.scene["gate 2"].color) == (3, start.scene["gate"].color)
    every = prefabs.applied(document, "gate")
    assert (every.scene["gate 2/sign"].parent, every.scene["gate 2"].color) == ("gate 2/door", "#ff0000")
    assert prefabs.overrides(every, "gate") == prefabs.overrides(every, "gate 2") == []

    without = edits.deleted(every, ["gate 2/door"])
    (removal,) = prefabs.overrides(without, "gate 2")
    assert set(prefabs.reverted(without, "gate 2", removal).entities) == set(every.entities)
    assert [each.id for each in prefabs.applied(without, "gate 2").entities] == ["floor", "gate", "gate 2"]


def test_a_copy_of_an_instance_is_an_instance_and_a_copy_of_its_part_is_not():
    document, _ = edits.duplicated(two_gates(), ["gate", "gate 2/door"], (5, 0, 0))
    document = set_value(document, "prefabs.gate.entities.door.color", "#00ff00")
    green = [each.id for each in document.entities if each.color == "#00ff00"]
    assert green == ["door", "gate 2/door", "gate 3/door"]
    assert prefabs.overrides(document, "gate 3") == []
    unpacked = set_value(prefabs.removed(document, "gate"), "seed", 2)
    assert (len(unpacked.entities), unpacked.prefabs) == (len(document.entities), ())


def test_a_prefab_follows_a_renamed_layer():
    document = set_value(two_gates(), "physics.collision.layers", ("static", "moving", "character", "doors"))
    document = set_value(document, "prefabs.gate.entities.door.body.layer", "doors")
    document = set_value(edits.with_layer_renamed(document, "doors", "gates"), "seed", 2)
    assert document.prefabs[0].entities[1].body.layer == document.scene["door"].body.layer == "gates"


def test_pasting_into_another_project_brings_the_prefab_and_says_what_it_lacks():
    text = clipboard.as_text(replace(playground(), document=two_gates()), ["gate 2"])
    other = scene(floor=Entity(id="floor"), audio__routes=())
    kept = tuple(each for each in other.document.audio.materials if each.id != "wood_prop")
    other = replace(other, document=set_value(other.document, "audio.materials", kept))
    document, entities, told = clipboard.taken_into(other, clipboard.from_text(text))
    assert prefabs.overrides(set_value(edits.added(document, entities), "seed", 2), "gate 2") == []
    assert told == ['This project has no sound material "wood_prop", so the copy does without it.']
    assert (
        clipboard.from_text("some words") is clipboard.from_text(text.replace('"gate 2"', '"x"', 1)) is None
    )


def test_a_level_is_built_from_stairs_a_platform_and_a_prefab(open_sandbox, tmp_path):
    lift = Entity(id="lift", position=(-2, 0.1, -2), shape=Box((0.5, 0.1, 0.5)), body=KINEMATIC)
    ui = open_sandbox(
        save_project(scene(replace(lift, mover=Mover(travel=(0, 1.5, 0)))), tmp_path), size=(800, 600)
    )
    doc = ui.editor.doc
    ui.editor.selection.ids = ("lift",)
    ui.frames()
    drag_between(ui, middle("path travel"), on_screen(ui, (-1, 2.1, -2)))
    assert doc.current.scene["lift"].mover.travel == pytest.approx((1, 2, 0), abs=0.05)
    doc.undo()
    assert doc.history.undo_label is None

    add(ui, "Stairs")
    assert "can climb" in widgets.marks
    ui.click("viewport", 0.5, 0.05)
    ui.editor.selection.ids = ("stairs",)
    ui.frames()
    ui.press("LeftCtrl", "C")
    ui.press("LeftCtrl", "V")
    ui.choose("Scene/Prefab", "Create prefab")
    add(ui, "prefab stairs 2")
    ui.press("LeftCtrl", "D")
    ids = ["stairs", "stairs 2", "stairs 3", "stairs 4"]
    places = np.array([doc.current.scene[id].position for id in ids])
    assert all(np.abs(a - b).max() > 2 for a, b in itertools.combinations(places, 2))
    low, high = np.reshape(widgets.marks["viewport"], (2, 2))
    assert all(((low < on_screen(ui, each)) & (on_screen(ui, each) < high)).all() for each in places)

    enter(ui, "entities.stairs 4.slope.rise", "3")
    assert "cannot climb" in widgets.marks
    ui.editor.selection.ids = ("stairs 3",)
    ui.frames()
    ui.click("edit prefab")
    enter(ui, "entities.stairs 3.slope.rise", "0.6")
    assert [slope_of(doc.current.scene[id].shape).rise for id in ids] == [1.2, 0.6, 0.6, 3]
    ui.press("LeftCtrl", "S")
    assert cinder.load_project(tmp_path).document == doc.current == ui.editor.sim.project.document


def test_many_new_things_land_on_the_floor_in_view_and_apart(open_sandbox):
    ui = open_sandbox(scene(), size=(800, 600))
    palette = ui.sandbox.host.panels["Outliner"]._palette
    for name in ("Stairs", "Platform", "Ramp", "Box", "Box", "Sphere"):
        palette.add(name)
        ui.frames()
    boxes = [palette._placement.box_of([each]) for each in ui.editor.doc.current.entities[1:]]
    assert [box[0, 1] for box in boxes] == pytest.approx([0] * 6, abs=1e-3)
    assert all(((a[0] > b[1]) | (b[0] > a[1])).any() for a, b in itertools.combinations(boxes, 2))
    low, high = np.reshape(widgets.marks["viewport"], (2, 2))
    assert all(((low < at) & (at < high)).all() for at in (on_screen(ui, box.mean(axis=0)) for box in boxes))
    assert ui.editor.view.free_camera is None


def test_a_large_level_is_opened_scaled_and_reloaded_off_the_windows_thread(
    open_sandbox, tmp_path, monkeypatch
):
    def noted(*arguments):
        threads.append(threading.current_thread())
        return instance_of(*arguments)

    def until(is_done):
        deadline = time.monotonic() + 30
        while not is_done():
            assert time.monotonic() < deadline
            ui.frames(dt=0.1)

    threads, instance_of, project = [], _models.instance_of, level_project(tmp_path, 200)
    monkeypatch.setattr(_models, "instance_of", noted)
    monkeypatch.setattr(large_models, "_LARGE_BYTES", 0)
    ui = open_sandbox(scene(), size=(320, 240))
    ui.sandbox.projects.ask_to_open(lambda: project)
    until(lambda: "level" in ui.editor.doc.current.scene)
    ui.editor.doc.edit(("entities", "level", "model", "scale"), 2.0, "Scale")
    until(lambda: ui.editor.sim.project.document == ui.editor.doc.current)
    drawn = ui.editor.view.scene.models[-1].model
    level_project(tmp_path, 800)
    until(lambda: ui.editor.view.scene.models[-1].model is not drawn)
    assert len(threads) == 3
    assert threading.main_thread() not in threads
