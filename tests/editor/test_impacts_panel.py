"""The Impacts panel, used through the window."""

import pytest

from cinder.audio import Drop, Route, Tier
from cinder.project import get_value, load_example
from cinder_panels import widgets
from tests.support.scenes import scene
from tests.support.tones import write_tone


def last_cue(ui):
    return ui.editor.sim.impact_log.snapshot().recent[-1]


def colour_of(ui, cell):
    left, top, _, _ = widgets.marks[f"cell {cell}"]
    red, green, _ = map(int, ui.sandbox.screenshot()[round(top) + 4, round(left) + 4, :3])
    return "green" if green > red + 20 else "red" if red > green + 40 else "dark"


@pytest.mark.pixels
def test_a_hole_is_auditioned_and_mended_from_its_cell(open_sandbox):
    ui = open_sandbox(load_example("impacts"))
    ui.click("panel Impacts")
    ui.wait(0.75)
    assert ("cue 0" in widgets.marks, colour_of(ui, "wood_prop stone_ground")) == (True, "green")
    ui.click("cell rubber_prop wood_prop")
    assert (last_cue(ui).drop, colour_of(ui, "rubber_prop wood_prop")) == (Drop.NO_ROUTE, "dark")
    ui.click("output")
    ui.click("output impact_rubber")
    ui.click("symmetric")
    assert colour_of(ui, "rubber_prop wood_prop") == "green"
    ui.click("cell wood_prop rubber_prop")
    assert (last_cue(ui).tier, last_cue(ui).output) == (Tier.REVERSE, "impact_rubber")
    assert any("impact_rubber" in voice.name for voice in ui.sandbox.audio.voices())


@pytest.mark.pixels
def test_an_ambiguity_is_marked_and_one_of_its_routes_removed(open_sandbox):
    routes = tuple(Route(target_family="stone", output=f"impact_{each}") for each in ("wood", "metal"))
    ui = open_sandbox(scene(audio__routes=routes))
    ui.click("panel Impacts")
    ui.click("cell boot stone_ground")
    assert (last_cue(ui).drop, colour_of(ui, "boot stone_ground")) == (Drop.AMBIGUOUS, "red")
    ui.click("remove route 0")
    ui.click("audition")
    assert (last_cue(ui).tier, last_cue(ui).output) == (Tier.TARGET_FAMILY, "impact_wood")


def test_dropped_sounds_become_variants(open_sandbox, tmp_path):
    ui = open_sandbox(scene())

    def variants(material):
        return [
            each.path for each in get_value(ui.editor.doc.current, f"audio.materials.{material}.variants")
        ]

    first, second = (write_tone(tmp_path / name) for name in ("first.wav", "second.wav"))
    ui.drop(first)  # with the panel hidden, it waits to be told where
    ui.frames(2)
    ui.click("material impact_wood")
    ui.point_at("material step_wood")
    ui.drop(second)
    assert (variants("impact_wood")[4:], variants("step_wood")[4:]) == (
        [first.as_posix()],
        [second.as_posix()],
    )
    (tmp_path / "broken.wav").write_bytes(b"RIFF")
    ui.drop(tmp_path / "broken.wav")
    assert (
        "broken.wav: this is not a WAV" in ui.editor.notices.current.text,
        len(variants("step_wood")),
    ) == (True, 5)
    ui.click("new material")
    ui.type("glass")
    ui.press("Enter")
    assert variants("glass") == []
