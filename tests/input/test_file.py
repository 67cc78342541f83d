import codecs
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cinder import BadFileError, BadValueError
from cinder.input import Binding, Control, Device, InputMap, InputState, code_name
from cinder.project import example_names, load_example
from cinder_app.cli import main
from tests.support.input_events import MAP, button, key, stick

TEXT = """cinder-input 1
axis move_y key S scale -1
axis move_y pad_axis LeftY scale -0.30000000000000004 dead_zone 0.2 radial
action jump key Space
action jump pad_button South
action spare
"""
MEANT = InputMap(
    (
        Control("move_y", "axis", (key("S", -1), stick("LeftY", -(0.1 + 0.2)))),
        Control("jump", "action", (key("Space"), button("South"))),
        Control("spare", "action"),
    )
)
LAST_CODES = dict(zip(Device, (511, 8, 1, 1, 30, 5), strict=True))


@pytest.fixture
def file(tmp_path):
    return tmp_path / "bindings.txt"


@st.composite
def bindings(draw):
    device = draw(st.sampled_from(Device))
    code = code_name(device, draw(st.integers(0, LAST_CODES[device])))
    radial = Binding(device, code).stick is not None and draw(st.booleans())
    return Binding(device, code, draw(st.floats(-1000, 1000)), draw(st.floats(0, 0.99)), radial)


names = st.text("az09_.-éж跳", min_size=1) | st.sampled_from(["key", "axis", "scale", "cinder-input"])
controls = st.builds(Control, names, st.sampled_from(["action", "axis"]), st.lists(bindings()).map(tuple))
maps = st.lists(controls, unique_by=lambda each: each.name, max_size=6).map(
    lambda some: InputMap(tuple(some))
)


@given(maps)
def test_save_load_and_save_is_byte_identical(file, input_map):
    input_map.save(file)
    first = file.read_bytes()
    loaded = InputMap.load(file)
    loaded.save(file)
    assert loaded == input_map
    assert file.read_bytes() == first


def test_the_canonical_form(file):
    MEANT.save(file)
    assert file.read_bytes() == TEXT.encode()
    assert str(key("S", -1)) == "key S scale -1"


@pytest.mark.parametrize("example", example_names())
def test_cinder_new_writes_the_canonical_form(tmp_path, file, example):
    assert main(["new", str(tmp_path / "game"), "--example", example]) == 0
    written = tmp_path / "game" / "bindings.txt"
    InputMap.load(written).save(file)
    assert written.read_bytes() == file.read_bytes()
    assert (load_example(example).folder / "bindings.txt").read_bytes() == file.read_bytes()


HAND_EDITS = {
    "crlf": TEXT.replace("\n", "\r\n").encode(),
    "cr": TEXT.replace("\n", "\r").encode(),
    "no last line end": TEXT.rstrip().encode(),
    "bom": TEXT.encode("utf-8-sig"),
    "utf-16": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    "utf-16 unmarked": TEXT.encode("utf-16-le"),
    "upper case": TEXT.upper().encode(),
    "lower case": TEXT.lower().encode(),
    "tabs": TEXT.replace(" ", "\t ").replace("\n", " \n\t").encode(),
    "blank lines": ("\n" + TEXT.replace("\n", "\n\n")).encode(),
    "comments": ("# réglages\n; mine\n" + TEXT.replace("\n", " # why\n// more\n")).encode("cp1252"),
    "pasted": TEXT.replace("scale -", "scale\u00a0\u2212").encode(),
    "other spellings": TEXT.replace("scale -1", "scale=-1.0e0").replace("Space", "Code44 scale +1").encode(),
    "reordered": TEXT.replace("dead_zone 0.2 radial", "radial dead_zone .20").encode(),
}


@pytest.mark.parametrize("edit", HAND_EDITS)
def test_a_file_edited_by_hand_loads_the_same(file, edit):
    file.write_bytes(HAND_EDITS[edit])
    assert InputMap.load(file) == MEANT


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("acton dash key Q", 'Did you mean "action"?'),
        ("action", "give the action a name"),
        ("action key Q", "give the action a name"),
        ("action da$h key Q", "letters, digits"),
        ("axis jump key Q", "cannot be both"),
        ("action dash keyboard Q", 'Did you mean "key"?'),
        ("action dash key", 'as in "key A"'),
        ("action dash key Spcae", 'Did you mean "Space"?'),
        ("action dash key Return", 'Did you mean "Enter"?'),
        ("action dash key left shift", '"LeftShift" as one word'),
        ("action dash key Code512", "there is no key"),
        ("action dash key \x1b[2J", r'"\x1b[2J"'),
        ("action dash pad_button A", 'Did you mean "South"?'),
        ("action dash pad_button LeftTrigger", 'Did you mean "pad_axis LeftTrigger"?'),
        ("action dash key Q key E", "a line of its own"),
        ("axis lean mouse_motion Code7", 'Choose from "X", "Y"'),
        ("axis lean key Q -1", 'Did you mean "scale -1"?'),
        ("axis lean key Q scael 1", 'Did you mean "scale"?'),
        ("axis lean key Q scale", "needs a number"),
        ("axis lean key Q scale 0,5", 'Did you mean "0.5"?'),
        ("axis lean key Q scale nan", "from -1000 to 1000"),
        ("axis lean key Q scale 1 scale 2", "given twice"),
        ("axis lean key Q radial", 'remove "radial"'),
        ("axis lean pad_axis LeftX dead_zone 1", "from 0 to 0.99"),
    ],
)
def test_a_bad_line_is_reported_with_its_number_and_advice(file, line, advice):
    file.write_bytes(f"{TEXT}\n# note\n{line}\n".replace("\n", "\r\n").encode())
    with pytest.raises(BadFileError, match=r"bindings\.txt: line 9: ") as caught:
        InputMap.load(file)
    assert advice in str(caught.value)


def test_a_bad_file_leaves_the_present_map_and_inspect_reports_it(file, capsys):
    state = InputState(MAP)
    file.write_text(TEXT.replace("South", "Soth"))
    with pytest.raises(BadFileError):
        state.map = InputMap.load(file)
    assert state.map == MAP
    assert main(["inspect", str(file)]) == 2
    assert 'line 5: there is no pad_button "Soth". Did you mean "South"?' in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cinder-input 2\nchord save Ctrl S\n", "cinder-input 2, from a newer Cinder"),
        ("Cinder-Input 1.5 strict\n", "cinder-input 1.5, from a newer Cinder"),
        ("cinder-input 0\n", 'begins with "cinder-input 1"'),
        ("action jump key Space\n", 'line 1: a bindings file begins with "cinder-input 1"'),
        ("# nothing\n", "it is empty"),
    ],
)
def test_the_first_line_is_checked(file, text, message):
    file.write_text(text)
    with pytest.raises(BadFileError, match=message):
        InputMap.load(file)


def test_a_save_that_fails_leaves_the_old_file_whole(file, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    MEANT.save(file)
    with pytest.raises(BadValueError):
        MAP.with_bindings("jump", [key("J", float("inf"))]).save(file)
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(BadFileError, match="No space left"):
        MAP.save(file)
    assert file.read_bytes() == TEXT.encode()
    assert list(file.parent.iterdir()) == [file]
