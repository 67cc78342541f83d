"""Placed characters that have models of their own."""

import shutil
import sys

import numpy as np
import pytest
from msgspec.structs import replace

import cinder
from cinder.fit import add_move, fit_character, fit_design
from cinder.physics import Sphere
from cinder.project import (
    BoneAttachment,
    Character,
    Entity,
    HitVolume,
    Move,
    load_project,
    relinked,
    save_project,
    set_value,
)
from cinder.sim import Edit, FollowCamera, Overlays, Spawn, build_render_scene
from cinder.takes import Timeline, load_take, replay, save_take
from tests.fit.creatures import beast, person
from tests.fit.rigs import walker
from tests.support.scenes import run, scene

GAITS = {"Walk": (0.8, 1.0)}


def placed(id, x, design, **more):
    return Entity(id=id, position=(x, 0, 0), character=Character(design=design, behaviour="patrol", **more))


def changed(project, path, value):
    return replace(project, document=set_value(project.document, path, value))


def with_entities(project, *entities):
    return changed(project, "entities", (project.document.entities[0], *entities))


@pytest.fixture(scope="module")
def designs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    project = fit_design(scene(), "robot", walker(folder / "robot.glb"))
    return fit_design(project, "dog", beast(folder / "dog.glb", 2, GAITS), corrections={"height": 0.9})


@pytest.fixture
def mixed(designs):
    """The designs are interleaved, so that no model's characters are next to each other."""
    kinds = ("robot", None, "dog", "robot", "dog", None)
    return with_entities(designs, *(placed(f"c{n}", 2 * n + 2, kind) for n, kind in enumerate(kinds)))


@pytest.fixture
def saved(mixed, tmp_path):
    return save_project(mixed, tmp_path / "game")


def drawn(sim):
    return [(each.model.path.stem, np.reshape(each.transform, (-1, 4, 4))[:, 0, 3].round().tolist())
            for each in build_render_scene(sim).models]  # fmt: skip


def outlined(sim, id, alpha=1):
    (model,) = build_render_scene(sim, alpha, Overlays(outlined=(id,))).outlined.models
    return model


def test_the_characters_of_a_design_are_instances_of_one_model(make_sim, mixed):
    sim = make_sim(mixed)
    run(sim, 5)
    assert drawn(sim) == [("mannequin", [0]), ("mannequin", [4, 12]), ("robot", [2, 8]), ("dog", [6, 10])]
    assert (outlined(sim, "c4").model.path.stem, outlined(sim, "c4").transform[:, 0, 3].round()) == (
        "dog",
        10,
    )


@pytest.mark.parametrize(("id", "design"), [("c3", "robot"), ("c4", "dog")])
def test_it_is_posed_and_planted_just_as_it_would_be_as_the_player(make_sim, mixed, id, design):
    settings = mixed.document.settings_of(Character(design=design))
    settings = replace(settings, position=mixed.document.scene[id].position)
    sim, solo = make_sim(mixed), make_sim(changed(with_entities(mixed), "player", settings))
    for _ in range(50):
        sim.step({}, {id: {"move_y": 1}})
        solo.step({"move_y": 1})
    own, wanted = outlined(sim, id, 0.5), build_render_scene(solo, 0.5).models[0]
    assert own.transform[0] == pytest.approx(wanted.transform, abs=1e-3)
    assert own.palette[0] == pytest.approx(wanted.palette, abs=2e-3)
    assert abs(own.palette[0] - own.model.rig.sample().palette).max() > 0.05


def test_a_design_is_fitted_as_the_player_would_be_and_changes_nothing_else(designs):
    document, plain = designs.document, scene().document
    player = fit_character(scene(), document.characters[0].model).document.player
    assert document.settings_of(Character(design="robot")) == player
    assert replace(document, characters=()) == plain


def test_fitting_again_keeps_edits_and_can_place_characters(designs):
    project = changed(designs, "characters.dog.character.jump_height", 2.5)
    document = fit_design(
        project, "dog", corrections={"height": 0.5}, positions=[(1, 0, 0), (2, 0, 0)]
    ).document
    assert [(each.id, each.character.height) for each in document.characters][1] == ("dog", 0.5)
    assert document.characters[1].character.jump_height == 2.5
    assert [(each.id, each.character.design) for each in document.entities[1:]] == [
        ("dog", "dog"),
        ("dog 2", "dog"),
    ]
    with pytest.raises(cinder.BadValueError, match=r'no character design "dgo" to fit again.*"dog"'):
        fit_design(designs, "dgo")


def test_settings_come_from_the_character_then_its_design_then_the_player(designs):
    hop, roll = (Move(id=id, action="jump", height=1) for id in ("hop", "roll"))
    document = set_value(designs.document, "player.moves", (hop,))
    document = set_value(document, "characters.dog.moves", (roll,))
    wanted = [(None, None, (hop,)), ("robot", None, (hop,)), ("dog", None, (roll,)), ("dog", (), ())]
    for design, own, moves in wanted:
        assert document.settings_of(Character(design=design, moves=own)).moves == moves
    tall = replace(document.player.character, height=3)
    settings = document.settings_of(Character(design="dog", controller=tall))
    assert (settings.character, settings.animator) == (tall, document.characters[1].animator)


def test_an_edit_reaches_running_and_spawned_characters_and_a_restore_undoes_it(make_sim, mixed):
    sim = make_sim(mixed)
    sim.submit(Spawn(placed("late", -2, "dog")))
    run(sim, 20)
    snapshot, before, place = sim.snapshot(), drawn(sim), sim.character("c0").position
    document = set_value(mixed.document, "entities.c0.character.design", "dog")
    ball = BoneAttachment(bone="Head", shape=Sphere(0.1))
    document = set_value(document, "characters.dog.attachments", (ball, replace(ball, bone="Hat")))
    sim.submit(Edit(set_value(document, "characters.dog.character.height", 1.1)))
    sim.apply()
    assert drawn(sim)[2:] == [("dog", [2, 6, 10, -2]), ("robot", [8])]
    assert (sim.character("c0").position, sim.character("late").settings.height) == (place, 1.1)
    assert len(outlined(sim, "late").outfit) == 2
    assert sim.outfit_problems[0].startswith('characters["dog"].attachments[1].bone: no bone "Hat"')
    run(sim, 5)
    sim.restore(snapshot)
    assert (drawn(sim), outlined(sim, "late").outfit) == (before, None)


def test_the_design_of_a_spawned_character_cannot_be_removed(make_sim, designs):
    sim = make_sim(designs)
    sim.submit(Spawn(placed("late", -2, "dog")))
    sim.step()
    sim.submit(Edit(replace(designs.document, characters=designs.document.characters[:1])))
    with pytest.raises(cinder.BadValueError, match=r'entities\["late"\].character.design: there is no'):
        sim.step()
    assert drawn(sim)[1:] == [("dog", [-2])]


def test_a_take_rewinds_and_replays_exactly_and_knows_the_models(make_sim, saved, tmp_path):
    sim = make_sim(saved)
    timeline, states = Timeline(sim), {}
    timeline.record()
    for tick in range(80):
        if tick == 40:
            sim.submit(Spawn(placed("late", -2, "robot")))
        timeline.step({"move_y": 1}, {"c2": {"move_x": 1, "jump": tick > 30}})
        states[sim.ticks] = sim.state_hash(), outlined(sim, "c3").palette.tobytes()
    save_take(timeline.take(), tmp_path / "a.take")
    take = load_take(tmp_path / "a.take")
    result = replay(saved, take, ghost=True)
    assert (result.state_hash, result.warnings) == (states[80][0], ())
    assert result.ghost(sim, 80).palette == pytest.approx(build_render_scene(sim).models[0].palette)
    for tick in (70, 35):
        timeline.seek(tick)
        assert (sim.state_hash(), outlined(sim, "c3").palette.tobytes()) == states[tick]
    beast(saved.path_of(saved.document.characters[1].model), 3, GAITS)
    assert "dog.glb" in replay(saved, take).warnings[0]


def test_a_changed_file_is_reloaded_and_an_older_snapshot_keeps_its_own(make_sim, saved):
    sim = make_sim(saved)
    run(sim, 10)
    snapshot, joints = sim.snapshot(), outlined(sim, "c2").palette.shape[1]
    beast(saved.path_of(saved.document.characters[1].model), 3, GAITS)
    sim.reload()
    run(sim, 3)
    assert outlined(sim, "c2").palette.shape[1] > joints
    sim.restore(snapshot)
    run(sim, 3)
    assert outlined(sim, "c2").palette.shape[1] == joints


def test_saving_copies_the_models_and_writes_a_design_as_the_player_is_written(
    make_sim, mixed, saved, caplog
):
    text = saved.file.read_text()
    assert '[[characters]]\nid = "robot"\nmodel = "assets/' in text
    assert text.count("\n[characters.animator]\n") == 2
    assert 'character = { design = "dog", behaviour = "patrol" }' in text
    assert "characters" not in save_project(scene(), saved.folder.with_name("plain")).file.read_text()
    shutil.move(saved.folder, moved := saved.folder.with_name("moved"))
    project = load_project(moved)
    assert project.document == saved.document
    assert drawn(make_sim(project)) == drawn(make_sim(mixed))
    assert relinked(project.document, str.upper).characters[1].model.endswith("DOG.GLB")

    project.file.write_text(text := text.replace('id = "dog"', 'id = "dog"  # good boy'))
    project = save_project(changed(project, "characters.dog.character.jump_height", 2.5))
    lines = zip(text.split("\n"), project.file.read_text().split("\n"), strict=True)
    assert [new for old, new in lines if old != new] == ["jump_height = 2.5"]
    project = changed(project, "characters.robot.moves", (Move(id="hop", action="jump", height=1),))
    project = changed(project, "characters", project.document.characters[::-1])
    assert load_project(save_project(project).folder).document == project.document
    assert "could not be kept" not in caplog.text


def test_errors_name_the_file_the_design_and_its_entities(saved):
    with pytest.raises(cinder.BadValueError, match=r'entities\["c0"\].character.design: .* mean "robot"'):
        changed(saved, "entities.c0.character.design", "robt")
    with pytest.raises(cinder.BadValueError, match='characters: two have the id "dog"'):
        changed(saved, "characters.robot.id", "dog")
    with pytest.raises(cinder.BadValueError, match=r'characters\["dog"\].moves\["hop"\].state: there is no'):
        changed(saved, "characters.dog.moves", (Move(id="hop", action="jump", height=1, state="hop"),))
    with pytest.raises(cinder.BadFileError, match=r'toml: characters\["dog"\].animator.*used by "c2", "c4"'):
        cinder.Simulation(changed(saved, "characters.dog.animator", saved.document.player.animator))
    saved.path_of(saved.document.characters[0].model).unlink()
    with pytest.raises(
        cinder.BadFileError, match=r'robot.glb: .*design "robot", used by "c0", "c3"'
    ) as caught:
        cinder.Simulation(saved)
    assert caught.value.place == ("characters", "robot", "model")


def test_many_designs_each_compile_their_graph_once(make_sim, designs, monkeypatch):
    dog = designs.document.characters[1]
    graphs = [
        set_value(designs.document, "characters.dog.animator.states.0.speed", 1 + n / 8) for n in range(12)
    ]
    many = tuple(
        replace(dog, id=f"d{n}", animator=each.characters[1].animator) for n, each in enumerate(graphs)
    )
    project = changed(designs, "characters", many)
    sim = make_sim(with_entities(project, *(placed(f"c{n}", n + 1, f"d{n % 12}") for n in range(36))))
    assert len({id(group.compiled) for group in sim.animation._groups.values()}) == 13
    assert len({id(each.model) for each in build_render_scene(sim).models}) == 2


def test_python_does_no_more_work_for_ten_times_the_characters(make_sim, designs):
    def calls(count):
        kinds = ("robot", None, "dog")
        sim = make_sim(
            with_entities(designs, *(placed(f"c{n}", n / 2 - 40, kinds[n % 3]) for n in range(count)))
        )
        run(sim, 3)
        build_render_scene(sim)
        events = []
        sys.setprofile(lambda frame, event, argument: events.append(event))
        try:
            run(sim, 5)
            build_render_scene(sim, 0.5)
        finally:
            sys.setprofile(None)
        return len(events)

    assert calls(60) == calls(6)


def test_the_camera_suits_the_size_of_its_target(make_sim, mixed):
    sim = make_sim(mixed)
    camera = FollowCamera(sim)
    camera.target, camera.pitch = "c2", 0
    x, y, z = camera.follow(build_render_scene(sim).position_of("c2"), 60).position
    assert (x, y, z) == pytest.approx((6, 1.25 / 2, 4.2 * 0.5**0.5), abs=0.02)


def states(design):
    return {state.id for layer in design.animator.all_layers for state in layer.states}


def with_presets(project, *names):
    for name in names:
        added = add_move(project, name)
        project = replace(project, document=added.document)
    return project, added.notes


@pytest.mark.parametrize("fitted_first", [True, False])
def test_a_design_gets_states_for_the_players_presets(make_sim, tmp_path, fitted_first):
    def fitted(project):
        project = fit_design(project, "person", person().save(tmp_path / "person.glb"), positions=[(2, 0, 0)])
        return fit_design(project, "dog", beast(tmp_path / "dog.glb", 2, GAITS), positions=[(4, 0, 0)])

    project, notes = with_presets(fitted(scene()) if fitted_first else scene(), "dash", "attack")
    project = project if fitted_first else fitted(project)
    human, dog = project.document.characters
    assert ({"dash", "attack_3", "stagger"} - states(human), human.moves) == (set(), ())
    assert "dash" not in states(dog)
    said = " ".join(notes if fitted_first else dog.fit.notes)
    assert "has no clip" in said
    assert "panel" not in " ".join(dog.fit.notes)
    run(make_sim(save_project(project, tmp_path / "game")), 3)


def test_another_model_for_a_design_mends_its_characters_own_moves_and_the_players_does_not(tmp_path):
    project, _ = with_presets(scene(), "dash")
    project = fit_design(project, "foe", person().save(tmp_path / "person.glb"), positions=[(2, 0, 0)])
    project = changed(project, "entities.foe.character.moves", project.document.player.moves)
    dog = beast(tmp_path / "dog.glb", 2, GAITS)
    foe = project.document.scene["foe"]
    assert fit_character(project, dog).document.scene["foe"] == foe
    refitted = fit_design(project, "foe", dog).document.scene["foe"]
    assert (refitted.position, refitted.character.design) == (foe.position, "foe")
    assert (foe.character.moves[0].state, refitted.character.moves[0].state) == ("dash", None)


def test_a_designs_own_hit_bone_must_be_in_its_model(designs):
    bite = Move(id="bite", action="jump", duration=0.2, hit=HitVolume(bone="Haed"))
    with pytest.raises(cinder.BadFileError, match=r'characters\["dog"\].moves.*no bone "Haed"'):
        cinder.Simulation(changed(designs, "characters.dog.moves", (bite,)))


def test_a_driven_character_plays_its_designs_state_for_the_players_move(make_sim, tmp_path):
    project = fit_design(scene(), "foe", person().save(tmp_path / "person.glb"), positions=[(2, 0, 0)])
    project, _ = with_presets(project, "attack")
    sim, still = make_sim(project), make_sim(project)
    for _ in range(12):
        sim.step({}, {"foe": {"attack": 1}})
        still.step()
    assert [each.id for each in sim.active_moves("foe")] == ["attack"]
    assert abs(outlined(sim, "foe").palette - outlined(still, "foe").palette).max() > 0.2


def test_a_design_keeps_the_clip_edits_that_a_preset_makes_for_it(make_sim, corpus):
    project = fit_design(
        scene(), "knight", corpus / "characters" / "KayKit_Knight.glb", positions=[(2, 0, 0)]
    )
    project, notes = with_presets(project, "attack")
    assert project.document.characters[0].clip_edits
    assert 'design "knight" has the move too. By their names, it plays its own clips' in notes[-1]
    sim = make_sim(project)
    sim.step({}, {"knight": {"attack": 1}})
    assert [each.id for each in sim.active_moves("knight")] == ["attack"]


def test_the_players_hit_on_a_node_is_at_the_chest_of_another_skeleton(designs):
    jab = Move(id="jab", action="jab", duration=0.2, hit=HitVolume(bone=2))
    project = with_entities(changed(designs, "player.moves", (jab,)), placed("robot", 4, "robot"))
    with cinder.Simulation(project) as sim:
        sim.step({}, {"robot": {"jab": 1}})
        size = sim.character("robot").settings
        assert sim.hit_volumes()[0][0] == pytest.approx((4, 0.7 * size.height, -2 * size.radius), abs=0.001)
