"""Draws footprints on the ground, in the colour of their slide, with a spike on each for its snap."""

import numpy as np
from msgspec.structs import replace

from cinder.sim import Geometry, RenderScene, ShapeBatch
from cinder_panels.state.footprints import Footprints
from cinder_panels.widgets import theme

GOOD_SLIDE, BAD_SLIDE = 0.02, 0.06
_GOOD_SNAP, _BAD_SNAP = 0.06, 0.12
_SPIKE_SCALE = 2


def slide_color(metres: float) -> tuple[float, float, float]:
    """Returns the colour for a slide: green under 2 cm, through amber, to red from 6 cm."""
    return _graded(metres, (GOOD_SLIDE / 2, GOOD_SLIDE * 1.2, BAD_SLIDE))


def snap_color(metres: float) -> tuple[float, float, float]:
    """Returns the colour for a snap: green up to 6 cm, through amber, to red from 12 cm."""
    return _graded(metres, (_GOOD_SNAP, _GOOD_SNAP * 1.25, _BAD_SNAP))


def _graded(metres: float, stops: tuple[float, float, float]) -> tuple[float, float, float]:
    colors = theme.GREEN, theme.AMBER, theme.RED
    red, green, blue = (float(np.interp(metres, stops, [each[i] for each in colors])) for i in range(3))
    return red, green, blue


def _sole() -> Geometry:
    """Returns the flat shape of a footprint, with the ankle at the origin and the toe at +Z."""
    angles = np.linspace(0, 2 * np.pi, 20, endpoint=False)
    along = 0.55 + 0.95 * np.cos(angles)
    rim = np.stack([np.sin(angles) * (0.3 + 0.09 * along), np.zeros(20), along], axis=1).astype(np.float32)
    fan = np.array([(0, i, i + 1) for i in range(1, 19)], np.uint32)
    return Geometry(
        rim, np.tile(np.array([0, 1, 0], np.float32), (20, 1)), fan, np.zeros((0, 2, 3), np.float32)
    )


def _spike() -> Geometry:
    """Returns a pyramid of unit height that stands on the heel of a footprint."""
    base = np.array([(0.17, 0, 0), (0, 0, -0.17), (-0.17, 0, 0), (0, 0, 0.17)])
    faces = np.array([(base[i], base[(i + 1) % 4], (0, 1, 0)) for i in range(4)], np.float32)
    normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
    normals = np.repeat(normals / np.linalg.norm(normals, axis=1, keepdims=True), 3, axis=0)
    corners = np.arange(12, dtype=np.uint32).reshape(4, 3)
    return Geometry(faces.reshape(-1, 3), normals, corners, np.zeros((0, 2, 3), np.float32))


_SOLE, _SPIKE = _sole(), _spike()


def with_footprints(footprints: Footprints, scene: RenderScene) -> RenderScene:
    """Returns the scene with the footprints added, if they are being measured and are switched on."""
    prints = footprints.prints
    if not (footprints.wanted and footprints.shown and prints):
        return scene
    transforms = np.array([each.transform for each in prints], np.float32)
    looks = np.array([(*np.power(slide_color(each.metres), 2.2), 0) for each in prints], np.float32)
    spikes = transforms.copy()
    spikes[:, :, 1] = [(0, _SPIKE_SCALE * max(each.snap, 1e-3), 0) for each in prints]
    snaps = np.array([(*np.power(snap_color(each.snap), 2.2), 0) for each in prints], np.float32)
    added = ShapeBatch(_SPIKE, spikes, snaps), ShapeBatch(_SOLE, transforms, looks)
    return replace(scene, batches=(*scene.batches, *added))
