"""A user's rules in the sandbox: consent, the panel, reloading, failing, and what-if."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

import cinder
from cinder.project import Clash, Limit, save_project, set_value
from cinder.sim import Launch
from cinder.takes import Change, load_take, replay
from cinder_app.cli import main
from cinder_app.files.preferences import Preferences, UserFolders
from cinder_app.files.project_folder import blank_project
from cinder_panels import widgets
from cinder_panels.text.clashes import taking_text, value_texts
from cinder_panels.text.takes import change_text
from cinder_panels.whatif.pool import ReplayPool
from tests.editor.test_takes_panels import settled
from tests.support.links import link_or_skip

COUNTER = """
from pathlib import Path
from typing import Annotated, Literal
from msgspec import Meta, Struct

Path(__file__).with_name("ran").touch()

class Settings(Struct, frozen=True):
    step: Annotated[int, Meta(ge=0, le=12)] = 1
    share: Annotated[float, Meta(gt=0, extra={"unit": "%s"})] = 2.0
    loud: bool = False
    mode: Literal["easy", "hard"] = "easy"
    place: tuple[float, float] = (0, 0)

class State(Struct):
    count: int = 0

def before_move(game, settings, state):
    state.count += settings.step

def figures(state):
    return {"count": state.count}
"""
TENFOLD = COUNTER.replace("+= settings.step", "+= 10 * settings.step")


@pytest.fixture
def game(tmp_path):
    folder = save_project(blank_project(), tmp_path / "game").folder
    (folder / "rules.py").write_text(COUNTER)
    return folder


@pytest.fixture
def running(open_sandbox, game):
    ui = open_sandbox(cinder.load_project(game))
    ui.click("banner Run it")
    ui.frames()  # the banner goes, and the tabs move up
    ui.click("panel Rules")
    ui.frames()
    return ui


def save(ui, file, text):
    file.write_text(text)
    ui.frames(3, 0.25)


def problems(ui):
    ui.frames(1, 0.25)
    return " ".join(each.text for each in ui.editor.notices.log.problems)


def typed(ui, widget, text, *, slider=True):
    ui.key("LeftCtrl", slider)
    ui.click(widget)
    ui.key("LeftCtrl", False)
    ui.type(text)
    ui.press("Enter")


def test_code_runs_only_where_the_user_has_agreed_and_until_they_withdraw(open_sandbox, game, tmp_path):
    folders = UserFolders(tmp_path / "config", tmp_path / "state")
    folders.config.mkdir()
    (folders.config / "settings.json").write_text('{"cinder_settings": 1, "welcomed": true}')
    copy, link = (shutil.copytree(game, tmp_path / name) for name in ("copy", "link"))
    (link / "rules.py").unlink()
    link_or_skip(link / "rules.py", game / "rules.py")
    ui = open_sandbox(cinder.load_project(game), folders=folders)

    def runs_on_opening(folder):
        ui.drop(folder)
        ui.frames(2)
        assert ui.editor.doc.folder == folder
        assert ("banner Run it" in widgets.marks) == (ui.editor.sim.rules_state is None)
        return ui.editor.sim.rules_state is not None

    assert ui.editor.sim.ticks
    assert not (game / "ran").exists()
    ui.click("banner Run it")
    assert ui.editor.sim.rules_state.count
    assert json.loads((folders.config / "settings.json").read_text())["welcomed"]
    assert [runs_on_opening(each) for each in (copy, link, game)] == [False, False, True]
    assert not (copy / "ran").exists()
    ui.click("panel Rules")
    ui.click("stop rules")
    assert ui.editor.sim.rules_state is None
    assert not Preferences(folders).allows(game / "rules.py")


def test_offscreen_runs_use_only_the_flag_and_fail_with_their_rules(game, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("LP_NO_RAST", "1")
    folders = UserFolders(tmp_path / "config", tmp_path / "state")
    monkeypatch.setattr(UserFolders, "usual", lambda: folders)
    Preferences(folders).set_allowed(game / "rules.py", True)
    save_project(
        replace(project := cinder.load_project(game), document=replace(project.document, rules={"step": 2}))
    )
    words = ["run", str(game), "--offscreen", "--frames", "4", "--size", "640x360"]
    assert main(words) == 0
    assert not (game / "ran").exists()
    assert "has values for rules, but no rules are running" in capsys.readouterr().err
    (game / "rules.py").write_text(COUNTER.replace("+= settings.step", "+= 4 // (2 - state.count)"))
    assert main([*words, "--rules", str(game / "rules.py")]) == 2
    said = capsys.readouterr().err
    assert said.count("rules.py, line 19: in before_move: ZeroDivisionError") == 1
    assert "ended at tick 1" in said


def test_the_panel_edits_each_kind_of_setting_and_keeps_a_value_that_the_code_has_lost(running, game):
    ui, doc, sim = running, running.editor.doc, running.editor.sim
    ui.drag("rules.step", (0.3, 0.5), (0.6, 0.5), (1.2, 0.5))
    assert sim.rules_settings.step == 12
    ui.press("LeftCtrl", "Z")
    assert (doc.current.rules, sim.rules_settings.step) == ({}, 1)
    typed(ui, "rules.share", "500")
    ui.click("rules.loud")
    ui.click("rules.mode")
    ui.click("rules.mode hard")
    typed(ui, "rules.place", "[1, 2, 3]", slider=False)
    assert ui.editor.notices.current.is_error
    typed(ui, "rules.place", "[1, 2.5]", slider=False)
    ui.click("reset rules.loud")
    assert doc.current.rules == {"share": 500, "mode": "hard", "place": (1, 2.5)}

    save(ui, game / "rules.py", COUNTER.replace("share:", "part:"))
    assert (sim.rules_settings.part, sim.rules_settings.mode, ui.editor.transport.paused) == (
        2,
        "hard",
        False,
    )
    assert 'has no setting "share"' in problems(ui)
    ui.press("LeftCtrl", "S")
    assert cinder.load_project(game).document.rules["share"] == 500
    ui.click("remove rules.share")
    assert not problems(ui)


def test_saving_reloads_and_the_past_stays_as_it_was(running, game):
    ui, sim, transport = running, running.editor.sim, running.editor.transport
    seen = {}

    def gain():
        before = sim.rules_state.count
        ui.frames()
        seen[sim.ticks] = sim.state_hash(), str(sim.rules_state.count)
        return sim.rules_state.count - before

    assert gain() == 1
    save(ui, game / "rules.py", TENFOLD)
    assert gain() == 10
    save(ui, game / "rules.py", TENFOLD.replace("(state):", "(state)"))
    assert gain() == 10
    assert ui.editor.rules.error.line_text == "def figures(state)"
    assert "rules error line" in widgets.marks
    transport.paused = True
    for tick in [*reversed(seen), *seen, min(seen)]:
        transport.seek(tick)
        ui.frames()
        assert (sim.state_hash(), ui.sandbox.host.panels["Rules"].shown["state count"]) == seen[tick]
    transport.paused = False
    assert gain() == 10
    (game / "amounts.py").write_text("GAIN = 3")
    save(ui, game / "rules.py", "import amounts" + COUNTER.replace("+= settings.step", "+= amounts.GAIN"))
    assert (gain(), ui.editor.rules.error) == (3, None)
    save(ui, game / "amounts.py", "GAIN = 4")
    assert gain() == 4

    ui.save_as(game.with_name("other"))
    assert (game.with_name("other") / "amounts.py").read_text() == "GAIN = 4"
    save(ui, game.with_name("other") / "rules.py", TENFOLD)
    assert (gain(), ui.editor.rules.is_remembered) == (10, False)


def test_an_exception_pauses_once_before_its_tick_and_loses_nothing(running, game):
    ui, sim, transport = running, running.editor.sim, running.editor.transport
    ui.press("F9")
    save(ui, game / "rules.py", COUNTER.replace("+= settings.step", "+= 1 // settings.step"))
    tick, count = sim.ticks, sim.rules_state.count
    ui.editor.doc.edit(("rules", "step"), 0, "Step")
    sim.submit(Launch((0, 5, 0)))
    ui.frames(2, 0.25)
    assert (transport.paused, sim.ticks, sim.rules_state.count) == (True, tick, count)
    assert ui.editor.doc.current.rules == {"step": 0}
    assert ui.editor.rules.error.line_text == "state.count += 1 // settings.step"
    assert [each.times for each in ui.editor.notices.log.entries if each.is_error] == [1]
    save(ui, game / "rules.py", COUNTER)
    ui.press("LeftCtrl", "P")
    ui.wait(0.25)
    assert (ui.editor.rules.error, sim.rules_settings.step) == (None, 0)
    assert ui.player.position[1] > 0.4
    ui.press("F9")
    ui.click("save take")
    take = load_take(game / "takes" / "take 1.take")
    again = replay(ui.editor.doc.project, take, rules=game / "rules.py")
    assert (again.metrics.count, again.warnings) == (count, ())

    save(ui, game / "rules.py", "n = []" + COUNTER.replace("+= settings.step", "= len(n); n.append(0)"))
    assert not transport.paused
    ui.click("check rules")
    assert transport.paused
    assert 'they change the variables "n"' in problems(ui)

    (game / "rules.py").unlink()
    ui.press("LeftCtrl", "Z")
    ui.drop(game)
    ui.frames(2)
    assert 'The take "take 1" was recorded with rules' in problems(ui)


def test_what_if_compares_versions_and_sweeps_and_adds_a_limit(running, game, monkeypatch):
    ui = running
    ui.press("F9")
    ui.wait(0.25)
    ui.press("F9")
    ui.click("save take")
    with ThreadPoolExecutor(1) as pool:
        monkeypatch.setattr(ReplayPool, "executor", lambda *_: pool)
        ui.press("LeftCtrl", "L")
        comparison = settled(ui)
        ticks = comparison.take.ticks
        save(ui, game / "rules.py", TENFOLD)
        settled(ui)
        assert (comparison.baseline.metrics.count, comparison.other.metrics.count) == (ticks, 10 * ticks)
        assert comparison.is_looping
        assert ui.editor.sim.rules_state.count == ui.editor.sim.ticks

        save(ui, game / "rules.py", "not python at all")  # a worker that read the file would fail
        typed(ui, "rules.step", "2")
        assert settled(ui).other.metrics.count == 20 * ticks
        assert comparison.texts() == ["New code in rules.py", "Step from 1 to 2"]
        ui.click("keep")
        assert ui.editor.sim.rules_state.count == 20 * ui.editor.sim.ticks
        ui.click("limit count")
        assert ui.editor.doc.current.limits == (
            Limit(take="take 1", figure="count", min=19 * ticks, max=21 * ticks),
        )
        ui.click("what if Sweep")
        settled(ui)
        results = ui.sandbox.host.panels["What if"].sweeping.sweep.results()
        assert {step: each.count for (step,), each in results.items()} == {
            n: 10 * n * ticks for n in range(13)
        }


def test_the_starter_jumps_in_the_air_and_is_written_over_nothing(open_sandbox, game, tmp_path):
    (game / "rules.py").unlink()
    ui = open_sandbox(cinder.load_project(game))
    ui.click("panel Rules")
    ui.click("write rules")
    for _ in range(3):
        ui.hold("Space", seconds=0.2)
        ui.frames()
    assert ui.editor.sim.rules_figures() == {"air_jumps_made": 1}
    starter = (game / "rules.py").read_text()
    ui.editor.rules.begin("lost")
    assert (game / "rules.py").read_text() == starter

    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "rules.py").write_text(COUNTER)
    ui.save_as(tmp_path / "other")
    assert "saved without its rules" in ui.editor.notices.current.text
    ui.frames(3, 0.25)
    assert (tmp_path / "other" / "rules.py").read_text() == COUNTER
    assert not (tmp_path / "other" / "ran").exists()


def test_a_clash_over_a_rules_value_is_settled_in_the_dialog(running, game):
    ui, project = running, cinder.load_project(game)
    typed(ui, "rules.step", "0")
    save_project(replace(project, document=replace(project.document, rules={"step": 5, "loud": True})))
    ui.frames(3, 0.25)
    assert ui.editor.doc.current.rules == {"step": 0, "loud": True}
    ui.click("banner Choose…")
    ui.frames(2)
    ui.click("clash 0 theirs")
    assert ui.editor.sim.rules_settings.step == 5


def test_a_value_that_is_not_set_is_called_the_default():
    plain = cinder.load_project().document
    tuned, path = set_value(plain, "rules.thrust", 40.0), ("rules", "thrust")
    assert change_text(plain, Change(path, 40.0, added_at=0)) == "rules.thrust from its default to 40"
    assert change_text(tuned, Change(path, removed=True)) == "rules.thrust from 40 to its default"
    clash = Clash(path, 0.0, None)
    assert value_texts(tuned, clash) == ("0", "its default")
    assert taking_text(tuned, clash) == "changes Rules > Thrust to its default"


@pytest.mark.parametrize(
    "loop",
    [
        "while state.count: pass",
        "while state.count:\n        try: 1 / 0\n        except Exception: game.player.position",
    ],
)
def test_a_loop_that_never_ends_is_stopped_and_play_goes_on_once_it_is_mended(
    running, game, monkeypatch, loop
):
    monkeypatch.setattr("cinder.sim._rules_watchdog.MOST_SECONDS", 0.5)
    ui, sim = running, running.editor.sim
    ui.frames(2)
    save(ui, game / "rules.py", COUNTER.replace("state.count += settings.step", loop))
    tick, error = sim.ticks, ui.editor.rules.error
    assert ui.editor.transport.paused
    assert "in before_move: it was still running after 0.5 s" in str(error)
    assert error.line_text in loop
    save(ui, game / "rules.py", COUNTER)
    ui.editor.transport.paused = False
    ui.frames(3)
    assert (ui.editor.rules.error, sim.ticks > tick) == (None, True)
