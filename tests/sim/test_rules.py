"""A user's rules: what they can do, and that they are rewound, replayed and tuned like everything else."""

import json
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

import cinder
from cinder.input import Control, InputMap
from cinder.physics import BodySettings, Box, Motion
from cinder.project import Character, Entity, Limit, merge_documents, save_project, set_value
from cinder.sim import Edit, Impulse, Launch, Reset, RulesError, Teleport
from cinder.takes import Sweep, Timeline, changes_between, load_take, replay, save_take
from cinder_app.cli import main
from tests.support.scenes import crate, run, scene

JETPACK = """
from __future__ import annotations
from msgspec import Struct

class Settings(Struct, frozen=True):
    thrust: float = 30.0

class State(Struct):
    fuel: float = 1.0
    top: float = 0.0

def before_move(game, settings, state):
    if game.actions["jetpack"] and state.fuel > 0:
        game.player.add_velocity((0, settings.thrust * game.dt, 0))
        state.fuel -= game.dt

def after_physics(game, settings, state):
    state.top = max(state.top, game.player.position[1])

def figures(state):
    return {"fuel_left": state.fuel, "top": state.top}
"""
GRAVITY = 2 * 1.2 / 0.42**2
SENSOR = BodySettings(motion=Motion.STATIC, sensor=True)


def yard(*entities, **settings):
    project = scene(crate("a", (3, 0.25, 0)), *entities, limits=(), **settings)
    bound = InputMap((*project.document.bindings.controls, Control("jetpack", "action")))
    return replace(project, document=set_value(project.document, "bindings", bound))


@pytest.fixture
def write(tmp_path):
    def write(code):
        (tmp_path / "rules.py").write_text(textwrap.dedent(code), encoding="utf-8")
        return tmp_path / "rules.py"

    return write


@pytest.fixture
def start(write):
    sims = []

    def start(code, project=None, **more):
        sims.append(cinder.Simulation(project or yard(), workers=0, rules=write(code), **more))
        return sims[-1]

    yield start
    assert all(sim.close().clean for sim in sims)


def hook(name, *lines):
    """Rules with one hook, and a list `state.log`."""
    head = "import msgspec\nfrom tests.support.scenes import crate\n"
    head += "class State(msgspec.Struct):\n    log: list = []\n"
    return f"{head}def {name}(game, settings, state):\n    " + "\n    ".join(lines)


def flown(sim):
    timeline = Timeline(sim)
    timeline.record()
    for tick in range(100):
        timeline.step({"jetpack": tick < 30})
    return timeline


def height_of_flight(thrust, seconds=0.5):
    speed = (thrust - GRAVITY) * seconds
    return speed * seconds / 2 + speed**2 / (2 * GRAVITY)


def test_a_jetpack_flies_by_its_settings_and_its_figures_join_the_metrics(start, write):
    take = flown(start(JETPACK)).take()
    for values, thrust in (({}, 30), ({"rules.thrust": 24}, 24)):
        result = replay(yard(), take, values, rules=write(JETPACK), check_rules=True)
        assert (result.metrics.fuel_left, result.warnings) == (pytest.approx(0.5), ())
        assert result.metrics.top == pytest.approx(height_of_flight(thrust), abs=0.15)
    with ThreadPoolExecutor(1) as pool:
        swept = Sweep(pool, yard(), take, "rules.thrust", [24], rules=write(JETPACK)).results()
    assert swept == {24: result.metrics}


def test_a_take_holds_only_the_hash_and_says_when_it_lacks_its_rules(start, write, tmp_path):
    save_take(flown(start(JETPACK)).take(), tmp_path / "a.take")
    take = load_take(tmp_path / "a.take")
    assert b"add_velocity" not in (tmp_path / "a.take").read_bytes()
    (warning,) = replay(yard(), take).warnings
    assert "recorded with rules, but none are running" in warning
    other = replay(yard(), take, rules=write(JETPACK.replace("30.0", "20.0")))
    assert (other.warnings, "The rules are not those" in other.off_path.message) == ((), True)


def test_all_that_rules_do_is_rewound_and_replayed_exactly(start, write):
    code = hook(
        "after_physics",
        "n = len(state.log)",
        "if game.random.random() < 0.1:",
        "    state.log.append((game.random.randint(1, 6), game.random.choice('abc'), game.random.gauss()))",
        "    game.spawn(crate(f'c{n}', (game.random.uniform(-1, 1), 3, -2)), (0, 1, 0))",
        "    game.play_sound('step_wood', game.player.position)",
        "    game.body('a').apply_impulse((0, 20, 0))",
        "    if n > 2: game.despawn(f'c{n - 3}')",
        "if game.pressed('jetpack'): game.player.launch((1, 5, 0))",
        "if game.released('jetpack'): game.character('guard').teleport((-3, 2, n))",
    )
    project = yard(Entity(id="guard", position=(-3, 0, 0), character=Character()))
    sim = start(code, project)
    timeline, seen = Timeline(sim), {}
    timeline.record()
    for tick in range(150):
        timeline.step({"jetpack": tick % 50 > 40})
        seen[sim.ticks] = sim.state_hash(), repr(sim.rules_state), sim.entities()
    assert (len(sim.rules_state.log) > 8, len(sim.entities()) <= 7, timeline.warnings) == (True, True, ())
    assert sum(cue.emitter == "the rules" for each in timeline.moments(0, 150) for cue in each.cues) > 8
    take = timeline.take()
    for tick in range(150, 0, -7):
        timeline.seek(tick)
        assert (sim.state_hash(), repr(sim.rules_state), sim.entities()) == seen[tick]
    result = replay(project, take, rules=write(code), workers=2, check_rules=True)
    assert (result.state_hash, result.warnings, take.describe()["commands"]) == (seen[150][0], (), 0)
    assert replay(project, take, {"seed": 5}, rules=write(code)).state_hash != result.state_hash


@pytest.mark.parametrize("name", ["before_move", "after_physics"])
def test_each_hook_sees_each_trigger_and_press_once(start, name):
    zone = Entity(id="zone", position=(0, 1, -2), shape=Box((1, 1, 0.2)), body=SENSOR)
    lines = (
        "state.log += [[t.sensor, t.visitor, t.entered] for t in game.triggers]",
        "state.log += [word for word in ('pressed', 'released') if getattr(game, word)('move_y')]",
    )
    sim = start(hook(name, *lines), yard(zone))
    run(sim, 70, move_y=1)
    run(sim, 3)
    assert sim.rules_state.log == ["pressed", ["zone", None, True], ["zone", None, False], "released"]


def test_rules_steer_cast_rays_and_hear_contacts(start):
    sim = start(
        hook(
            "before_move",
            "game.player.move((0, 0, 2), exact=True)",
            "state.log = [(hit := game.cast_ray((3, 5, 0), (0, -1, 0))).entity, hit.distance]",
        )
    )
    run(sim, 60, move_y=1)
    assert (sim.player.position[2], sim.rules_state.log) == (
        pytest.approx(2, abs=0.01),
        ["a", pytest.approx(4.5, abs=0.03)],
    )
    sim = start(
        hook(
            "after_physics",
            "state.log += [[sorted([c.a, c.b]), c.speed] for c in game.contacts if c.speed > 1]",
        ),
        yard(crate("b", (6, 2.25, 0))),
    )
    run(sim, 60)
    assert sim.rules_state.log == [[["b", "floor"], pytest.approx((2 * 9.81 * 2) ** 0.5, rel=0.05)]]


def test_a_reset_starts_the_state_afresh_whoever_asks(start):
    sim = start(hook("before_move", "state.log.append(game.time)", "if game.pressed('jump'): game.reset()"))
    run(sim, 5)
    run(sim, 3, jump=1)
    assert sim.rules_state.log == [0, 1 / 60]
    sim.submit(Reset())
    sim.step()
    assert sim.rules_state.log == [0]


@pytest.mark.parametrize(
    ("name", "line", "said"),
    [
        ("before_move", "1 / 0", r"line 7: in before_move: ZeroDivisionError"),
        ("after_physics", "raise SystemExit", r"line 7: in after_physics: SystemExit"),
        ("before_move", "game.actions['jetpak']", 'line 7: .*no action "jetpak". Did you mean "jetpack"'),
        ("before_move", "game.player.launch((1, 2))", "line 7: .*velocity"),
        ("before_move", "game.character('a')", 'line 7: .*no character "a"'),
        ("before_move", "game.despawn('b')", 'line 7: .*no entity "b"'),
        ("before_move", "game.play_sound('boot')", 'line 7: .*no material "boot" with sounds'),
        ("before_move", "game.contacts", "line 7: .*read them in after_physics"),
        ("after_physics", "game.player.move((1, 0, 0))", "line 7: .*call move in before_move"),
        ("after_physics", "state.log = 3", r"State no longer fits its types.*state\.log"),
        ("after_physics", "state.log = [game]", "State cannot be saved"),
    ],
)
def test_a_failure_names_the_users_line_and_leaves_the_simulation_whole(start, name, line, said):
    sim = start(hook(name, "if game.actions['jump']:", f"    {line}"))
    timeline = Timeline(sim)
    with pytest.raises(RulesError, match=rf"rules\.py(, |: ){said}") as caught:
        timeline.step({"jump": True})
    assert (caught.value.file.name, sim.ticks, timeline.last, sim.rules_state.log) == ("rules.py", 1, 1, [])
    timeline.step()
    expected = sim.state_hash()
    for tick in (0, 2):
        timeline.seek(tick)
    assert sim.state_hash() == expected


def test_a_spawn_that_fails_is_the_rules_fault(start):
    sim = start(hook("before_move", "if game.time == 0: game.spawn(crate('a', (0, 3, 0)))"))
    sim.step()
    with pytest.raises(RulesError, match='its spawn failed: the scene has an entity "a" already'):
        sim.step()
    assert (sim.step().commands, sim.ticks) == ((), 3)


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("x = (", r"line 1: SyntaxError"),
        ("\nimport nothing_of_that_name", r"line 2: ModuleNotFoundError"),
        ("def befor_move(game, settings, state): pass", "no rules in it"),
        ("def before_move(game): pass", r"`def before_move\(game, settings, state\):`"),
        ("class State: pass", "State must be a msgspec Struct"),
        ("import msgspec\nclass Settings(msgspec.Struct):\n  x: int", "Settings.x has no default"),
        ("import msgspec\nclass State(msgspec.Struct, frozen=True):\n  x: int = 0", "State is frozen"),
        ("import msgspec\nclass State(msgspec.Struct):\n  x: int = None", "State no longer fits"),
    ],
)
def test_a_file_that_is_not_rules_says_why(start, code, said):
    with pytest.raises(RulesError, match=said):
        start(code)


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (("global seen", "seen += 1", "if seen == 8: state.log.append(1)"), 'the variables "seen"'),
        (("import random", "state.log = [random.random()]"), "`random`"),
    ],
)
def test_state_that_is_kept_elsewhere_is_caught(start, lines, said):
    sim = start(hook("before_move", *lines) + "\nseen = 0", check_rules=True)
    with pytest.raises(RulesError, match=f"outside State.*{said}"):
        run(sim, 10)


def test_reloading_keeps_what_fits_of_the_state_and_a_broken_file_changes_nothing(start, write):
    sim = start(JETPACK)
    sim.submit(Edit(set_value(sim.project.document, "rules.thrust", 20)))
    run(sim, 30, jetpack=1)
    before = sim.state_hash()
    for broken in ("x = (", JETPACK.replace("thrust", "push")):
        with pytest.raises(cinder.CinderError):
            sim.reload(rules=write(broken))
        assert (sim.state_hash(), sim.rules_settings.thrust) == (before, 20)
    sim.reload(
        rules=write(
            JETPACK.replace("-= game.dt", "= 7").replace("top: float", "new: int = 3\n    top: float")
        )
    )
    assert (sim.rules_state.fuel, sim.rules_state.new) == (pytest.approx(0.5), 3)
    sim.step({"jetpack": 1})
    assert (sim.rules_state.fuel, sim.rules_settings.thrust) == (7, 20)


def test_altering_the_state_from_outside_is_noticed_by_a_recording(start):
    sim = start(JETPACK)
    timeline = flown(sim)
    sim.rules_state.fuel = 1.0
    timeline.step()
    assert "rules_state" in timeline.warnings[0]


def test_the_values_are_saved_diffed_and_merged_one_by_one(tmp_path):
    base = yard().document
    ours, theirs = set_value(base, "rules.a", (1, 2.5)), set_value(base, "rules.b", "text")
    merged, clashes = merge_documents(base, ours, theirs)
    assert (merged.rules, clashes, hash(merged) == hash(replace(merged))) == (
        {"a": (1, 2.5), "b": "text"},
        (),
        True,
    )
    assert [each.path for each in changes_between(ours, merged)] == [("rules", "b")]
    saved = save_project(replace(yard(), document=merged), tmp_path)
    assert cinder.load_project(tmp_path).document == saved.document
    assert "[rules]" not in save_project(yard(), tmp_path / "plain").file.read_text(encoding="utf-8")
    for path, value in (("rules.a", float("nan")), ("rules.a b", 1), ("rules.a", None)):
        with pytest.raises(cinder.BadValueError, match="rules"):
            set_value(base, path, value)


def test_the_commands_run_code_only_when_asked_and_limits_name_its_figures(start, write, tmp_path, capsys):
    def cinder_says(*words):
        code = main(list(map(str, words)))
        return code, "".join(capsys.readouterr())

    limit = Limit(take="fly", figure="top", min=3)
    project = save_project(replace(yard(), document=replace(yard().document, limits=(limit,))), tmp_path)
    save_take(flown(start(JETPACK, project)).take(), tmp_path / "takes" / "fly.take")
    rules = write(f"{JETPACK}\nopen({str(tmp_path / 'ran')!r}, 'w').close()")
    code, text = cinder_says("check", tmp_path)
    assert (code, "--rules" in text, (tmp_path / "ran").exists()) == (2, True, False)
    assert cinder_says("check", tmp_path, "--rules", rules, "--strict")[0] == 0
    code, text = cinder_says(
        "replay", tmp_path, "fly", "--rules", rules, "--set", "rules.thrust=20", "--json"
    )
    assert json.loads(text)["metrics"]["top"] == pytest.approx(height_of_flight(20), abs=0.15)
    code, text = cinder_says("replay", tmp_path, "fly", "--rules", rules, "--set", "rules.thrsut=20")
    assert (code, 'Did you mean "thrust"' in text) == (2, True)
    assert "fuel_left" in cinder_says("replay", tmp_path, "fly", "--rules", rules)[1]
    assert "none are running" in cinder_says("replay", tmp_path, "fly", "--set", "rules.thrust=20")[1]


def test_launches_teleports_and_impulses_are_commands_that_a_take_holds(make_sim, tmp_path):
    project = yard(Entity(id="guard", position=(-3, 0, 0), character=Character()))
    sim = make_sim(project)
    timeline = Timeline(sim)
    timeline.record()
    for command in (
        Teleport((1, 0, 5), 1.0),
        Launch((0, 6, 0)),
        Launch((0, 2, 0), add=True),
        Launch((0, 3, 0), "guard"),
        Teleport((3, 9, 0), id="a"),
        Impulse("a", (20, 0, 0)),
    ):
        sim.submit(command)
    timeline.step()
    assert sim.player.velocity == pytest.approx((0, 8 - GRAVITY / 60, 0), abs=1e-3)
    assert (sim.player.position[::2], sim.player.heading) == (pytest.approx((1, 5)), pytest.approx(1))
    assert (sim.body("a").velocity[0], sim.transform("guard")[1, 3] > 0.04) == (
        pytest.approx(2, rel=0.01),
        True,
    )
    for _ in range(30):
        timeline.step()
    save_take(timeline.take(), tmp_path / "a.take")
    result = replay(project, load_take(tmp_path / "a.take"))
    assert (result.state_hash, result.warnings) == (sim.state_hash(), ())
    for bad in (Launch((0, 1, 0), "a"), Impulse("floor", (0, 1, 0)), Teleport((0, 0, 0), id="nobody")):
        sim.submit(bad)
        with pytest.raises(cinder.BadValueError):
            sim.step()
        assert sim.state_hash() == result.state_hash


@pytest.mark.parametrize(
    "text",
    [
        "[rules]\n# why\na = 1 # mine\nb = 2\n",
        "rules.a = 1 # mine\nrules.b = 2\n",
        "rules = { a = 1, b = 2 } # mine\n",
    ],
)
def test_saving_a_value_keeps_the_comments_around_it(tmp_path, text):
    file = save_project(yard(), tmp_path).file
    first, rest = file.read_text(encoding="utf-8").split("\n", 1)
    before = f"{first}\n{rest}\n{text}" if text[0] == "[" else f"{first}\n{text}{rest}"
    file.write_text(before, encoding="utf-8")
    project = cinder.load_project(tmp_path)
    save_project(replace(project, document=set_value(project.document, "rules.a", 2.5)))
    assert file.read_text(encoding="utf-8") == before.replace(text, text.replace("a = 1", "a = 2.5"))
    for values in ({"a": 2.5, "c": (1, 2)}, {}):
        save_project(replace(project, document=set_value(project.document, "rules", values)))
        assert cinder.load_project(tmp_path).document.rules == values


def test_a_file_that_loops_as_it_loads_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr("cinder.sim._rules_watchdog.MOST_SECONDS", 0.25)
    (file := tmp_path / "rules.py").write_text("import math\n\nwhile True: math.sqrt(2)\n")
    with pytest.raises(RulesError, match=r"rules\.py, line 3: it was still running"):
        cinder.sim.Rules(file)
