"""Takes on disk: small, checked, carried along, and honest about when they no longer match."""

import shutil
from pathlib import Path

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

import cinder
from cinder.project import save_project, set_value
from cinder.project._internal import patched
from cinder.sim import Edit
from cinder.takes import _file, changes_between, copy_takes, load_take, replay, save_take
from tests.support.scenes import crate, playground, scene
from tests.support.takes import course_of, recorded

FROZEN = Path(__file__).parents[1] / "frozen" / "take-1.take"
WALK = (45, {"move_y": 1})


@pytest.fixture(scope="module")
def data():
    return _file.encode(recorded(scene(), WALK)[0])


def test_a_take_comes_back_equal_and_a_drag_adds_little_to_it(tmp_path):
    project = playground()
    drag = [
        leg
        for n in range(60)
        for leg in (
            Edit(set_value(project.document, "entities.crate 1.body.mass", 5 + n)),
            (1, {"heading": n / 7}),
        )
    ]
    sizes = []
    for legs in ([(60, {})], drag):
        take, expected = recorded(project, *legs)
        save_take(take, tmp_path / "a.take")
        sizes.append((tmp_path / "a.take").stat().st_size)
    assert sizes[1] - sizes[0] < 60 * 120
    assert replay(project, load_take(tmp_path / "a.take")).state_hash == expected
    assert msgspec.msgpack.decode((tmp_path / "a.take").read_bytes())["take"]["seed"] == project.document.seed


def test_trimming_keeps_the_start_exactly():
    take, _ = recorded(scene(), WALK, Edit(scene(seed=4).document), WALK)
    short, expected = recorded(scene(), (33, WALK[1]))
    assert take.trimmed(33).describe() == short.describe()
    assert replay(scene(), take.trimmed(33)).state_hash == expected
    with pytest.raises(cinder.BadValueError, match="ticks"):
        take.trimmed(91)


@given(st.lists(st.integers(0, 5), unique=True), st.lists(st.integers(0, 5), unique=True), st.floats(1, 9))
def test_the_differences_between_two_documents_turn_one_into_the_other(before, after, x):
    old = scene(*(crate(str(n), (n, 1, 0)) for n in before)).document
    moved = (crate(str(n), (n, 1, 0)) if n % 2 else crate(str(n), (x, 1, 0), material=None) for n in after)
    new = scene(*moved, audio__routes__0__output="step_wood", player__material=None).document
    stored = msgspec.msgpack.encode(changes_between(old, new))
    assert patched(old, msgspec.msgpack.decode(stored, type=list[cinder.takes.Change])) == new


@given(drawn=st.data())
def test_any_damage_is_refused_by_name(data, tmp_path, drawn):
    place = drawn.draw(st.one_of(st.integers(0, 60), st.integers(0, len(data) - 1)))
    flipped = data[:place] + bytes([data[place] ^ drawn.draw(st.integers(1, 255))]) + data[place + 1 :]
    for damaged in (flipped, data[:place], data + b"\n"):
        (tmp_path / "bad.take").write_bytes(damaged)
        with pytest.raises(cinder.BadFileError, match=r"bad\.take: .*(record it again|Upgrade Cinder)"):
            load_take(tmp_path / "bad.take")


@pytest.mark.parametrize(
    ("key", "value", "word"),
    [
        ("ticks", 10**12, "ticks"),
        ("actions", [[0, {"fly": 1.0}]], "fly"),
        ("actions", [[0, {"move_x": float("nan")}]], "move_x"),
        ("commands", [[0, [{"type": "explode"}]]], "explode"),
        ("document", {"name": "half"}, "player"),
        ("start", {"position": [0, 1e30, 0]}, "position"),
    ],
)
def test_nonsense_under_a_good_checksum_is_refused_too(data, tmp_path, key, value, word):
    body = msgspec.msgpack.decode(data)["take"]
    (tmp_path / "odd.take").write_bytes(_file.sealed(body | {key: value}))
    with pytest.raises(cinder.BadFileError, match=word):
        load_take(tmp_path / "odd.take")


def test_a_departure_is_placed_and_explained(data):
    body = msgspec.msgpack.decode(data)["take"]
    body["actions"].append([24, {"move_x": 1.0}])
    take = _file.decode(_file.sealed(body | {"made_by": "Cinder 0.0.1"}))
    result = replay(scene(), take)
    assert result.departs_at == 30
    assert "at tick 30, having agreed up to tick 20: it was recorded by Cinder 0.0.1" in result.warnings[0]
    assert result.warnings[0].endswith("differs in: physics, animation, characters.")
    assert replay(scene(player__character__run_speed=5), take).warnings == (), "other values are no fault"


def test_a_changed_asset_plays_with_a_warning_even_after_the_project_has_moved(tmp_path):
    home = save_project(scene(), tmp_path / "home")
    take, expected = recorded(scene(), WALK)
    save_take(take, tmp_path / "old" / "takes" / "walk.take")
    (tmp_path / "old" / "takes" / "broken.take").write_bytes(b"broken")
    copy_takes(replace(scene(), folder=tmp_path / "old"), home)
    take = load_take(home.folder / "takes" / "walk.take")
    assert (home.folder / "takes" / "broken.take").read_bytes() == b"broken"
    assert (replay(home, take).state_hash, replay(home, take).warnings) == (expected, ())
    sounds = home.document.sound_paths()
    shutil.copy(home.path_of(sounds[1]), home.path_of(sounds[0]))
    result = replay(home, take)
    assert result.warnings == (f'"{sounds[0]}" has changed since this take was recorded.',)
    assert result.state_hash == expected


def test_an_examples_take_is_only_input_until_it_is_copied(tmp_path):
    assert course_of(playground()).describe()["state_hashes"] == 0
    saved = save_project(playground(), tmp_path)
    copy_takes(playground(), saved)
    take = course_of(saved)
    assert take.describe()["state_hashes"] == take.ticks // 10
    assert not changes_between(take.document, saved.document)
    assert replay(saved, take).state_hash == replay(playground(), course_of(playground())).state_hash


def test_version_1_opens_and_plays():
    """take-1.take is never written again: every later Cinder must open it. Its hashes may well go stale."""
    take = load_take(FROZEN)
    facts = take.describe()
    assert (facts["ticks"], facts["commands"], facts["actions"]) == (150, 7, ["move_y", "heading", "jump"])
    project = cinder.project.Project(FROZEN.parent / "project-1", take.document)
    result = replay(project, take)
    assert result.metrics.jump_height == 0.75, "by an edit that it logs"
    assert not [each for each in result.warnings if "left out" in each]


def test_a_take_of_version_1_is_not_blamed_for_its_hashes_even_after_trimming(tmp_path):
    """It has placed characters, held buttons, a grab and a limp player."""
    take = load_take(FROZEN.with_name("take-1-hashes.take"))
    project = cinder.project.Project(FROZEN.parent / "project-1", take.document)
    save_take(take.trimmed(55), tmp_path / "short.take")
    for each in (take, load_take(tmp_path / "short.take")):
        result = replay(project, each)
        assert (result.departs_at, result.warnings, result.off_path) == (None, (), None)


def test_a_take_from_before_steps_were_planned_is_checked_in_all_but_its_animation():
    """take-2-planted.take is never written again. Its mannequin's feet were planted by an earlier release."""
    take = load_take(FROZEN.with_name("take-2-planted.take"))
    project = replace(playground(), document=take.document)
    result = replay(project, take)
    assert (result.departs_at, result.off_path) == (None, None)
    assert result.metrics.foot_snap < 0.06
    body = _file.plain_body(take)
    body["actions"].append([44, {"move_x": 1.0}])
    result = replay(project, _file.decode(_file.sealed(body)))
    assert (result.departs_at, "physics" in result.warnings[-1]) == (50, True)


def test_version_2_opens_and_plays():
    """take-2.take is never written again, either."""
    take = load_take(FROZEN.with_name("take-2.take"))
    facts = take.describe()
    assert (facts["ticks"], facts["commands"], facts["state_hashes"]) == (60, 1, 6)
    assert facts["has_path"]
    assert facts["actions"] == ["move_y", "heading", "dodge", "wave", "limp", "dash", "lean"]
    result = replay(cinder.project.Project(FROZEN.parent / "project-1", take.document), take)
    assert result.path[-1][2] < result.path[0][2] - 0.3
