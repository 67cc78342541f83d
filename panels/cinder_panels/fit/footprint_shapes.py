"""Draws footprints on the ground, in the colour of their slide."""

import numpy as np
from msgspec.structs import replace

from cinder.sim import Geometry, RenderScene, ShapeBatch
from cinder_panels.state.footprints import Footprints
from cinder_panels.widgets import theme

GOOD_SLIDE, BAD_SLIDE = 0.02, 0.06


def slide_color(metres: float) -> tuple[float, float, float]:
    """Returns the colour for a slide: green under 2 cm, through amber, to red from 6 cm."""
    stops, colors = (GOOD_SLIDE / 2, GOOD_SLIDE * 1.2, BAD_SLIDE), (theme.GREEN, theme.AMBER, theme.RED)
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


_SOLE = _sole()


def with_footprints(footprints: Footprints, scene: RenderScene) -> RenderScene:
    """Returns the scene with the footprints added, if they are being measured and are switched on."""
    prints = footprints.prints
    if not (footprints.wanted and footprints.shown and prints):
        return scene
    transforms = np.array([each.transform for each in prints], np.float32)
    looks = np.array([(*np.power(slide_color(each.metres), 2.2), 0) for each in prints], np.float32)
    return replace(scene, batches=(*scene.batches, ShapeBatch(_SOLE, transforms, looks)))
