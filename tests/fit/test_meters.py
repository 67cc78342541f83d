"""Measuring any clip, and the slide in any state."""

import pytest
from msgspec.structs import replace

import cinder
from cinder.fit import ClipMeter, MeasuredClip, SlideMeter, fit_character, steady_gait
from cinder.project import set_value
from tests.fit.rigs import walker


def meter_of(project, **changes):
    return ClipMeter(replace(project.document.player, **changes), project.load_player())


def test_a_player_with_no_fit_is_measured_as_the_fit_would_at_its_own_scale():
    project = cinder.load_project()
    fitted, bare = meter_of(project), meter_of(project, fit=None)
    for clip, speed, bearing in (("Run", 4, 0), ("StrafeLeft", 1.5, -90), ("WalkBackRight", 1.5, 135)):
        found = bare.measure(clip)
        assert (found.ground_speed, found.bearing_degrees, len(found.plants)) == (speed, bearing, 2)
        assert found == fitted.measure(clip)
    assert bare.measure("Idle") == bare.measure("Wave") == bare.measure("Dodge") == MeasuredClip()
    assert meter_of(project, scale=0.5).measure("Run").ground_speed == pytest.approx(2, abs=0.02)
    with pytest.raises(cinder.BadValueError, match='Did you mean "Walk"'):
        bare.measure("Wlak")


def test_a_turned_model_in_centimetres_that_travels_is_measured_in_metres_from_its_own_front(tmp_path):
    project = fit_character(
        cinder.load_project(), walker(tmp_path / "a.glb", yaw=90, unit=0.01, travels=True)
    )
    found = meter_of(project, fit=None).measure("Walking")
    assert (found.travels, found) == (True, meter_of(project).measure("Walking"))


def test_attacks_in_which_the_feet_shuffle_are_not_gaits(corpus):
    project = fit_character(cinder.load_project(), corpus / "characters" / "KayKit_Knight.glb")
    model = project.load_player()
    meter = ClipMeter(project.document.player, model)
    moving = {clip.name for clip in model.rig.clips if meter.measure(clip.name).ground_speed}
    assert moving == {clip.name for clip in model.rig.clips if "Walk" in clip.name or "Running" in clip.name}


def test_slide_in_a_state_is_the_games_and_does_not_depend_on_what_was_measured_before():
    project = cinder.load_project()
    planting = replace(project.document.player.animator.planting, lock=False, match_stride=False)
    project = replace(project, document=set_value(project.document, "player.animator.planting", planting))
    with SlideMeter() as meter:
        first, still = meter.measure(project, "move", [{"speed": 2.5}, {"speed": 0}])
        (sideways,) = meter.measure(project, "strafe", [{"right_speed": 1.5, "forward_speed": 0}])
        (lacking,) = meter.measure(project, "move", [{"right_speed": 1.5, "forward_speed": 0}])
        assert meter.measure(project, "move", [{"speed": 2.5}]) == [first]
        with pytest.raises(cinder.BadValueError, match='Did you mean "move"'):
            meter.measure(project, "mvoe", [])
    assert first == pytest.approx(steady_gait(project, 2.5, 3).slide().metres_per_plant, abs=1e-4)
    assert (first > 0.005, still, sideways < 0.03, lacking > 0.3) == (True, None, True, True)
