"""The manual's how-to, done through the window: a new action plays an upper-body state and a sound."""

import cinder
from cinder.project import save_project
from cinder_panels import widgets
from tests.editor.test_animator_graph import double_click, enter, graph_of, pick, pull
from tests.support.scenes import cues_of, run, scene
from tests.support.tones import write_tone

STATE = "player.animator.layers.0.states.2"


def choose_file(ui, button, file):
    ui.click(button)
    ui.frames(2)
    ui.type(str(file))
    ui.press("Enter")
    ui.frames()


def test_an_attack_on_e_plays_an_upper_body_state_and_sounds(open_sandbox, make_sim, tmp_path):
    ui, swish = open_sandbox(scene(), size=(1600, 900)), write_tone(tmp_path / "swish.wav", seconds=2)
    doc = ui.editor.doc
    ui.click("workspace Animate")
    ui.frames(2)
    ui.click("panel Input")
    ui.click("add control")
    ui.frames(2)
    ui.type("attack")
    ui.press("Enter")
    ui.frames(3)
    ui.click("binding attack + keys 0")
    ui.press("E")
    ui.click("control attack +")
    assert "unread control" in widgets.marks
    ui.click("add parameter for control")

    pick(ui, "layer", "Upper body")
    double_click(ui, "graph canvas", 0.8, 0.85)
    enter(ui, "state name", "attack")
    ui.click("open state")
    pick(ui, f"{STATE}.tree.clip", "Jump")
    ui.click(f"{STATE}.loop")
    ui.click("add event")
    before = doc.current
    choose_file(ui, "event file 0", swish)
    doc.undo()
    assert doc.current == before, "the material and the event's sound are one edit"
    doc.redo()
    ui.frames()
    pick(ui, f"{STATE}.events.0.bone", "Head")
    ui.wait(1.5)
    assert "swish.wav" in [each.name for each in ui.sandbox.audio.voices()], "the preview plays it"
    ui.click("back to states")
    ui.frames(2)
    rest = graph_of(ui).layers[0].states[0].id
    pull(ui, f"grip {rest}", "node attack")
    ui.wait(1.25)
    pick(ui, "add condition", "attack")
    pull(ui, "grip attack", f"node {rest}")
    assert "unread control" not in widgets.marks

    assert not ui.editor.sim.animator.status.changes, "no transition starts before it is finished"
    earlier = ui.sandbox.audio.voices()
    ui.press("E")
    ui.wait(0.25)
    (voice,) = (each for each in ui.sandbox.audio.voices() if each not in earlier and each.position)
    assert ui.editor.sim.animator.status.layers[1][-1].state == "attack"
    assert (voice.name, voice.bus.name, voice.position[1] > 1) == ("swish.wav", "effects", True)

    sim = make_sim(cinder.load_project(save_project(doc.project, tmp_path / "game").folder))
    assert [cue.output for cue in cues_of(run(sim, 120, attack=1))] == ["swish"]
    assert sim.animator.status.layers[1][-1].state == rest
