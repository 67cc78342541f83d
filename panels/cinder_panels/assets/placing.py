"""Puts a model in the scene as a level or a prop."""

import itertools
from collections.abc import Callable

import numpy as np

from cinder import Simulation, printable
from cinder.physics import BodySettings, Motion
from cinder.project import Entity, PlacedModel, set_value
from cinder_panels.scene.placement import Placement
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.jobs import Finish, Jobs, Progress
from cinder_panels.state.notices import Notices
from cinder_panels.state.selection import Selection
from cinder_panels.state.viewport import ViewportState
from cinder_panels.widgets.model_preview import ModelPreview

# Anything longer than these, in metres, was made in centimetres.
_LONGEST_PROP, _LONGEST_LEVEL = 25.0, 2500.0
_GAP = 1.0
_PROP_DROP, _LEVEL_LIFT = 0.3, 0.005  # a level's floor would flicker if it lay just in the ground


class Placer:
    """Adds a previewed model to the document as an entity, ahead of the player."""

    def __init__(
        self,
        doc: OpenDocument,
        sim: Simulation,
        view: ViewportState,
        selection: Selection,
        notices: Notices,
        placement: Placement,
    ) -> None:
        self._placement = placement
        self._doc = doc
        self._sim = sim
        self._view = view
        self._selection = selection
        self._notices = notices

    def place(self, jobs: Jobs, preview: ModelPreview, *, level: bool, then: Callable[[], None]) -> None:
        """Queues a job that makes its collider and adds it. `then` runs once it is in the document."""
        size, middle = preview.high - preview.low, (preview.low + preview.high) / 2
        scale = 0.01 if size.max() > (_LONGEST_LEVEL if level else _LONGEST_PROP) else 1.0
        ahead = self._view.ahead
        spot = self._sim.player.position + ahead * (_GAP + scale * np.abs(ahead) @ size / 2)
        spot += (0, _LEVEL_LIFT, 0) - scale * np.array([middle[0], preview.low[1], middle[2]])
        if not level or scale * size.max() < _LONGEST_PROP:  # for a whole level there is no clear place
            spot = self._placement.free_ground(scale * np.array([preview.low, preview.high]))
            spot += (0, _LEVEL_LIFT if level else _PROP_DROP, 0)
        sound = "stone_ground" if level else "wood_prop"
        name = printable(preview.model.path.stem)[:100]

        def entities() -> tuple[Entity, ...]:
            document = self._doc.current
            ids = itertools.chain([name], (f"{name} {number}" for number in itertools.count(2)))
            path = self._doc.project.asset_of(preview.model.path)
            x, y, z = spot.round(3).tolist()
            entity = Entity(
                id=next(id for id in ids if id not in document.scene),
                position=(x, y, z),
                model=PlacedModel(path=path, scale=scale, collider="mesh" if level else "hull"),
                body=BodySettings(motion=Motion.STATIC if level else Motion.DYNAMIC),
                material=next((each.id for each in document.audio.materials if each.id == sound), None),
            )
            return (*document.entities, entity)

        def finish() -> None:
            shrunk = " It seems to be in centimetres, so its scale is 0.01." if scale != 1 else ""
            self._notices.tell(f"Placed {name} ahead of the player.{shrunk}")
            placed = entities()
            self._doc.edit(("entities",), placed, f"Place {name}")
            self._selection.ids = (placed[-1].id,)
            then()

        def work(progress: Progress) -> Finish:
            progress(0.5, "Making its collider")
            self._sim.preload(set_value(self._doc.current, "entities", entities()), preview.model)
            return finish

        jobs.add(name, work)
