import contextlib

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Struct
from msgspec.structs import replace

import cinder
from cinder.anim import Parameter, Transition
from cinder.project import Clash, Entity, Merge, get_value, merge_documents, set_value
from cinder.project._internal import Change, diff, patched
from tests.support.documents import example, paths_in, paths_of

BASE = example("playground")
GRAPH = ("player", "animator")
JUMP = ("player", "character", "jump_height")
LISTS = [
    path
    for path, value in paths_in(BASE)
    if isinstance(value, tuple) and value and isinstance(value[0], Struct)
]


def _with_list_edit(items, kind, index):
    index %= len(items)
    if kind == "remove":
        return items[:index] + items[index + 1 :]
    if kind == "to the front":
        return (items[index], *items[:index], *items[index + 1 :])
    key = next((each for each in ("id", "name") if each in items[index].__struct_fields__), None)
    twin = replace(items[index], **{key: f"new_{index}"}) if key and kind != "repeat" else items[index]
    return (*items[:index], twin, *items[index + (kind == "rename") :])


@st.composite
def edited(draw, under=((),)):
    """The playground after a few edits to numbers and to lists, all under the given paths."""

    def chosen(paths):
        return st.sampled_from([path for path in paths if any(path[: len(each)] == each for each in under)])

    document = BASE
    for _ in range(draw(st.integers(1, 5))):
        # A path may be gone by now, and the edit may be refused.
        with contextlib.suppress(cinder.BadValueError):
            if draw(st.booleans()):
                path = draw(chosen(paths_of("playground", float)))
                document = set_value(document, path, draw(st.sampled_from([0.25, 0.5, 1.0])))
            elif items := get_value(document, path := draw(chosen(LISTS))):
                kind = draw(st.sampled_from(["remove", "to the front", "add", "rename", "repeat"]))
                document = set_value(document, path, _with_list_edit(items, kind, draw(st.integers(0, 9))))
    return document


@given(edited(), edited())
def test_a_diff_patches_one_document_into_the_other_even_after_it_is_stored(old, new):
    stored = msgspec.msgpack.encode(list(diff(old, new)))
    assert patched(old, diff(old, new)) == new
    assert patched(old, msgspec.msgpack.decode(stored, type=list[Change])) == new


@given(edited())
def test_the_path_of_a_change_is_one_that_get_value_takes(new):
    for change in diff(BASE, new):
        found = get_value(BASE if change.removed else new, change.path)
        assert change.removed or msgspec.to_builtins(found) == change.value


def test_an_item_with_a_name_goes_by_it_but_changes_that_were_stored_by_index_still_apply():
    name = BASE.player.animator.parameters[1].name
    new = set_value(BASE, (*GRAPH, "parameters", 1, "default"), 0.5)
    assert list(diff(BASE, new)) == [Change((*GRAPH, "parameters", name, "default"), 0.5)]
    assert patched(BASE, [Change((*GRAPH, "parameters", 1, "default"), 0.5)]) == new


def test_a_change_finds_an_item_by_the_name_that_an_earlier_change_gave_it():
    first, second = (each.name for each in BASE.player.animator.parameters[:2])
    changes = [((first, "default"), 0.25), ((1, "name"), "other"), (("other", "default"), 0.5)]
    changes += [((second, "default"), 0.75)]
    new = patched(BASE, [Change((*GRAPH, "parameters", *keys), value) for keys, value in changes])
    assert [each.default for each in new.player.animator.parameters[:2]] == [0.25, 0.5]


def test_a_patch_keeps_the_objects_that_it_does_not_change():
    old = set_value(BASE, "seed", 2)
    new = patched(old, [Change(("entities", old.entities[0].id, "color"), "#123456")])
    assert new.player is old.player
    assert all(a is b for a, b in zip(new.entities[1:], old.entities[1:], strict=True))


@given(edited(under=[("entities",), ("camera",)]), edited(under=[("player",), ("bindings",)]))
def test_edits_to_different_sections_merge_into_both(ours, theirs):
    both = patched(ours, diff(BASE, theirs))
    assert merge_documents(BASE, ours, theirs) == merge_documents(BASE, theirs, ours) == (both, ())


@given(st.lists(st.sampled_from(paths_of("playground", float)), min_size=2, max_size=8, unique=True))
def test_edits_to_different_numbers_merge_into_both_or_keep_ours_where_they_clash(paths):
    sides, both = [BASE, BASE], BASE
    for index, path in enumerate(paths):
        with contextlib.suppress(cinder.BadValueError):
            both, sides[index % 2] = set_value(both, path, 0.5), set_value(sides[index % 2], path, 0.5)
    expected = both
    merged, clashes = merge_documents(BASE, *sides)
    for clash in clashes:
        assert isinstance(clash.ours, tuple), "only a vector, or a list without IDs, is one value"
        assert [get_value(each, clash.path) for each in sides] == [clash.ours, clash.theirs]
        expected = set_value(expected, clash.path, clash.ours)
    assert merged == expected


BUSY = [GRAPH, ("entities", 0), ("entities", 1)]


@given(edited(under=BUSY), edited(under=BUSY))
def test_the_two_sides_have_the_same_clashes(ours, theirs):
    forward, backward = (merge_documents(BASE, *sides)[1] for sides in ((ours, theirs), (theirs, ours)))
    assert set(forward) == {Clash(each.path, each.theirs, each.ours) for each in backward}


@given(edited())
def test_a_merge_with_no_change_or_the_same_change_is_that_change(new):
    for sides in ((new, BASE), (BASE, new), (new, new)):
        assert merge_documents(BASE, *sides) == (new, ())


def test_every_clash_is_returned_and_the_rest_is_merged():
    ours = set_value(set_value(BASE, JUMP, 2.0), "seed", 5)
    theirs = set_value(set_value(set_value(BASE, JUMP, 3.0), "seed", 6), "name", "Theirs")
    merged, clashes = merge_documents(BASE, ours, theirs)
    assert clashes == (Clash(("seed",), 5, 6), Clash(JUMP, 2.0, 3.0))
    assert merged == set_value(ours, "name", "Theirs")


def test_merging_follows_entities_by_id():
    saved = example("joints")
    first, second, *rest = saved.entities
    edited = set_value(saved, "entities", (first, second, *rest, Entity(id="ours")))
    on_disk = set_value(saved, "entities", (first, second, *rest, Entity(id="theirs")))
    on_disk = set_value(on_disk, ("entities", first.id, "color"), "#123456")
    both, clashes = merge_documents(saved, edited, on_disk)
    assert ([each.id for each in both.entities[-2:]], clashes) == (["ours", "theirs"], ())
    assert both.entities[0].color == "#123456"
    _, clashes = merge_documents(saved, set_value(saved, "entities", saved.entities[1:]), on_disk)
    assert clashes == (Clash(("entities", first.id), None, on_disk.entities[0]),)


def test_one_sides_new_order_is_kept_with_the_others_edits():
    turned = set_value(BASE, "entities", BASE.entities[::-1])
    colour = ("entities", BASE.entities[0].id, "color")
    painted, both = (set_value(each, colour, "#123456") for each in (BASE, turned))
    assert merge_documents(BASE, turned, painted) == merge_documents(BASE, painted, turned) == (both, ())


def test_a_transition_is_followed_when_its_index_moves():
    graph = BASE.player.animator
    added = Transition(source=graph.states[0].id, target=graph.states[0].id)
    ours = set_value(BASE, (*GRAPH, "transitions"), (added, *graph.transitions))
    theirs = set_value(BASE, (*GRAPH, "transitions", 0, "duration"), 7.0)
    both = set_value(ours, (*GRAPH, "transitions", 1, "duration"), 7.0)
    assert merge_documents(BASE, ours, theirs) == (both, ())


def test_a_list_whose_items_cannot_be_told_apart_clashes_whole():
    ours, theirs = (set_value(BASE, "player.hidden", each) for each in ((1, 2), (3,)))
    clash = Clash(("player", "hidden"), (1, 2), (3,))
    assert merge_documents(BASE, ours, theirs) == (ours, (clash,))


def test_two_new_items_of_one_name_clash():
    ours, theirs = (
        set_value(BASE, (*GRAPH, "parameters"), (*BASE.player.animator.parameters, Parameter("new", each)))
        for each in (1.0, 2.0)
    )
    clash = Clash((*GRAPH, "parameters", "new"), Parameter("new", 1.0), Parameter("new", 2.0))
    assert merge_documents(BASE, ours, theirs) == (ours, (clash,))


def test_fields_that_are_not_valid_together_clash_as_their_settings():
    base = example("crowd")
    ours, theirs = set_value(base, "crowd.slowest", 1.6), set_value(base, "crowd.fastest", 1.4)
    clash = Clash(("crowd",), ours.crowd, theirs.crowd)
    assert merge_documents(base, ours, theirs) == (ours, (clash,))


def test_using_what_the_other_side_removed_clashes_as_the_whole_document():
    base = set_value(BASE, "entities", (Entity(id="a"), Entity(id="b")))
    ours, theirs = set_value(base, "entities.b.parent", "a"), set_value(base, "entities", base.entities[1:])
    assert merge_documents(base, ours, theirs) == (ours, (Clash((), ours, theirs),))


def without(document, id):
    return set_value(document, "entities", tuple(each for each in document.entities if each.id != id))


def adding(document, *entities):
    return set_value(document, "entities", (*document.entities, *entities))


def test_changes_that_are_not_valid_together_are_narrowed_down_and_taken_one_by_one():
    base = adding(BASE, Entity(id="a"), Entity(id="b"))
    ours = set_value(adding(without(base, "a"), Entity(id="on b", parent="b")), JUMP, 2.0)
    theirs = set_value(adding(without(base, "b"), Entity(id="on a", parent="a"), Entity(id="c")), "seed", 9)
    merge = Merge(base, ours, theirs)
    assert [each.path for each in merge.harmless()] == [("seed",), ("entities", "c")]

    merge = Merge(base, merge.taking(merge.harmless()), theirs)
    outcomes = {}
    for change in merge.changes:
        taken = merge.taking([change])
        assert (taken.seed, get_value(taken, JUMP)) == (9, 2.0)
        ids = {each.id for each in taken.entities[len(BASE.entities) :]}
        outcomes[change.path[1]] = [each.path[1] for each in merge.needed_by([change])], ids
    assert outcomes == {"b": (["on b"], {"c"}), "on a": (["a"], {"a", "on a", "b", "on b", "c"})}
    with pytest.raises(cinder.BadValueError, match="own `changes`"):
        merge.taking([Clash(("seed",), 1, 9)])


@settings(max_examples=20)
@given(edited(under=BUSY), edited(under=BUSY), st.randoms())
def test_answering_each_clash_in_turn_loses_only_what_was_given_up(ours, theirs, random):
    merge = Merge(BASE, ours, theirs)
    harmless = merge.harmless()
    both, clashes = merge_documents(BASE, ours, theirs)
    base, work = merge.base_leaving(set(merge.changes) - set(harmless)), merge.taking(harmless)
    if all(each.path for each in clashes):
        assert (work, len(Merge(base, work, theirs).changes)) == (both, len(clashes))
    for _ in range(len(merge.changes)):
        merge = Merge(base, work, theirs)
        settled = list(merge.changes[:1])
        if random.random() < 0.5:
            work, settled = merge.taking(settled), [*settled, *merge.needed_by(settled)]
        base = merge.base_leaving([each for each in merge.changes if each not in settled])
    assert (base, Merge(base, work, theirs).changes) == (theirs, ())
    everything = Merge(ours, ours, theirs)
    assert everything.taking(everything.changes) == theirs


def test_bindings_and_routes_merge_one_by_one():
    key, pad = BASE.bindings["jump"].bindings

    def bound(*bindings):
        return set_value(BASE, "bindings", BASE.bindings.with_bindings("jump", bindings))

    j, k, north = replace(key, code="J"), replace(key, code="K"), replace(pad, code="North")
    assert merge_documents(BASE, bound(j, pad), bound(key, north)) == (bound(j, north), ())
    assert merge_documents(BASE, bound(key, pad, j), bound(key)) == (bound(key, j), ())
    merged, (clash,) = merge_documents(BASE, bound(j, pad), bound(k, north))
    assert (merged, clash.ours, clash.theirs) == (bound(j, north), j, k)

    first, *rest = BASE.audio.routes
    flipped = replace(first, symmetric=not first.symmetric)
    sides = (set_value(BASE, "audio.routes", each) for each in ((flipped, *rest), (first, *rest[:-1])))
    assert merge_documents(BASE, *sides) == (set_value(BASE, "audio.routes", (flipped, *rest[:-1])), ())


def test_two_different_orders_clash_and_the_items_are_still_merged():
    a, b, c = (Entity(id=each) for each in "abc")
    base, ours, theirs = (
        adding(BASE, a, b, c),
        adding(BASE, b, a, c),
        adding(BASE, a, replace(c, name="C"), b),
    )
    merge = Merge(base, ours, theirs)
    assert merge.taking(merge.harmless()) == adding(BASE, b, a, replace(c, name="C"))
    assert merge.taking(merge.changes) == theirs
