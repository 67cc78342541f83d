import math

import numpy as np
import pytest
from msgspec import inspect

import cinder
from cinder._schema import ModelPath, Settings, SoundPath
from cinder.project import Document, Entity, History, PlacedModel, get_value, relinked, set_value
from cinder.project._asset_paths import assets_in, with_assets_renamed
from tests.support.scenes import playground

JUMP = "player.character.jump_height"


@pytest.fixture
def document():
    return playground().document


def test_an_edit_makes_a_new_document_and_leaves_the_old(document):
    edited = set_value(document, JUMP, np.float32(1.5))
    assert (get_value(edited, JUMP), type(get_value(edited, JUMP))) == (1.5, float)
    assert get_value(document, JUMP) == 1.2
    assert set_value(edited, JUMP, 1.2) == document


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (JUMP, math.inf, "from 0 to 20"),
        (JUMP, object(), "cannot hold"),
        ("player.charater.jump_height", 1, 'Did you mean "character"'),
        ("entities.grond.color", "#ffffff", 'Did you mean "ground"'),
        ("entities.ground.position.1", math.nan, "will not do"),
        ("entities.lift.body", 3, "will not do"),
        (JUMP + ".more", 1, "the path ends before it"),
        ("audio.mixer.buses.effects.id", "sfx", 'there is no bus "effects"'),
    ],
)
def test_a_bad_edit_is_refused(document, path, value, message):
    with pytest.raises(cinder.BadValueError, match=message):
        set_value(document, path, value)


def test_every_float_in_the_schema_has_both_bounds():
    """They are what keeps NaN and infinity out of native code."""
    unbounded, seen = [], set()

    def visit(node, path):
        if isinstance(node, inspect.FloatType) and (node.ge is None or node.le is None):
            unbounded.append(path)
        elif isinstance(node, tuple):
            for item in node:
                visit(item, path)
        elif isinstance(node, inspect.Type | inspect.Field) and id(node) not in seen:
            seen.add(id(node))
            for name in node.__struct_fields__:
                visit(getattr(node, name), f"{path}.{node.name}" if isinstance(node, inspect.Field) else path)

    visit(inspect.type_info(Document), "")
    assert len(seen) > 300
    assert unbounded == []


def test_history_undoes_a_gesture_as_one_and_forgets_the_future_on_a_new_edit(document):
    history = History(document)
    for height in (1.3, 1.4, 1.5):
        history.commit(set_value(history.document, JUMP, height), "Jump", gesture="drag")
    history.end_gesture()
    history.commit(set_value(history.document, JUMP, 2), "Jump again", gesture="drag")
    history.undo()
    assert (get_value(history.document, JUMP), history.undo_label, history.redo_label) == (
        1.5,
        "Jump",
        "Jump again",
    )
    history.undo()
    history.undo()
    assert history.document is document
    history.redo()
    history.commit(set_value(history.document, "name", "Other"), "Rename")
    assert history.redo_label is None


def test_a_drag_that_ends_where_it_began_leaves_nothing_to_undo(document):
    history = History(document)
    for height in (1.3, 1.2):
        history.commit(set_value(history.document, JUMP, height), "Jump", gesture="drag")
    assert history.undo_label is None


def test_a_new_component_that_names_files_is_listed_and_relinked_with_no_more_code():
    class Lamp(Settings, frozen=True):
        cover: ModelPath | None = None
        hums: tuple[SoundPath, ...] = ()
        label: str = "no file"

    class Room(Settings, frozen=True):
        lamps: tuple[Lamp, ...]

    room = Room((Lamp(), Lamp("a.glb", ("b.wav", "c.wav"))))
    assert list(assets_in([room])) == [("model", "a.glb"), ("sound", "b.wav"), ("sound", "c.wav")]
    (moved,) = with_assets_renamed([room], str.upper)
    assert moved == Room((Lamp(), Lamp("A.GLB", ("B.WAV", "C.WAV"))))
    assert moved.lamps[0] is room.lamps[0]


def test_the_files_of_entities_are_listed_through_every_kind_of_edit(document):
    def with_statue(document, id, path):
        return set_value(
            document, "entities", (*document.entities, Entity(id=id, model=PlacedModel(path=path)))
        )

    usual = document.model_paths()
    document = with_statue(document, "a", "a.glb")
    assert document.model_paths() == [*usual, "a.glb"]
    document = set_value(with_statue(document, "b", "a.glb"), "entities.a.model.path", "c.glb")
    assert document.model_paths() == [*usual, "c.glb", "a.glb"]
    assert relinked(document, str.upper).model_paths()[-2:] == ["C.GLB", "A.GLB"]
    assert relinked(document, str) is document
    assert set_value(document, "entities", document.entities[:-1]).model_paths() == [*usual, "c.glb"]
