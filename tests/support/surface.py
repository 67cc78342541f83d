"""Lists the public API, a line for each name, member and argument.

python -m tests.support.surface > tests/frozen/api.txt
"""

import enum
import importlib
import inspect
import pkgutil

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


def members(kind):
    own = [base for base in kind.__mro__ if base.__module__.startswith("cinder")]
    names = {name for base in own for name in (*vars(base), *vars(base).get("__annotations__", ()))}
    if issubclass(kind, msgspec.Struct):
        names.update(kind.__struct_fields__)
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
                found[f"{path}.{member}"] = arguments(value) if inspect.isroutine(value) else []
    return found


if __name__ == "__main__":
    for path, listed in surface().items():
        print(path, *listed)
