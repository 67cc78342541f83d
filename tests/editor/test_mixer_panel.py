"""The Mixer panel, used through the window."""

import pytest

from cinder.audio import AudioEngine, Ducking
from cinder_panels import widgets
from tests.support.scenes import scene


@pytest.fixture
def open_mixer(open_sandbox):
    def open_one(project=None, **options):
        ui = open_sandbox(project, **options)
        ui.click("panel Mixer")
        return ui

    return open_one


def test_the_meters_move_and_the_fader_mute_and_solo_act_on_them(open_mixer):
    ui = open_mixer(scene())

    def loudest(bus):
        ui.editor.meters.by_bus.clear()
        ui.hold("S", seconds=0.75)
        return ui.editor.meters.by_bus[bus].peak

    assert loudest("footsteps") > -30
    assert ui.editor.meters.by_bus["effects"].peak == -60
    ui.drag("fader footsteps", (0.5, 0.4), (0.5, 0.5))
    volume = ui.editor.soundscape.mixer["footsteps"].volume_db
    assert volume == pytest.approx(-27, abs=1.5)  # half way from 6 dB down to -60
    assert -60 < loudest("master") < -30
    ui.click("solo effects")
    assert (loudest("master"), ui.editor.doc.history.undo_label) == (-60, "Volume of footsteps")
    ui.click("solo effects")
    ui.click("mute footsteps")
    assert (loudest("master"), ui.editor.doc.history.undo_label) == (-60, "Mute footsteps")


def test_buses_are_added_renamed_moved_and_removed_while_the_music_plays(open_mixer):
    ui = open_mixer()
    mixer, (music,) = ui.editor.soundscape.mixer, ui.sandbox.audio.voices()
    ui.click("add bus")
    ui.click("bus name")
    ui.type("100% ##wet")
    ui.press("Enter")
    ui.click("low_pass_hz")
    assert (mixer["bus 1"].name, mixer["bus 1"].low_pass_hz) == ("100% ##wet", pytest.approx(632, rel=0.1))
    ui.click("bus music")
    ui.click("parent")
    ui.click("parent bus 1")
    assert mixer["music"].parent == mixer["bus 1"]
    ui.click("bus effects")
    ui.click("remove bus")
    audio = ui.editor.doc.current.audio
    assert (audio.materials[-1].bus, audio.mixer.buses[0].duck, "effects" in mixer) == ("master", None, False)
    ui.click("mixer Voices")
    assert (music.playing, "voice music.wav" in widgets.marks) == (True, True)


def test_the_clip_light_stays_on_until_it_is_clicked(open_mixer):
    ui = open_mixer(scene(audio__mixer__buses__effects__volume_db=24))
    ui.editor.soundscape.play_impact("stone_prop", "stone_ground")
    ui.wait(1.5)
    meters = ui.editor.meters.by_bus
    assert [meters[bus].clipped for bus in ("effects", "master", "footsteps")] == [True, True, False]
    ui.click("meter effects")
    assert not meters["effects"].clipped


def test_a_stalled_device_is_told_of_and_another_is_picked_and_remembered(open_mixer, monkeypatch, folders):
    ui, picked = open_mixer(scene(), folders=folders), []
    top = widgets.marks["spectrum"][1]
    monkeypatch.setattr(AudioEngine, "stalled", True)
    monkeypatch.setattr(AudioEngine, "devices", lambda self: ["Speakers", "Headset"])
    monkeypatch.setattr(AudioEngine, "use_device", lambda self, name: picked.append(name))
    ui.click("device")
    ui.click("device Headset")
    assert picked == ["Headset"]
    assert widgets.marks["spectrum"][1] > top, "the warning takes a line"
    open_mixer(scene(), folders=folders)
    assert picked == ["Headset", "Headset"]


def test_a_bus_is_ducked_by_several_without_scrolling(open_mixer):
    ui = open_mixer(scene())
    ui.click("mixer Ducking")
    assert widgets.marks["audio.mixer.buses.0.duck.release"][3] < widgets.marks["mute music"][3]
    ui.click("duck")
    ui.click("duck footsteps")
    assert set(ui.editor.doc.current.audio.mixer.buses[0].duck.by) == {"effects", "footsteps"}
    assert len(ui.editor.soundscape.mixer["music"].duck_sources) == 2
    ui.click("duck effects")
    assert ui.editor.doc.current.audio.mixer.buses[0].duck == Ducking("footsteps", -5, -26)
