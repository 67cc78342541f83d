"""Builds a model from a glTF file."""

import numpy as np

from cinder._errors import BadValueError, printable
from cinder._files import PathLike, as_path, file_error
from cinder._maths import Floats
from cinder.anim import Clip, ClipChannel, Rig, Skeleton, Skin
from cinder.gltf._container import Container
from cinder.gltf._json import Animation, Mesh, Node, item
from cinder.gltf._meshes import Placement, read_part
from cinder.gltf._model import MeshPart, Model
from cinder.gltf._nodes import NodeTree


def load_model(path: PathLike) -> Model:
    """Reads a .gltf or .glb file."""
    file = as_path(path)
    try:
        container = Container(file)
        warnings = ["Textures are not drawn."] if container.document.images else []
        skeleton, parts = _read_scene(container, warnings)
        clips = [_read_clip(container, each, i) for i, each in enumerate(container.document.animations)]
        rig = Rig(skeleton, clips, name=printable(file.name))
    except BadValueError as error:
        raise file_error(file, f"{error}. Export the model again as glTF 2.0.") from None
    return Model(file, rig, tuple(parts), tuple(dict.fromkeys(warnings)))


def _read_scene(file: Container, warnings: list[str]) -> tuple[Skeleton, list[MeshPart]]:
    nodes = file.document.nodes
    tree = NodeTree(file.document)
    skins: list[Skin] = []
    morphs: dict[int, tuple[float, ...]] = {}
    parts: list[MeshPart | None] = []
    first_joint = first_morph = 0
    for index in tree.shown:
        node = nodes[index]
        if node.mesh is None:
            continue
        mesh = item(file.document.meshes, node.mesh, "mesh")
        # glTF ignores a skinned mesh's own transform, so the palette undoes the one it is drawn with.
        transform = tree.world[tree.bone_of[index]]
        if not np.isfinite(transform).all() or np.linalg.cond(transform) > 1e6:
            transform = np.eye(4)
        skin = _read_skin(file, tree, index, np.linalg.inv(transform))
        weights = _rest_weights(node, mesh)
        skinned = node.skin is not None
        placement = Placement(first_joint, len(skin.bones), skinned, first_morph, len(weights), transform)
        parts += [read_part(file, primitive, placement, warnings) for primitive in mesh.primitives]
        skins.append(skin)
        if weights:
            morphs[index] = weights
        first_joint += len(skin.bones)
        first_morph += len(weights)
    names = tuple(nodes[index].name for index in tree.order)
    skeleton = Skeleton(names, tuple(tree.order), tuple(tree.parents), tree.rest, tuple(skins), morphs)
    return skeleton, [part for part in parts if part]


def _read_skin(file: Container, tree: NodeTree, node: int, to_mesh: Floats) -> Skin:
    index = file.document.nodes[node].skin
    if index is None:
        return Skin((tree.bone_of[node],), np.eye(4)[None], to_mesh)
    skin = file.document.skins[index]
    count = len(skin.joints)
    inverse_binds: Floats = np.tile(np.eye(4), (count, 1, 1))
    if skin.inverse_bind_matrices is not None:
        inverse_binds = (
            file.floats(skin.inverse_bind_matrices, 16).reshape(-1, 4, 4).transpose(0, 2, 1)[:count]
        )
        if len(inverse_binds) < count:
            raise BadValueError(
                f"skin {index} has {count} joints but {len(inverse_binds)} inverse bind matrices"
            )
    return Skin(tuple(tree.bone_of[joint] for joint in skin.joints), inverse_binds, to_mesh)


def _rest_weights(node: Node, mesh: Mesh) -> tuple[float, ...]:
    count = max((len(primitive.targets) for primitive in mesh.primitives), default=0)
    return (*(node.weights or mesh.weights or ()), *[0.0] * count)[:count]


def _read_clip(file: Container, animation: Animation, index: int) -> Clip:
    channels = []
    for channel in animation.channels:
        node, path = channel.target.node, channel.target.path
        if node is None or path not in ("translation", "rotation", "scale", "weights"):
            continue
        sampler = item(animation.samplers, channel.sampler, "animation sampler")
        times = file.floats(sampler.input, 1)[:, 0]
        values = file.floats(sampler.output, {"rotation": 4, "weights": 1}.get(path, 3))
        rows = len(times) * (3 if sampler.interpolation == "CUBICSPLINE" else 1)
        if path == "weights" and rows and len(values) % rows == 0:
            values = values.reshape(rows, len(values) // rows)
        channels.append(ClipChannel(node, path, sampler.interpolation, times, values))  # type: ignore[arg-type]
    return Clip(animation.name or f"Clip {index}", tuple(channels))
