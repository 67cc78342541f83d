"""Documents to edit at random, and the paths of their values."""

import functools

from msgspec import Struct

from cinder.project import load_example


@functools.cache
def example(name):
    return load_example(name).document


def paths_in(node, path=()):
    """The path of every value under a node, with the value. An item of a list goes by its index."""
    if isinstance(node, Struct):
        children = [(name, getattr(node, name)) for name in node.__struct_fields__]
    else:
        children = enumerate(node) if isinstance(node, tuple) else ()
    for key, child in children:
        yield (*path, key), child
        yield from paths_in(child, (*path, key))


@functools.cache
def paths_of(name, kind=object):
    return [path for path, value in paths_in(example(name)) if isinstance(value, kind)]
