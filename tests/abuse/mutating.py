"""Damages what a file holds. Changing its parsed structure gets far deeper into a reader than noise does."""

import copy
import math
import struct

_NUMBERS = (
    0,
    1,
    2,
    3,
    4,
    -1,
    255,
    65536,
    2**31 - 1,
    2**32,
    0.5,
    -0.5,
    1e-30,
    1e-3,
    100,
    1e4,
    1e6,
    -1e6,
    1e18,
)
_OTHERS = (None, True, "", [], {}, [[]], math.nan, math.inf, 1e300, 2**63)
_TEXTS = (
    "",
    " ",
    "..",
    "/",
    "a" * 300,
    "a" * 4000,
    "\0",
    "\x1b[2J",
    "\ud800",
    "é❤",
    "%",
    "{}",
    "data:,",
    "1",
)
_FLOATS = (0, -1, 1e-40, 1e-20, 1e9, 1e18, -1e18, 3e38, math.inf, math.nan)


def _places(tree):
    for key, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
        yield tree, key
        if isinstance(value, dict | list):
            yield from _places(value)


def mutated(rng, tree):
    """A copy of dicts and lists, with a few values changed, dropped, repeated or taken from elsewhere."""
    tree = copy.deepcopy(tree)
    for _ in range(rng.choice([1, 1, 1, 1, 2, 4])):
        places = list(_places(tree))
        if not places:
            break
        holder, key = rng.choice(places)
        roll = rng.random()
        if roll < 0.12:
            del holder[key]
        elif roll < 0.2 and isinstance(holder, list):
            holder.insert(rng.randrange(len(holder)), copy.deepcopy(holder[key]))
        elif roll < 0.45:
            alike = [each[name] for each, name in places if type(each[name]) is type(holder[key])]
            holder[key] = copy.deepcopy(rng.choice(alike))
        else:
            holder[key] = _changed(rng, holder[key])
    return tree


def _changed(rng, value):
    if rng.random() < 0.9:
        match value:
            case bool():
                return not value
            case int() if abs(value) < 2**40 and rng.random() < 0.5:
                return rng.choice([value + 1, value - 1, value * 2, value // 2])
            case int() | float():
                return rng.choice(_NUMBERS)
            case str():
                return rng.choice([*_TEXTS, value.upper(), value[:-1]])
            case bytes():
                return scrambled(rng, value, resize=True)
            case list():
                return rng.choice([value[::-1], value[:1], value[1:], copy.deepcopy(value) * 2])
    return copy.deepcopy(rng.choice(_OTHERS))


def scrambled(rng, data, *, resize=False):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 8]) if data else 0):
        at, roll = rng.randrange(len(data)), rng.random()
        if roll < 0.5:
            patch = bytes([rng.choice([0, 1, 0x7F, 0x80, 0xFF, rng.randrange(256)])])
        else:
            patch = struct.pack(rng.choice(["<f", "<f", "<d"]), rng.choice(_FLOATS))
            at -= at % len(patch)
        data[at : at + len(patch)] = patch[: len(data) - at]
    if resize and rng.random() < 0.25:
        cut = rng.randint(0, len(data))
        return bytes(rng.choice([data[:cut], data[cut:], data + data[cut:]]))
    return bytes(data)


def retyped(rng, text):
    """With words and lines swapped, dropped or garbled."""
    lines = [line.split(" ") for line in text.split("\n")]
    words = [word for line in lines for word in line]
    for _ in range(rng.choice([1, 1, 2, 4])):
        line = rng.choice(lines)
        at = rng.randint(0, len(line))
        odd = str(
            rng.choice([*_NUMBERS, *_TEXTS, "nan", "-inf", "1e999", "9" * 5000, "²", '"', "[", "\\", "#"])
        )
        line[at : at + rng.choice([0, 1, 1, 9])] = rng.choice([[], [odd], [rng.choice(words)]])
        if rng.random() < 0.2:
            lines.insert(rng.randrange(len(lines)), list(line))
    return "\n".join(map(" ".join, lines)).encode(rng.choice(["utf-8"] * 5 + ["utf-16", "cp1252"]), "replace")
