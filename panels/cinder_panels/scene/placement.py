"""Finds a place for new entities that is in view and clear of everything else."""

import contextlib
import itertools
import math
import operator
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cinder import CinderError, Simulation
from cinder.models import load_model
from cinder.physics import (
    Box,
    Capsule,
    Compound,
    ConvexHull,
    Cylinder,
    HeightField,
    Hit,
    Motion,
    Shape,
    Sphere,
    TriangleMesh,
)
from cinder.project import Entity
from cinder_panels.scene.scaling import rotation_matrix, vector
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.large_models import is_large
from cinder_panels.state.notices import Notices
from cinder_panels.state.viewport import ViewportState

Points = NDArray[np.floating]

CORNERS = np.indices((2, 2, 2)).reshape(3, -1).T
_AHEAD, _FARTHEST, _GRID = 3.0, 40.0, 0.25
_GAP, _MARGIN, _SKIN = 0.25, 0.2, 0.02
_MARKER = 0.3
"""Half the size, in metres, of an entity that has no shape."""
_IN_VIEW = 0.9
"""How far towards the picture's edge a point may be, and still count as in view."""
_MOST_LOOSE = 24
_POSITION, _MOVER = operator.attrgetter("position"), operator.attrgetter("mover")
# Steps across and away, nearest first.
_RINGS = sorted(
    itertools.product(range(-8, 9), range(-3, 13)), key=lambda at: (math.hypot(*at), -at[0], -at[1])
)


class Placement:
    """Chooses where added, pasted and duplicated entities go."""

    def __init__(self, doc: OpenDocument, sim: Simulation, view: ViewportState, notices: Notices) -> None:
        self._doc, self._sim, self._view, self._notices = doc, sim, view, notices

    def ahead(self, entities: Sequence[Entity]) -> list[Entity]:
        """Returns entities that stand on the origin and face -Z, moved to free ground and turned to suit."""
        quarter_turns = round(math.degrees(self._view.camera.heading) / 90)
        turn = Entity(id="turn", angles=(0.0, quarter_turns * 90.0, 0.0)).transform
        turned = [each if each.parent else each.placed_at(turn @ each.transform) for each in entities]
        box = self.box_of(turned)
        is_solid = any(each.has_body for each in turned)
        return shifted(turned, self._best(box, (), self._on_ground(box, box[0, 1] * is_solid)))

    def pasted(self, entities: Sequence[Entity]) -> list[Entity]:
        """Returns entities where they were, if that is free and in view, or else beside it or ahead."""
        box = self.box_of(entities)
        return shifted(entities, self.beside(box, [np.zeros(3)]))

    def beside(self, box: Points, first: Sequence[Points] = ()) -> Points:
        """Returns the offset for a copy of what is in a box: next to it if that is in view, or ahead."""
        right, size = self._view.camera.axes[:, 0], box[1] - box[0]
        across = 0 if abs(right[0]) > abs(right[2]) else 2
        steps = [np.eye(3)[axis] * round(size[axis] + _GAP, 2) for axis in (across, 2 - across)]
        steps[0] *= math.copysign(1, right[across])
        near = [step * way * count for count in range(1, 7) for step in steps for way in (1, -1)]
        is_large = max(size[0], size[2]) > _FARTHEST / 2  # such as the ground, which cannot stand on itself
        return self._best(box, [*first, *near], () if is_large else self._on_ground(box, box[0, 1]))

    def free_ground(self, box: Points) -> Points:
        """Returns the offset that stands a box, given by its low and high corners, on free ground in view."""
        return self._best(box, (), self._on_ground(box, box[0, 1]))

    def box_of(self, entities: Sequence[Entity]) -> Points:
        """Returns the low and high corners round entities, which are listed after their parents."""
        places: dict[str | None, Points] = {}
        points = []
        for entity in entities:
            places[entity.id] = places.get(entity.parent, np.eye(4)) @ entity.transform
            points.append(self._swept(entity, places[entity.id]))
        return _box(np.concatenate(points))

    def outline(self, entity: Entity) -> Points:
        """Returns the eight corners of the box round an entity, in its own space."""
        box = np.array([[-_MARKER] * 3, [_MARKER] * 3])
        if entity.shape:
            box = _box(_points_of(entity.shape))
        elif entity.model:
            box = self._model_box(entity.model.path) * entity.model.scale
        elif entity.character:
            body = entity.character.controller or self._doc.current.player.character
            box = np.array([(-body.radius, 0, -body.radius), (body.radius, body.height, body.radius)])
        elif entity.ragdoll:
            box = np.array([(-0.9, 0, -0.3), (0.9, 1.8, 0.3)])
        return np.asarray(np.where(CORNERS, box[1], box[0]))

    def _swept(self, entity: Entity, place: Points) -> Points:
        """Returns the corners in the world of an entity, and of the room that its platform motion takes."""
        corners = self.outline(entity) @ place[:3, :3].T + place[:3, 3]
        if not entity.mover:
            return corners
        orbit = np.multiply((1, 0, 1), entity.mover.orbit_radius)
        ends = np.concatenate([corners, corners + entity.mover.travel])
        return np.concatenate([ends - orbit, ends + orbit])

    def _model_box(self, asset: str) -> Points:
        file = self._doc.project.path_of(asset)
        model = next((each.model for each in self._view.scene.models if each.model.path == file), None)
        with contextlib.suppress(CinderError):  # one that cannot be read is shown as a box of this size
            if model or not is_large(file):
                return np.array((model or load_model(file)).sample().bounds())
        return np.array([[-0.5] * 3, [0.5] * 3])

    def _on_ground(self, box: Points, bottom: float) -> Iterator[tuple[Points, bool]]:
        """Yields offsets that put `bottom` on the ground round what the camera looks at, nearest first.

        With each is whether it is on the same floor as the player, or as what the free camera looks at. Those
        that are come first.
        """
        physics, camera, free = self._sim.physics, self._view.camera, self._view.free_camera
        ahead = np.array([-math.sin(camera.heading), 0, -math.cos(camera.heading)])
        size, centre = box[1] - box[0], box.mean(axis=0)
        hit: Hit | None
        if free:
            hit = physics.cast_ray(camera.position, -camera.axes[:, 2], _FARTHEST, dynamic=False)
            middle = np.subtract(camera.position, camera.axes[:, 2] * (hit.distance if hit else free.reach))
        else:
            feet = self._view.scene.position_of(self._view.follow.target)
            hit = physics.cast_ray(np.add(feet, (0, 0.1, 0)), (0, -1, 0), 3, ignore=self._sim.player)
            middle = np.add(feet, ahead * max(_AHEAD, 1 + np.abs(ahead) @ size / 2))
        pitch = max(0.75, max(size[0], size[2]) / 3)
        elsewhere = []
        for across, away in _RINGS:
            spot = middle + (camera.axes[:, 0] * across + ahead * away) * pitch
            offset = np.round((spot - centre) / _GRID) * _GRID
            height, ground = self._ground_under(centre + offset, size, spot[1])
            offset[1] = round(height - bottom, 3)
            rise = abs(height - spot[1])
            if ground and (rise < _SKIN or (hit and hit.body == ground.body and rise < 1)):
                yield offset, True
            else:
                elsewhere.append((ground is None, offset))
        yield from ((offset, False) for _, offset in sorted(elsewhere, key=lambda each: each[0]))

    def _ground_under(self, spot: Points, size: Points, near: float) -> tuple[float, Hit | None]:
        """Returns the height at which a box of that size rests, and the ground, if any is near a height."""
        physics, player, (x, _, z) = self._sim.physics, self._sim.player, spot.tolist()
        ground = physics.cast_ray((x, near + 1.5, z), (0, -1, 0), 6, dynamic=False, ignore=player)
        if ground is None:
            return near, None
        # On a slope or a bump, its edges meet the ground before its middle does.
        lift = float(max(size[0], size[2])) / 2 + _MARGIN
        sole = Box(vector(np.clip(size * (0.5, 0, 0.5) + (_MARGIN, _SKIN, _MARGIN), 0, 10_000)))
        start = (x, ground.point[1] + lift + _SKIN, z)
        hit = physics.cast_shape(sole, start, (0, -1, 0), lift, dynamic=False, ignore=player)
        rise = lift - hit.distance if hit and hit.distance and hit.body == ground.body else 0
        return ground.point[1] + (rise if rise > _SKIN else 0), ground

    def _best(self, box: Points, beside: Iterable[Points], ahead: Iterable[tuple[Points, bool]]) -> Points:
        """Returns the first clear offset that is in view. Failing that, it moves the camera, and says so.

        Of those that are `ahead`, one where all of the box is seen comes before one where a part is hidden.
        """
        others = self._loose_boxes(self._view.camera.position - self._view.camera.axes[:, 2] * 2 * _AHEAD)
        first = clear = seen = None
        offsets = itertools.chain(((each, True, True) for each in beside), ((*each, False) for each in ahead))
        for offset, is_on_the_floor, is_beside in offsets:
            if seen is not None and not is_on_the_floor:
                break
            first, moved = offset if first is None else first, box + offset
            middle = moved.mean(axis=0)
            is_seen = self._is_seen(middle)
            if not (is_seen or clear is None) or not self._is_clear(
                moved, others, -_SKIN if is_beside else _MARGIN
            ):
                continue
            corners = ((x, middle[1], z) for x in moved[:, 0] for z in moved[:, 2])
            if is_seen and (is_beside or all(map(self._is_seen, corners))):
                return offset
            clear = offset if clear is None else clear
            seen = offset if is_seen and seen is None else seen
        if seen is not None:
            return seen
        if clear is None:
            self._notices.tell("There is no free place near here, so it overlaps something. Move it clear.")
            assert first is not None
            return first
        self._view.frame(*(box + clear))
        self._notices.tell("There was no room in view, so the camera has gone to it. Ctrl+E goes back.")
        return clear

    def _is_clear(self, box: Points, others: Points, margin: float) -> bool:
        half = np.clip((box[1] - box[0]) / 2 + (margin, -_SKIN, margin), 0.005, 10_000)
        middle = box.mean(axis=0)
        if ((others[:, 0] < middle + half) & (others[:, 1] > middle - half)).all(axis=1).any():
            return False
        return not self._sim.physics.overlap_shape(Box(vector(half)), middle, sensors=True)

    def _is_seen(self, point: ArrayLike) -> bool:
        """Returns whether a point is in the picture, with nothing in front of it, not even the player."""
        camera, sight = self._view.camera, np.subtract(point, self._view.camera.position)
        x, y, _, depth = (camera.view_projection(self._view.aspect) @ np.append(point, 1)).tolist()
        if depth < 1 or max(abs(x), abs(y)) > _IN_VIEW * depth:
            return False
        return not self._sim.physics.cast_ray(camera.position, sight, float(np.linalg.norm(sight)))

    def _loose_boxes(self, near: Points) -> Points:
        """Returns the boxes that the physics lacks: of what has no body, or may have left its place."""
        entities, scene = self._doc.current.entities, self._doc.current.scene
        # No Python runs for each entity, since there may be tens of thousands.
        places = np.fromiter(
            itertools.chain.from_iterable(map(_POSITION, entities)), float, 3 * len(entities)
        )
        distances = np.square(places.reshape(-1, 3) - near).sum(axis=1)
        rows = np.argpartition(distances, _MOST_LOOSE)[:_MOST_LOOSE] if len(entities) > _MOST_LOOSE else ()
        nearest = [entities[row] for row in rows] or entities
        platforms = [*filter(_MOVER, entities)][-_MOST_LOOSE:]
        loose = (
            each
            for each in nearest
            if not (each.model or each.mover)
            if (each.body.motion is Motion.DYNAMIC if each.shape else not scene.children(each.id))
        )
        boxes = [_box(self._swept(each, scene.transform(each.id))) for each in (*platforms, *loose)]
        return np.array(boxes).reshape(-1, 2, 3)


def shifted(entities: Iterable[Entity], offset: ArrayLike) -> list[Entity]:
    """Returns the entities, with those that have no parent moved by an offset."""
    shift = np.eye(4)
    shift[:3, 3] = offset
    return [each if each.parent else each.placed_at(shift @ each.transform) for each in entities]


def _box(points: Points) -> Points:
    return np.array([points.min(axis=0), points.max(axis=0)])


def _points_of(shape: Shape) -> Points:
    """Returns points whose box is the shape's."""
    half: ArrayLike
    match shape:
        case Box():
            half = shape.half_extents
        case Sphere():
            half = (shape.radius,) * 3
        case Capsule() | Cylinder():
            half = (shape.radius, shape.height / 2, shape.radius)
        case ConvexHull():
            return np.array(shape.points, float)
        case TriangleMesh():
            return np.array(shape.vertices, float)
        case HeightField():
            z, x = (np.subtract(np.shape(shape.heights), 1) * shape.spacing / 2).tolist()
            return np.array([(-x, np.min(shape.heights), -z), (x, np.max(shape.heights), z)])
        case Compound():
            return np.concatenate(list(_points_of_parts(shape)))
    return np.asarray((2.0 * CORNERS - 1) * half)


def _points_of_parts(shape: Compound) -> Iterator[Points]:
    for part in shape.parts:
        yield _points_of(part.shape) @ rotation_matrix(part.rotation).T + part.position
