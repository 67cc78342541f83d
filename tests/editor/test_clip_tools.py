"""The Clip tools panel."""

import pytest

from cinder.fit import fit_character
from cinder_panels import widgets
from tests.fit.rigs import GAITS, walker
from tests.support.fitting import settle
from tests.support.scenes import scene

CYCLE = GAITS["walk"][0]


@pytest.fixture
def ui(open_sandbox, tmp_path):
    """Its walk is four cycles long, and travels."""
    ui = open_sandbox(fit_character(scene(), walker(tmp_path / "hero.glb", cycles=4, travels=True)))
    ui.click("panel Fit")
    ui.click("fit page Clips")
    ui.click("open clip tools")
    ui.frames()
    ui.click("clip source")
    ui.click("option Walking")
    settle(ui)
    return ui


def length_of(ui, name):
    rig = ui.editor.sim.animator.rig
    clip = rig.clips[rig.clip_index(name)]
    return clip.end - clip.start


def name_it(ui, name):
    ui.click("clip name")
    ui.type(name)
    ui.press("Enter")


def test_a_clip_is_trimmed_scrubbed_named_and_added_and_that_is_undone(ui):
    preview = ui.sandbox.host.panels["Clip tools"].preview
    ui.drag("clip range", (0.01, 0.5), (0.1, 0.5), (0.25, 0.5))
    ui.drag("clip range", (0.99, 0.5), (0.9, 0.5), (0.75, 0.5))
    settle(ui)
    ui.click("clip scrubber")
    assert (preview.playing, preview.time) == (False, pytest.approx(CYCLE, abs=0.15))
    name_it(ui, "Running")
    ui.click("clip add")
    assert settle(ui).clip_edits == ()  # the name is taken
    name_it(ui, "Half ## 50%s")
    ui.click("clip add")
    settle(ui)
    assert length_of(ui, "Half ## 50%s") == pytest.approx(2 * CYCLE, abs=0.15)
    ui.editor.doc.undo()
    ui.frames(2)
    assert "Half ## 50%s" not in [clip.name for clip in ui.editor.sim.animator.rig.clips]


def test_a_loop_that_has_a_role_is_renamed_and_then_removed(ui):
    for switch in ("mirror", "in_place", "loop"):
        ui.click(f"clip {switch}")
    settle(ui)
    ui.click("clip add")
    (made,) = settle(ui).clip_edits
    assert made.name == "Walking mirrored in place loop"
    assert length_of(ui, made.name) == pytest.approx(CYCLE, abs=0.05)

    def walk():
        return next(clip.clip for clip in settle(ui).fit.clips if clip.role == "walk")

    ui.click("fit walk")
    ui.type("mirrored")
    ui.click(f"option {made.name}")
    assert walk() == made.name
    ui.click("made 0")
    name_it(ui, "Stroll")
    settle(ui)  # the note of the loop's length moves the button when its preview arrives
    ui.click("clip add")
    assert (walk(), ui.editor.sync.stand_ins.mistake) == ("Stroll", None)
    assert "Stroll" in [leaf.clip for leaf in ui.editor.sim.animator.graph.states[0].leaves()]
    ui.click("remove made 0")
    assert walk().startswith("Walking")
    assert (settle(ui).clip_edits, "made 0" in widgets.marks) == ((), False)
