import inspect

import pytest

import cinder
from cinder.physics import Sphere
from cinder.project import example_names, load_example
from tests.support.scenes import run


@pytest.mark.parametrize("example", example_names())
def test_every_example_runs_and_releases_all_that_it_made(example):
    sim = cinder.Simulation(load_example(example))
    run(sim, 120, move_y=1)
    live = {count.kind: count.live for count in sim.resources()}
    report = sim.close()
    assert report.clean
    assert {count.kind: count.made for count in report.counts} == live
    assert live["bodies"] > 5
    assert (live["characters"], live["animators"]) == {"crowd": (1, 301), "moves": (2, 2)}.get(
        example, (1, 1)
    )


def test_a_leak_is_named_with_the_line_that_made_it():
    sim = cinder.Simulation()
    sim.physics.add_body(Sphere(0.77), position=(0, 9, 0), name="lost \x1b[31mball")
    line = inspect.currentframe().f_lineno - 1
    report = sim.close()
    assert not report.clean
    assert {count.kind: count.live for count in report.counts if count.live} == {"bodies": 1, "shapes": 1}
    assert f"bodies: lost \\x1b[31mball, made at {__file__}:{line}" in str(report)
    assert sim.close() is report


def test_a_closed_simulation_says_so():
    sim = cinder.Simulation()
    player, snapshot = sim.player, sim.snapshot()
    sim.close()
    for use in (
        sim.step,
        sim.snapshot,
        sim.state_hash,
        lambda: sim.restore(snapshot),
        lambda: player.position,
    ):
        with pytest.raises(cinder.HandleError, match="closed"):
            use()
