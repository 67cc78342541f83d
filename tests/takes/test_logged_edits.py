"""A take's edits are made at their ticks, whatever the project has since kept, undone or changed."""

import random

import pytest
from msgspec.structs import replace

import cinder
from cinder.anim import Parameter
from cinder.physics import Box, Sphere
from cinder.project import History, get_value, set_value
from cinder.sim import Edit
from cinder.takes import Playback, Timeline, load_take, replay, save_take
from tests.support.scenes import crate, scene
from tests.support.takes import recorded

YARD = scene(*(crate(f"box {n}", (0.6 * n - 0.6, 0.25, -1.5)) for n in range(3)))
MASS = "entities.box 1.body.mass"


def under(document):
    return replace(YARD, document=document)


def without(document, id):
    return set_value(document, "entities", tuple(each for each in document.entities if each.id != id))


def values_by_tick(project, take, path):
    playback = Playback(project, take)
    with cinder.Simulation(playback.project, workers=0) as sim:
        playback.begin(sim)
        documents = [playback.step(sim) and sim.project.document for _ in range(take.ticks)]
    assert playback.warnings == []
    return [get_value(each, path) if "box 1" in each.scene else None for each in documents]


@pytest.fixture(scope="module")
def deleted_undone_and_weighed():
    heavy = set_value(YARD.document, MASS, 90)
    edits = Edit(without(YARD.document, "box 1")), Edit(YARD.document), Edit(heavy)
    return recorded(YARD, *(leg for edit in edits for leg in ((1, {}), edit)), (1, {}))[0], heavy


def test_an_edit_after_a_deletion_and_its_undo_waits_for_its_tick(deleted_undone_and_weighed):
    take, heavy = deleted_undone_and_weighed
    for present in (heavy, YARD.document, without(heavy, "box 1")):
        assert values_by_tick(under(present), take, MASS) == [10, None, 10, 90]


def test_a_later_change_holds_throughout_even_where_the_take_builds_the_entity_again(
    deleted_undone_and_weighed,
):
    take, heavy = deleted_undone_and_weighed
    friction = "entities.box 1.body.friction"
    assert values_by_tick(under(set_value(heavy, friction, 0.25)), take, friction) == [0.25, None, 0.25, 0.25]


def random_edit(document, chance):
    boxes = [each.id for each in document.entities[1:]]
    id, graph = chance.choice(boxes) if boxes else "floor", document.player.animator
    edits = {
        ("entities", id, "body", "mass"): chance.uniform(1, 99),
        ("entities", id, "body", "friction"): chance.random(),
        ("entities", id, "material"): chance.choice([None, "wood_prop"]),
        ("player", "character", "run_speed"): chance.uniform(2, 6),
        ("player", "animator", "parameters"): (*graph.parameters, Parameter(f"p{chance.random()}")),
        ("player", "animator", "transitions"): tuple(
            chance.sample(graph.transitions, len(graph.transitions) - 1)
        ),
        ("player", "animator", "transitions", 0, "duration"): chance.random(),
        ("physics", "gravity"): (0, -chance.uniform(1, 20), 0),
        ("entities",): chance.choice(
            [
                (*document.entities, crate(f"new {chance.random()}", (chance.uniform(-1, 1), 1, -3))),
                tuple(each for each in document.entities if each.id != id or not boxes),
                (document.entities[0], *reversed(document.entities[1:])),
            ]
        ),
    }
    if boxes:
        edits["entities", id, "shape"] = chance.choice(
            [Sphere(0.3), Box((0.2, chance.uniform(0.1, 0.4), 0.2))]
        )
        edits["entities", id, "position"] = (chance.uniform(-1, 1), 0.5, -2)
    path = ("entities",) if chance.random() < 0.3 else chance.choice(list(edits))
    return set_value(document, path, edits[path])


@pytest.mark.parametrize("seed", range(12))
def test_a_saved_take_of_random_edits_and_undos_replays_as_it_was_played(make_sim, tmp_path, seed):
    chance, history, sim = random.Random(seed), History(YARD.document), make_sim(YARD)
    timeline = Timeline(sim)
    timeline.record()
    for _ in range(25):
        move = chance.choices(["edit", "undo", "redo", "rewind"], [6, 3, 1, 1])[0]
        if move == "edit":
            history.commit(random_edit(history.document, chance), "edit")
        elif move == "rewind":
            timeline.seek(chance.randint(0, timeline.last))
        else:
            getattr(history, move)()
        sim.submit(Edit(history.document))
        for _ in range(chance.randint(0, 4)):
            timeline.step({"move_y": 1, "move_x": chance.uniform(-0.3, 0.3)})
    timeline.step()
    save_take(timeline.take(), tmp_path / "a.take")
    take = load_take(tmp_path / "a.take")
    # The project may keep the take's edits, or none of them, or have undone some.
    passed = [edit.document for each in timeline.moments(0, sim.ticks) for edit in each.commands]
    for present in (history.document, YARD.document, chance.choice(passed)):
        result = replay(under(present), take)
        assert (result.state_hash, result.warnings, result.off_path) == (sim.state_hash(), (), None)


def test_a_later_change_holds_even_over_an_edit_of_the_same_value():
    braking = "player.character.braking"
    tuned = Edit(set_value(YARD.document, braking, 25))
    take, _ = recorded(YARD, (5, {}), tuned, (60, {"move_y": -1, "sprint": 1}), (90, {}))
    result = replay(under(set_value(YARD.document, braking, 5)), take)
    assert result.metrics.stopping_distance == pytest.approx(6.5**2 / (2 * 5), abs=0.1)
    assert braking in result.off_path.message


def test_a_later_change_does_not_bring_back_what_the_take_deletes():
    take, _ = recorded(YARD, (1, {}), Edit(without(YARD.document, "box 1")), (1, {}))
    assert values_by_tick(under(set_value(YARD.document, MASS, 40)), take, MASS) == [40, None]


def test_undoing_an_edit_to_what_the_take_added_is_no_later_change(tmp_path):
    empty = without(YARD.document, "box 1")
    added = set_value(empty, "entities", (*empty.entities, YARD.document.scene["box 1"]))
    legs = (1, {}), Edit(added), (1, {}), Edit(set_value(added, MASS, 90)), (1, {})
    save_take(recorded(under(empty), *legs)[0], tmp_path / "a.take")
    assert values_by_tick(under(added), load_take(tmp_path / "a.take"), MASS) == [None, 10, 90]
