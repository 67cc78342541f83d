"""What the tests of each format ask of a model."""

import numpy as np
import pytest

from cinder import BadFileError
from cinder.models import load_model


def place(model, name, clip=None, time=0):
    skeleton = model.rig.skeleton
    return model.sample(clip, time).node_positions()[skeleton.nodes[skeleton.find(name)]]


def corners(model, clip=None, time=0):
    """The distinct places of its vertices, to a tenth of a millimetre."""
    pose = model.sample(clip, time)
    return {tuple(row) for part in model.parts for row in np.round(pose.vertices(part), 4).tolist()}


def clip_names(model):
    return [clip.name for clip in model.rig.clips]


def notes(model, kind):
    return "\n".join(note.text for note in model.report if note.kind == kind)


def refusal(file):
    with pytest.raises(BadFileError) as raised:
        load_model(file)
    assert str(raised.value).startswith(f"{file}: ")
    return str(raised.value)
