"""The place of an error chooses its stand-in and its panel."""

import pytest
from msgspec.structs import replace

import cinder
from cinder.anim import AnimatorGraph, ClipEdit, Leaf, State
from cinder.project import BorrowedClips, Character, CrowdSettings, Entity, PlacedModel, set_value
from cinder.sim import Edit
from cinder_panels.state.stand_in import StandIns
from tests.support.scenes import scene

PROJECT = scene()
MODEL = PROJECT.document.player.model
JUMP = "player.character.jump_height"
# Its state has the name by which an error of a leg begins, so only the place can tell them apart.
BAD_GRAPH = AnimatorGraph(states=(State("x: the left leg: ", Leaf(clip="Lost")),))
BAD_EDITS = (ClipEdit(name="Stroll", source="Lost"),)
FAULTS = {
    "graph": ("player.animator", BAD_GRAPH, "Graph"),
    "leg": ("player.animator.planting.left.knee", "Lost", "Fit"),
    "borrowed clip": ("player.borrowed", BorrowedClips(MODEL, ("Lost",)), "Fit"),
    "clip edit": ("player.clip_edits", BAD_EDITS, "Clip tools"),
    "crowd": ("crowd", CrowdSettings(model=MODEL, count=2, animator=BAD_GRAPH), "Inspector"),
    "character": ("entities", (Entity(id="guard", character=Character(animator=BAD_GRAPH)),), "Inspector"),
}


def project_with(*faults):
    document = PROJECT.document
    for path, value, *_ in faults:
        document = set_value(document, path, value)
    return replace(PROJECT, document=document)


@pytest.fixture
def start():
    """Returns the stand-ins, the simulation, and how many attempts it took to open it."""
    sims = []

    def start(project):
        stand_ins, attempts = StandIns(), []
        sims.append(stand_ins.start(project, lambda each: attempts.append(each) or cinder.Simulation(each)))
        return stand_ins, sims[-1], len(attempts)

    yield start
    for sim in sims:
        assert sim.close().clean


def play(stand_ins, sim, project):
    sim.submit(Edit(stand_ins.playable(project, sim)))
    sim.step()


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_fault_has_a_stand_in_until_it_is_mended_and_again_after_an_undo(start, fault):
    project, panel = project_with(fault), fault[2]
    stand_ins, sim, attempts = start(project)
    assert (attempts, stand_ins.panel, stand_ins.unreadable) == (2, panel, {})
    assert '"Lost"' in stand_ins.mistake

    play(stand_ins, sim, project_with(fault, (JUMP, 2.0)))
    assert (sim.player.settings.jump_height, stand_ins.panel) == (2, panel)
    play(stand_ins, sim, PROJECT)
    assert (stand_ins.mistake, sim.project.document) == (None, PROJECT.document)
    play(stand_ins, sim, project)
    assert stand_ins.panel == panel


def test_a_fault_of_the_crowd_or_a_character_leaves_the_player_alone(start):
    _, sim, attempts = start(project_with(FAULTS["crowd"], FAULTS["character"]))
    assert (attempts, sim.project.document.player) == (3, PROJECT.document.player)


def test_mending_one_fault_shows_the_next(start):
    stand_ins, sim, _ = start(project_with(FAULTS["clip edit"], FAULTS["crowd"]))
    assert stand_ins.panel == "Inspector"
    play(stand_ins, sim, project_with(FAULTS["clip edit"]))
    assert (stand_ins.panel, sim.project.document.crowd) == ("Clip tools", None)


def test_any_number_of_lost_models_costs_one_more_attempt(start):
    statues = tuple(Entity(id=f"statue {n}", model=PlacedModel(path=f"lost {n}.glb")) for n in range(5))
    stand_ins, _, attempts = start(project_with(("entities", statues)))
    assert (attempts, len(stand_ins.unreadable), stand_ins.mistake) == (2, 5, None)


@pytest.mark.parametrize("place", [(), ("physics",), ("entities", "crate"), ("player", "animator")])
def test_an_error_that_no_stand_in_cures_is_raised(place):
    def attempt(_):
        raise cinder.BadValueError("no cure.", place=place)

    with pytest.raises(cinder.BadValueError, match="no cure"):
        StandIns().start(PROJECT, attempt)
