"""What the fuzzers have found, each reduced to a small case."""

import gzip
from concurrent.futures import ThreadPoolExecutor, wait

import DracoPy
import numpy as np
import pytest

from cinder import BadFileError, BadValueError
from cinder.anim import AnimationSystem, Event, Leaf, State
from cinder.gltf import load_model
from cinder.gltf._draco import claimed_counts
from tests.anim.rigs import RIG, graph
from tests.gltf.building import arm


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
