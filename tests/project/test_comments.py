"""Saving keeps the comments, order and layout of project.toml, and changes only the lines that changed."""

import contextlib
import random
import re
import shutil
import tomllib
from collections import Counter
from pathlib import Path

import pytest
from msgspec.structs import replace

import cinder
from cinder.anim import Leaf
from cinder.physics import Box, Sphere
from cinder.project import Entity, Mover, load_project, save_project, set_value
from tests.support.documents import paths_in
from tests.support.toml_styles import Styler

FROZEN = Path(__file__).parents[1] / "frozen"
TEXT = """\
# My game

cinder_project = 1
name = 'Mine'   # working title
camera.distance = 5  # further than usual

[player]
model = "hero.glb"
hidden = [
    # the weapons
    "Sword",  # too big
    "Shield"
]
animator = {states=[{id="a"}]}

[player.character]
  # Tuned on Friday
  jump_height   = 1.5  # not 1.2
  # mass = 80

# ---- The level ----

# What we stand on
[[entities]]
id = "floor"
shape = {type="box", half_extents=[9, 1, 9]}  # wide
body.motion = "static"

# To push
[[entities]]  # the first
id = "crate"
position = [0, 2, 0]
[entities.shape]
type = "sphere"  # for now
radius = 1

[[entities]]
id = "mark"

# The end
"""
CRATE = TEXT[TEXT.index("\n# To push") : TEXT.index('\n[[entities]]\nid = "mark"')]
MARK = '\n[[entities]]\nid = "mark"\n'


@pytest.fixture
def file(tmp_path):
    (tmp_path / "bindings.txt").write_text("cinder-input 1\n")
    (tmp_path / "project.toml").write_text(TEXT)
    return tmp_path / "project.toml"


def read_afresh(file):
    """With a comment more, so that what saving remembered of the text cannot answer for it."""
    copy = file.with_name("copy.toml")
    copy.write_bytes(file.read_bytes() + b"\n# afresh\n")
    return load_project(copy).document


def save(file, edit):
    project = load_project(file)
    document = edit(project.document)
    save_project(replace(project, document=document))
    assert read_afresh(file) == document
    return file.read_bytes().decode()


def setting(path, value):
    return lambda document: set_value(document, path, value)


def entities(change):
    return lambda document: set_value(document, "entities", tuple(change(*document.entities)))


EDITS = {
    "nothing": (lambda document: document, "", ""),
    "a number": (setting("player.character.jump_height", 2), "= 1.5 ", "= 2.0 "),
    "back to its default": (setting("player.character.jump_height", 1.2), "= 1.5 ", "= 1.2 "),
    "a string": (setting("name", "It's #1"), "'Mine'", '"It\'s #1"'),
    "a dotted key": (setting("camera.distance", 6), "distance = 5 ", "distance = 6.0 "),
    "a new dotted key": (setting("camera.lag", 0.5), "usual\n", "usual\ncamera.lag = 0.5\n"),
    "a new key": (setting("player.character.mass", 60), "not 1.2\n", "not 1.2\n  mass = 60.0\n"),
    "a new table": (
        setting("physics.gravity", (0, -5, 0)),
        "mass = 80\n",
        "mass = 80\n\n[physics]\ngravity = [0.0, -5.0, 0.0]\n",
    ),
    "in a vector": (setting(("entities", 1, "position"), (0, 3, 0)), "[0, 2, 0]", "[0, 3.0, 0]"),
    "in an inline table": (setting(("entities", 0, "shape"), Box((9, 2, 9))), "[9, 1, 9]", "[9, 2.0, 9]"),
    "in an entity's table": (setting(("entities", 1, "shape"), Sphere(2)), "radius = 1", "radius = 2.0"),
    "another kind of table": (
        setting(("entities", 1, "shape"), Box((1, 1, 1))),
        '"sphere"  # for now\nradius = 1',
        '"box"  # for now\nhalf_extents = [1.0, 1.0, 1.0]',
    ),
    "a key removed": (setting(("entities", 1, "position"), (0, 0, 0)), "position = [0, 2, 0]\n", ""),
    "rows exchanged": (
        setting("player.hidden", ("Shield", "Sword")),
        '    # the weapons\n    "Sword",  # too big\n    "Shield"\n',
        '    "Shield",\n    # the weapons\n    "Sword",  # too big\n',
    ),
    "a row added": (
        setting("player.hidden", ("Sword", "Cape", "Shield")),
        "too big\n",
        'too big\n    "Cape",\n',
    ),
    "an entity added": (
        entities(lambda a, b, c: (a, b, c, Entity(id="new"))),
        MARK,
        MARK + MARK.replace("mark", "new"),
    ),
    "an entity removed": (entities(lambda a, b, c: (a, c)), CRATE, ""),
    "an entity replaced": (
        entities(lambda a, b, c: (a, Entity(id="x"), c)),
        CRATE,
        MARK.replace("mark", "x"),
    ),
    "an entity renamed": (entities(lambda a, b, c: (a, replace(b, id="box"), c)), '"crate"', '"box"'),
    "entities exchanged": (entities(lambda a, b, c: (a, c, b)), CRATE + MARK, MARK + CRATE),
    "all entities removed": (
        entities(lambda *_: ()),
        TEXT[TEXT.index("\n# What we") : TEXT.index("\n# The end")],
        "",
    ),
}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("name", EDITS)
def test_an_edit_changes_just_its_own_text(file, name, end):
    edit, old, new = EDITS[name]
    assert old in TEXT
    file.write_bytes(TEXT.replace("\n", end).encode())
    assert save(file, edit) == TEXT.replace(old, new, 1).replace("\n", end)


@pytest.mark.parametrize(
    "typed",
    [
        lambda text: "\ufeff" + text.rstrip(),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("]\n", "]\r\n"),
        lambda text: re.sub(r'"(floor|crate|Sword)"', r"“\1”", text).replace(" = ", "\u00a0=\u00a0"),
        lambda text: text.replace("hero.glb", "new\\tall.glb").replace("radius = 1", "radius = 1."),
    ],
)
def test_what_was_typed_elsewhere_stays_as_it_was_typed(file, typed):
    file.write_bytes(typed(TEXT).encode())
    edit, old, new = EDITS["in a vector"]
    assert save(file, edit) == typed(TEXT.replace(old, new))


def test_save_as_and_a_save_over_a_broken_or_deleted_file_keep_the_comments(file, tmp_path):
    project, (edit, old, new) = load_project(file), EDITS["a number"]
    project = replace(project, document=edit(project.document))
    assert save_project(project, tmp_path / "copy").file.read_text() == TEXT.replace(old, new)
    for spoil in (lambda: file.write_text("<<<<<<< HEAD"), file.unlink):
        spoil()
        assert save_project(project).file.read_text() == TEXT.replace(old, new)


def test_a_text_that_would_be_misread_is_never_written(file, monkeypatch, caplog):
    monkeypatch.setattr("cinder.project._toml._editing.rearrange", lambda rows, order: None)
    text = save(file, EDITS["entities exchanged"][0])
    assert "its layout could not be kept" in caplog.text
    assert re.findall("#.*", text) == re.findall("#.*", TEXT)


OTHERS = {
    "mover": (None, Mover(), Mover(period=2)),
    "shape": (Sphere(0.3), Box((1, 1, 1))),
    "name": ("text",),
    "material": (None,),
    "character": (None,),
}


def mutated(rng, document):
    """One value changed, cleared or swapped for another's, or one list cut, grown or shuffled."""
    places = [each for each in paths_in(document) if each[0][0] != "bindings"]
    while True:
        path, value = rng.choice(rng.choice([places, [each for each in places if len(each[0]) <= 3]]))
        alike = [other for where, other in places if where[-1] == path[-1]]
        choices = [rng.choice(alike), *OTHERS.get(path[-1], ()), *[0.25] * isinstance(value, float)]
        if isinstance(value, tuple) and value:
            item = replace(value[0], id=f"{rng.random()}") if hasattr(value[0], "id") else value[0]
            at = rng.randrange(len(value))
            choices = [(), value[:at] + value[at + 1 :], (*value[:at], item, *value[at:])]
            choices.append(tuple(rng.sample(value, len(value))))
        if (new := rng.choice(choices)) != value:
            with contextlib.suppress(cinder.BadValueError):
                return set_value(document, path, new), type(value) in (float, str) and type(new) is type(
                    value
                )


@pytest.mark.parametrize("seed", range(12))
def test_any_edit_of_a_file_in_any_style_reads_back(tmp_path, caplog, seed):
    rng, file = random.Random(seed), tmp_path / "project.toml"
    shutil.copytree(FROZEN / "project-1", tmp_path, dirs_exist_ok=True)
    table = tomllib.loads(file.read_text() + (FROZEN / "entities-1.toml").read_text())
    file.write_text(Styler(rng).text(table))
    for _ in range(6):
        before, (document, is_one_value) = file.read_text(), mutated(rng, load_project(file).document)
        for _ in range(rng.choice([0, 0, 3])):
            document, is_one_value = mutated(rng, document)[0], False
        after = save(file, lambda _, document=document: document)
        assert not caplog.text
        if is_one_value:
            assert re.findall("# note.*", after) == re.findall("# note.*", before)
            lost = Counter(before.split("\n")) - Counter(after.split("\n"))
            assert lost.total() <= 6  # a vector that is back at its default may have had a line a number


def test_dotted_keys_within_an_inline_table_can_be_replaced(file, caplog):
    inline = (
        'states=[{tree.type="blend1d", id="a", tree.parameter="p", tree.children=[{type="clip", clip="A"}]}]'
    )
    file.write_text(TEXT.replace('states=[{id="a"}]', inline))
    text = save(file, setting(("player", "animator", "states", 0, "tree"), Leaf("B")))
    assert text.split("animator =")[0] == TEXT.split("animator =")[0]
    assert not caplog.text


def test_a_path_that_is_set_with_backslashes_keeps_the_layout(file, caplog):
    project = load_project(file)
    save_project(replace(project, document=set_value(project.document, "player.model", "art\\new.glb")))
    assert file.read_text() == TEXT.replace('"hero.glb"', r'"art\\new.glb"')
    assert not caplog.text
