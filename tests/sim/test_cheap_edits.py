"""An edit copies the world only if it might fail, and one that does fail leaves no trace."""

import pytest
from msgspec.structs import replace

from benchmarks._level import level_actions, level_project
from cinder import BadValueError, CinderError, load_project
from cinder.physics import (
    BodySettings,
    Box,
    Capsule,
    ConvexHull,
    Distance,
    HeightField,
    Hinge,
    Motion,
    TriangleMesh,
    _shapes,
)
from cinder.project import Attachment, Character, Entity, set_value
from cinder.sim import Despawn, Edit, build_render_scene

STATIC = BodySettings(motion=Motion.STATIC)
SHEET = TriangleMesh(((0, 0, 0), (0, 0, 1), (1, 0, 0)), ((0, 1, 2),))
ENTITIES = (
    Entity(id="floor", position=(0, -0.5, 0), shape=Box((80, 1, 80)), body=STATIC),
    Entity(id="table", position=(5, 0.5, 0), shape=Box(), body=STATIC),
    Entity(id="vase", parent="table", position=(1, 1, 2), shape=Box()),
    Entity(id="crate", position=(5, 1.5, 0), shape=Box()),
    Entity(id="sheet", position=(15, 1, 0), shape=SHEET, body=STATIC),
    Entity(
        id="door", position=(10, 2, 0), shape=Box(), attachments=(Attachment(joint=Hinge(anchor=(1, 0, 0))),)
    ),
    Entity(id="guard", position=(-5, 0, 0), character=Character()),
)


@pytest.fixture
def sim(make_sim):
    project = load_project()
    sim = make_sim(replace(project, document=replace(project.document, entities=ENTITIES)))
    for _ in range(5):
        sim.step()
    return sim


def edited(sim, path, value):
    return Edit(set_value(sim.project.document, path, value))


def seen(sim):
    batches = build_render_scene(sim).batches
    drawn = sorted(row for each in batches for row in each.transforms.reshape(-1, 12).tolist())
    return sim.state_hash(), sim.project.document, [each.live for each in sim.resources()], drawn


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("entities.table.position", (6, 1, 0)),
        ("entities.vase.angles", (0, 30, 0)),
        ("entities.crate.shape", Box((1, 2, 1))),
        ("entities.crate.color", "#123456"),
        ("entities.crate.body.motion", Motion.KINEMATIC),
        ("entities.door.position", (10, 3, 0)),
        ("entities.guard.position", (-6, 0, 0)),
        ("entities", ENTITIES[:-2]),
        ("player.character.jump_height", 2.0),
        ("physics.gravity", (0, -3, 0)),
    ],
)
def test_an_edit_copies_no_world_and_spoils_no_snapshot(sim, monkeypatch, path, value):
    snapshot, before = sim.snapshot(), seen(sim)
    monkeypatch.setattr(sim._world, "save", lambda: pytest.fail("the world was copied"))
    sim.submit(edit := edited(sim, path, value))
    sim.step()
    after = seen(sim)
    assert after[1] == edit.document

    sim.restore(snapshot)
    assert seen(sim) == before
    sim.submit(edit)
    sim.apply()
    sim.step()
    assert seen(sim) == after


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("entities.table.position", (1e6, 0, 0)),  # its child would be out of the world
        ("entities.door.position", (1e6, 0, 0)),  # and so would its hinge
        ("entities.door.attachments.0.joint", Distance()),
        ("entities.sheet.body.motion", Motion.DYNAMIC),
        ("entities.crate.shape", ConvexHull(((0, 0, 0),) * 4)),
        ("player.animator.root_bone", "no such bone"),
        ("player.model", "missing.glb"),
    ],
)
def test_an_edit_that_fails_takes_back_the_part_that_would_not_have(sim, path, value):
    before, document = seen(sim), set_value(sim.project.document, "physics.gravity", (0, -1, 0))
    document = set_value(document, "entities.floor.position", (0, -1, 0))
    sim.submit(Edit(set_value(document, path, value)))
    with pytest.raises(CinderError):
        sim.apply()
    assert seen(sim) == before


def test_a_command_that_fails_takes_back_the_edit_before_it(sim):
    before = seen(sim)
    sim.submit(edit := edited(sim, "entities.crate.position", (0, 9, 9)))
    sim.submit(Despawn("nobody"))
    with pytest.raises(BadValueError, match="nobody"):
        sim.step()
    assert (seen(sim), sim.pending) == (before, (edit,))


def test_a_moved_entity_is_drawn_at_its_new_place_from_the_start_of_the_tick(sim):
    shown = build_render_scene(sim)
    looks = [each.looks.tolist() for each in shown.batches]
    sim.submit(
        edited(sim, "entities.crate", Entity(id="crate", position=(0, 9, 9), shape=Box(), color="#ff0000"))
    )
    sim.step()
    places = [row for each in build_render_scene(sim, 0).batches for row in each.transforms[:, :, 3].tolist()]
    assert [0, 9, 9] in places
    assert [each.looks.tolist() for each in shown.batches] == looks


@pytest.mark.parametrize("is_inline", [False, True])
def test_a_large_shape_is_compiled_once_however_it_is_edited_rewound_or_restarted(
    make_sim, tmp_path, monkeypatch, is_inline
):
    project = level_project(tmp_path, 50)
    if is_inline:
        level = Entity(id="level", shape=HeightField(((0.0,) * 9,) * 9), body=STATIC)
        project = replace(project, document=set_value(project.document, "entities", (level,)))
    sim, compiled, plain = make_sim(project), [], _shapes._compile
    build_render_scene(sim)
    monkeypatch.setattr(
        _shapes, "_compile", lambda shape, depth: compiled.append(shape) or plain(shape, depth)
    )
    for action in level_actions(sim).values():
        action()
    assert {type(each) for each in compiled} == {Capsule}, "only the recording's look round the player"
    assert sim.physics.cast_ray((1, 5, 1), (0, -1, 0)).body == sim.body("level")
