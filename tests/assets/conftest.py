"""A reader for the mannequin that shares no maths with its generator."""

from pathlib import Path

import numpy as np
import pygltflib
import pytest

ASSETS = Path(__file__).resolve().parents[2] / "assets"
DTYPES = {5121: "u1", 5123: "<u2", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}


def rotation_matrix(quaternion):
    x, y, z, w = quaternion / np.linalg.norm(quaternion)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross


class Clips:
    """A skeleton and its clips."""

    def __init__(self, path):
        self.path = path
        self.gltf = pygltflib.GLTF2.load_binary(path)
        self.names = [node.name for node in self.gltf.nodes]
        self.parents = {child: i for i, node in enumerate(self.gltf.nodes) for child in node.children}
        self.clips = {clip.name: clip for clip in self.gltf.animations}
        self.tracks = {name: self._tracks(clip) for name, clip in self.clips.items()}
        self.skin = self.gltf.skins[0]
        self.inverse_binds = self.read(self.skin.inverseBindMatrices).reshape(-1, 4, 4).transpose(0, 2, 1)

    def read(self, index):
        accessor = self.gltf.accessors[index]
        start = self.gltf.bufferViews[accessor.bufferView].byteOffset + accessor.byteOffset
        count = accessor.count * WIDTHS[accessor.type]
        data = np.frombuffer(self.gltf.binary_blob(), DTYPES[accessor.componentType], count, start)
        return data.reshape(accessor.count, -1).astype(np.float64)

    def _tracks(self, clip):
        return {
            (c.target.node, c.target.path): self.read(clip.samplers[c.sampler].output) for c in clip.channels
        }

    def times(self, clip):
        return self.read(self.clips[clip].samplers[0].input)[:, 0]

    def sample(self, clip, phase):
        """Every track's value. Keys are evenly spaced, and quaternions are normalised when used."""
        spans = len(next(iter(self.tracks[clip].values()))) - 1
        key = min(int(phase * spans), spans - 1)
        t = phase * spans - key
        return {target: (1 - t) * keys[key] + t * keys[key + 1] for target, keys in self.tracks[clip].items()}

    def blend(self, first, second, phase):
        a, b = self.sample(first, phase), self.sample(second, phase)
        return {target: (a[target] + b[target]) / 2 for target in a}

    def bone_matrices(self, pose):
        world = {}
        for index in self.skin.joints:
            local = np.eye(4)
            local[:3, :3] = rotation_matrix(pose.get((index, "rotation"), np.array([0.0, 0, 0, 1])))
            local[:3, 3] = pose.get((index, "translation"), self.gltf.nodes[index].translation)
            world[index] = world[self.parents[index]] @ local if index in self.parents else local
        return np.array(list(world.values()))


class Model(Clips):
    def __init__(self, path):
        super().__init__(path)
        self.primitives = self.gltf.meshes[0].primitives
        self.positions = self.attribute("POSITION")
        self.normals = self.attribute("NORMAL")
        self.joints = self.attribute("JOINTS_0").astype(int)
        self.weights = self.attribute("WEIGHTS_0")
        shell, accent = (self.read(p.indices).astype(int).reshape(-1, 3) for p in self.primitives)
        shell_vertices = self.gltf.accessors[self.primitives[0].attributes.POSITION].count
        self.triangles = np.vstack([shell, accent + shell_vertices])

    def attribute(self, name):
        return np.vstack([self.read(getattr(primitive.attributes, name)) for primitive in self.primitives])

    def vertex_matrices(self, pose, vertices=slice(None)):
        skinning = (self.bone_matrices(pose) @ self.inverse_binds)[:, :3]
        return np.einsum("vk,vkij->vij", self.weights[vertices], skinning[self.joints[vertices]])

    def skinned(self, pose, vertices=slice(None)):
        matrices = self.vertex_matrices(pose, vertices)
        return np.einsum("vij,vj->vi", matrices[:, :, :3], self.positions[vertices]) + matrices[:, :, 3]


@pytest.fixture(scope="session")
def assets():
    return ASSETS


@pytest.fixture(scope="session")
def load_clips():
    return Clips


@pytest.fixture(scope="session")
def load_model():
    return Model


@pytest.fixture(scope="session")
def mannequin():
    return Model(ASSETS / "models" / "mannequin.glb")
