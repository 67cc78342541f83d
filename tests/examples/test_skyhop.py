"""The sample game, played."""

import importlib
import sys
from pathlib import Path

import pytest

import cinder
from cinder.anim import Blend1D
from cinder.audio import Mixer
from cinder.input import InputMap
from cinder.platform import Window
from cinder.render import Renderer
from cinder.takes import Playback, Timeline, load_take

GAME = Path(__file__).parents[2] / "examples" / "skyhop"


@pytest.fixture
def play(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(GAME)
    game = importlib.import_module("game")

    def run(take=None, *, drawn=False):
        with Window("Skyhop", (128, 72), offscreen=True) as window, monkeypatch.context() as patch:
            if not drawn:  # without a GPU, that is nearly all of the time
                patch.setattr(Renderer, "render", lambda *_: 0)
            return game.play(window, tmp_path, take)

    yield run
    for file in GAME.glob("[!_]*.py"):
        sys.modules.pop(file.stem, None)


def taps(*keys):
    return [frame for key in keys for frame in (key, "")]


def test_the_recorded_take_wins_it(play):
    rules = play(load_take(GAME / "project" / "takes" / "win.take"))
    assert (rules.won, len(rules.taken), rules.falls) == (True, 5, 0)


def test_its_character_walks_on_a_1d_tree():
    tree = cinder.load_project(GAME / "project").document.player.animator.states[0].tree
    assert isinstance(tree, Blend1D)
    assert tree.parameter == "speed"


def test_a_fall_is_counted_and_starting_again_forgets_it(play, at_the_keyboard):
    falling = ["S"] * 80 + [""] * 80
    at_the_keyboard(falling)
    assert play().falls == 1
    at_the_keyboard(falling + taps("Escape", "Up", "Up", "Enter"))
    rules = play()
    assert (rules.falls, rules.seconds) == (0, pytest.approx(0, abs=0.1))


def test_a_key_is_rebound_by_listening_and_kept(play, at_the_keyboard, tmp_path):
    at_the_keyboard(taps("Escape", "Down", "Enter", "Space"))
    play(drawn=True)
    saved = InputMap.load(tmp_path / "bindings.txt")
    assert [each.code for each in saved["move_y"].bindings] == ["W", "Space", "LeftY"]
    assert [each.code for each in saved["jump"].bindings] == ["S", "South"]
    at_the_keyboard(["Space"] * 80 + [""] * 80)
    assert play().falls == 1


def test_the_volumes_reach_the_buses(play, at_the_keyboard, monkeypatch):
    levels, close = [], Mixer.close
    monkeypatch.setattr(Mixer, "close", lambda mixer: (levels.append(mixer["music"].volume_db), close(mixer)))
    at_the_keyboard(taps("Escape", *["Down"] * 6, *["Left"] * 5))
    play()
    at_the_keyboard(taps("Escape", "Up", "Enter", "W", "W", "W"))  # Quit
    play()
    assert levels == pytest.approx([-12 - 6.02] * 2, abs=0.01)


@pytest.mark.parametrize("name", ["bindings.txt", "volumes.json"])
def test_damaged_options_do_not_stop_it(play, at_the_keyboard, tmp_path, name):
    (tmp_path / name).write_bytes(b"\xff{")
    at_the_keyboard(["S"] * 80 + [""] * 80)
    assert play().falls == 1


def test_every_seek_through_its_take_and_a_fall_is_exact():
    project = cinder.load_project(GAME / "project")
    playback = Playback(project, load_take(GAME / "project" / "takes" / "win.take"))
    with cinder.Simulation(project, workers=0, rules=GAME / "rules.py") as sim:
        playback.begin(sim)
        timeline, hashes = Timeline(sim), [sim.state_hash()]
        for tick in range(playback.take.ticks + 300):
            timeline.play(playback) if tick < playback.take.ticks else timeline.step(
                {"move_x": tick % 600 < 580}
            )
            hashes.append(sim.state_hash())
        assert (sim.rules_state.won, sim.rules_state.falls > 0, playback.warnings) == (True, True, [])
        for tick in range(timeline.last, 0, -29):
            timeline.seek(tick)
            assert sim.state_hash() == hashes[tick], tick
