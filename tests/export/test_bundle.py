"""The bundle, and the manual's equations, which a port is written from."""

import json
import math

import jsonschema
import numpy as np
import pytest
from msgspec.structs import replace

import cinder
from cinder.export import export_bundle
from cinder.models import load_model
from cinder.project import load_example, save_project, set_value
from cinder.takes import save_take
from cinder.takes._internal import take_of_input

LEGS = [
    (30, {"move_y": 1.0, "heading": 0.4}),
    (40, {"move_y": 1.0, "jump": 1.0}),
    (30, {"move_x": -0.5, "sprint": 1.0}),
    (8, {"move_y": -1.0, "move_x": 1.0, "jump": 1.0}),
    (22, {"move_y": -1.0}),
    (60, {"jump": 1.0, "walk": 1.0, "move_x": 1.0}),
    (20, {"limp": 1.0}),
]


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    project = load_example("moves")
    document = replace(project.document, entities=cinder.load_project().document.entities[:1], limits=())
    for path, value in {
        "scale": 0.5,
        "facing_degrees": 90.0,
        "offset": (0.0, 0.25, 0.0),
        "moves": (),
    }.items():
        document = set_value(document, f"player.{path}", value)
    project = save_project(replace(project, document=document), tmp_path_factory.mktemp("game"))
    take = take_of_input((0.0, 0.0, 0.0), [held for ticks, held in LEGS for _ in range(ticks)])
    save_take(take, project.folder / "takes" / "Turns & jumps.take")
    return export_bundle(project, tmp_path_factory.mktemp("bundle"))


def read(bundle, name):
    return json.loads((bundle.folder / name).read_text())


def test_the_files_fit_their_schemas(bundle):
    values, schema = read(bundle, "values.json"), read(bundle, "values.schema.json")
    jsonschema.validate(values, schema)
    jsonschema.validate(read(bundle, values["traces"]["Turns & jumps"]), read(bundle, "trace.schema.json"))
    assert schema["$defs"]["CharacterSettings"]["properties"]["jump_height"]["unit"] == "m"
    assert values["animator"]["transitions"][0]["priority"] == 0  # Defaults are written too.
    values["character"]["jump_height"] = -1
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(values, schema)
    assert any("going limp" in line for line in bundle.left_out)


def test_the_model_is_fitted_and_has_the_borrowed_clips(bundle):
    model, own = load_model(bundle.folder / "character.glb"), load_example("moves").load_player()
    assert [clip.name for clip in model.rig.clips] == [clip.name for clip in own.rig.clips]
    x, y, z = own.sample("Dash (mannequin)", 0.1).vertices(own.parts[0]).T
    # A model that faces +X is turned to face +Z.
    expected = np.column_stack([-z, y, x]) * 0.5 + (0, 0.25, 0)
    assert model.sample("Dash (mannequin)", 0.1).vertices(model.parts[0]) == pytest.approx(expected, abs=1e-4)


def test_a_port_of_the_manuals_equations_follows_the_trace(bundle):
    values = read(bundle, "values.json")
    trace, c, dt = read(bundle, values["traces"]["Turns & jumps"]), values["character"], values["tick"]
    gravity = 2 * c["jump_height"] / c["time_to_apex"] ** 2
    place, run, height, rise, heading = np.zeros(2), np.zeros(2), 0.0, 0.0, 0.0
    grounded, was_held, buffer, coyote, jumps = True, False, 0.0, 0.0, 0
    for given, row in zip(trace["ticks"], trace["rows"], strict=True):
        x, y, h, jump, sprint, walk = (
            given["actions"].get(name, 0)
            for name in ("move_x", "move_y", "heading", "jump", "sprint", "walk")
        )
        speed = c["sprint_speed" if sprint else "walk_speed" if walk else "run_speed"] / max(
            1, math.hypot(x, y)
        )
        wanted = speed * np.array([x * math.cos(h) - y * math.sin(h), -x * math.sin(h) - y * math.cos(h)])
        rate = c["acceleration"]
        if wanted @ run < run @ run:
            rate = (
                max(rate, c["braking"]) if wanted @ wanted >= run @ run or wanted @ run < 0 else c["braking"]
            )
        most = rate * (1 if grounded else c["air_control"]) * dt
        run += (wanted - run) * min(1, most / max(np.linalg.norm(wanted - run), 1e-12))
        if speed * math.hypot(x, y):
            turn, limit = (
                math.remainder(math.atan2(*-wanted) - heading, math.tau),
                math.radians(c["turn_rate_degrees"]) * dt,
            )
            heading += np.clip(turn, -limit, limit)
        buffer = c["jump_buffer"] + dt / 2 if jump and not was_held else buffer - dt
        coyote, was_held = c["coyote_time"] + dt / 2 if grounded else coyote - dt, bool(jump)
        if buffer > 0 and coyote > 0:
            buffer, coyote, grounded, jumps = 0, 0, False, jumps + 1
            rise = 2 * c["jump_height"] / c["time_to_apex"]
        if not grounded:
            pull = gravity * (1 if jump else c["release_multiplier"])
            up = min(dt, max(rise, 0) / pull)
            top = rise - pull * up
            end = max(top - gravity * c["fall_multiplier"] * (dt - up), -c["max_fall_speed"])
            height, rise = height + (rise + top) / 2 * up + (top + end) / 2 * (dt - up), end
            grounded, height = height <= 0, max(height, 0)
        place += run * dt
        assert row["position"] == pytest.approx([place[0], height, place[1]], abs=1e-3)
        assert (row["grounded"], math.cos(row["heading"] - heading)) == (grounded, pytest.approx(1))
    assert jumps == 3
