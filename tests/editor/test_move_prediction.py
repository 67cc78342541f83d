"""The predicted arc is where the move goes when a person does it, with its own keys, somewhere else."""

import contextlib
import math

import numpy as np
import pytest
from msgspec.structs import replace

from cinder.fit import move_presets
from cinder.physics import Box
from cinder.project import Entity, get_value, set_value
from cinder_panels.moves.prediction import Predictor
from tests.editor.test_moves_panel import with_presets
from tests.support.scenes import STATIC, scene

RUN, JUMP = {"move_y": 1}, {"move_y": 1, "jump": 1}
# For each move: the actions that lead up to it with their ticks, and those that are then held to the end.
HOW = {
    "dash": ([(5, {})], {"dash": 1}),
    "attack": ([(5, {})], {"attack": 1}),
    "slide": ([(60, RUN)], {**RUN, "crouch": 1}),
    "double_jump": ([(60, RUN), (25, JUMP), (1, RUN)], JUMP),
    "glide": ([(60, RUN), (26, JUMP)], {**JUMP, "glide": 1}),
    "ground_pound": ([(60, RUN), (26, JUMP)], {**JUMP, "crouch": 1}),
}


@pytest.fixture(scope="module")
def project():
    return with_presets(scene(player__position=(7, 0, 20)), *move_presets())


@pytest.fixture(scope="module")
def predict(project):
    with contextlib.closing(Predictor()) as predictor:

        def predicted(id, document=project.document):
            *_, found = predictor.predict(project, document.player, get_value(document, f"player.moves.{id}"))
            return found

        yield predicted


def played(sim, legs, held, ticks):
    """The feet in each tick from the start of a move, and its hit volumes, both from where it started."""
    for count, actions in legs:
        for _ in range(count):
            sim.step(actions)
    points, hits = [sim.player.position], []
    for _ in range(ticks):
        sim.step(held)
        points.append(sim.player.position)
        hits += [(*np.subtract(centre, points[0]), radius) for centre, radius in sim.hit_volumes()]
    return np.subtract(points, points[0]), np.array(hits)


@pytest.mark.parametrize("id", HOW)
def test_the_path_and_the_hit_volume_are_those_of_the_real_move(project, predict, make_sim, id):
    found = predict(id)
    origin, points = found.points[found.start], found.points[found.start :]
    real, hits = played(make_sim(project), *HOW[id], len(points) - 1)
    assert real == pytest.approx(points - origin, abs=0.03)
    assert hits == pytest.approx(
        np.array([(*(centre - origin), radius) for centre, radius in found.hits]), abs=0.05
    )
    assert len(hits) or math.hypot(*real[-1]) > 1
    assert not found.is_cut_short


def test_a_wall_jump_is_predicted_from_a_wall(project, predict, make_sim):
    found = predict("wall_jump")
    wall = Entity(id="wall", position=(7, 5, 13.6), shape=Box((5, 5, 1)), body=STATIC)
    document = set_value(project.document, "entities", (*project.document.entities, wall))
    sim = make_sim(replace(project, document=document))
    real, _ = played(sim, [(70, RUN), (25, JUMP), (1, RUN)], JUMP, 21)
    assert real == pytest.approx(found.points[found.start :][:22] - found.points[found.start], abs=0.03)
    assert found.rise == pytest.approx(get_value(document, "player.moves.wall_jump.height"), rel=0.02)


def test_a_mantle_ends_on_top_of_its_ledge(predict):
    found = predict("mantle")
    ahead, top = found.approach.wall
    assert found.points[-1, 1] == pytest.approx(top, abs=0.03)
    assert found.points[-1, 2] < -ahead


def test_it_follows_an_edit_and_keeps_nothing_from_the_last_prediction(project, predict):
    first = predict("dash")
    assert predict(
        "dash", set_value(project.document, "player.moves.dash.distance", 7)
    ).distance == pytest.approx(7, rel=0.02)
    predict("mantle")
    assert np.array_equal(predict("dash").points, first.points)


def test_a_move_that_cannot_start_says_why(project, predict):
    found = predict("slide", set_value(project.document, "player.moves.slide.min_speed", 50))
    assert found.start is None
    assert "it needs 50" in found.refusal
