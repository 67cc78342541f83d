"""Puts a model in the scene as a level or a prop."""

import itertools
from collections.abc import Callable

import numpy as np

from cinder import printable
from cinder.physics import BodySettings, Motion
from cinder.project import Entity, PlacedModel, set_value
from cinder_panels.assets.jobs import Finish, Jobs, Progress
from cinder_panels.assets.preview import Preview
from cinder_panels.state.editor import Editor

# Anything longer than these, in metres, was made in centimetres.
_LONGEST_PROP, _LONGEST_LEVEL = 25.0, 2500.0
_GAP = 1.0
_PROP_DROP, _LEVEL_LIFT = 0.3, 0.005  # a level's floor would flicker if it lay just in the ground


def place(editor: Editor, jobs: Jobs, preview: Preview, *, level: bool, then: Callable[[], None]) -> None:
    """Ahead of the player, as an edit of the document."""
    size, middle = preview.high - preview.low, (preview.low + preview.high) / 2
    scale = 0.01 if size.max() > (_LONGEST_LEVEL if level else _LONGEST_PROP) else 1.0
    ahead = np.array([-np.sin(editor.follow.heading), 0, -np.cos(editor.follow.heading)])
    spot = editor.sim.player.position + ahead * (_GAP + scale * np.abs(ahead) @ size / 2)
    spot += (0, _LEVEL_LIFT if level else _PROP_DROP, 0) - scale * np.array(
        [middle[0], preview.low[1], middle[2]]
    )
    sound = "stone_ground" if level else "wood_prop"
    name = printable(preview.model.path.stem)[:100]

    def entities(editor: Editor) -> tuple[Entity, ...]:
        document = editor.document
        ids = itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
        path = editor.project.asset_of(preview.model.path)
        x, y, z = spot.round(3).tolist()
        entity = Entity(
            id=next(id for id in ids if id not in document.scene),
            position=(x, y, z),
            model=PlacedModel(path=path, scale=scale, collider="mesh" if level else "hull"),
            body=BodySettings(motion=Motion.STATIC if level else Motion.DYNAMIC),
            material=next((each.id for each in document.audio.materials if each.id == sound), None),
        )
        return (*document.entities, entity)

    def finish(editor: Editor) -> None:
        shrunk = " It seems to be in centimetres, so its scale is 0.01." if scale != 1 else ""
        editor.tell(f"Placed {name} ahead of the player.{shrunk}")
        placed = entities(editor)
        editor.edit(("entities",), placed, f"Place {name}")
        editor.view.bench.selection = (placed[-1].id,)
        then()

    def work(progress: Progress) -> Finish:
        progress(0.5, "Making its collider")
        editor.sim.preload(set_value(editor.document, "entities", entities(editor)), preview.model)
        return finish

    jobs.add(name, work)
