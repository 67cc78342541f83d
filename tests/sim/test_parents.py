import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import cinder
from cinder.physics import Box, CharacterSettings
from cinder.project import Character, Entity, Mover, set_value
from cinder.sim import Edit, Overlays, build_render_scene
from tests.support.scenes import KINEMATIC, STATIC, crate, run, scene

SLAB = Box((0.5, 0.1, 0.5))


def edit(sim, path, value):
    sim.submit(Edit(set_value(sim.project.document, path, value)))
    sim.apply()


def test_a_child_is_placed_from_its_parent_and_follows_an_edit_of_it(make_sim):
    group = Entity(id="group", position=(10, 0, 0), angles=(0, 90, 0))
    sim = make_sim(
        scene(Entity(id="slab", parent="group", position=(0, 1, -2), shape=SLAB, body=STATIC), group)
    )
    assert sim.body("slab").position == pytest.approx((8, 1, 0))
    edit(sim, "entities.group.angles", (0, 180, 0))
    assert sim.body("slab").position == pytest.approx((10, 1, 2))
    assert sim.ticks == 0


def test_a_mover_carries_its_children_through_every_level(make_sim):
    table = Entity(
        id="table", position=(10, 1, 0), shape=SLAB, body=KINEMATIC, mover=Mover(spin_degrees=(0, 90, 0))
    )
    lift = Mover(travel=(0, 2, 0), period=2)
    sim = make_sim(
        scene(
            table,
            Entity(id="lift", parent="table", position=(3, 0, 0), shape=SLAB, body=KINEMATIC, mover=lift),
            Entity(id="ledge", parent="lift", position=(2, 0, 0), shape=SLAB, body=STATIC),
            Entity(id="label", parent="ledge", position=(0, 1, 0), sign="Up"),
            crate("loose", (0, 0, 9), parent="table"),
        )
    )
    run(sim, 60)
    assert sim.body("lift").position == pytest.approx((10, 3, -3), abs=1e-3)
    assert sim.body("ledge").position == pytest.approx((10, 3, -5), abs=1e-3)
    assert build_render_scene(sim).signs[0].position == pytest.approx((10, 4, -5), abs=1e-3)
    assert sim.body("loose").position == pytest.approx((10, 0.25, 9), abs=0.03)
    edit(sim, "entities.table.mover", None)
    assert sim.body("table").rotation == pytest.approx((0, 0, 0, 1))
    assert sim.body("ledge").position == pytest.approx((15, 3, 0), abs=1e-3)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("entities.a.parent", "c", "inside itself"),
        ("entities.a.parent", "a", "inside itself"),
        ("entities.b.parent", "flor", 'Did you mean "floor"'),
        ("entities.a.id", "z", r'entities\["b"\].parent: there is no entity "a"'),
        ("entities.c.id", "b", 'two have the id "b"'),
    ],
)
def test_a_broken_family_is_refused(path, value, message):
    document = scene(
        Entity(id="a"), Entity(id="b", parent="a"), Entity(id="c", parent="b"), name="x"
    ).document
    with pytest.raises(cinder.BadValueError, match=message):
        set_value(document, path, value)


@given(angles=st.tuples(*[st.floats(-360, 360) | st.sampled_from([90.0, -90.0])] * 3))
def test_placing_an_entity_at_a_transform_gives_that_transform(angles):
    wanted = Entity(id="a", position=(1, 2, 3), angles=angles).transform
    assert Entity(id="b").placed_at(wanted).transform == pytest.approx(wanted, abs=1e-4)


def test_renaming_disturbs_nothing(make_sim):
    renamed, control = (make_sim(scene(crate("box", (3, 5, 0)))) for _ in range(2))
    for sim in (renamed, control):
        run(sim, 10)
    edit(renamed, "entities.box.name", "My ## crate")
    for sim in (renamed, control):
        run(sim, 10)
    assert renamed.state_hash() == control.state_hash()


def test_adding_a_layer_leaves_the_scene_running(make_sim):
    sim = make_sim(scene(crate("box", (3, 5, 0))))
    run(sim, 30)
    fallen = sim.body("box").position
    edit(sim, "physics.collision.layers", ("static", "moving", "character", "ghosts"))
    assert sim.body("box").position == fallen


def walker(id, x, **settings):
    return Entity(id=id, position=(x, 0, 0), character=Character(**settings))


def test_placed_characters_patrol_follow_and_mirror(make_sim):
    slow = CharacterSettings(run_speed=2)
    sim = make_sim(
        scene(
            walker("guard", -10, behaviour="patrol", patrol=(0, 0, -2)),
            walker("dog", 8, behaviour="follow"),
            walker("twin", -3, behaviour="mirror"),
            walker("slow twin", -6, behaviour="mirror", controller=slow),
            walker("statue", 20),
        )
    )
    depths = []
    for tick in range(300):
        sim.step({"move_y": tick < 120})
        depths.append(sim.transform("guard")[2, 3])
    assert min(depths) == pytest.approx(-2, abs=0.35)
    assert max(depths[120:]) == pytest.approx(0, abs=0.35)
    player = np.array(sim.player.position)
    assert sim.transform("twin")[:3, 3] == pytest.approx(player - (3, 0, 0), abs=1e-3)
    assert sim.transform("slow twin")[2, 3] == pytest.approx(-2 * 2, abs=0.1)
    assert 1 < np.linalg.norm(sim.transform("dog")[:3, 3] - player) < 2
    assert sim.transform("statue")[:3, 3] == pytest.approx((20, 0, 0), abs=0.01)

    saved = sim.snapshot()
    run(sim, 90)
    later = sim.state_hash()
    sim.restore(saved)
    run(sim, 90)
    assert sim.state_hash() == later


def test_a_placed_character_is_found_by_rays_sensors_and_the_outline(make_sim):
    gate = Entity(id="gate", position=(5, 1, -2), shape=Box((1, 1, 0.2)), body=replace(STATIC, sensor=True))
    sim = make_sim(scene(walker("guard", 5, behaviour="patrol"), walker("other", 9), gate))
    assert sim.entity_of(sim.physics.cast_ray((5, 5, 0), (0, -1, 0)).body) == ("guard", 0)
    assert [each.visitor for result in run(sim, 80) for each in result.triggers] == ["guard"]
    outlined = build_render_scene(sim, overlays=Overlays(outlined=("other", "gate"))).outlined
    assert outlined.models[0].transform[:, 0, 3] == pytest.approx([9])
    assert outlined.batches[0].transforms[:, :, 3].tolist() == [[5, 1, -2]]
