"""Inputs of any size. Each function writes one, and returns the work of reading and using it."""

import base64
import contextlib
import json
import wave
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from msgspec.structs import replace

import cinder
from benchmarks._graph_panel import opening_the_graph
from benchmarks._level import level_actions, level_project
from cinder import anim, audio, physics, sim, takes
from cinder.gltf import add_clips, load_model
from cinder.input import Device, InputEvent, InputMap, InputState
from cinder.project import Attachment, Entity, Project, save_project, set_value

Work: TypeAlias = Callable[[], object]
Maker: TypeAlias = Callable[[Path, int], Work]

GROWING: dict[str, tuple[Maker, int]] = {}
"""By name: what makes it, and the smaller of the two sizes at which it is measured."""

_STATIC = physics.BodySettings(motion=physics.Motion.STATIC)


def _from(size: int) -> Callable[[Maker], Maker]:
    def register(make: Maker) -> Maker:
        GROWING[make.__name__] = (make, size)
        return make

    return register


def _model(file: Path, vertices: int = 3, **parts: Any) -> Path:
    """Accessor 0 holds rising numbers, and accessor 1 as many points."""
    data = np.arange(3 * vertices, dtype="<f4").tobytes()
    accessor = {"bufferView": 0, "componentType": 5126, "count": vertices}
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": len(data), "uri": f"data:;base64,{base64.b64encode(data).decode()}"}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "accessors": [{**accessor, "type": "SCALAR"}, {**accessor, "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 1}}]}],
        "nodes": [{"mesh": 0}],
    }
    file.write_text(json.dumps(document | parts))
    return file


def _clip(*nodes: int, name: str = "Take") -> dict[str, object]:
    channels = [{"sampler": 0, "target": {"node": node, "path": "translation"}} for node in nodes]
    return {"name": name, "samplers": [{"input": 0, "output": 1}], "channels": channels}


def _chain(count: int, name: str) -> list[dict[str, object]]:
    return [{"name": name, "children": [i + 1] * (i + 1 < count)} for i in range(count)]


def _posing(file: Path) -> Work:
    def work() -> None:
        model = load_model(file)
        for clip in (None, *(each.name for each in model.rig.clips)):
            model.sample(clip, 0.5).bounds()

    return work


@_from(150_000)
def gltf_vertices_and_keys(folder: Path, count: int) -> Work:
    return _posing(_model(folder / "a.gltf", count, animations=[_clip(0)]))


@_from(2000)
def gltf_depth(folder: Path, count: int) -> Work:
    return _posing(_model(folder / "a.gltf", nodes=_chain(count, "link"), animations=[_clip(*range(count))]))


@_from(400)
def gltf_meshes_and_skins(folder: Path, count: int) -> Work:
    meshes = [{"primitives": [{"attributes": {"POSITION": 1}, "material": i}]} for i in range(count)]
    nodes, skins = [{"mesh": i, "skin": i} for i in range(count)], [{"joints": [i]} for i in range(count)]
    return _posing(_model(folder / "a.gltf", nodes=nodes, meshes=meshes, skins=skins, materials=[{}] * count))


@_from(400)
def gltf_clips_of_one_name(folder: Path, count: int) -> Work:
    return _posing(_model(folder / "a.gltf", animations=[_clip(0)] * count))


@_from(1000)
def binding_bones_of_one_name(folder: Path, count: int) -> Work:
    model = load_model(_model(folder / "a.gltf", nodes=[{"name": "link"}] * count))
    clips = _model(folder / "b.gltf", nodes=_chain(count, "rig:link"), animations=[_clip(*range(count))])
    return lambda: add_clips(model, clips)


@_from(4000)
def cooked_files(folder: Path, count: int) -> Work:
    rig = load_model(
        _model(folder / "a.gltf", nodes=_chain(count, ""), animations=[_clip(*range(count))])
    ).rig
    anim.save_skeleton(rig.skeleton, folder / "a.cskel")
    anim.save_clip(rig.clips[0], folder / "a.cclip")
    return lambda: anim.Rig(
        anim.load_skeleton(folder / "a.cskel"), [anim.load_clip(folder / "a.cclip")]
    ).sample(0)


@_from(2_000_000)
def sound_frames(folder: Path, count: int) -> Work:
    with wave.open(str(folder / "a.wav"), "wb") as file:
        file.setparams((1, 2, 48_000, 0, "NONE", ""))
        file.writeframes(bytes(2 * count))
    return lambda: audio.load_sound(folder / "a.wav")


@_from(1000)
def bindings(folder: Path, count: int) -> Work:
    lines = (f"action a{i} mouse_wheel Y\naxis b{i} key W\naxis all key S\n" for i in range(count))
    (folder / "a.txt").write_text("cinder-input 1\n" + "".join(lines))

    def work() -> None:
        loaded = InputMap.load(folder / "a.txt")
        state = InputState(loaded.reset(loaded))
        state.handle(InputEvent(Device.MOUSE_WHEEL, "Y", 1))
        state.tick()

    return work


def _playing(folder: Path, graph: anim.AnimatorGraph) -> Work:
    rig = load_model(_model(folder / "a.gltf", animations=[_clip(0)])).rig

    def work() -> None:
        with anim.AnimationSystem(workers=0) as system, contextlib.suppress(cinder.BadValueError):
            animator = system.add(rig, graph)
            system.update(0.1)
            assert animator.status

    return work


def _states_in_a_row(count: int, target: str) -> anim.AnimatorGraph:
    return anim.AnimatorGraph(
        parameters=tuple(anim.Parameter(f"p{i}") for i in range(count)),
        states=tuple(anim.State(f"state {i}", anim.Leaf("Take")) for i in range(count)),
        transitions=tuple(
            anim.Transition(
                source=f"state {i - 1}", target=f"{target} {i}", conditions=(anim.Condition(f"p{i}", 1),)
            )
            for i in range(1, count)
        ),
    )


@_from(500)
def graph_states(folder: Path, count: int) -> Work:
    return _playing(folder, _states_in_a_row(count, "state"))


@_from(100)
def graph_mistakes(folder: Path, count: int) -> Work:
    return _playing(folder, _states_in_a_row(count, "stat"))


@_from(2000)
def graph_blend(folder: Path, count: int) -> Work:
    tree = anim.Blend1D("p", tuple(anim.Leaf("Take", threshold=i) for i in range(count)))
    return _playing(
        folder, anim.AnimatorGraph(parameters=(anim.Parameter("p"),), states=(anim.State("a", tree),))
    )


def _project(folder: Path, entities: tuple[Entity, ...] = ()) -> Project:
    """With no sounds, and a player of one triangle."""
    document = cinder.load_project().document
    graph = anim.AnimatorGraph(states=(anim.State("a"),))
    player = replace(document.player, model=_model(folder / "a.gltf").name, animator=graph, material=None)
    return Project(folder, type(document)(player=player, entities=entities, bindings=document.bindings))


@_from(300)
def graph_panel(folder: Path, count: int) -> Work:
    project = _project(folder)
    return opening_the_graph(project, _states_in_a_row(count, "state"))


def _running(project: Project) -> Work:
    save_project(project)
    with project.file.open("a") as file:
        file.write("# A text that has just been saved would not be parsed again.\n")

    def work() -> None:
        with cinder.Simulation(cinder.load_project(project.folder), workers=0) as simulation:
            simulation.step()
            sim.build_render_scene(simulation)
            simulation.restore(simulation.snapshot())
            simulation.submit(sim.Reset())
            simulation.step()

    return work


def _crate(number: int, **more: Any) -> Entity:
    place = (number % 100 * 3.0, 5.0, number // 100 * 3.0)
    return Entity(
        id=f"crate {number}", position=place, shape=physics.Box((0.5, 0.5, 0.5 + number / 1e5)), **more
    )


@_from(1000)
def scene_bodies(folder: Path, count: int) -> Work:
    return _running(_project(folder, tuple(map(_crate, range(count)))))


@_from(1000)
def scene_joints(folder: Path, count: int) -> Work:
    links = (Attachment(to=f"crate {i - 1}" if i else None, joint=physics.BallJoint()) for i in range(count))
    return _running(_project(folder, tuple(_crate(i, attachments=(link,)) for i, link in enumerate(links))))


@_from(1000)
def scene_children(folder: Path, count: int) -> Work:
    crates = (_crate(i, parent="crate 0" if i else None, body=_STATIC) for i in range(count))
    return _running(_project(folder, tuple(crates)))


@_from(1000)
def scene_materials(folder: Path, count: int) -> Work:
    project = _project(folder)
    materials = tuple(audio.Material(f"m{i}") for i in range(count))
    routes = tuple(audio.Route(source=each.id, target="m0", output=each.id) for each in materials)
    sounds = replace(project.document.audio, materials=materials, routes=routes)
    return _running(replace(project, document=replace(project.document, audio=sounds)))


@_from(50_000)
def level_triangles(folder: Path, count: int) -> Work:
    project = level_project(folder, count)

    def work() -> None:
        with cinder.Simulation(project, workers=0) as simulation:
            for action in level_actions(simulation).values():
                action()

    return work


@_from(1000)
def project_unclosed_quotes(folder: Path, count: int) -> Work:
    (folder / "project.toml").write_text('name = "' + '\\"a' * count)

    def work() -> None:
        with contextlib.suppress(cinder.BadFileError):
            cinder.load_project(folder)

    return work


def _replaying(folder: Path, ticks: int, commands: Callable[[cinder.Simulation], list[sim.Command]]) -> Work:
    project = _project(folder, (Entity(id="floor", shape=physics.Box((99, 0.01, 99)), body=_STATIC),))
    with cinder.Simulation(project, workers=0) as simulation:
        timeline = takes.Timeline(simulation)
        timeline.record()
        for tick in range(ticks):
            for command in commands(simulation):
                simulation.submit(command)
            timeline.step({"move_x": float(np.sin(tick / 9)), "jump": tick % 90 < 9})
        takes.save_take(timeline.take(), folder / "a.take")
    return lambda: takes.replay(project, takes.load_take(folder / "a.take"))


@_from(400)
def take_ticks(folder: Path, count: int) -> Work:
    return _replaying(folder, count, lambda _: [])


@_from(600)
def take_exports(folder: Path, count: int) -> Work:
    """The mannequin's motion and the mix, which are both written as they come."""
    project = cinder.load_project()
    project = replace(project, document=replace(project.document, entities=project.document.entities[:1]))
    with cinder.Simulation(project, workers=0) as simulation:
        timeline = takes.Timeline(simulation)
        timeline.record()
        for tick in range(count):
            timeline.step({"move_y": 1.0, "heading": float(np.sin(tick / 99) * 3), "jump": tick % 90 < 9})
        take = timeline.take()
    return lambda: takes.replay(project, take, wav=folder / "a.wav", glb=folder / "a.glb")


@_from(1000)
def scene_saved(folder: Path, count: int) -> Work:
    """One entity in ten is removed, and one in ten is edited."""
    project = save_project(_project(folder, tuple(map(_crate, range(count)))))
    crates = (_crate(i, color="#ff0000") if i % 10 == 1 else _crate(i) for i in range(count) if i % 10)
    edited = replace(project, document=replace(project.document, entities=tuple(crates)))
    return lambda: save_project(edited)


@_from(60)
def take_commands(folder: Path, count: int) -> Work:
    def commands(simulation: cinder.Simulation) -> list[sim.Command]:
        document = set_value(simulation.project.document, "player.character.mass", 1 + simulation.ticks)
        return [sim.Edit(document), sim.Spawn(_crate(0)), sim.Despawn("crate 0")]

    return _replaying(folder, count, commands)


@_from(500)
def take_big_edits(folder: Path, count: int) -> Work:
    def commands(simulation: cinder.Simulation) -> list[sim.Command]:
        document = simulation.project.document
        added = tuple(Entity(id=f"mark {i}") for i in range(count))
        moved = tuple(replace(each, position=(0, 1, 0)) for each in added)
        return [sim.Edit(replace(document, entities=each)) for each in (added, moved, moved[::2])]

    return _replaying(folder, 1, commands)
