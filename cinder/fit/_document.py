"""Builds the player's graph, controller and camera settings from a fit, the same way every time."""

import math

from msgspec.structs import replace

from cinder.fit._graph import ClipsByRole, build_graph, pace_of
from cinder.fit._names import UPRIGHT
from cinder.physics import CharacterSettings
from cinder.project import CameraSettings, Document, Fit

_USUAL_HEIGHT = 1.8


def fitted_document(document: Document, fit: Fit) -> Document:
    by_role: ClipsByRole = {clip.role: clip for clip in fit.clips}
    speeds = sorted(pace_of(by_role[role]) for role in UPRIGHT if role in by_role)
    size = fit.height / _USUAL_HEIGHT
    walk = pace_of(by_role["walk"]) if "walk" in by_role else 0.4 * speeds[0] if speeds else 1.5 * size
    runs = [pace_of(by_role[role]) for role in ("run", "jog", "sprint") if role in by_role]
    run = runs[0] if runs else walk * (1.8 if speeds else 2.6)
    sprint = max(speeds[-1] if speeds else 0, run * (1 if "sprint" in by_role else 1.3))
    crouch = by_role["crouch_walk"].speed if "crouch_walk" in by_role else 0.8 * walk

    def within(value: float, low: float, high: float) -> float:
        return round(min(max(value, low), high), 2)

    height = within(fit.height, 0.2, 20)
    radius = within(fit.radius, 0.05, min(height / 2 - 0.01, 5))
    # Scale acceleration and braking so that a faster character keeps the usual start time and stop distance.
    plain = CharacterSettings()
    haste = max(sprint / plain.sprint_speed, 1)
    character = replace(
        document.player.character,
        **{
            f"{name}_speed": within(speed, 0.1, 100)
            for name, speed in (("walk", walk), ("run", run), ("sprint", sprint), ("crouch", crouch))
        },
        acceleration=within(plain.acceleration * haste, 0.1, 10_000),
        braking=within(plain.braking * haste**2, 0.1, 10_000),
        height=height,
        radius=radius,
        crouch_height=within(height * 2 / 3, max(2 * radius, 0.2), 20),
    )
    player = replace(
        document.player,
        scale=fit.scale,
        facing_degrees=fit.facing_degrees,
        offset=fit.offset,
        character=character,
        animator=build_graph(fit, by_role, walk),
        fit=fit,
    )
    usual = CameraSettings()
    distance, eye = (
        within(usual.distance * math.sqrt(size) * max(size, 1) ** 0.4, 1, 100),
        usual.height * size,
    )
    return replace(
        document, player=player, camera=replace(document.camera, distance=distance, height=within(eye, 0, 20))
    )
