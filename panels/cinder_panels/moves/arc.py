"""The chosen move's predicted path and hit volume, drawn in the viewport from where its character stands."""

import contextlib
import itertools
import math
from collections.abc import Iterator

import numpy as np
from imgui_bundle import ImVec4, imgui
from imgui_bundle import icons_fontawesome_6 as icons
from msgspec.structs import replace
from numpy.typing import ArrayLike

from cinder import CinderError
from cinder.physics import Ground
from cinder.project import Move, Project
from cinder.sim import RenderScene, ShapeBatch
from cinder_panels import widgets
from cinder_panels.moves.context import MoveContext
from cinder_panels.moves.prediction import Prediction, Predictor
from cinder_panels.state.transport import Transport
from cinder_panels.state.viewport import ViewportState
from cinder_panels.state.window import WindowRequests
from cinder_panels.widgets import controls, theme
from cinder_panels.widgets.rods import RADIUS, Rods, rod_batches, rods

_ANGLES = np.linspace(0, 2 * np.pi, 33)
_RING = np.stack([np.cos(_ANGLES), np.zeros_like(_ANGLES), np.sin(_ANGLES)], axis=1)
_LIFT = (0, 2 * RADIUS, 0)  # clear of the ground
_WALL_HALF_WIDTH = 0.8
_TICKS_A_FRAME = 25
_LONGEST_AWAY = 240  # ticks
_END_RING = 0.3  # its radius, in metres
_LEAST = 0.02  # metres; less travel than this is not worth a mention
_SIDE_VIEW = math.radians(70)
_HOW = (
    "The move is simulated on flat, open ground, without the game's rules. "
    "One that needs the air, a wall or a ledge starts at the top of a running jump."
)


class MoveArc:
    """Predicts the chosen move whenever it changes, and adds it to the scene while the panel can be seen."""

    def __init__(
        self, context: MoveContext, transport: Transport, view: ViewportState, window: WindowRequests
    ) -> None:
        self._context, self._view, self._window = context, view, window
        self._transport = transport
        self.shown = True
        self.prediction: Prediction | None = None
        self.model = view.player.model
        """The model of the character whose move was last predicted."""
        self._predictor = Predictor()
        self._work: Iterator[Prediction | None] | None = None
        self._question: object = None
        self._files: object = None
        self._problem = ""
        self._batches: tuple[ShapeBatch, ...] = ()
        self._drawn_at = -2
        self._origin = np.eye(4, dtype=np.float32)
        """The matrix from the prediction's space to the world."""
        view.decorators.append(self._decorated)

    def draw(self, move: Move) -> None:
        """Draws what the prediction found, in words, and the button that shows and hides it."""
        self._drawn_at = imgui.get_frame_count()
        self._predict(move.id)
        with widgets.small_font():
            tip = f"{'Hide' if self.shown else 'Show'} its path and its hit volume in the viewport."
            if widgets.button("Arc", "move arc", on=self.shown, tip=tip):
                self.shown = not self.shown
            imgui.same_line(0, 2)
            if controls.icon(icons.ICON_FA_VIDEO, "move side view", "Look at the arc from the side."):
                self._look_from_the_side()
            imgui.same_line()
            text = self._problem or (_summary(self.prediction) if self.prediction else "")
            widgets.colored(
                widgets.elided(text, controls.room()), theme.AMBER if self._problem else theme.DIM
            )
        widgets.mark("move prediction")
        widgets.tooltip(f"{text}.", _HOW)

    def close(self) -> None:
        """Closes the simulation that predicts."""
        self._predictor.close()

    def _look_from_the_side(self) -> None:
        heading = math.atan2(self._origin[0, 2], self._origin[0, 0])
        reach = max(np.abs(self.prediction.points).max(), 2) if self.prediction else 2
        self._view.use_follow_camera()
        self._view.follow.heading = heading - _SIDE_VIEW
        self._view.follow.zoom = min(max(1.5 * reach / self._context.doc.current.camera.distance, 1.2), 3)
        self.shown = True

    def _predict(self, id: str) -> None:
        """Does a frame's share of a prediction. Each runs to its end, or a drag would show none."""
        if self._work is None:
            self._begin(id)
        if self._work is None:
            return
        self._window.animating = True
        try:
            found = next(filter(None, itertools.islice(self._work, _TICKS_A_FRAME)), None)
        except CinderError as error:
            self._work, self.prediction, self._batches = None, None, ()
            self._problem = f"No arc: {error}".rstrip(".")
            return
        if found:
            self._work, self.prediction, self.model = None, found, self._predictor.model or self.model
            has_started = found.start is not None
            self._problem = (
                ""
                if has_started
                else f"{found.approach.words}, it cannot start: {found.refusal}".rstrip(": ")
            )
            self._batches = rod_batches(_shapes(found)) if has_started else ()

    def _begin(self, id: str) -> None:
        """Begins a prediction, if anything that it depends on has changed."""
        context = self._context
        document, character = context.doc.playable, context.character
        own = document.scene[character].character if character and character in document.scene else None
        settings = document.settings_of(own) if own else document.player
        # The played document is a frame behind the edited one, so it may not have the move yet.
        move = next((each for each in settings.moves if each.id == id), None)
        files = (context.doc.folder, context.sim.animator.rig)  # a model that is read again has a new rig
        if move is None or (settings, move, files) == self._question:
            return
        if files != self._files:
            self._predictor.close()
        self._question, self._files = (settings, move, files), files
        self._work = self._predictor.predict(Project(context.doc.folder, document), settings, move)

    def _decorated(self, scene: RenderScene) -> RenderScene:
        if not self.shown or self._drawn_at < imgui.get_frame_count():
            return scene
        context = self._context
        with contextlib.suppress(CinderError):  # the character may have left the scene
            position, heading = self._starting_place(scene)
            sine, cosine = math.sin(heading), math.cos(heading)
            self._origin[:3, :3] = ((cosine, 0, sine), (0, 1, 0), (-sine, 0, cosine))
            self._origin[:3, 3] = position
        batches = [replace(each, transforms=self._placed(each)) for each in self._batches]
        if striking := context.sim.hit_volumes():
            batches += rod_batches(ring for each in striking for ring in _ball(*each, theme.RED, RADIUS))
        return replace(scene, batches=(*scene.batches, *batches))

    def _starting_place(self, scene: RenderScene) -> tuple[tuple[float, float, float], float]:
        """Returns where the arc starts, and its heading. The player leaves it behind in a jump or a move."""
        sim, character = self._context.sim, self._context.character
        controller = sim.character(character) if character else sim.player
        if not character and (sim.active_moves() or not controller.grounded):
            for moment in reversed(self._transport.timeline.moments(sim.ticks - _LONGEST_AWAY, sim.ticks)):
                if moment.player.ground is Ground.WALKABLE and not moment.moves:
                    return moment.player.position, moment.player.heading
        return scene.position_of(character), controller.heading

    def _placed(self, batch: ShapeBatch) -> np.ndarray:
        transforms: np.ndarray = self._origin[:3, :3] @ batch.transforms
        transforms[:, :, 3] += self._origin[:3, 3]
        return transforms


def _summary(prediction: Prediction) -> str:
    flies_on = prediction.phases[-2:] == (None, None) and not prediction.is_cut_short
    parts = [f"{prediction.rise:.2f} m up"] if prediction.rise >= _LEAST else []
    if prediction.distance >= _LEAST:
        parts.append(
            f"lands {prediction.distance:.1f} m on" if flies_on else f"{prediction.distance:.2f} m far"
        )
    nothing = "straight down" if prediction.approach.jumps else "it stays in place"
    return f"{prediction.approach.words}: {', '.join(parts) or nothing}" + " so far" * prediction.is_cut_short


def _line(points: ArrayLike, color: ImVec4, radius: float = RADIUS) -> Rods:
    ends = np.asarray(points, float)
    return rods(ends[:-1], ends[1:], color, radius)


def _ball(centre: ArrayLike, radius: float, color: ImVec4, thickness: float) -> list[Rods]:
    return [_line(np.roll(_RING, turn, axis=1) * radius + centre, color, thickness) for turn in range(3)]


def _shapes(prediction: Prediction) -> list[Rods]:
    """Returns the path in its phases' colours, a ring where it ends, its hit volume, and any wall."""
    points, phases = prediction.points + _LIFT, np.array(prediction.phases)
    shapes = [
        rods(
            points[:-1][phases == phase], points[1:][phases == phase], color, RADIUS * (1.5 if phase else 0.8)
        )
        for phase, color in ((None, theme.TEXT), *theme.PHASES.items())
    ]
    if np.linalg.norm(points[-1]) > _END_RING:
        shapes.append(_line(_RING * _END_RING + points[-1], theme.EMBER))
        for side in (-_END_RING, _END_RING):  # from behind, the character hides the ring
            shapes.append(_line(points[-1] + np.outer((1, 4), (side, 0, 0)), theme.EMBER))
    if hits := prediction.hits:
        shapes += _ball(*hits[len(hits) // 2], theme.RED, RADIUS * 0.45)
        shapes.append(_line([centre for centre, _ in hits], theme.RED, RADIUS * 0.45))
    if prediction.approach.wall:
        ahead, top = prediction.approach.wall
        top = min(top, points[:, 1].max() + 1)
        corners = [
            (side * _WALL_HALF_WIDTH, y, -ahead)
            for side, y in ((-1, 0), (-1, top), (1, top), (1, 0), (-1, 0))
        ]
        shapes.append(_line(corners, theme.DIM, RADIUS * 0.6))
    return shapes
