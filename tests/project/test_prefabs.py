import pytest
from msgspec.structs import replace

import cinder
from cinder.physics import BodySettings, Box, Hinge, Sphere
from cinder.project import Attachment, Entity, Mover, Prefab, load_project, save_project, set_value
from tests.support.scenes import KINEMATIC, scene

LAMP = Prefab(
    "lamp",
    (
        Entity(id="post", shape=Box((0.1, 1, 0.1)), body=KINEMATIC, mover=Mover(travel=(0, 1, 0))),
        Entity(
            id="bulb",
            parent="post",
            position=(0, 1.5, 0),
            shape=Sphere(0.2),
            body=BodySettings(mass=2),
            attachments=(Attachment(to="post", joint=Hinge()),),
        ),
        Entity(id="label", parent="bulb", sign="Lamp"),
    ),
)
BULB = "prefabs.lamp.entities.bulb"


def lamps():
    project = scene(prefabs=(LAMP,))
    placed = (*project.document.entities, *LAMP.instantiate("a"), *LAMP.instantiate("b"))
    return replace(project, document=set_value(project.document, "entities", placed))


def saved(project, document):
    """Saves, checks that the file means the document, and returns its text from the first instance on."""
    save_project(replace(project, document=document))
    text = project.file.read_text("utf-8")
    project.file.write_text(text + "\n", "utf-8")  # so that it is parsed, and not recalled
    assert load_project(project.folder).document == document
    return text[text.index('id = "a"') :]


def test_instances_follow_their_prefab_but_for_their_overrides(make_sim):
    project = lamps()
    document = set_value(project.document, "entities.b/bulb.body.mass", 9)
    document = set_value(document, f"{BULB}.body", BodySettings(mass=4, friction=1))
    assert document.scene["a/bulb"].body == BodySettings(mass=4, friction=1)
    assert document.scene["b/bulb"].body == BodySettings(mass=9, friction=1)
    sim = make_sim(replace(project, document=document))
    assert (sim.body("a/bulb").mass, len(sim.physics.joints())) == (pytest.approx(4), 2)

    parts = (LAMP.entities[0], Entity(id="flag", parent="post", sign="Flag"))
    document = set_value(document, "prefabs.lamp.entities", parts)
    assert [each.id for each in document.entities] == ["floor", "a", "a/flag", "b", "b/flag"]


def test_the_file_holds_only_what_an_instance_overrides(tmp_path, caplog):
    project = save_project(lamps(), tmp_path)
    document = project.document
    assert (
        saved(project, document) == 'id = "a"\nprefab = "lamp"\n\n[[entities]]\nid = "b"\nprefab = "lamp"\n'
    )
    document = set_value(document, "entities.b/bulb.body", BodySettings(friction=1))
    document = set_value(document, "entities.b.mover", None)
    text = saved(project, document)
    assert 'unset = ["mover"]' in text
    assert 'body = { friction = 1.0 }\nunset = ["body.mass"]' in text
    kept = tuple(each for each in document.entities if each.id not in ("a/bulb", "a/label"))
    document = set_value(document, "entities", kept)
    assert 'removed = ["bulb", "label"]' in saved(project, document)
    plain = tuple(replace(each, prefab=None, instance=None, part=None) for each in kept)
    assert "prefab" not in saved(project, set_value(replace(document, prefabs=()), "entities", plain))
    assert "prefab" not in project.file.read_text("utf-8")
    assert 'prefab = "lamp"' in saved(project, project.document)
    assert not caplog.records  # each save kept the file's layout


def test_what_is_typed_into_the_file_reaches_the_instances(tmp_path):
    file = save_project(lamps(), tmp_path).file
    typed = '\n[[entities]]\nid = "c"  # mine\nprefab = "lamp"\nposition = [4, 0, 0]\n'
    file.write_text(file.read_text("utf-8").replace("radius = 0.2", "radius = 0.4") + typed, "utf-8")
    project = load_project(tmp_path)
    assert [project.document.scene[f"{id}/bulb"].shape for id in "abc"] == [Sphere(0.4)] * 3
    assert 'id = "c"  # mine' in saved(project, set_value(project.document, "entities.c/label.sign", "C"))


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ('prefab = "lmap"', 'there is no prefab "lmap". Did you mean "lamp"'),
        ("prefab = 3", "prefab: 3 will not do"),
        ('prefab = "lamp"\nremoved = ["blub"]', 'Did you mean "bulb"'),
        ('prefab = "lamp"\nunset = ["mvoer"]', 'Did you mean "mover"'),
        ('prefab = "lamp"\ncolour = "#ffffff"', 'Did you mean "color"'),
        ('instance = "z"\npart = "bulb"', 'there is no prefab instance "z"'),
        ('instance = "a"\npart = "blub"', 'Did you mean "bulb"'),
        ('instance = "a"', "both `instance` and `part`"),
        ('instance = "a"\npart = "label"\nparent = "floor"', "unpack that first"),
    ],
)
def test_a_mistake_in_an_instance_names_the_file_the_entity_and_the_cure(tmp_path, typed, told):
    file = save_project(lamps(), tmp_path).file
    file.write_text(f'{file.read_text("utf-8")}\n[[entities]]\nid = "oops"\n{typed}\n', "utf-8")
    with pytest.raises(cinder.BadFileError, match=r"project\.toml.*oops") as caught:
        load_project(tmp_path)
    assert told in str(caught.value)


@pytest.mark.parametrize(
    ("path", "value", "told"),
    [
        (f"{BULB}.material", "glass", 'no material "glass"'),
        (f"{BULB}.parent", "label", "listed before it"),
        (f"{BULB}.prefab", "lamp", "do not nest"),
        (f"{BULB}.position", "up", "give a list of 3"),
        ("prefabs", (), 'there is no prefab "lamp"'),
        ("prefabs", (LAMP, LAMP), "two have the id"),
    ],
)
def test_a_bad_prefab_is_refused(path, value, told):
    with pytest.raises(cinder.BadValueError, match=told):
        set_value(lamps().document, path, value)
