"""The package as a game sees it."""

import subprocess
import sys
from pathlib import Path

import pytest

import cinder
from cinder._native import library_folder
from cinder.gltf import load_model
from cinder.physics import Box, CharacterSettings, Motion, PhysicsWorld
from tests.support.surface import breaks, surface

SUBSYSTEMS = ["physics", "anim", "audio", "input"]


def loaded_by(statement):
    program = f"import sys; {statement}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-P", "-c", program], text=True).split())


@pytest.mark.parametrize("name", SUBSYSTEMS)
def test_a_subsystem_loads_no_other_and_no_window(name):
    unwanted = {f"cinder.{other}" for other in [*SUBSYSTEMS, "sim"] if other != name}
    assert not loaded_by(f"import cinder.{name}") & (unwanted | {"sdl3", "moderngl", "imgui_bundle"})


def test_a_simulation_loads_no_window():
    assert not loaded_by("import cinder; cinder.Simulation().step()") & {"sdl3", "moderngl", "imgui_bundle"}


def test_the_command_line_loads_nothing_heavy_until_a_command_needs_it():
    assert not loaded_by("import cinder_app.cli") & {"numpy", "cinder.anim", "cinder.models"}


@pytest.mark.parametrize(
    ("words", "unwanted"),
    [(["--help"], {"numpy", "cinder.anim"}), (["replay", "--help"], {"sdl3", "moderngl", "imgui_bundle"})],
)
def test_a_command_loads_only_what_it_needs(words, unwanted):
    loaded = loaded_by(f"from cinder_app.cli import main\ntry: main({words})\nexcept SystemExit: pass")
    assert "argparse" in loaded
    assert not loaded & unwanted


def test_the_public_api_is_the_frozen_one():
    lines = (Path(__file__).parent / "frozen" / "api.txt").read_text(encoding="utf-8").splitlines()
    frozen, now = {path: listed for path, *listed in map(str.split, lines)}, surface()
    assert sorted(frozen.keys() - now.keys()) == [], "released programs may use these"
    assert {path: found for path, was in frozen.items() if (found := breaks(was, now[path]))} == {}
    assert now == frozen, "if the addition is meant to last, list it as tests/support/surface.py says"


@pytest.mark.parametrize(
    ("now", "broken"),
    [
        ("0:shape 1:mass? layer?", []),
        ("0:shape? 1:mass? 2:layer? colour? **more", []),
        ("0:shape 1:mass?", ["layer?"]),
        ("0:mass? 1:shape layer?", ["0:shape", "1:mass?"]),
        ("0:shape mass? layer?", ["1:mass?"]),
        ("0:shape 1:mass layer?", ["1:mass?"]),
        ("0:shape 1:mass? layer? colour", ["colour"]),
    ],
)
def test_a_change_of_arguments_is_told_from_an_addition(now, broken):
    assert breaks(["0:shape", "1:mass?", "layer?"], now.split()) == broken


def test_without_avx2_there_is_a_message_and_not_an_illegal_instruction():
    program = (
        "import numpy\n"
        "numpy._core._multiarray_umath.__cpu_features__.update(SSE2=True, AVX2=False)\n"
        "import cinder.physics"
    )
    done = subprocess.run([sys.executable, "-P", "-c", program], capture_output=True, text=True)
    assert "PlatformError: this processor has no AVX2" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other platforms bundle other libraries")
def test_each_bundled_component_comes_with_its_licence():
    for name in (
        "jolt-physics",
        "sdl3",
        "libiconv",
        "miniaudio",
        "stb_vorbis",
        "ufbx",
        "nanobind",
        "robin-map",
    ):
        (text,) = (library_folder().parent / "licenses" / name).iterdir()
        assert "copyright" in text.read_text(encoding="utf-8").lower(), name


def test_a_world_and_a_simulation_are_used_as_promised():
    with PhysicsWorld(workers=2) as world:
        lift = world.add_body(
            Box(half_extents=(5, 0.5, 5)),
            position=(0, -0.5, 0),
            rotation=(0, 0, 0, 1),
            motion=Motion.KINEMATIC,
        )
        crate = world.add_body(Box(half_extents=(0.25, 0.25, 0.25)), position=(0, 3, 0), mass=20)
        settings = CharacterSettings(
            height=1.8, radius=0.3, step_height=0.4, max_slope_degrees=45, jump_height=1.2
        )
        hero = world.add_character(settings, position=(2, 0, 0))
        lift.move_to((0, -0.49, 0))
        crate.apply_impulse((0, 50, 0))
        hero.move((3, 0, 0), jump=False)
        world.step(1 / 60)
        assert (crate.position[1] > 3, hero.grounded, hero.position[1]) == (
            True,
            True,
            pytest.approx(0.01, abs=1e-4),
        )
        world.restore(world.snapshot())
        for thing in (hero, crate, lift):
            world.remove(thing)
        assert world.live_objects() == 0

    sim = cinder.Simulation()
    sim.step({"move_y": 1.0, "jump": False})
    sim.restore(sim.snapshot())
    assert sim.player.position[2] < 0
    assert isinstance(sim.physics, PhysicsWorld)
    assert sim.close().clean


def test_a_model_is_used_as_promised():
    project = cinder.load_project()
    pose = load_model(project.path_of(project.document.player.model)).sample(clip=0, time=0.4)
    low, high = pose.bounds()
    assert low[1] < pose.node_positions()[7][1] < high[1]
    assert len(pose.morph_weights()[3]) == 0, "a node with no morph targets has no weights"
    assert [len(weights) for weights in pose.morph_weights().values()] == [1]
