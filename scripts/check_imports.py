"""Checks that no package imports what is private to another. `python launch.py lint` runs it.

A package of `cinder` may use another's public names and its `_internal` module, and the shared basics such as
`cinder._maths`. So may the project's own tools. The editor and the examples use public names only.
"""

import ast
import sys
from collections.abc import Iterator
from importlib.util import resolve_name
from pathlib import Path

# Each folder of code, and the folder that its module names are counted from.
LIBRARY_AND_TOOLS = {"cinder": ".", "assets": ".", "benchmarks": ".", "scripts": "."}
PUBLIC_NAMES_ONLY = {"app": "app", "panels": "panels", "examples": "."}
TOP_PACKAGES = ("cinder", "cinder_app", "cinder_panels")


def is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__")


def package_of(name: str) -> str:
    """The package that a dotted name belongs to, such as `cinder.anim`. The shared basics are `cinder`."""
    top, second, *_ = *name.split("."), "_"
    return f"{top}.{second}" if top == "cinder" and not second.startswith("_") else top


def imports_in(tree: ast.Module, parent: str) -> Iterator[tuple[int, str]]:
    """The line and full name of each thing that a module imports, or reaches by dots from an import."""
    bound: dict[str, str] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                bound[alias.asname or top] = alias.name if alias.asname else top
                yield node.lineno, alias.name
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), parent)
            for alias in node.names:
                bound[alias.asname or alias.name] = f"{source}.{alias.name}"
                yield node.lineno, f"{source}.{alias.name}"
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and is_private(node.attr):
            first, _, rest = ast.unparse(node).partition(".")
            if first in bound and all(word.isidentifier() for word in rest.split(".")):
                yield node.lineno, f"{bound[first]}.{rest}"


def may_import(importer: str, name: str, *, public_only: bool) -> bool:
    package = package_of(name)
    if name.partition(".")[0] not in TOP_PACKAGES or package == package_of(importer):
        return True
    inside = name.split(".")[package.count(".") + 1 :]
    if not public_only and (package == "cinder" or inside[:1] == ["_internal"]):
        inside = inside[1:]
    return not any(map(is_private, inside))


def reachable(graph: dict[str, set[str]], start: str) -> set[str]:
    """The modules that `start` imports, however indirectly."""
    found: set[str] = set()
    waiting = [start]
    while waiting:
        waiting += (new := graph[waiting.pop()] - found)
        found |= new
    return found


def problems_in(root: Path) -> Iterator[str]:
    """A line for each forbidden import under the root of a checkout."""
    files: dict[str, Path] = {}
    names: dict[str, set[str]] = {}
    for folder, base in (LIBRARY_AND_TOOLS | PUBLIC_NAMES_ONLY).items():
        for file in sorted((root / folder).rglob("*.py")):
            parts = file.relative_to(root / base).with_suffix("").parts
            module = ".".join(parts).removesuffix(".__init__")
            found = sorted(imports_in(ast.parse(file.read_bytes()), ".".join(parts[:-1])))
            files[module], names[module] = file.relative_to(root), {name for _, name in found}
            public_only = folder in PUBLIC_NAMES_ONLY
            for line, name in found:
                if not may_import(module, name, public_only=public_only):
                    cure = "." if public_only else f", or share it through {package_of(name)}._internal."
                    yield f"{files[module]}:{line}: {name} is private. Use a public name{cure}"

    # import-linter finds circles between siblings, but not those through their parent's __init__.py.
    graph = {
        module: {name if name in files else name.rpartition(".")[0] for name in each} & files.keys()
        for module, each in names.items()
    }
    for module, imported in graph.items():
        for parent in sorted(imported):
            if module.startswith(f"{parent}.") and module in reachable(graph, parent):
                yield (
                    f"{files[module]}: it imports {parent}, which imports it in turn. "
                    "Import from the module that defines the name."
                )


if __name__ == "__main__":
    sys.exit("\n".join(problems_in(Path.cwd())) or None)
