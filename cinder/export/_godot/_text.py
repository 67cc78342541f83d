"""Godot's text formats for scenes and resources. Users' text only ever reaches them through `literal`."""

import hashlib
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from cinder._maths import Floats

ROOT = "cinder"
"""The one folder of a Godot project that an export has."""

Properties: TypeAlias = dict[str, object]


@dataclass(frozen=True)
class Code:
    """A value that is written as it is."""

    text: str


@dataclass(frozen=True)
class Name:
    """A StringName."""

    text: str


@dataclass(frozen=True)
class Link:
    """The path to another node. An exported variable of a node's type needs `is_variable`."""

    path: str
    is_variable: bool = True


@dataclass(frozen=True)
class External:
    """A resource in another file, whose path is relative to `ROOT`."""

    type: str
    path: str


@dataclass(eq=False)
class Resource:
    type: str
    properties: Properties = field(default_factory=dict)
    is_shared: bool = False
    """Whether equal ones in a file may be the same object."""


@dataclass(eq=False)
class Node:
    name: str
    type: str | External
    """Its class, or the scene that it is an instance of."""
    properties: Properties = field(default_factory=dict)
    children: list["Node"] = field(default_factory=list)
    groups: tuple[str, ...] = ()


def script(name: str) -> External:
    return External("Script", f"scripts/{name}.gd")


def scripted(name: str, /, **properties: object) -> Resource:
    """A resource of the class that one of the export's scripts defines."""
    return Resource("Resource", {"script": script(name), **properties})


def numbers(type: str, values: ArrayLike) -> Code:
    """A vector, a colour or a packed array."""
    return Code(f"{type}({', '.join(_number(each, '.8g') for each in np.ravel(values).tolist())})")


def vector(values: ArrayLike) -> Code:
    return numbers(f"Vector{np.size(values)}", values)


def transform(matrix: Floats) -> Code:
    return numbers("Transform3D", np.append(matrix[:3, :3].round(9), matrix[:3, 3]))


def color(code: str, alpha: float = 1) -> Code:
    return numbers("Color", [*(round(byte / 255, 4) for byte in bytes.fromhex(code[1:])), alpha])


def literal(value: object) -> str:
    """A value that refers to no resource."""
    return _Writer().literal(value)


def resource_file(resource: Resource, script_class: str = "") -> bytes:
    writer = _Writer()
    body = "[resource]\n" + writer.lines(resource.properties)
    named = f' script_class="{script_class}"' * bool(script_class)
    return writer.file(f'[gd_resource type="{resource.type}"{named} format=3]\n', [body])


def scene_file(root: Node) -> bytes:
    writer = _Writer()
    return writer.file("[gd_scene format=3]\n", list(writer.nodes(root, None)))


def _number(value: float, style: str = "") -> str:
    return format(value + 0.0, style) if math.isfinite(value) else "inf" if value > 0 else "inf_neg"


def _string(text: str) -> str:
    escaped = (f"\\u{ord(each):04x}" if each < " " else "\\" * (each in '"\\') + each for each in text)
    return '"' + "".join(escaped).replace("\\u0000", "") + '"'


class _Writer:
    def __init__(self) -> None:
        self._externals: dict[External, str] = {}
        self._sections: dict[str, str] = {}

    def file(self, head: str, bodies: Iterable[str]) -> bytes:
        externals = "".join(
            f'[ext_resource type="{each.type}" path="res://{ROOT}/{each.path}" id="{id}"]\n'
            for each, id in self._externals.items()
        )
        return "\n".join(filter(None, [head, externals, *self._sections.values(), *bodies])).encode()

    def lines(self, properties: Properties) -> str:
        return "".join(
            f"{_string(key) if ' ' in key or not key.isascii() else key} = {self.literal(value)}\n"
            for key, value in properties.items()
            if value is not None
        )

    def nodes(self, node: Node, parent: str | None) -> Iterator[str]:
        words = [f"name={_string(node.name)}"]
        words += [f'type="{node.type}"'] if isinstance(node.type, str) else []
        words += [f"parent={_string(parent)}"] if parent else []
        if links := [
            key for key, each in node.properties.items() if isinstance(each, Link) and each.is_variable
        ]:
            words.append(f"node_paths=PackedStringArray({', '.join(map(_string, links))})")
        words += [f"groups={self.literal(node.groups)}"] if node.groups else []
        words += [f"instance={self.literal(node.type)}"] if isinstance(node.type, External) else []
        yield f"[node {' '.join(words)}]\n{self.lines(node.properties)}"
        path = "." if parent is None else node.name if parent == "." else f"{parent}/{node.name}"
        for child in node.children:
            yield from self.nodes(child, path)

    def literal(self, value: object) -> str:
        match value:
            case bool():
                return str(value).lower()
            case int():
                return str(value)
            case float():
                return _number(value)
            case str():
                return _string(value)
            case Code():
                return value.text
            case Name():
                return "&" + _string(value.text)
            case Link():
                return f"NodePath({_string(value.path)})"
            case External():
                return f'ExtResource("{self._externals.setdefault(value, str(len(self._externals) + 1))}")'
            case Resource():
                return f'SubResource("{self._embed(value)}")'
            case Mapping():
                pairs = (f"\n{self.literal(key)}: {self.literal(each)}" for key, each in value.items())
                return "{" + ",".join(pairs) + "\n" * bool(value) + "}"
            case list() | tuple():
                return f"[{', '.join(map(self.literal, value))}]"
        raise TypeError(f"Godot has no literal for a {type(value).__name__}")

    def _embed(self, resource: Resource) -> str:
        body = self.lines(resource.properties)
        suffix = hashlib.sha256(body.encode()).hexdigest()[:10] if resource.is_shared else len(self._sections)
        id = f"{resource.type}_{suffix}"
        self._sections[id] = f'[sub_resource type="{resource.type}" id="{id}"]\n{body}'
        return id
