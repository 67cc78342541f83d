"""Fuzzers of the readers. Each damages a file and reads it; what loads is then put to use."""

import contextlib
import functools
import json
import struct
import zlib

import numpy as np
from msgspec import msgpack
from msgspec.structs import replace

import cinder
from cinder import CinderError
from cinder.anim import (
    HUMANOID_SLOTS,
    AnimationSystem,
    AnimatorGraph,
    ClipEdit,
    Layer,
    Leaf,
    Rig,
    State,
    bind_clip,
    edit_clip,
    load_clip,
    load_skeleton,
    save_clip,
    save_skeleton,
)
from cinder.audio import AudioEngine, load_sound
from cinder.fit import fit_character
from cinder.input import InputEvent, InputMap, InputState
from cinder.models import cook_model, load_model, save_model
from cinder.physics import Sphere
from cinder.project import Entity, save_project, set_value
from cinder.sim import (
    Camera,
    Despawn,
    Edit,
    Grab,
    MotionLog,
    Release,
    Reset,
    Soundscape,
    Spawn,
    build_render_scene,
)
from cinder.takes import Timeline, load_take, replay, save_take
from cinder.takes._file import sealed
from tests.abuse import specimens
from tests.abuse.inventing import vector
from tests.abuse.mutating import mutated, retyped, scrambled
from tests.models.fbx_building import as_binary, as_text
from tests.support.tones import write_tone


def _animate(rng, rig):
    """Plays each clip in every form in which it can be cooked."""
    rig.sample()
    with AnimationSystem(workers=0) as system:
        for index, clip in enumerate(rig.clips):
            rig.sample(index, rng.uniform(-1, 2))
            moving = State(
                "a", Leaf(clip.name), root_motion=True, root_yaw=True, keep_sway=rng.random() < 0.5
            )
            added = Layer(name="over", mode="additive", states=(State("b", Leaf(clip.name)),))
            with contextlib.suppress(CinderError):
                animator = system.add(rig, AnimatorGraph(states=(moving,), layers=(added,)))
                system.update(rng.choice([1 / 60, 1.7]))
                system.poses(animator)


def _model(kind, rng, folder):
    document, blob = rng.choice(specimens.models()[kind])
    roll = rng.random()
    document = mutated(rng, document) if roll < 0.65 else document
    blob = scrambled(rng, blob) if 0.5 < roll < 0.92 else blob
    file = specimens.write_model(folder / rng.choice(["model.glb", "model.gltf"]), document, blob)
    if roll >= 0.92:
        file.write_bytes(scrambled(rng, file.read_bytes(), resize=True))
    _use(rng, load_model(file), folder)


def _use(rng, model, folder):
    for clip in (None, *range(len(model.rig.clips))):
        pose = model.sample(clip, 0.4)
        pose.bounds(), pose.morph_weights(), [pose.triangles(part) for part in model.parts]
    _animate(rng, model.rig)
    if rng.random() < 0.1:
        for cooked in cook_model(model, folder / "cooked"):
            try:
                (load_clip if cooked.suffix == ".cclip" else load_skeleton)(cooked)
            except CinderError as error:
                raise AssertionError("what was cooked does not load") from error
    if rng.random() < 0.3:
        save_model(model, folder / "saved.glb")
        try:
            load_model(folder / "saved.glb")
        except CinderError as error:
            raise AssertionError("what was saved does not load") from error


def gltf(rng, folder):
    _model("plain", rng, folder)


def draco(rng, folder):
    _model("draco", rng, folder)


def meshopt(rng, folder):
    _model("meshopt", rng, folder)


def vrm(rng, folder):
    document, blob = rng.choice(specimens.models()["vrm"])
    document = mutated(rng, document | mutated(rng, {"extensions": document["extensions"]}))
    _use(rng, load_model(specimens.write_model(folder / "model.glb", document, blob)), folder)


def fbx(rng, folder):
    records, binary = specimens.fbx_character().records(), rng.random() < 0.6
    write = functools.partial(as_binary, compress=rng.random() < 0.3) if binary else as_text
    data = None
    while data is None:
        if rng.random() < 0.3:
            data = write(records)
            data = scrambled(rng, data, resize=True) if binary else retyped(rng, data.decode())
        else:
            # Not every change leaves something that can be written.
            with contextlib.suppress(Exception), np.errstate(all="raise"):
                data = write(mutated(rng, mutated(rng, records)))
    (folder / "model.fbx").write_bytes(data)
    _use(rng, load_model(folder / "model.fbx"), folder)


def bvh(rng, folder):
    data = retyped(rng, specimens.BVH)
    (folder / "model.bvh").write_bytes(scrambled(rng, data, resize=True) if rng.random() < 0.2 else data)
    _use(rng, load_model(folder / "model.bvh"), folder)


@functools.cache
def _cooked_rig(folder):
    rig = load_model(specimens.character().save(folder / "whole.glb")).rig
    save_skeleton(rig.skeleton, folder / "whole.cskel")
    save_clip(rig.clips[1], folder / "whole.cclip")
    return rig


def _recooked(rng, file):
    """With its checksum put right, or nothing would get past that."""
    data = file.read_bytes()
    body = data[12:]
    body = (
        scrambled(rng, body, resize=True)
        if rng.random() < 0.2
        else _packed(mutated(rng, msgpack.decode(body)))
    )
    file = file.with_stem("damaged")
    file.write_bytes(data[:8] + struct.pack("<I", zlib.crc32(body)) + body)
    return file


def _packed(tree, encode=msgpack.encode):
    try:
        return encode(tree)
    except (OverflowError, UnicodeError):  # MessagePack cannot spell it
        return b""


def cskel(rng, folder):
    clips = _cooked_rig(folder).clips
    skeleton = load_skeleton(_recooked(rng, folder / "whole.cskel"))
    _animate(rng, Rig(skeleton, [bind_clip(clips[0], skeleton)[0], clips[1]]))


def cclip(rng, folder):
    skeleton = _cooked_rig(folder).skeleton
    clip = load_clip(_recooked(rng, folder / "whole.cclip"))
    _animate(rng, Rig(skeleton, [rng.choice([clip, bind_clip(clip, skeleton)[0]])]))


def sound(rng, folder):
    file = write_tone(folder / "tone.wav", seconds=rng.choice([0.002, 1.2]), rate=8000)
    data = file.read_bytes()
    file.write_bytes(scrambled(rng, data[:44]) + scrambled(rng, data[44:], resize=True))
    with AudioEngine(headless=True) as engine:
        stream = rng.random() < 0.5
        pitch, position = rng.choice([1, 16, 1 / 16]), rng.choice([None, (1, 0, 0)])
        engine.play(
            file if stream else load_sound(file), stream=stream, loop=True, pitch=pitch, position=position
        )
        assert np.abs(engine.render(2000)).max() <= 1


def bindings(rng, folder):
    file = folder / "damaged.txt"
    data = retyped(rng, (specimens.FROZEN / "bindings-1.txt").read_text(encoding="utf-8"))
    file.write_bytes(scrambled(rng, data, resize=True) if rng.random() < 0.2 else data)
    loaded = InputMap.load(file)
    state = InputState(loaded)
    for binding in (each for control in loaded.controls for each in control.bindings):
        state.handle(InputEvent(binding.device, binding.code, rng.choice([1, -1, 0.3])))
    assert np.isfinite([float(value) for value in state.tick().values()]).all()
    loaded.save(file)
    assert InputMap.load(file) == loaded


def _toml(value):
    match value:
        case dict():
            return "{" + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + "}"
        case list():
            return "[" + ", ".join(map(_toml, value)) + "]"
        case float():
            return repr(value)
    return json.dumps(value)


@functools.cache
def _whole_project(folder):
    return *specimens.write_project(folder), cinder.load_project(folder)


def project(rng, folder):
    text, table, _ = _whole_project(folder)
    if rng.random() < 0.2:
        data = retyped(rng, text)
    else:
        data = "\n".join(f"{key} = {_toml(value)}" for key, value in mutated(rng, table).items()).encode()
    (folder / "damaged.toml").write_bytes(data)
    loaded = cinder.load_project(folder / "damaged.toml")
    with cinder.Simulation(loaded, workers=0) as sim, AudioEngine(headless=True) as engine:
        sounds = Soundscape(engine, loaded)
        for tick in range(8):
            sounds.play(sim.step({"move_y": 1, "jump": tick > 3}).cues)
            sounds.update(Camera(position=(0, 1, 3), heading=0, pitch=0), sim)
        build_render_scene(sim, 0.5)
        assert np.abs(engine.render(400)).max() <= 1
        sim.restore(sim.snapshot())
        assert sim.close().clean
    if rng.random() < 0.1:
        saved = save_project(loaded, folder / "saved")
        assert cinder.load_project(saved.folder).document == saved.document


def fitting(rng, folder):
    """Odd rigs: bones renamed, moved, scaled, turned and rehung, and clips cut about."""
    document, blob = rng.choice(specimens.models()["biped"])
    part = rng.choice(["nodes", "animations", None, None])
    document = document | (mutated(rng, {part: document[part]}) if part else {})
    listed = document["nodes"] if isinstance(document["nodes"], list) else ()
    document["nodes"] = nodes = [dict(node) for node in listed if isinstance(node, dict)]
    for node in rng.sample(nodes, min(len(nodes), rng.choice([0, 1, 2, 12]))):
        scale = [rng.choice([0, -1, 1e-4, 0.01, 100, 1e6])] * 3
        odd = {"translation": vector(rng), "rotation": vector(rng, size=4), "scale": scale, "name": ""}
        node.update([rng.choice(list(odd.items()))])
    file = specimens.write_model(
        folder / "odd.glb", document, scrambled(rng, blob) if rng.random() < 0.15 else blob
    )
    project = _whole_project(folder)[2]
    # It is the character, or it is a file of clips for the mannequin.
    fitted = fit_character(project, file) if rng.random() < 0.7 else fit_character(project, clips=[file])
    if rng.random() < 0.3:
        rig = fitted.load_player().rig
        guess = rng.choice([("up", "-X"), ("body", "quadruped"), ("body", "biped"), ("height", 0.05)])
        bone = rng.choice(HUMANOID_SLOTS[:22]), rng.choice(["", *rig.skeleton.nodes])
        fitted = fit_character(fitted, corrections=dict([rng.choice([guess, bone, bone])]))
        tools = {tool: rng.random() < 0.5 for tool in ("mirror", "in_place", "no_rise", "loop")}
        for clip in rig.clips[-1:]:
            edit_clip(rig, ClipEdit(name="new", source=clip.name, start=rng.choice([0, 0.3]), **tools))
    try:
        sim = cinder.Simulation(fitted, workers=0)
    except CinderError as error:
        raise AssertionError("what was fitted does not play") from error
    with sim:
        log = MotionLog()
        for tick in range(30):
            sim.step({"move_y": 1, "sprint": tick > 10, "jump": tick > 18, "limp": tick == 25})
            log.note(sim)
        log.slide()
        build_render_scene(sim)
        assert sim.close().clean


@functools.cache
def _whole_take(folder):
    whole = _whole_project(folder)[2]
    document = set_value(whole.document, "player.character.jump_height", 2.0)
    commands = (
        Spawn(Entity(id="thrown", position=(0, 2, 0), shape=Sphere(0.2)), velocity=(1, 2, 3)),
        Grab("dummy", (0, 0, 0), (0, 3, 0), part=1),
        Edit(document),
        Release(),
        Edit(replace(document, entities=(Entity(id="new", shape=Sphere()), *document.entities[:-1]))),
        Despawn("thrown"),
        Reset(),
    )
    with cinder.Simulation(whole, workers=0) as sim:
        timeline = Timeline(sim)
        timeline.record()
        for tick in range(11):
            if tick < len(commands):
                sim.submit(commands[tick])
            timeline.step({"move_x": tick / 11, "jump": tick == 4})
        save_take(timeline.take(), folder / "whole.take")
    return msgpack.decode((folder / "whole.take").read_bytes())["take"]


def take(rng, folder):
    body, file = _whole_take(folder), folder / "damaged.take"
    if rng.random() < 0.1:
        file.write_bytes(scrambled(rng, sealed(body), resize=True))
    else:  # its document is most of it, and has a fuzzer of its own
        kept = {"document": body["document"]} if rng.random() < 0.8 else {}
        file.write_bytes(
            _packed(kept | mutated(rng, {k: v for k, v in body.items() if k not in kept}), sealed)
        )
    loaded = load_take(file)
    loaded = loaded.trimmed(min(loaded.ticks, 12))
    loaded.describe()
    assert replay(_whole_project(folder)[2], loaded).ticks == loaded.ticks
