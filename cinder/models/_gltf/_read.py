"""Builds a model from a glTF or VRM file."""

from pathlib import Path

from cinder._errors import printable
from cinder.anim import Rig
from cinder.models._gltf._animations import ClipReader
from cinder.models._gltf._container import Container
from cinder.models._gltf._scene import SceneReader
from cinder.models._gltf._vrm import read_humanoid
from cinder.models._gltf._vrm_springs import read_springs
from cinder.models._model import Model
from cinder.models._report import Progress


def read_gltf(path: Path, progress: Progress) -> Model:
    progress(0, "Reading the file")
    file = Container(path)
    document = file.document
    scene = SceneReader(file)
    scene.read_meshes(lambda share: progress(0.1 + 0.6 * share, "Reading meshes and textures"))
    skeleton = scene.skeleton()
    reader, clips = ClipReader(file, skeleton), []
    for index, animation in enumerate(document.animations):
        progress(0.7 + 0.3 * index / len(document.animations), "Reading clips")
        clips.append(reader.read(animation, index))
    if document.cameras:
        file.report.ignored(f"Cameras, of which it has {len(document.cameras)}.")
    humanoid = read_humanoid(document, skeleton, file.report)
    rig = Rig(skeleton, clips, name=printable(path.name))
    chains, colliders = read_springs(document, rig, file.report)
    return Model(
        path=path,
        rig=rig,
        parts=tuple(scene.parts),
        skins=scene.skins(),
        morph_names=scene.morph_names,
        files=tuple(dict.fromkeys(file.fetcher.files.values())),
        report=file.report.notes(),
        humanoid=humanoid,
        spring_chains=chains,
        spring_colliders=colliders,
    )
