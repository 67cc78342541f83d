"""The Fit panel's React page: how the player staggers and gets up, where it looks, and its springs."""

import math

from imgui_bundle import imgui

from cinder import Simulation, printable
from cinder.sim import LookAt, Shove
from cinder_panels import widgets
from cinder_panels.fit.bones import Bones, bones_of
from cinder_panels.fit.springs import SpringsSection
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.viewport import ViewportState
from cinder_panels.widgets import controls, fields, theme

_REACTIONS, _LOOK = ("player", "reactions"), ("player", "look")
_SECTIONS = ("Falls", "Look", "Springs")
_AUTOMATIC = "(automatic)"
_GENTLE, _HARD = 0.5, 1.1  # as shares of the speed that knocks it down


class ReactionsPage:
    """Tunes what moves the player besides its clips, with buttons that try it out."""

    def __init__(
        self, doc: OpenDocument, sim: Simulation, view: ViewportState, springs: SpringsSection
    ) -> None:
        self._doc = doc
        self._sim = sim
        self._view = view
        self._springs = springs
        self.section = _SECTIONS[0]

    def draw(self) -> None:
        """Draws whichever of the page's sections is chosen."""
        bones = bones_of(self._view.player.model)
        for problem in self._sim.outfit_problems:
            if problem.startswith(("player.reactions", "player.look", "player.springs")):
                widgets.note(problem, theme.RED)
        self.section = widgets.tabs("react section", _SECTIONS, self.section, controls.room())
        {"Falls": self._draw_falls, "Look": self._draw_look, "Springs": self._springs.draw}[self.section](
            bones
        )

    def _draw_falls(self, bones: Bones) -> None:
        doc, half = self._doc, (controls.room() - imgui.get_style().item_spacing.x) / 2
        if widgets.button("Shove", "shove", width=half, tip="Push the player away from the camera."):
            self._shove(_GENTLE)
        imgui.same_line()
        if widgets.button("Knock down", "knock down", width=half, tip="Push it hard enough to fall."):
            self._shove(_HARD)
        for name, label in (
            ("hits", "Reacts to hits"),
            ("strength", "Strength"),
            ("fall_speed", "Falls from"),
            ("get_up_speed", "Get-up speed"),
        ):
            fields.row(doc, (*_REACTIONS, name), label)
        clips = [None, *(clip.name for clip in bones.model.rig.clips if len(clip.name) <= 200)]
        labels = [printable(clip) if clip else _AUTOMATIC for clip in clips]
        for name, label in (("face_up", "From its back"), ("face_down", "From its face")):
            path, clip = (*_REACTIONS, name), getattr(doc.current.player.reactions, name)
            width = fields.caption(label, fields.field_info(doc, path).help)
            picked = controls.choice(
                fields.mark_name(path), printable(clip) if clip else _AUTOMATIC, labels, width
            )
            if picked is not None:
                doc.edit(path, clips[picked], "Choose the clip for getting up")
        widgets.note(self._sim.describe_get_up())

    def _shove(self, share: float) -> None:
        heading, speed = (
            self._view.camera.heading,
            min(share * self._doc.current.player.reactions.fall_speed, 500),
        )
        self._sim.submit(Shove((-math.sin(heading) * speed, 0, -math.cos(heading) * speed)))

    def _draw_look(self, bones: Bones) -> None:
        doc, quarter = self._doc, (controls.room() - 3 * imgui.get_style().item_spacing.x) / 4
        for text, point, tip in (
            ("Left", self._ahead(math.pi / 3), "Have the player look at a point to its left."),
            (
                "Camera",
                self._view.camera.position,
                "Have it look at where the camera is, unless that is behind it.",
            ),
            ("Right", self._ahead(-math.pi / 3), "Have it look at a point to its right."),
            ("Free", None, "Let it look where it likes again."),
        ):
            if widgets.button(text, f"look {text.lower()}", width=quarter, tip=tip):
                self._sim.submit(LookAt(point))
            imgui.same_line()
        imgui.new_line()
        for name, label in (
            ("enabled", "Turns its head"),
            ("strength", "Strength"),
            ("yaw_degrees", "To each side"),
            ("pitch_degrees", "Up and down"),
            ("time", "Time"),
            ("glance", "Glances within"),
        ):
            fields.row(doc, (*_LOOK, name), label)
        path, head, found = (*_LOOK, "head"), doc.current.player.look.head, self._sim.head_bone()
        automatic = "(none found)" if found is None else f"{bones.label(found)} (found)"
        width, labels = (
            fields.caption("Head", fields.field_info(doc, path).help),
            [_AUTOMATIC, *bones.options],
        )
        shown, color = (
            automatic if head is None else bones.label(head),
            theme.AMBER if found is None else theme.TEXT,
        )
        if (picked := controls.choice(fields.mark_name(path), shown, labels, width, color)) is not None:
            doc.edit(path, bones.options[labels[picked]] if picked else None, "Choose the head")

    def _ahead(self, turn: float) -> tuple[float, float, float]:
        player = self._sim.player
        (x, y, z), heading, height = player.position, player.heading + turn, player.settings.height
        return x - 3 * height * math.sin(heading), y + 0.9 * height, z - 3 * height * math.cos(heading)
