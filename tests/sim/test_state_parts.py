"""A state part is declared once, and snapshots, rewinding, the hash, resets and takes all pick it up."""

import pytest

import cinder
from cinder.physics import Box
from cinder.project import Character, Entity, set_value
from cinder.sim import Despawn, Edit, Grab, Reset, Spawn, _simulation, _tick
from cinder.sim._state import Value
from cinder.sim._world import World
from cinder.takes import Playback, Timeline, replay
from tests.support.scenes import crate, run, scene
from tests.support.takes import recorded


@pytest.fixture
def stamina(monkeypatch):
    """Adds a part and a phase, as docs/architecture.md says to. Sprinting costs `stamina[0]` a tick."""
    cost, plain = [1], World.__init__

    def with_stamina(world, *arguments):
        plain(world, *arguments)
        world.stamina = Value("stamina", 100)
        world.parts += (world.stamina,)

    def tire(world, tick):
        world.stamina.value -= cost[0] * tick.actions["sprint"]

    monkeypatch.setattr(World, "__init__", with_stamina)
    monkeypatch.setattr(_tick, "PHASES", (*_tick.PHASES, tire))
    return cost


def test_a_new_part_is_rewound_hashed_and_reset(stamina, make_sim):
    sim = make_sim(scene())
    part, timeline = _simulation.open_world(sim).stamina, Timeline(sim)
    for _ in range(50):
        timeline.step({"sprint": True})
    timeline.seek(37)
    assert part.value == 63
    before, part.value = sim.state_hash(), 0
    assert sim.state_hash() != before
    sim.submit(Reset())
    sim.step()
    assert part.value == 100


def test_a_departure_names_the_new_part_and_no_other(stamina):
    take, _ = recorded(scene(), (15, {}), (15, {"sprint": True}))
    assert replay(scene(), take).warnings == ()
    stamina[0] = 2
    (warning,) = replay(scene(), take).warnings
    assert "at tick 20," in warning
    assert warning.endswith("The state differs in: stamina.")


def test_a_take_from_before_a_part_was_added_still_agrees(request):
    take, _ = recorded(scene(), (30, {"sprint": True}))
    request.getfixturevalue("stamina")
    assert replay(scene(), take).warnings == ()


@pytest.mark.parametrize(
    ("meddle", "parts"),
    [
        (lambda sim: sim.body("a").apply_impulse((0, 0, 1)), "physics"),
        (lambda sim: sim.animator.play("crouch"), "animation"),
        (lambda sim: sim.submit(Despawn("marker")), "entities"),
        (lambda sim: sim.submit(Grab("floor", (0, 0, 0), (0, 1, 0))), "grab"),
    ],
)
def test_a_departure_names_the_part_that_differs(make_sim, meddle, parts):
    project = scene(crate("a", (3, 50, 0)), Entity(id="marker"))
    playback, sim = Playback(project, recorded(project, (30, {}))[0]), make_sim(project)
    playback.begin(sim)
    for tick in range(30):
        if tick == 15:
            meddle(sim)
        playback.step(sim)
    assert playback.departs_at == 20
    assert playback.warnings[0].endswith(f"The state differs in: {parts}.")


def test_an_edit_that_fills_the_world_leaves_no_trace(make_sim):
    sim = make_sim(scene(crate("a", (3, 1, 0))))
    run(sim, 3)
    before, document = sim.state_hash(), sim.project.document
    many = (Entity(id=f"c{n}", position=(n % 70, 0, n // 70), character=Character()) for n in range(5000))
    sim.submit(Edit(set_value(document, "entities", (document.entities[0], *many))))
    with pytest.raises(cinder.CapacityError) as caught:
        sim.step()
    assert caught.value.place[0] == "entities"
    assert str(caught.value).endswith("it holds 1024 characters at most. Remove some before adding more")
    assert (sim.state_hash(), sim.project.document, sim.entities()) == (before, document, ["floor", "a"])
    run(sim, 3)


def test_entities_with_a_component_are_found_in_an_order_that_no_edit_or_rewind_changes(make_sim):
    sim = make_sim(scene(*(Entity(id=id, sign=id) for id in "cab"), Entity(id="plain", shape=Box())))
    entities = _simulation.open_world(sim).entities

    def signs():
        return "".join(each.entity.sign for each in entities.having("sign"))

    start = sim.snapshot()
    assert signs() == "cab"
    sim.submit(Edit(set_value(sim.project.document, "entities.c.position", (1, 0, 0))))
    sim.submit(Despawn("a"))
    sim.submit(Spawn(Entity(id="0", sign="0")))
    sim.apply()
    assert signs() == "cb0"
    sim.restore(start)
    assert signs() == "cab"
