"""Other people's files, against the values that three.js gives for them."""

import json

import numpy as np
import pytest

from cinder.gltf import load_model
from tests.conftest import CORPUS

EXPECTED = sorted(file.name for file in CORPUS.glob("expected/*.gl*.json")) or ["none"]


def assert_matches(pose, expected, tolerance, where):
    positions, weights = pose.node_positions(), pose.morph_weights()
    for node, wanted in expected["positions"].items():
        assert np.abs(positions[int(node)] - wanted).max() <= tolerance, f"{where}, node {node}"
    for node, wanted in expected["weights"].items():
        assert weights[int(node)] == pytest.approx(wanted, abs=1e-4), f"{where}, node {node}"
    corners = [expected["bounds"]["min"], expected["bounds"]["max"]]
    assert np.abs(np.subtract(pose.bounds(), corners)).max() <= tolerance, f"{where}, bounds"


@pytest.mark.parametrize("name", EXPECTED)
def test_a_model_matches_its_expected_poses(corpus, name):
    expected = json.loads((corpus / "expected" / name).read_text(encoding="utf-8"))
    model, tolerance = load_model(corpus / expected["file"]), 1e-4 * expected["scale"]
    assert len(model.rig.clips) == expected["animation_count"]
    assert [note for note in model.report if note.kind == "missing"] == []
    assert_matches(model.sample(), expected["rest"], tolerance, "at rest")
    for clip in expected["animations"]:
        assert model.rig.clips[clip["index"]].end == pytest.approx(clip["duration"], abs=1e-4)
        for sample in clip["samples"]:
            pose = model.sample(clip["index"], sample["time"])
            assert_matches(pose, sample, tolerance, f"clip {clip['index']} at {sample['time']}")
