"""A run is a function of its actions and commands, and a snapshot is all of its state."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cinder
from cinder.project import load_example, set_value
from cinder.sim import Despawn, Edit, Grab, Release, Reset, Spawn
from tests.support.scenes import crate, cues_of, playground, run


def eventful(sim):
    """Through the crates, with a spawn, a deletion and an edit on the way. Returns what each tick gave."""
    record = []
    for tick in range(200):
        if tick == 20:
            sim.submit(Spawn(crate("dropped", (0, 3, -9)), velocity=(0, 0, -4)))
        if tick == 60:
            sim.submit(Despawn("crate 2"))
        if tick == 90:
            sim.submit(Edit(set_value(sim.project.document, "player.character.radius", 0.35)))
        result = sim.step({"move_y": 1, "sprint": True, "jump": 40 < tick < 50, "crouch": tick > 180})
        record.append((sim.state_hash(), result.cues))
    return record


def test_restoring_replays_bit_for_bit_across_a_spawn_and_a_deletion(sim):
    run(sim, 10)
    start, hash_at_start = sim.snapshot(), sim.state_hash()
    first = eventful(sim)
    assert len({hash for hash, _ in first}) == 200, "the hash follows the state"
    assert any(not cue.footstep for _, cues in first for cue in cues), "it did knock things over"

    sim.restore(start)
    assert sim.state_hash() == hash_at_start
    assert "crate 2" in sim.entities()
    assert "dropped" not in sim.entities()
    assert sim.player.settings.radius == 0.3
    assert eventful(sim) == first


def test_a_snapshot_carries_on_in_another_simulation_on_other_workers(make_sim):
    one, other = make_sim(workers=0), make_sim(workers=2)
    eventful(one)
    other.restore(one.snapshot())
    assert cues_of(run(other, 90, move_x=1)) == cues_of(run(one, 90, move_x=1))
    assert other.state_hash() == one.state_hash()


def test_another_process_reaches_the_same_hash(sim):
    program = (
        "import cinder; sim = cinder.Simulation(workers=2)\n"
        "for _ in range(240): sim.step({'move_y': 1.0})\n"
        "print(sim.state_hash())"
    )
    run(sim, 240, move_y=1.0)
    assert (
        subprocess.check_output([sys.executable, "-P", "-c", program], text=True).strip() == sim.state_hash()
    )


def test_one_different_tick_changes_the_hash(make_sim):
    one, other = make_sim(), make_sim()
    one.step({"move_x": 0.01})
    other.step({})
    run(one, 30), run(other, 30)
    assert one.state_hash() != other.state_hash()


def test_handles_follow_the_timeline(sim):
    before = sim.snapshot()
    doomed = sim.body("crate 1")
    sim.submit(Despawn("crate 1"))
    sim.submit(Spawn(crate("new", (0, 5, 0))))
    sim.step()
    newcomer = sim.body("new")
    assert (doomed.alive, newcomer.alive) == (False, True)

    sim.restore(before)
    assert (doomed.alive, newcomer.alive) == (True, False)
    sim.submit(Despawn("crate 1"))
    sim.submit(Spawn(crate("new", (0, 5, 0))))
    sim.step()
    with pytest.raises(cinder.HandleError, match="no longer exists"):
        newcomer.position  # noqa: B018 (it has the same slot and name, but is another body)


def test_a_waiting_command_is_part_of_the_snapshot(sim):
    sim.submit(Despawn("crate 1"))
    waiting = sim.snapshot()
    sim.step()
    sim.restore(waiting)
    assert sim.step().commands == (Despawn("crate 1"),)


POKES = {
    "spawn": lambda sim, n: Spawn(crate(f"spawned {sim.ticks}", (n / 10, 2, -3))),
    "despawn": lambda sim, n: Despawn(sim.entities()[1:][n % (len(sim.entities()) - 1)]),
    "grab": lambda sim, n: Grab("ground", (0, 0, 0), (0, 2, 0)),
    "release": lambda sim, n: Release(),
    "reset": lambda sim, n: Reset(),
    "tune": lambda sim, n: Edit(set_value(sim.project.document, "player.character.height", 1.5 + n / 100)),
    "grip": lambda sim, n: Edit(set_value(sim.project.document, "entities.ground.body.friction", n / 50)),
}


@pytest.mark.parametrize("example", ["playground", "joints", "ragdolls"])
@settings(max_examples=6)
@given(pokes=st.lists(st.tuples(st.sampled_from(sorted(POKES)), st.integers(0, 50)), min_size=3, max_size=6))
def test_any_moment_of_any_run_can_be_resumed(example, pokes):
    def play(sim, remaining):
        for kind, number in remaining:
            sim.submit(POKES[kind](sim, number))
            yield sim.snapshot()
            run(sim, 15, move_y=1, move_x=number % 3 - 1, jump=number % 2, crouch=number % 5 == 0)

    project = playground() if example == "playground" else load_example(example)
    with cinder.Simulation(project, workers=0) as sim:
        moments = list(play(sim, pokes))
        ending = sim.state_hash()
        for index in reversed(range(len(pokes))):
            sim.restore(moments[index])
            number = pokes[index][1]
            run(sim, 15, move_y=1, move_x=number % 3 - 1, jump=number % 2, crouch=number % 5 == 0)
            list(play(sim, pokes[index + 1 :]))
            assert sim.state_hash() == ending
        assert sim.close().clean
