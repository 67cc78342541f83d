"""Builds a model from an FBX file."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from cinder._errors import printable, quoted
from cinder.anim import ClipChannel, Rig, Skeleton
from cinder.anim._internal import ChannelPath
from cinder.models._fbx._curves import BLEND_WEIGHT, AnimStack, bake_stack
from cinder.models._fbx._file import FbxFile
from cinder.models._fbx._meshes import MeshReader
from cinder.models._fbx._nodes import NodeTree
from cinder.models._fbx._shapes import BlendChannels
from cinder.models._kept_clips import kept_clips
from cinder.models._model import Model
from cinder.models._report import Progress

_PATHS: tuple[ChannelPath, ...] = ("translation", "rotation", "scale")


def read_fbx(path: Path, progress: Progress) -> Model:
    progress(0, "Reading the file")
    file = FbxFile(path)
    names, stacks = file.summary.takes, []
    for index, name in enumerate(names):
        progress(0.3 + 0.3 * index / len(names), "Reading clips")
        stacks.append(bake_stack(file, index, name))
    tree = NodeTree(file.scene.nodes(), stacks)
    meshes, drawn = MeshReader(file, tree), tree.drawn(file.report)
    file.budget.require(sum(map(meshes.bytes_for, drawn)), "each copy of its meshes")
    for done, number in enumerate(drawn):
        progress(0.6 + 0.4 * done / len(drawn), "Reading meshes and textures")
        meshes.read(number)
    skeleton = Skeleton(
        names=tuple(node.name for node in tree.nodes),
        nodes=tuple(range(len(tree.nodes))),
        parents=tuple(tree.parents),
        rest=tree.rest,
        skins=tuple(meshes.palette.skins),
        morphs={number: channels.rest for number, channels in meshes.channels.items()},
    )
    named = [(stack.name, tuple(_channels(file, stack, tree, meshes.channels))) for stack in stacks]
    rate = file.summary.frames_per_second
    clips = kept_clips(named, skeleton, path, 1 / (rate if 1 <= rate <= 1000 else 30), file.report)
    return Model(
        path=path,
        rig=Rig(skeleton, clips, name=printable(path.name)),
        parts=tuple(meshes.parts),
        skins=meshes.skins(),
        morph_names={number: channels.names for number, channels in meshes.channels.items()},
        files=tuple(meshes.materials.images.files),
        report=file.report.notes(),
    )


def _channels(
    file: FbxFile, stack: AnimStack, tree: NodeTree, blends: Mapping[int, BlendChannels]
) -> Iterator[ClipChannel]:
    weights = {}
    for curve in stack.curves:
        if curve.path == BLEND_WEIGHT:
            weights[curve.target] = curve
        elif curve.target not in tree.left_out:
            yield ClipChannel(
                tree.number_of[curve.target], _PATHS[curve.path], "LINEAR", curve.times, curve.values
            )
    for number, channels in blends.items() if weights else ():
        if len(times := channels.key_times(weights)):
            file.budget.spend(24 * len(times) * len(channels.rest), f"the animation {quoted(stack.name)}")
            yield ClipChannel(number, "weights", "LINEAR", times, channels.weights(weights, times))
