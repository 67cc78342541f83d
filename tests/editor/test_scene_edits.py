import numpy as np
import pytest

from cinder.physics import Box, Capsule, Compound, Cylinder, Hinge, Part, Sphere
from cinder.project import Attachment, Entity, save_project
from cinder_panels.scene import edits
from tests.support.scenes import scene

QUARTER_ABOUT_Y = (0, 0.5**0.5, 0, 0.5**0.5)


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        (Box((1, 2, 3)), Box((3, 2, 3))),
        (Sphere(1), Sphere(3)),
        (Cylinder(1, 2), Cylinder(3, 2)),
        (Capsule(1, 4), Capsule(3, 6)),
        (
            Compound((Part(Box((1, 1, 1)), (1, 1, 1), QUARTER_ABOUT_Y),)),
            Compound((Part(Box((1, 1, 3)), (3, 1, 1), QUARTER_ABOUT_Y),)),
        ),
    ],
)
def test_scaling_stretches_a_shape_its_anchors_and_its_turned_child(shape, expected):
    parent = Entity(id="a", shape=shape, attachments=(Attachment(joint=Hinge(anchor=(1, 1, 0))),))
    child = Entity(id="b", parent="a", position=(2, 0, 1), angles=(0, 0, 90), shape=Box((1, 1, 1)))
    resized = edits.resized(scene(parent, child).document, ["b", "a"], (3, 1, 1)).scene
    assert (resized["a"].shape, resized["a"].attachments[0].joint.anchor) == (expected, (3, 1, 0))
    assert (resized["b"].shape, resized["b"].position) == (Box((1, 3, 1)), (6, 0, 1))


def test_grouping_and_ungrouping_leave_things_where_they_are():
    start = scene(
        Entity(id="a", position=(1, 2, 3), angles=(10, 20, 30)),
        Entity(id="b", parent="a", position=(4, 0, 0), angles=(-40, 0, 5)),
        Entity(id="c", position=(0, 0, -6)),
    ).document
    grouped, group = edits.grouped(start, ["b", "c"])
    assert grouped.scene.children(group) == ["b", "c"]
    for document in (grouped, edits.reparented(grouped, ["b", "c"], "a")):
        for id in "bc":
            assert document.scene.transform(id) == pytest.approx(start.scene.transform(id), abs=1e-4)


def test_moving_a_parent_changes_one_line_of_the_file(tmp_path):
    project = save_project(scene(Entity(id="a", position=(1, 0, 0)), Entity(id="b", parent="a")), tmp_path)
    before = (tmp_path / "project.toml").read_text("utf-8").splitlines()
    place = np.eye(4)
    place[:3, 3] = (0.1 + 0.2, 5, 0)
    save_project(type(project)(tmp_path, edits.placed(project.document, {"a": place})))
    after = (tmp_path / "project.toml").read_text("utf-8").splitlines()
    assert [new for old, new in zip(before, after, strict=True) if old != new] == [
        "position = [0.3, 5.0, 0.0]"
    ]
