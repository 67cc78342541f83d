"""The poses that a tick publishes, for drawing."""

from msgspec import Struct

from cinder._maths import Float32s
from cinder.models import Model
from cinder.physics import CharacterState
from cinder.project import Player
from cinder.sim import _crowd, _limp
from cinder.sim._cast import CastFrame
from cinder.sim._clock import TICK
from cinder.sim._scene import Scene


class Frame(Struct, frozen=True, eq=False):
    positions: Float32s
    """Of the bodies, in the rows of the stage's layout."""
    rotations: Float32s
    player: CharacterState
    role: Player
    model: Model
    palette: Float32s
    morphs: Float32s
    crowd: _crowd.CrowdFrame | None
    cast: CastFrame | None


def capture(scene: Scene, player: CharacterState) -> Frame:
    pose = _limp.final_pose(scene) if scene.limp else None
    cast = scene.stage.troupe(scene.document)
    return Frame(
        *scene.stage.layout.bodies.poses(),
        player,
        scene.document.player,
        scene.models.character(scene.document),
        *((pose.palette, pose.morphs) if pose else scene.animation.poses([scene.animator])),
        _crowd.capture(scene.walkers, scene.animation, scene.running.scene_ticks * TICK),
        CastFrame(scene.stage.state.cast.ids, cast.places(), *cast.poses()) if cast else None,
    )
