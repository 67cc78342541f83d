"""Caches clip files, and their retargeted clips, until the files change on disk."""

import functools
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
from msgspec.structs import replace

from cinder._errors import printable
from cinder._files import file_error, stamp
from cinder.anim import Clip, MappedBone, load_clip
from cinder.anim._internal import Anatomy, KnownBones
from cinder.models._anatomy import anatomy_of, bone_map_of
from cinder.models._kept_clips import is_stock_name
from cinder.models._load import is_cooked, load_model
from cinder.models._model import Model, Surface
from cinder.models._upright import Axis, lying_axis, stood_up

T = TypeVar("T")
_ON_THE_FLOOR = 0.2  # as a fraction of the model's height


class _Recent(Generic[T]):
    """A least-recently-used cache. It is locked because fitting runs on a background thread."""

    def __init__(self, most: int) -> None:
        self._most, self._lock = most, threading.Lock()
        self._kept: OrderedDict[Hashable, T] = OrderedDict()

    def get(self, key: Hashable, make: Callable[[], T], is_good: Callable[[T], bool] = lambda _: True) -> T:
        kept = self._kept.get(key)
        value = kept if kept is not None and is_good(kept) else make()
        with self._lock:
            self._kept[key] = value
            self._kept.move_to_end(key)
            if len(self._kept) > self._most:
                self._kept.popitem(last=False)
        return value


class ClipFile:
    def __init__(self, path: Path) -> None:
        self.path, self.stamps = path, {path: stamp(path)}
        self.model: Model | None = None
        """The file's model, or None for a cooked clip, which holds no skeleton."""
        if is_cooked(path):
            clips: tuple[Clip, ...] = (load_clip(path),)
        else:
            model = load_model(path)
            self.stamps |= {file: stamp(file) for file in model.files}
            # Drop the textures, which are most of the model's memory and are not needed here.
            self.model = replace(model, parts=tuple(replace(part, surface=Surface()) for part in model.parts))
            clips = model.rig.clips
        if not clips:
            raise file_error(path, "it has no clips. Export it again with its animations.")
        is_unnamed = len(clips) == 1 and (
            is_stock_name(clips[0].name) or clips[0].name in ("Clip 0", "Animation")
        )
        self.clips = (replace(clips[0], name=printable(path.stem)),) if is_unnamed else clips
        self.retargeted: _Recent[dict[str, Clip]] = _Recent(4)
        """The retargeted clips, keyed by the target rig with both bone maps, and then by clip name."""

    @functools.cached_property
    def upright(self) -> tuple[Axis, Model, Anatomy]:
        """The file's guessed up axis, its model turned upright, and that model's anatomy."""
        assert self.model
        anatomy = anatomy_of(self.model)
        if up := lying_axis(self.model, anatomy):
            turned = stood_up(self.model, up)
            found = anatomy_of(turned)
            lowest = found.moving[:, found.deforms & (found.sides != 0), 1].min(axis=1)
            # A swimming or lying clip has no floor under its feet once turned, and is left as it is.
            if np.median(np.abs(lowest)) < _ON_THE_FLOOR * found.height:
                return up, turned, found
        return "+Y", self.model, anatomy

    def bone_map(self, known: KnownBones | None = None) -> tuple[MappedBone, ...]:
        return bone_map_of(*self.upright[1:], known)


_FILES: _Recent[ClipFile] = _Recent(128)


def read_clip_file(path: Path) -> ClipFile:
    def is_current(file: ClipFile) -> bool:
        return all(stamp(each) == known for each, known in file.stamps.items())

    return _FILES.get((path, path.absolute()), lambda: ClipFile(path), is_current)
