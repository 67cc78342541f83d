"""Adding preset moves to projects: the document that results, and `cinder add`."""

import random
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

import cinder
from cinder.anim import State, Transition, check_graph
from cinder.fit import add_move, move_presets
from cinder.input import Binding, Control, Device
from cinder.project import Move, example_names, load_example, save_project
from cinder_app.cli import main
from tests.fit.rigs import MANNEQUIN, playground, variant
from tests.gltf.building import turn
from tests.support.presets import with_player, with_presets

FROZEN = Path(__file__).parents[1] / "frozen"
EVERY_MOVE = {*move_presets(), "wall_slide", "attack_2", "attack_3", "stagger"}


def cli(capsys, *words):
    code = main([*map(str, words)])
    return code, *capsys.readouterr()


def assert_plays_every_move(project):
    player = project.document.player
    assert {move.id for move in player.moves if move.state and move.state == move.id} == EVERY_MOVE
    assert not [each for each in check_graph(player.animator, project.load_player().rig) if each.is_error]
    assert all(move.action in project.document.bindings for move in player.moves if move.action)
    assert all(project.path_of(each).is_file() for each in project.document.sound_paths())


@pytest.mark.parametrize("name", move_presets())
def test_each_preset_comes_with_a_key_a_button_a_clip_and_a_sound(name):
    project = with_presets(playground(), name)
    document, move = project.document, project.document.player.moves[0]
    assert move.id == name
    assert {each.device for each in document.bindings[move.action].bindings} == {
        Device.KEY,
        Device.PAD_BUTTON,
    }
    state = next(
        s for layer in document.player.animator.all_layers for s in layer.states if s.id == move.state
    )
    assert state.tree.clip in [clip.name for clip in project.load_player().rig.clips]
    assert len(next(each for each in document.audio.materials if each.id == move.sound).variants) == 2


def test_the_order_makes_no_difference():
    def parts(seed):
        document = with_presets(playground(), *random.Random(seed).sample(list(move_presets()), 8)).document
        player = document.player
        states = {state for layer in player.animator.all_layers for state in layer.states}
        return (
            set(player.moves),
            states,
            player.borrowed,
            *map(set, (document.bindings.controls, document.audio.materials)),
        )

    assert parts(1) == parts(2) == parts(3)


@pytest.mark.parametrize("name", [name for name in example_names() if name != "moves"])
def test_every_example_takes_every_preset(name):
    assert_plays_every_move(with_presets(load_example(name)))


def test_projects_of_the_first_release_take_every_preset(tmp_path):
    project = with_presets(cinder.load_project(FROZEN / "project-1"))
    assert_plays_every_move(project)
    assert [each.code for each in project.document.bindings["jump"].bindings] == ["J"]
    assert [each.code for each in project.document.bindings["crouch"].bindings] == ["C", "East"]
    shutil.copytree(FROZEN / "project-1-fitted", tmp_path / "game")
    variant(MANNEQUIN, tmp_path / "game" / "hero.glb", scale=[0.01] * 3, rotation=turn((0, 1, 0), 180))
    project = save_project(with_presets(cinder.load_project(tmp_path / "game")))
    assert_plays_every_move(project)


def test_nothing_is_written_until_it_is_saved_and_then_the_project_is_whole(game, tmp_path):
    before = sorted(game.folder.rglob("*"))
    project = with_presets(game)
    assert sorted(game.folder.rglob("*")) == before
    save_project(project)
    moved = cinder.load_project(game.folder.rename(tmp_path / "moved"))
    assert all(file.is_relative_to(moved.folder) and file.is_file() for file in moved.files())
    assert [file.name for file in sorted(moved.folder.rglob("*.glb"))] == [
        "mannequin.glb",
        "mannequin_moves.glb",
    ]
    assert_plays_every_move(moved)


def test_a_key_that_is_taken_is_passed_over_and_one_that_must_be_shared_is_named():
    def bound(*keys):
        mine = Control("mine", "action", tuple(Binding(Device.KEY, key) for key in keys))
        bindings = playground().document.bindings.with_control(mine)
        added = add_move(
            replace(playground(), document=replace(playground().document, bindings=bindings)), "dash"
        )
        assert added.document.bindings.controls[:-1] == bindings.controls
        return added.document.bindings["dash"].bindings[0].code, [n for n in added.notes if "shared" in n]

    assert bound("K") == ("Q", [])
    assert bound("Q") == ("H", [])
    assert bound("Q", "H", "Y") == (
        "Q",
        ['The key Q is shared with "mine". Rebind either in the Input panel.'],
    )


def test_an_action_that_is_already_bound_keeps_its_keys():
    bindings = playground().document.bindings.with_control(
        Control("dash", "action", (Binding(Device.KEY, "K"),))
    )
    added = add_move(
        replace(playground(), document=replace(playground().document, bindings=bindings)), "dash"
    )
    assert added.document.bindings == bindings
    assert added.notes[0] == "Press dash (K) to dash."


def test_a_preset_that_was_removed_can_be_added_again():
    first = with_presets(playground(), "attack")
    added = add_move(with_player(first, moves=first.document.player.moves[-1:]), "attack")
    assert set(added.document.player.moves) == set(first.document.player.moves)
    assert added.document.player.animator == first.document.player.animator
    assert added.document.audio == first.document.audio


@pytest.mark.parametrize("name", move_presets())
def test_any_preset_can_be_removed_without_breaking_the_others(name, tmp_path):
    project, own = with_presets(playground()), with_presets(playground(), name).document.player.moves
    others = tuple(move for move in project.document.player.moves if move not in own)
    assert len(save_project(with_player(project, moves=others), tmp_path).document.player.moves) == 12 - len(
        own
    )


def test_what_is_in_the_way_is_named():
    graph = playground().document.player.animator
    used = replace(
        graph,
        states=(*graph.states, State("dash", graph.states[0].tree)),
        transitions=(*graph.transitions, Transition(source="dash", target="move")),
    )
    axis = playground().document.bindings.with_control(Control("glide", "axis"))
    for project, name, words in (
        (playground(), "dsh", 'no preset "dsh". Did you mean "dash"'),
        (playground(), "fly", "The presets are double_jump, dash,"),
        (with_presets(playground(), "dash"), "dash", 'already has a move "dash"'),
        (with_player(playground(), moves=(Move(id="stagger"),)), "attack", 'comes with a move "stagger"'),
        (with_player(playground(), animator=used), "dash", 'needs a state "dash".*Rename that state'),
        (replace(playground(), document=replace(playground().document, bindings=axis)), "glide", "an axis"),
        ("my-game", "dash", "load_project"),
    ):
        with pytest.raises(cinder.BadValueError, match=words):
            add_move(project, name)


def test_the_command_only_adds_lines_and_moves_can_be_appended_by_hand(game, capsys):
    files = (game.file, game.folder / "bindings.txt")
    for file in files:
        file.write_text(file.read_text().replace("\n", "\n# A note of mine.\n", 1) + "# The end.\n")
    before = [file.read_text().splitlines() for file in files]
    code, out, _ = cli(capsys, "add", game.folder, "glide")
    assert (code, out.splitlines()[1]) == (0, "Hold glide (Z or pad LB) while falling to glide.")
    game.file.write_text(game.file.read_text() + '\n[[player.moves]]  # mine\nid = "hop"\nheight = 0.5\n')
    assert cli(capsys, "add", game.folder, "dash")[0] == 0
    for file, old in zip(files, before, strict=True):
        lines = iter(file.read_text().splitlines())
        assert all(line in lines for line in old)
    assert game.file.read_text().count("[[player.moves]]") == 3
    assert "[[player.moves]]  # mine" in game.file.read_text()
    assert [move.id for move in cinder.load_project(game.folder).document.player.moves] == [
        "glide",
        "hop",
        "dash",
    ]


def test_even_the_plainest_move_is_written_as_a_table(game):
    save_project(with_player(game, moves=(Move(id="hop", height=0.5),)))
    assert '[[player.moves]]\nid = "hop"\nheight = 0.5\n' in game.file.read_text()


def test_a_refused_command_changes_nothing(game, capsys):
    cli(capsys, "add", game.folder, "dash")
    before = {file: file.read_bytes() for file in game.folder.rglob("*") if file.is_file()}
    code, out, error = cli(capsys, "add", game.folder, "dash")
    assert (code, out) == (2, "")
    assert error.startswith(f'error: {game.folder}: the player already has a move "dash".')
    assert {file: file.read_bytes() for file in game.folder.rglob("*") if file.is_file()} == before
