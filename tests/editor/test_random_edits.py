"""A long seeded run of whatever the scene's panels can do, among undos, pauses and ticks."""

import random
from functools import partial

import numpy as np
from msgspec import Struct, convert, inspect, to_builtins

import cinder
from cinder.project import Document, Entity, load_example, save_project
from cinder.sim import TICK, Overlays, build_render_scene
from cinder_panels.scene import components, edits
from cinder_panels.scene.components import COMPONENTS
from cinder_panels.scene.pieces import PIECES
from cinder_panels.scene.schema import converted, initial, specs_of, struct_spec

# These must agree with a neighbour, and a value that does not is rightly refused.
PAIRED = ("min_distance", "max_distance", "limits", "limits_degrees")


def settings_in(value, path, chance):
    """A path and a new value for each setting under this one that can be drawn at random."""
    for spec in specs_of(type(value)):
        here, inner = (*path, spec.name), getattr(value, spec.name)
        if spec.name in PAIRED or inner is None:
            continue
        if len(spec.variants) > 1:
            yield here, converted(inner, initial(struct_spec(chance.choice(spec.variants)), lambda _: None))
        if isinstance(inner, Struct):
            yield from settings_in(inner, here, chance)
        elif isinstance(inner, bool):
            yield here, not inner
        elif isinstance(spec.kind, inspect.FloatType):
            yield here, chance.uniform(max(spec.slider[0], -3), min(spec.slider[1], 3))
        elif isinstance(spec.kind, inspect.EnumType | inspect.LiteralType):
            yield here, chance.choice(getattr(spec.kind, "values", None) or list(spec.kind.cls))
        elif spec.is_vector:
            yield here, tuple(chance.uniform(0.2, 3) for _ in inner)
        elif spec.name == "attachments":
            for index, each in enumerate(inner):
                yield from settings_in(each, (*here, index), chance)


def random_step(ui, chance):
    editor, panels = ui.editor, ui.sandbox.host.panels
    actions, palette, toolbar = (
        panels["Outliner"]._actions,
        panels["Outliner"]._palette,
        panels["Viewport"]._toolbar,
    )
    document, selection = editor.doc.current, editor.selection
    entity, other = chance.choices(document.entities or [Entity(id="none")], k=2)
    if entity.id not in document.scene:
        return palette.add("Block")
    selection.ids = tuple(dict.fromkeys([other.id, entity.id][chance.random() < 0.7 :]))

    def commit(change, *arguments):
        editor.doc.try_edit("Random", partial(change, document, *arguments))

    def set_one():
        commit(
            components.with_setting,
            *chance.choice(list(settings_in(entity, ("entities", entity.id), chance))),
        )

    def toggle_component():
        field = chance.choice([name for name in COMPONENTS if name != "model"])
        if getattr(entity, field):
            commit(components.without_component, entity.id, field)
        elif COMPONENTS[field].needs(entity):
            commit(components.with_component, entity.id, field)

    def reparent():
        commit(
            edits.reparented, [entity.id], None if other.id in document.scene.family(entity.id) else other.id
        )

    def change_layers():
        layers = document.physics.collision.layers
        if len(layers) > 3:
            commit(edits.with_layer_renamed, layers[3], chance.choice([None, layers[3] + "!"]))
        else:
            editor.doc.edit(("physics", "collision", "layers"), (*layers, "extra"), "Layer")
            editor.doc.edit(("entities", entity.id, "body", "layer"), "extra", "Layer")

    steps = {
        set_one: 8,
        toggle_component: 4,
        reparent: 2,
        change_layers: 0.5,
        lambda: palette.add(chance.choice(list(PIECES))): 4,
        lambda: commit(edits.resized, selection.entities, [chance.uniform(0.6, 1.5) for _ in "xyz"]): 1,
        lambda: editor.doc.edit(("player", "character", "run_speed"), chance.uniform(1, 8), "Speed"): 0.5,
        actions.duplicate: 1,
        actions.delete: 1,
        actions.group: 0.5,
        lambda: [editor.doc.undo() for _ in range(chance.randint(1, 3))]: 2,
        editor.doc.redo: 2,
        toolbar.throw_crate: 0.5,
        toolbar.reset: 0.3,
        lambda: setattr(editor.transport, "paused", chance.random() < 0.3): 1,
    }
    chance.choices(list(steps), steps.values())[0]()


def drawn(sim):
    """All that is drawn and heard of the entities, in an order that no edit changes."""
    chosen = tuple(sim.entities()[::3])
    scene = build_render_scene(sim, overlays=Overlays(colliders=True, outlined=chosen))
    entities = sim._world.entities
    return (
        *(
            sorted(
                [each.translucent, len(each.geometry.triangles), *row]
                for each in part.batches
                for row in np.hstack([each.transforms.reshape(-1, 12), each.looks]).round(3).tolist()
            )
            for part in (scene, scene.outlined)
        ),
        np.sort(scene.lines.reshape(-1, 12).round(3), axis=0).tolist(),
        sorted((each.text, each.position) for each in scene.signs),
        (entities.having("audio_source"), entities.having("audio_listener"), dict(entities.movers.driven)),
    )


def drawn_afresh(sim, make_sim):
    twin = make_sim(sim.project)
    twin._world.entities.release()
    twin.restore(sim.snapshot())
    return drawn(twin)


def test_random_edits_undos_and_ticks_end_with_no_error_and_no_leak(open_sandbox, make_sim, tmp_path):
    chance = random.Random(1)
    ui = open_sandbox(save_project(load_example("joints"), tmp_path), size=(640, 480))
    editor, start = ui.editor, ui.editor.doc.current
    log, real_step, beginning = [], editor.transport.step, editor.sim.snapshot()

    def logged_step(given, characters):
        result = real_step(given, characters)
        log.append((given, result.commands))
        return result

    editor.transport.step = logged_step
    for step in range(400):
        random_step(ui, chance)
        editor.advance(TICK * chance.randint(1, 3), lambda _: {"move_y": 0.5, "heading": chance.random() * 6})
        if step % 20 == 0:
            ui.frames()
            assert drawn(editor.sim) == drawn_afresh(editor.sim, make_sim), f"step {step}"
        assert not (editor.notices.current and editor.notices.current.is_error), (
            f"step {step}: {editor.notices.current.text}"
        )
        assert editor.sim.project.document == editor.doc.current
    editor.transport.paused = False
    editor.advance(2 * TICK)
    assert editor.sim.ticks > 300

    # Edits that were made while paused must replay, all in the next tick, to the same bits.
    replay = make_sim(cinder.load_project(tmp_path))
    replay.restore(beginning)
    for given, commands in log:
        for command in commands:
            replay.submit(command)
        replay.step(given)
    assert replay.state_hash() == editor.sim.state_hash()

    # What was patched edit by edit must be what is built in one go.
    assert drawn(editor.sim) == drawn_afresh(editor.sim, make_sim)
    ending = editor.sim.snapshot()
    for snapshot in (beginning, ending):
        editor.sim.restore(snapshot)
        assert drawn(editor.sim) == drawn_afresh(editor.sim, make_sim)
    assert convert(to_builtins(editor.doc.current), Document) == editor.doc.current
    save_project(editor.doc.project)
    fresh = make_sim(cinder.load_project(tmp_path))
    assert fresh.project.document == editor.doc.current
    assert {id for id in editor.sim.entities() if not id.startswith("thrown")} == set(fresh.entities())
    assert len(editor.sim.physics.joints()) == len(fresh.physics.joints())
    for id in fresh.entities():
        assert editor.sim._world.entities.instance(id).entity == fresh._world.entities.instance(id).entity

    while editor.doc.history.undo_label:
        editor.doc.undo()
    ui.frames()
    assert editor.sim.project.document == start
    report = ui.close()
    assert report.clean, str(report)
