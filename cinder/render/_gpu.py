"""The OpenGL context, and a record of every object made in it, for the leak report."""

import copy
import re
from collections.abc import Callable, Hashable, Iterable
from importlib import resources
from typing import Any, Generic, Protocol, TypeVar

import moderngl
import numpy as np
from numpy.typing import ArrayLike

from cinder._errors import PlatformError, printable
from cinder._ledger import Leak, ResourceCount, label

_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software renderer")


class _GlObject(Protocol):
    def release(self) -> None: ...


GlObject = TypeVar("GlObject", bound=_GlObject)


class _Loader:
    """The loader interface that moderngl needs in order to use an existing context."""

    def __init__(self, find: Callable[[str], int]) -> None:
        self.load_opengl_function = find

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        pass

    def release(self) -> None:
        pass


class Gpu:
    def __init__(self, find_function: Callable[[str], int]) -> None:
        if not find_function("glGetString"):
            raise PlatformError("there is no OpenGL context; open a Window before making a Renderer.")
        moderngl.init_context(_Loader(find_function))
        self.context: Any = moderngl.get_context()
        self.device: str = self.context.info["GL_RENDERER"]
        self.software = any(name in self.device.lower() for name in _SOFTWARE_RENDERERS)
        self._live: dict[int, tuple[_GlObject, Leak]] = {}
        self._made = 0

    def adopt(self, made: GlObject, name: str) -> GlObject:
        self._live[id(made)] = (made, Leak(*label(name)))
        self._made += 1
        return made

    def release(self, made: _GlObject) -> None:
        del self._live[id(made)]
        made.release()

    def count(self, named: bool) -> ResourceCount:
        objects = tuple(leak for _, leak in self._live.values()) if named else ()
        return ResourceCount("GL objects", self._made, self._made - len(self._live), objects)

    def sweep(self) -> None:
        for made, _ in list(self._live.values()):
            self.release(made)


class Scope:
    """GL objects that are made for one purpose and released together."""

    def __init__(self, gpu: Gpu, name: str) -> None:
        self.context = gpu.context
        self._gpu = gpu
        self._name = printable(name)
        self._objects: list[_GlObject] = []

    def own(self, made: Any) -> Any:
        self._objects.append(self._gpu.adopt(made, f"{type(made).__name__} of {self._name}"))
        return made

    def release(self, made: Any) -> None:
        self._objects.remove(made)
        self._gpu.release(made)

    def buffer(self, data: ArrayLike) -> Any:
        return self.own(self.context.buffer(np.ascontiguousarray(data)))

    def stream(self) -> Any:
        """A buffer to `refill` each frame."""
        return self.own(self.context.buffer(reserve=64, dynamic=True))

    def program(self, vertex: str, fragment: str, *defines: str) -> Any:
        head = "".join(["#version 330 core\n", *(f"#define {define}\n" for define in defines)])
        return self.own(self.context.program(head + _source(vertex), head + _source(fragment)))

    def vertex_array(self, program: Any, content: list[tuple[Any, ...]], indices: Any = None) -> Any:
        # A depth-only program drops the attributes that it does not read.
        return self.own(self.context.vertex_array(program, content, indices, 4, skip_errors=True))

    def close(self) -> None:
        while self._objects:
            self._gpu.release(self._objects.pop())


def refill(buffer: Any, data: ArrayLike) -> None:
    array = np.ascontiguousarray(data, np.float32)
    buffer.orphan(array.nbytes)
    buffer.write(array)


def set_uniforms(program: Any, **values: Any) -> None:
    """Sets a program's uniforms, skipping those that the compiler dropped. Matrices are row-major."""
    for name, value in values.items():
        if (uniform := program.get(name, None)) is None:
            continue
        if not isinstance(value, np.ndarray):
            if uniform.extra != value:  # most are the same in every frame
                uniform.value, uniform.extra = value, copy.copy(value)
            continue
        uniform.extra = None
        if value.shape[-2:] == (4, 4):
            uniform.write(value.swapaxes(-1, -2).astype(np.float32, order="C"))
        else:
            # The compiler may shorten an array too.
            used = value.ravel()[: uniform.array_length * uniform.dimension]
            uniform.write(used.astype(np.int32 if value.dtype.kind == "i" else np.float32))


def _source(name: str) -> str:
    text = (resources.files("cinder.render") / "shaders" / name).read_text(encoding="utf-8")
    return re.sub(r'#include "(.+)"', lambda found: _source(found[1]), text)


class _Scoped(Protocol):
    @property
    def scope(self) -> Scope: ...


Key = TypeVar("Key", bound=Hashable)
Cached = TypeVar("Cached", bound=_Scoped)


class FrameCache(Generic[Key, Cached]):
    """Uploads things to the GPU on first use, and frees those that the last frame did not draw."""

    def __init__(self, upload: Callable[[Key], Cached]) -> None:
        self._upload = upload
        self._cached: dict[Key, Cached] = {}

    def __getitem__(self, key: Key) -> Cached:
        if key not in self._cached:
            self._cached[key] = self._upload(key)
        return self._cached[key]

    def keep_only(self, keys: Iterable[Key]) -> None:
        for key in self._cached.keys() - set(keys):
            self._cached.pop(key).scope.close()
