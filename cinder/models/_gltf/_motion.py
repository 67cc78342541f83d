"""Writes a model and one recorded motion of it as a GLB file."""

import dataclasses
from typing import Any

import numpy as np

from cinder._errors import BadValueError
from cinder._files import PathLike, file_error, write_atomically
from cinder._maths import Floats
from cinder.anim._spaces import decompose, local_poses
from cinder.models._gltf._container import Container
from cinder.models._gltf._document import read_plain
from cinder.models._model import Model
from cinder.models._uris import UnreachableError

_Table = dict[str, Any]
_COLUMNS = {"translation": slice(0, 3), "rotation": slice(3, 7), "scale": slice(7, 10)}
_FLOAT = 5126
_STILL = 2e-6
_MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
_IMAGE_TYPES = {b"\xff\xd8": "image/jpeg", b"RI": "image/webp"}


def save_motion(
    path: PathLike, model: Model, name: str, times: Floats, travel: Floats, bones: Floats, morphs: Floats
) -> None:
    """The model's file keeps its nodes, meshes and skins, and trades its clips for this one.

    Each array has a row a key. `travel` holds the 4x4s of one new node, which carries the scene's roots.
    """
    try:
        writer = _Writer(Container(model.path), read_plain(model.path))
        if max(model.rig.skeleton.nodes, default=-1) >= len(writer.table.get("nodes", ())):
            raise BadValueError("it has lost nodes")
        writer.keep_meshes()
    except (BadValueError, LookupError) as error:
        raise file_error(model.path, f"it cannot be copied ({error}). Open the project again.") from None
    writer.animate(model, name, times, decompose(travel), local_poses(model.rig.skeleton, bones), morphs)
    write_atomically(path, writer.glb())


class _Writer:
    """It edits the file's own JSON, which keeps what Cinder does not read. pygltflib loads slowly."""

    def __init__(self, source: Container, table: _Table) -> None:
        self.table = table
        self._source = source
        self._old_accessors: list[_Table] = table.get("accessors", [])
        self._accessors: dict[int, int] = {}
        self._views: dict[int, int] = {}
        self._binary = bytearray()
        table.update(accessors=[], bufferViews=[], animations=[])

    def keep_meshes(self) -> None:
        """Copies what meshes, skins and images use. Most of a character's file is clips, which are left."""
        for mesh in self.table.get("meshes", ()):
            for primitive in mesh["primitives"]:
                for group in (primitive["attributes"], *primitive.get("targets", ())):
                    for key in group:
                        self._keep_accessor(group, key)
                self._keep_accessor(primitive, "indices")
                self._keep_view(primitive.get("extensions", {}).get("KHR_draco_mesh_compression", {}))
        for skin in self.table.get("skins", ()):
            self._keep_accessor(skin, "inverseBindMatrices")
        for image in self.table.get("images", ()):
            self._keep_image(image)
        for key in ("extensionsUsed", "extensionsRequired"):
            if kept := [name for name in self.table.pop(key, ()) if name not in _MESHOPT]:
                self.table[key] = kept

    def animate(
        self, model: Model, name: str, times: Floats, travel: Floats, poses: Floats, morphs: Floats
    ) -> None:
        skeleton, nodes = model.rig.skeleton, self.table.setdefault("nodes", [])
        clock = self._add_accessor(times[:, None], min=[0.0], max=[float(np.float32(times[-1]))])
        samplers: list[_Table] = []
        channels: list[_Table] = []

        def add(node: int, path: str, values: Floats) -> None:
            channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
            samplers.append({"input": clock, "output": self._add_accessor(values), "interpolation": "LINEAR"})

        def move(node: int, rest: Floats, rows: Floats, always: bool = False) -> None:
            turns = rows[:, 3:7]
            agree = np.einsum("ij,ij->i", turns, np.concatenate([rest[None, 3:7], turns[:-1]]))
            turns *= np.cumprod(np.where(agree < 0, -1, 1))[:, None]
            nodes[node].pop("matrix", None)  # an animated node may not have one
            for path, columns in _COLUMNS.items():
                nodes[node][path] = rest[columns].tolist()
                slack = _STILL * max(float(np.abs(rest[columns]).max()), 1e-3)
                if always or np.abs(rows[:, columns] - rest[columns]).max() > slack:
                    add(node, path, rows[:, columns])

        for bone, node in enumerate(skeleton.nodes):
            move(node, skeleton.rest[bone], poses[:, bone])
        for node, span in skeleton.morph_ranges().items():
            add(node, "weights", morphs[:, span].reshape(-1, 1))
        roots = [node for node, parent in zip(skeleton.nodes, skeleton.parents, strict=True) if parent < 0]
        nodes.append({"name": "CinderTravel", **({"children": roots} if roots else {})})
        move(len(nodes) - 1, travel[0].copy(), travel, always=True)
        self.table.update(scene=0, scenes=[{"nodes": [len(nodes) - 1]}])
        self.table["animations"] = [{"name": name, "samplers": samplers, "channels": channels}]

    def glb(self) -> bytes:
        import pygltflib  # it is slow to import, and nothing else needs it

        known = (field.name for field in dataclasses.fields(pygltflib.GLTF2))
        file = pygltflib.GLTF2(**{key: self.table[key] for key in known if key in self.table})
        file.asset = {**self.table["asset"], "version": "2.0", "generator": "Cinder"}
        file.bufferViews = [pygltflib.BufferView(**view) for view in self.table["bufferViews"]]
        file.buffers = [pygltflib.Buffer(byteLength=len(self._binary))]
        file.set_binary_blob(self._binary)
        return b"".join(file.save_to_bytes())

    def _add_view(self, data: bytes | memoryview, **more: int) -> int:
        views = self.table["bufferViews"]
        views.append({"buffer": 0, "byteOffset": len(self._binary), "byteLength": len(data), **more})
        self._binary += data
        return len(views) - 1

    def _add_accessor(self, rows: Floats, **more: list[float]) -> int:
        kind = "SCALAR" if rows.shape[1] == 1 else f"VEC{rows.shape[1]}"
        view = self._add_view(rows.astype("<f4").tobytes())
        accessors = self.table["accessors"]
        accessors.append(
            {"bufferView": view, "componentType": _FLOAT, "count": len(rows), "type": kind, **more}
        )
        return len(accessors) - 1

    def _keep_view(self, user: _Table) -> None:
        if (old := user.get("bufferView")) is None:
            return
        if old not in self._views:
            stride = self._source.document.buffer_views[old].byte_stride
            self._views[old] = self._add_view(
                self._source.view(old), **({"byteStride": stride} if stride else {})
            )
        user["bufferView"] = self._views[old]

    def _keep_accessor(self, user: _Table, key: str) -> None:
        if (old := user.get(key)) is None:
            return
        if old not in self._accessors:
            accessor = self._old_accessors[old]
            sparse = accessor.get("sparse", {})
            for part in (accessor, sparse.get("indices", {}), sparse.get("values", {})):
                self._keep_view(part)
            self._accessors[old] = len(self.table["accessors"])
            self.table["accessors"].append(accessor)
        user[key] = self._accessors[old]

    def _keep_image(self, image: _Table) -> None:
        if "bufferView" in image or "uri" not in image:
            self._keep_view(image)
            return
        try:
            data = self._source.fetcher.fetch(image["uri"])
        except UnreachableError:
            return  # it stays as missing as it was
        del image["uri"]
        image.update(bufferView=self._add_view(data), mimeType=_IMAGE_TYPES.get(data[:2], "image/png"))
