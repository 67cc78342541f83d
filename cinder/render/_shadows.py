"""The sun's shadow map: a sharp cascade near the camera and a wide one, side by side."""

from collections.abc import Iterator

import numpy as np

from cinder._maths import Floats
from cinder.render._gpu import Scope
from cinder.sim import Camera

SUN = np.array([0.72, 0.62, 0.36]) / np.linalg.norm([0.72, 0.62, 0.36])
"""The unit vector toward the sun."""

_RADII = (7.0, 30.0)
_DEPTH = 120.0


class ShadowMap:
    def __init__(self, scope: Scope, side: int) -> None:
        self._side = side
        self.texture = scope.own(scope.context.depth_texture((side * len(_RADII), side)))
        self.texture.compare_func = "<="
        self.texture.filter = (scope.context.LINEAR, scope.context.LINEAR)
        self._framebuffer = scope.own(scope.context.framebuffer(depth_attachment=self.texture))
        across = np.cross((0, 1, 0), SUN)
        across /= np.linalg.norm(across)
        self._axes = np.array([across, np.cross(SUN, across), -SUN])
        self._radii = np.array(_RADII)[:, None]
        self._extents = np.array([(radius, radius, _DEPTH) for radius in _RADII])
        self._matrices = np.tile(np.eye(4), (len(_RADII), 1, 1))
        self._matrices[:, :3, :3] = self._axes / self._extents[..., None]

    def follow(self, camera: Camera) -> Floats:
        """Moves the cascades to follow the camera, and returns the matrix of the widest one."""
        centres = (camera.position - camera.axes[:, 2] * self._radii * 0.8) @ self._axes.T
        # Moving by whole texels keeps the shadows' edges from crawling.
        texels = self._radii * (2 / self._side)
        self._matrices[:, :3, 3] = -np.rint(centres / texels) * texels / self._extents
        return np.asarray(self._matrices[-1])

    def cascades(self) -> Iterator[Floats]:
        """Makes each cascade the target in turn, and yields the matrix to draw into it with."""
        self._framebuffer.use()
        self._framebuffer.clear(depth=1)
        for index, matrix in enumerate(self._matrices):
            self._framebuffer.viewport = (index * self._side, 0, self._side, self._side)
            yield matrix

    def uniforms(self) -> dict[str, object]:
        return {
            "shadow_matrices": self._matrices,
            "shadow_metres_a_texel": tuple(2 * radius / self._side for radius in _RADII),
            "shadow_side": float(self._side),
        }
