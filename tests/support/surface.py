"""Lists the public API, a line for each name, member and argument.

python -m tests.support.surface > tests/frozen/api.txt
"""

import ast
import enum
import importlib
import inspect
import pkgutil
import textwrap

import msgspec

import cinder

_PROTOCOLS = {"__len__", "__iter__", "__getitem__", "__contains__", "__enter__"}


def packages():
    names = (each.name for each in pkgutil.iter_modules(cinder.__path__) if not each.name.startswith("_"))
    return [
        cinder,
        *(importlib.import_module(f"cinder.{name}") for name in sorted(names) if name != "assets"),
    ]


def arguments(function):
    """Each with its place, unless it is keyword-only, and whether it may be left out."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return []
    listed = [each for each in parameters if each.name != "self"]
    stars = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    return [
        ("" if each.kind is each.KEYWORD_ONLY else stars.get(each.kind, f"{place}:"))
        + each.name
        + ("" if each.default is each.empty else "?")
        for place, each in enumerate(listed)
        if not each.name.startswith("_")
    ]


def assigned_to_self(kind):
    tree = ast.parse(textwrap.dedent(inspect.getsource(kind)))
    return {
        node.attr
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Store)
        and getattr(node.value, "id", None) == "self"
    }


def members(kind):
    own = [base for base in kind.__mro__ if base.__module__.startswith("cinder")]
    names = {name for base in own for name in (*vars(base), *vars(base).get("__annotations__", ()))}
    if issubclass(kind, msgspec.Struct):
        names.update(kind.__struct_fields__)
    else:
        names.update(*(assigned_to_self(base) for base in own if "._native." not in base.__module__))
    return sorted(name for name in names if not name.startswith("_") or name in _PROTOCOLS)


def surface():
    """By dotted name, the arguments of each."""
    found = {}
    for package in packages():
        for name in sorted(package.__all__):
            thing, path = getattr(package, name), f"{package.__name__}.{name}"
            is_class = inspect.isclass(thing)
            is_made = is_class and not issubclass(thing, enum.Enum | Exception)
            found[path] = arguments(thing) if is_made or inspect.isfunction(thing) else []
            for member in members(thing) if is_class else ():
                value = getattr(thing, member, None)
                found[f"{path}.{member}"] = (
                    arguments(value) if inspect.isroutine(value) and callable(value) else []
                )
    return found


def breaks(was, now):
    """What a call that suited the arguments `was` could trip over in the arguments `now`."""
    # One that was keyword-only may gain a place, and one that was needed may gain a default.
    placeless = [each.rpartition(":")[2] for each in now]
    lost = [each for each in was if not {each, f"{each}?"} & {*now, *placeless}]
    known = {each.rpartition(":")[2].rstrip("?") for each in was}
    return lost + [each for each in placeless if each[-1] != "?" and each[0] != "*" and each not in known]


if __name__ == "__main__":
    for path, listed in surface().items():
        print(path, *listed)
