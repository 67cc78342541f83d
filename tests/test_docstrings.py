"""Every public class, function, method and property has a docstring that can be read alone."""

import functools
import inspect
import re

import pytest

from tests.support.surface import members, packages

# A sentence that opens so leans on the name above it, or on its neighbour, to say what it is about.
_LEANING = re.compile(
    r"(Of|That|Those|These|It|Its|They|Their|As|In|By|From|For|With|Without|And|But|Or|Also|The same)\b"
)


def fault_in(docstring):
    """A floor, not a judge: it finds only what is missing or is plainly a fragment."""
    if not docstring:
        return "it has no docstring"
    paragraph = " ".join(docstring.strip().split("\n\n")[0].split())
    first = re.split(r"(?<=\.) ", paragraph)[0]
    if not first.endswith((".", '."')):
        return "its first sentence has no full stop"
    fewest_words = 6 if first.endswith("'s.") else 3
    if len(first.split()) < fewest_words or _LEANING.match(first):
        return f"its first sentence cannot be read alone: {first}"
    return None


def docstrings(package):
    """By name. A method may inherit one from a base class of Cinder's, but a class needs its own."""
    for name in package.__all__:
        thing = getattr(package, name)
        if inspect.isclass(thing):
            yield name, vars(thing).get("__doc__")
            bases = [base for base in thing.__mro__ if base.__module__.startswith("cinder")]
            for member in (each for each in members(thing) if not each.startswith("__")):
                versions = [vars(base)[member] for base in bases if member in vars(base)]
                kinds = property | functools.cached_property | staticmethod | classmethod
                if versions and (inspect.isfunction(versions[0]) or isinstance(versions[0], kinds)):
                    yield f"{name}.{member}", next((each.__doc__ for each in versions if each.__doc__), None)
        elif inspect.isroutine(thing):
            yield name, thing.__doc__


@pytest.mark.parametrize("package", packages(), ids=lambda package: package.__name__)
def test_every_public_name_says_what_it_is(package):
    found = dict(docstrings(package))
    assert found
    assert {name: fault for name, text in found.items() if (fault := fault_in(text))} == {}


@pytest.mark.parametrize(
    ("docstring", "sound"),
    [
        (None, False),
        ("The player's.", False),
        ("The main camera's. It is never None.", False),
        ("That of each piece of each body.", False),
        ("In radians a second.", False),
        ("The same, into a file.", False),
        ("The animator of the player", False),
        ("The player's animator.", True),
        ("Items that were dropped. Of these, none is live.\n\n    More follows", True),
    ],
)
def test_a_fragment_is_told_from_a_sentence(docstring, sound):
    assert (fault_in(docstring) is None) == sound
