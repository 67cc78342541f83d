"""A running simulation follows its files."""

import shutil

import numpy as np
import pytest
from msgspec.structs import replace

import cinder
from cinder.audio import write_wav
from cinder.project import Entity, PlacedModel, load_example, relinked, save_project, set_value
from cinder.sim import build_render_scene


@pytest.fixture
def project(tmp_path):
    playground = cinder.load_project()
    statue = Entity(id="statue", position=(3, 2, 3), model=PlacedModel(path=playground.document.player.model))
    document = set_value(playground.document, "entities", (*playground.document.entities, statue))
    document = set_value(document, "player.animator", load_example("crowd").document.crowd.animator)
    return save_project(replace(playground, document=document), tmp_path / "game")


def swap_in_the_low_mannequin(project):
    built_in = cinder.load_project()
    low = built_in.path_of(built_in.document.player.model).with_name("mannequin_low.glb")
    shutil.copyfile(low, project.path_of(project.document.player.model))


def vertices(sim):
    return [sum(len(part.positions) for part in each.model.parts) for each in build_render_scene(sim).models]


def run(sim, ticks=30):
    for _ in range(ticks):
        sim.step({"move_y": 1.0})


def test_a_changed_model_is_swapped_in_place_and_an_older_snapshot_keeps_its_own(make_sim, project):
    sim = make_sim(project)
    run(sim)
    before, snapshot, place, state = vertices(sim), sim.snapshot(), sim.player.position, sim.state_hash()
    sim.reload()
    assert (vertices(sim), sim.state_hash()) == (before, state)
    swap_in_the_low_mannequin(project)
    sim.reload()
    assert len(before) == 2
    assert all(new < old / 2 for new, old in zip(vertices(sim), before, strict=True))
    assert (sim.player.position, sim.ticks) == (place, 30)
    run(sim)
    sim.restore(snapshot)
    assert (vertices(sim), sim.state_hash()) == (before, state)
    run(sim)


def test_a_reload_that_fails_changes_nothing(make_sim, project):
    sim = make_sim(project)
    run(sim)
    state = sim.state_hash()
    project.path_of(project.document.player.model).write_bytes(b"glTF")
    with pytest.raises(cinder.BadFileError, match=r"mannequin\.glb"):
        sim.reload()
    assert sim.state_hash() == state
    run(sim)


def test_it_runs_on_from_another_folder(make_sim, project, tmp_path):
    sim = make_sim(project)
    run(sim)
    copy, place = save_project(project, tmp_path / "copy"), sim.player.position
    shutil.rmtree(project.folder)
    sim.reload(copy)
    assert (sim.project, sim.player.position) == (copy, place)


def test_relinking_reaches_every_path(project):
    old = project.document
    new = relinked(old, lambda path: f"moved/{path}")
    assert "moved/" not in str(old)
    assert str(new).count("'moved/assets/") == str(old).count("'assets/") > 30
    assert relinked(old, str) is old


def test_a_changed_sound_is_decoded_again(audio, tmp_path):
    file = tmp_path / "hit.wav"
    write_wav(file, np.zeros((100, 2)), 48000)
    assert audio.load(file) is audio.load(file)
    write_wav(file, np.zeros((250, 2)), 48000)
    assert len(audio.load(file).samples()) == 250
