"""Other people's FBX, BVH and VRM files, against the joints that Blender and three.js give for them."""

import json

import numpy as np
import pytest

from cinder.models import load_model
from tests.conftest import CORPUS

EXPECTED = sorted(file.name for file in CORPUS.glob("expected/formats__*.json")) or ["none"]


@pytest.mark.parametrize("name", EXPECTED)
def test_a_file_matches_its_expected_joints(corpus, name):
    expected = json.loads((corpus / "expected" / name).read_text(encoding="utf-8"))
    file = corpus / "formats" / name.removeprefix("formats__").removesuffix(".json")
    model, tolerance = load_model(file), 0.002 * expected["height"]

    def posed(sample):
        if not model.rig.clips:  # its one take is the rest pose, and is left out
            assert sample["time"] < 0.04
            return model.sample()
        wanted = file.stem if sample["clip"] == "Take 001" else sample["clip"]
        assert model.rig.clips[sample["clip_index"]].name == wanted
        return model.sample(sample["clip_index"], sample["time"])

    for sample in expected["samples"]:
        positions = posed(sample).node_positions()
        for joint, wanted in sample["joints"].items():
            found = positions[model.rig.skeleton.nodes[model.rig.skeleton.find(joint)]]
            assert np.linalg.norm(found - wanted) <= tolerance, f"{joint} at {sample['time']}"
    for sample in expected.get("mesh_bounds", ()):
        assert np.abs(np.subtract(posed(sample).bounds(), [sample["min"], sample["max"]])).max() <= tolerance
