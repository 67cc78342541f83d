"""Rules whose code changes while a simulation runs."""

import random

import pytest
from msgspec.structs import replace

import cinder
from cinder.input import Control
from cinder.project import set_value
from cinder.sim import Edit, Rules
from cinder.takes import Timeline, replay

PUSH = """
from msgspec import Struct
class Settings(Struct):
    {name}: float = 1.0
class State(Struct):
    total: {kind} = {kind}()
def before_move(game, settings, state):
    game.player.add_velocity((settings.{name} * game.random.random() * {gain}, 0, 0))
    state.total += {kind}(1)
def figures(state):
    state.total *= 2
    return {{}}
"""


def written(file, text, **options):
    file.parent.mkdir(exist_ok=True)
    file.write_text(text)
    return Rules(file, **options)


def test_every_seek_is_exact_across_versions_with_other_settings_and_states(tmp_path):
    forms = [("a", "int", 1), ("a", "int", 2), ("b", "str", 3)]
    texts = [PUSH.format(name=name, kind=kind, gain=gain) for name, kind, gain in forms]
    versions = [None, *(written(tmp_path / "rules.py", text, strict=False) for text in texts)]
    dice = random.Random(1)
    with cinder.Simulation(workers=0) as sim:
        timeline, hashes = Timeline(sim), {0: sim.state_hash()}
        for _ in range(60):
            sim.use_rules(dice.choice(versions))
            if dice.random() < 0.5:
                sim.submit(Edit(set_value(sim.project.document, ("rules", dice.choice("ab")), dice.random())))
                sim.apply()
            sim.use_rules(dice.choice(versions))
            for _ in range(dice.randint(1, 8)):
                timeline.step()
                hashes[sim.ticks] = sim.state_hash()
                sim.rules_figures()  # which must not be able to change the state
            here = sim.ticks
            for tick in (dice.randint(0, here), here - dice.randint(0, 1)):
                timeline.seek(tick)
                assert sim.state_hash() == hashes[tick]


def test_strict_rules_that_refuse_the_document_are_not_taken_up(tmp_path):
    project = cinder.load_project()
    rules = written(tmp_path / "rules.py", PUSH.format(name="a", kind="int", gain=1))
    with cinder.Simulation(replace(project, document=set_value(project.document, "rules.b", 2))) as sim:
        with pytest.raises(cinder.BadValueError, match='no setting "b"'):
            sim.use_rules(rules)
        sim.step()
        assert sim.rules_state is None


def test_one_folder_is_never_handed_the_files_of_another(tmp_path):
    text = "import tuning, msgspec\nclass Settings(msgspec.Struct):\n    gain: int = tuning.GAIN"
    for gain in (1, 2):
        (folder := tmp_path / str(gain)).mkdir()
        (folder / "tuning.py").write_text(f"GAIN = {gain}")
        rules = written(folder / "rules.py", text)
        assert (rules.settings({})[0].gain, rules.files) == (
            gain,
            (folder / "rules.py", folder / "tuning.py"),
        )


def test_a_take_with_edits_plays_under_rules_that_read_a_newer_action(tmp_path):
    with cinder.Simulation(workers=0) as sim:
        timeline = Timeline(sim)
        timeline.record()
        sim.submit(Edit(set_value(sim.project.document, "player.character.jump_height", 2)))
        timeline.step()
        take, project = timeline.take(), sim.project
    bindings = project.document.bindings.with_control(Control("jetpack", "action"))
    project = replace(project, document=replace(project.document, bindings=bindings))
    rules = written(tmp_path / "rules.py", 'def before_move(game, settings, state): game.actions["jetpack"]')
    assert replay(project, take, rules=rules).ticks == 1
