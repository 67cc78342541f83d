"""An error's `place` leads to the value at fault."""

import copy
import pickle

import msgspec
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from msgspec import Struct
from msgspec.structs import replace

import cinder
from cinder._errors import ItemId, located
from cinder._files import file_error
from cinder.anim import AnimationSystem, ClipEdit, Leg, MappedBone
from cinder.project import BorrowedClips, Fit, Project, get_value, save_project, set_value
from cinder.project._internal import from_table
from tests.support.documents import example, paths_in, paths_of
from tests.support.scenes import playground

DOCUMENT = example("playground")
NOWHERE = "no such thing"


def refusal(work, *arguments):
    with pytest.raises(cinder.CinderError) as caught:
        work(*arguments)
    return caught.value


def unchecked(node, path, value):
    """What `set_value` would give, if it validated nothing."""
    if not path:
        return value
    key, *rest = path
    if isinstance(node, tuple):
        return (*node[:key], unchecked(node[key], rest, value), *node[key + 1 :])
    node = copy.copy(node)
    msgspec.structs.force_setattr(node, key, unchecked(getattr(node, key), rest, value))
    return node


def test_keys_are_added_from_the_inside_out():
    with (
        pytest.raises(cinder.BadValueError) as caught,
        located("entities", ItemId("a.b")),
        located("parts", 2),
    ):
        raise cinder.BadValueError("too big.", place=("size",))
    assert str(caught.value) == 'entities["a.b"].parts[2]: too big.'
    assert caught.value.place == ("entities", "a.b", "parts", 2, "size")
    assert {type(key) for key in caught.value.place} == {str, int}


def test_an_error_about_a_file_keeps_its_message():
    with pytest.raises(cinder.BadFileError) as caught, located("crowd", "model"):
        raise file_error("a.glb", "it is empty.")
    assert (str(caught.value), caught.value.place) == ("a.glb: it is empty.", ("crowd", "model"))


def test_the_place_is_empty_if_it_is_unknown():
    assert refusal(cinder.load_project, "no-such-folder").place == ()
    with cinder.Simulation() as sim:
        assert (
            refusal(sim.physics.add_character, cinder.physics.CharacterSettings(jump_height=-1)).place == ()
        )


def test_a_place_survives_pickling():
    error = refusal(set_value, DOCUMENT, "entities.lift.body.friction", -1)
    twin = pickle.loads(pickle.dumps(error))
    assert (type(twin), str(twin)) == (cinder.BadValueError, str(error))
    assert twin.place == error.place == ("entities", "lift", "body", "friction")


def test_an_error_in_a_file_has_its_place(tmp_path):
    save_project(playground(), tmp_path)
    file = tmp_path / "project.toml"
    file.write_text(file.read_text().replace("\njump_height", "\njump_hight"))
    error = refusal(cinder.load_project, tmp_path)
    assert (type(error), error.place) == (cinder.BadFileError, ("player", "character", "jump_hight"))


@given(st.sampled_from(paths_of("playground", float)), st.sampled_from([1e30, -1e30, "text", ((),)]))
def test_the_place_of_a_bad_number_finds_it(path, bad):
    place = refusal(set_value, DOCUMENT, path, bad).place
    found = get_value(unchecked(DOCUMENT, path, bad), place)
    # A check between fields may see it first, and blames the settings that hold them.
    assert found is bad or (isinstance(found, Struct) and any(each is bad for _, each in paths_in(found)))
    assert len(place) >= len(path) - 2


@given(st.sampled_from(paths_of("playground", str)))
def test_the_place_of_a_bad_name_finds_what_holds_it(path):
    assume(path[-1] not in ("id", "name") and "layers" not in path)  # what refers to those is at fault
    try:
        set_value(DOCUMENT, path, NOWHERE)
    except cinder.CinderError as error:
        place = error.place
    else:
        assume(False)
    found = get_value(unchecked(DOCUMENT, path, NOWHERE), place)
    assert place
    assert found == NOWHERE or any(each == NOWHERE for _, each in paths_in(found))


@given(st.sampled_from(paths_of("playground", Struct)))
def test_the_place_of_an_unknown_key_ends_with_it(path):
    table = node = msgspec.json.decode(msgspec.json.encode(DOCUMENT))
    for key in path:
        assume(isinstance(node, list) or key in node)
        node = node[key]
    node["colour"] = 1
    *parent, key = refusal(from_table, table).place
    assert key == "colour"
    assert get_value(DOCUMENT, tuple(parent)) is get_value(DOCUMENT, path)


@given(st.sampled_from(paths_of("playground")))
def test_the_place_of_a_wrong_path_stops_at_its_first_wrong_key(path):
    wrong = (*path, NOWHERE, "more")
    assert refusal(get_value, DOCUMENT, wrong).place == wrong[:-1]
    assert refusal(set_value, DOCUMENT, wrong, 1).place == wrong[:-1]


def test_an_item_whose_id_is_taken_goes_by_its_index():
    first, count = DOCUMENT.entities[0], len(DOCUMENT.entities)
    assert refusal(set_value, DOCUMENT, "entities", (*DOCUMENT.entities, first)).place == ("entities", count)
    twin = replace(first, color="red")
    error = refusal(set_value, DOCUMENT, "entities", (*DOCUMENT.entities, twin))
    assert error.place == ("entities", count, "color")


@pytest.mark.parametrize(
    "path",
    [
        ("entities", "lift", "material"),
        ("entities", "lift", "parent"),
        ("entities", "lift", "body", "layer"),
        ("player", "material"),
        ("audio", "routes", 0, "output"),
    ],
)
def test_a_reference_to_nothing_has_its_own_place(path):
    assert refusal(set_value, DOCUMENT, path, NOWHERE).place == path


def test_a_mistake_in_a_graph_has_its_place_in_that_graph():
    graph, rig = DOCUMENT.player.animator, playground().load_player().rig
    names = ("clip", "target", "parameter", *Leg.__struct_fields__[:3])
    paths = [path for path, value in paths_in(graph) if path[-1] in names and isinstance(value, str)]
    assert {path[0] for path in paths} >= {"states", "transitions", "planting"}
    with AnimationSystem() as animation:
        for path in paths:
            assert refusal(animation.add, rig, unchecked(graph, path, NOWHERE)).place == path


MANNEQUIN = DOCUMENT.player.model
EDITS = (ClipEdit(name="Stroll", source="Walk"), ClipEdit(name="Amble", source=NOWHERE))
FIT = Fit(height=1.8, radius=0.3)


@pytest.mark.parametrize(
    ("settings", "place"),
    [
        ({"model": "lost.glb"}, ("model",)),
        ({"clips": (MANNEQUIN, "lost.glb")}, ("clips", 1)),
        ({"borrowed": BorrowedClips("lost.glb", ())}, ("borrowed", "path")),
        ({"borrowed": BorrowedClips(MANNEQUIN, ("Walk", NOWHERE))}, ("borrowed", "clips", 1)),
        ({"clip_edits": EDITS}, ("clip_edits", 1)),
        ({"fit": replace(FIT, clip_edits=EDITS)}, ("fit", "clip_edits", 1)),
        (
            {
                "borrowed": BorrowedClips(MANNEQUIN, ("Walk",)),
                "fit": replace(FIT, bone_map=(MappedBone("hips", NOWHERE),)),
            },
            ("fit", "bone_map"),
        ),
    ],
)
def test_what_keeps_the_players_model_from_loading_has_a_place(settings, place):
    document = replace(DOCUMENT, player=replace(DOCUMENT.player, **settings))
    assert refusal(Project(playground().folder, document).load_player).place == ("player", *place)
    assert get_value(document, ("player", *place))


@pytest.mark.parametrize(
    "settings", [{"borrowed": BorrowedClips(MANNEQUIN, ("Walk",))}, {"clip_edits": EDITS}]
)
def test_a_player_with_no_nodes_cannot_be_given_clips(settings, tmp_path):
    (file := tmp_path / "empty.gltf").write_text('{"asset": {"version": "2.0"}}')
    document = replace(DOCUMENT, player=replace(DOCUMENT.player, model=str(file), **settings))
    error = refusal(Project(playground().folder, document).load_player)
    assert (error.place, "no nodes" in str(error)) == (("player", "model"), True)
