"""Saving keeps the comments, order and layout of bindings.txt."""

import random
import re

import pytest
from msgspec.structs import replace

from cinder.input import Control, InputMap
from tests.support.input_events import button, key

TEXT = """\
# Mine
cinder-input 1

# Keyboard
action  jump   key space   # the usual
axis    move_y key W

; Pad
ACTION  jump   pad_button South // A
action  spare  # not yet
"""
JUMP = (key("Space"), button("South"))
EDITS = {
    "nothing": (lambda old: old, "", ""),
    "rebound": (lambda old: old.with_bindings("jump", (key("J"), JUMP[1])), "key space", "key J"),
    "bound": (lambda old: old.with_bindings("spare", [key("K")]), "spare ", "spare key K "),
    "unbound": (lambda old: old.with_bindings("move_y", []), "move_y key W", "move_y"),
    "added": (
        lambda old: old.with_bindings("jump", (*JUMP, key("J"))),
        "// A\n",
        "// A\naction  jump   key J\n",
    ),
    "removed": (
        lambda old: old.with_bindings("jump", JUMP[:1]),
        "ACTION  jump   pad_button South // A\n",
        "",
    ),
    "a new control": (lambda old: old.with_control(Control("dash", "action")), "yet\n", "yet\naction dash\n"),
    "a control removed": (lambda old: old.without_control("move_y"), "axis    move_y key W\n", ""),
}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("name", EDITS)
def test_an_edit_changes_just_its_own_line(tmp_path, name, end):
    file, (edit, old, new) = tmp_path / "keys.txt", EDITS[name]
    file.write_bytes(TEXT.replace("\n", end).encode())
    edit(InputMap.load(file)).save(file)
    assert file.read_bytes().decode() == TEXT.replace(old, new, 1).replace("\n", end)


def test_any_edit_reads_back_and_a_binding_that_stays_keeps_its_comment(tmp_path):
    rng, file = random.Random(1), tmp_path / "bindings.txt"
    for _ in range(200):
        pairs = rng.sample([(name, code) for name in "abcd" for code in "WASD"], rng.randrange(8))
        lines = (f"# over\naction {name} key {code} # {name}{code}\n" for name, code in pairs)
        file.write_text("cinder-input 1\n" + "".join(lines))
        controls = [*InputMap.load(file).controls, Control("new", "axis")]
        if rng.random() < 0.5:
            controls = rng.sample(controls, rng.randrange(len(controls) + 1))
        for at in rng.sample(range(len(controls)), len(controls) // 2):
            keys = tuple(map(key, rng.choices("WASD", k=rng.randrange(4))))
            controls[at] = replace(controls[at], bindings=keys, kind=rng.choice(["action", "axis"]))
        InputMap(tuple(controls)).save(file)
        assert InputMap.load(file).controls == tuple(controls)
        text = file.read_text()
        assert text.count("# over") == len(pairs)
        for name, code in {(c.name, b.code) for c in controls for b in c.bindings}.intersection(pairs):
            assert re.search(f" {name} key {code} # {name}{code}\n", text)
