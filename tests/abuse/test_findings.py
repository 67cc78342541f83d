"""What the fuzzers have found, each reduced to a small case."""

import gzip
import struct
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import DracoPy
import numpy as np
import pytest
from msgspec.structs import replace

import cinder
from cinder import BadFileError, BadValueError, CinderError
from cinder.anim import AnimationSystem, Event, Leaf, State
from cinder.audio import AudioSource, load_sound
from cinder.gltf import add_clips, cook_model, load_model
from cinder.input import InputMap
from cinder.models._gltf._draco import claimed_counts
from cinder.physics import Box, Ground, Motion, Sphere
from cinder.project import Entity, PlacedModel, save_project
from cinder.takes import load_take
from tests.abuse.specimens import crc
from tests.anim.rigs import RIG, graph
from tests.gltf.building import arm
from tests.support.links import link_or_skip
from tests.support.scenes import scene


@pytest.mark.parametrize(
    "misuse",
    [
        lambda world, _: world.group(1.5),
        lambda world, _: world.events.hardest(0.5),
        lambda world, _: world.events.hardest(3, min_speed="x"),
        lambda _, animation: animation.lookup(None),
        lambda _, animation: animation.lookup_crowd([1]),
        lambda _, animation: animation.lookup(-1),
    ],
)
def test_an_argument_of_the_wrong_kind(world, animation, misuse):
    with pytest.raises(BadValueError):
        misuse(world, animation)


@pytest.mark.parametrize("in_order", [True, False])
@pytest.mark.parametrize("metadata", [True, False])
def test_the_counts_of_a_draco_stream_are_known_before_it_is_decoded(in_order, metadata):
    points = np.float32([(i, i % 2, i % 3) for i in range(300)])
    strip = np.uint32([(i, i + 1 + i % 2, i + 2 - i % 2) for i in range(298)])
    data = DracoPy.encode(
        points, strip, compression_level=7, preserve_order=in_order, create_metadata=metadata
    )
    assert claimed_counts(memoryview(data)) == (300, 298)


def test_an_animator_that_another_thread_removes_just_after_it_fires():
    ticking = graph(State("walk", Leaf("walk"), events=(Event("step", 0.5),)))
    with AnimationSystem(workers=0) as system, ThreadPoolExecutor(1) as thread:
        animator, native = system.add(RIG, ticking), system._native

        class Interrupted:
            def __getattr__(self, name):
                return getattr(native, name)

            def update(self, *arguments):
                fired = native.update(*arguments)
                wait([thread.submit(system.remove, animator)], timeout=0.05)
                return fired

        system._native = Interrupted()
        assert [event.name for event in system.update(0.6)] == ["step"]


def test_a_buffer_whose_accent_macos_stored_apart_from_its_letter(tmp_path):
    gltf = arm()
    (tmp_path / "he\u0301ros.bin").write_bytes(gltf.blob)
    assert load_model(gltf.save(tmp_path / "hero.gltf", uri="h%C3%A9ros.bin")).rig.clips[0].name == "Bend"


@pytest.mark.parametrize(
    ("wrap", "cure"),
    [(lambda data: b"// Hero\n" + data, "Remove what comes before"), (gzip.compress, "gzip")],
)
def test_a_model_inside_something_else_is_not_taken_for_another_format(tmp_path, wrap, cure):
    file = arm().save(tmp_path / "hero.gltf")
    file.write_bytes(wrap(file.read_bytes()))
    with pytest.raises(BadFileError, match=cure):
        load_model(file)


def ogg_head(rate=44_100, vendor_length=2, comments=0):
    """The pages that a Vorbis file begins with. Its third packet, the codebooks, is left empty."""
    identity = b"\1vorbis" + struct.pack("<IBI12xBB", 0, 1, rate, 0xB8, 1)
    tags = b"\3vorbis" + struct.pack("<I2sIB", vendor_length, b"me", comments, 1)
    data = b""
    for number, packet in enumerate((identity, tags, b"\5vorbis")):
        head, rest = (
            b"OggS" + struct.pack("<BB8xII", 0, 2 * (number == 0), 1, number),
            bytes([1, len(packet)]) + packet,
        )
        data += head + crc(head + bytes(4) + rest, 0x04C11DB7, 32)[::-1] + rest
    return data


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("data", "message"),
    [
        (ogg_head(), "this is not a WAV"),  # it passes the check, and the decoder misses the codebooks
        (ogg_head(comments=1 << 29), "damaged or cut short"),
        (ogg_head(vendor_length=2**32 - 1), "damaged or cut short"),
        (ogg_head(rate=2**31), "damaged or cut short"),
        (ogg_head().replace(b"me", b"my"), "damaged or cut short"),
        (ogg_head()[:95], "damaged or cut short"),
    ],
    ids=["sound", "comments", "vendor", "rate", "checksum", "cut"],
)
def test_an_ogg_whose_headers_would_crash_or_stall_its_decoder(audio, tmp_path, data, message, stream):
    (tmp_path / "a.ogg").write_bytes(data)
    with pytest.raises(BadFileError, match=f"a.ogg: .*{message}"):
        audio.play(tmp_path / "a.ogg", stream=stream)


def test_an_empty_group_can_be_moved_to_no_places(world):
    group = world.group([])
    group.move_to([], [])
    assert group.poses()[0].shape == (0, 3)


def test_teleporting_a_character_after_removing_what_it_pushed(world):
    """It read the freed body, which only the sanitizer is sure to see."""
    world.add_body(Box((9, 1, 9)), position=(0, -1, 0), motion=Motion.STATIC)
    world.add_body(Sphere(1), position=(5, 0, 0), motion=Motion.STATIC)
    crate, hero = world.add_body(Box(), position=(0.8, 0.5, 0), mass=5), world.add_character()
    hero.move((2, 0, 0))
    for _ in range(10):
        world.step()
    assert crate.velocity[0] > 0.5
    world.remove(crate)
    hero.teleport((5.98, 0.55, 0))
    assert hero.state.ground is Ground.STEEP


def test_a_removal_does_not_wake_what_was_near_only_in_an_undone_future(world):
    world.add_body(Box((50, 1, 50)), position=(0, -1, 0), motion=Motion.STATIC)
    sleeper = world.add_body(Box(), position=(0, 0.5, 0))
    post = world.add_body(Box(), position=(20, 1, 0), motion=Motion.STATIC)
    for _ in range(60):
        world.step()
    asleep = world.snapshot()
    sleeper.teleport((20, 1, 0))
    world.restore(asleep)
    world.remove(post)
    assert not sleeper.awake


ODD_NAMES = pytest.mark.parametrize(
    "name", ["a" * 300, "a/" * 2040, "loop", "a\0b", "file/below"], ids=lambda name: name[:5]
)


def lay_traps(folder):
    link_or_skip(folder / "loop", "loop")
    (folder / "file").touch()


@ODD_NAMES
@pytest.mark.parametrize(
    "use",
    [
        cinder.load_project,
        load_model,
        load_sound,
        load_take,
        InputMap.load,
        InputMap().save,
        lambda path: save_project(scene(), path / "below"),
        lambda path: cook_model(arm().save(Path("arm.glb")), path / "below"),
        lambda path: add_clips(load_model(arm().save(Path("arm.glb"))), path),
    ],
)
def test_a_path_that_the_system_cannot_even_look_up(tmp_path, monkeypatch, use, name):
    monkeypatch.chdir(tmp_path)
    lay_traps(tmp_path)
    with pytest.raises(CinderError):
        use(tmp_path / name / "x")


@ODD_NAMES
@pytest.mark.parametrize("in_full", [False, True])
def test_a_project_that_names_such_a_path_is_saved_and_says_so_when_played(tmp_path, name, in_full):
    lay_traps(tmp_path)
    asset = f"{tmp_path}/{name}"[:4096] if in_full else name
    project = save_project(scene(), tmp_path)
    entity = Entity(id="odd", model=PlacedModel(path=asset), audio_source=AudioSource(path=asset))
    project = replace(project, document=replace(project.document, entities=(entity,)))
    assert save_project(project, tmp_path / "copy").document.entities == (entity,)
    with pytest.raises(CinderError):
        cinder.Simulation(project)
