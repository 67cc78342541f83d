"""The Fit panel's Feet page: foot slide now, foot slide at each speed, and the switches that reduce it."""

from functools import partial

from imgui_bundle import ImVec2, ImVec4, imgui, implot

from cinder import CinderError, Simulation
from cinder.fit import gait_speeds, steady_gait
from cinder.project import Player, Project
from cinder_panels import widgets
from cinder_panels.fit.footprint_shapes import GOOD_SLIDE, slide_color, snap_color, with_footprints
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.footprints import Footprints
from cinder_panels.state.jobs import Finish, Jobs, Progress
from cinder_panels.state.motion_trace import MotionTrace
from cinder_panels.state.notices import Notices
from cinder_panels.state.viewport import ViewportState
from cinder_panels.state.window import WindowRequests
from cinder_panels.widgets import fields, theme

_SECONDS = 3.0
_PLANTING = ("player", "animator", "planting")
_SWITCHES = {
    "sync": "Sync markers",
    "match_rate": "Speed matching",
    "match_stride": "Stride warping",
    "lock": "Foot locking",
    "follow_ground": "Ground IK",
    "inertialise": "Inertial blending",
    "matching": "Start and stop clips",
}
_STRENGTHS = {"stepping": "Stepping", "lean": "Lean", "landing": "Landing"}
_Curve = list[tuple[float, float]]


class SlideView:
    """Measures foot slide at steady speeds on another thread, and plots it."""

    def __init__(
        self,
        doc: OpenDocument,
        sim: Simulation,
        view: ViewportState,
        motion: MotionTrace,
        footprints: Footprints,
        notices: Notices,
        window: WindowRequests,
    ) -> None:
        self._doc = doc
        self._sim = sim
        self._motion = motion
        self._footprints = footprints
        view.decorators.append(partial(with_footprints, footprints))
        self.jobs = Jobs(notices, window)
        self.curve: _Curve = []
        """Pairs of speed (m/s) and slide (cm). The list grows as the other thread measures."""
        self._last_curve: _Curve = []
        self._measured: Player | None = None

    def draw(self) -> None:
        """Draws the present slide, its plot against speed, and the planting switches."""
        prints, playing = self._footprints, self._sim.project
        if playing.document.player.animator.planting.legs:
            prints.wanted = True
            if playing.document.player != self._measured and not imgui.is_any_item_active():
                self._measure(playing)
            _live(self._footprints)
            widgets.note("Foot slide per step, in cm")
            self._plot()
        else:
            widgets.note("Foot slide is measured only for a character with legs. The Body page sets them.")
        half = (imgui.get_content_region_avail().x - imgui.get_style().item_spacing.x) / 2
        for index, (switch, title) in enumerate(_SWITCHES.items()):
            if index % 2:
                imgui.same_line()
            self._switch(switch, title, half)
        for switch, title in _STRENGTHS.items():
            is_on = self._switch(switch, title, half)
            imgui.same_line()
            imgui.begin_disabled(not is_on)
            fields.slider(
                self._doc, (*_PLANTING, f"{switch}_strength"), f"{title} strength", half, default=1.0
            )
            imgui.end_disabled()

    def _switch(self, switch: str, title: str, width: float) -> bool:
        path, on = (*_PLANTING, switch), bool(getattr(self._doc.current.player.animator.planting, switch))
        tip = f"{fields.field_info(self._doc, path).help}. It is {'on' if on else 'off'}."
        color = theme.TEXT if on else theme.DIM
        if widgets.button(title, f"planting {switch}", on=on, width=width, tip=tip, color=color):
            self._doc.edit(path, not on, title)
        return on

    def _measure(self, project: Project) -> None:
        if not self.jobs.queue:
            self._last_curve = self.curve
        self._measured = project.document.player
        curve = self.curve = []

        def work(progress: Progress) -> Finish:
            for speed in gait_speeds(project.document):
                progress(0, "Measuring")
                try:
                    metres = steady_gait(project, speed, _SECONDS).slide().metres_per_plant
                except CinderError:
                    break  # its file has changed under it, and the editor says so
                curve.append((speed, 100 * (metres or 0)))
            return lambda: None

        self.jobs.cancel()
        self.jobs.add("Slide", work)

    def _plot(self) -> None:
        curve, fastest = list(self.curve), gait_speeds(self._sim.project.document)[-1]
        top = max([8, *(1.25 * slide for _, slide in (*curve, *self._last_curve))])
        with (
            widgets.small_font(),
            widgets.plot(
                "slide", ImVec2(-1, widgets.em(12)), (0, fastest * 1.04), (-0.06 * top, top), axes=True
            ) as shown,
        ):
            if shown:
                widgets.curve((0, fastest * 1.04), (100 * GOOD_SLIDE,) * 2, theme.faded(theme.GREEN, 0.45))
                speed = self._motion.speeds[-1] if self._motion.speeds else 0
                widgets.curve((speed, speed), (-top, top), theme.faded(theme.BLUE, 0.6))
                for points, color in ((self._last_curve, theme.faded(theme.DIM, 0.6)), (curve, theme.EMBER)):
                    if points:
                        widgets.curve([x for x, _ in points], [y for _, y in points], color)
                for point in curve:
                    dot = theme.packed(ImVec4(*slide_color(point[1] / 100), 1))
                    implot.get_plot_draw_list().add_circle_filled(
                        implot.plot_to_pixels(*point), widgets.em(0.22), dot
                    )
        widgets.mark("slide curve")
        widgets.tooltip(
            "How far a planted foot slides in each step, at steady speeds on flat ground.",
            "Stay under the green line. The grey curve is from before the last change, and the blue line "
            "is the player's speed now.",
        )
        low = imgui.get_cursor_screen_pos()
        with widgets.small_font():
            widgets.draw_text("Speed, m/s", low.x + imgui.get_content_region_avail().x, low.y, theme.DIM, 1)
        if self.jobs.queue:
            widgets.note("Grey is out of date…" if self._last_curve else "Measuring…", theme.AMBER)
        else:
            widgets.note(f"Worst: {max(slide for _, slide in curve):.1f} cm" if curve else "Not measured")


def _live(footprints: Footprints) -> None:
    prints = footprints
    width = imgui.calc_text_size("Footprints").x + widgets.em(1.2)
    right = imgui.get_cursor_pos_x() + imgui.get_content_region_avail().x - width
    imgui.align_text_to_frame_padding()
    if (slide := prints.slide) is None:
        widgets.colored("Walk to see the slide", theme.DIM)
    else:
        widgets.colored(f"Sliding {slide * 100:.1f} cm a step", ImVec4(*slide_color(slide), 1))
    widgets.tooltip("How far the worse foot moved while it was down, averaged over its last three steps.")
    imgui.same_line(right)
    tip = (
        "Leave footprints in the viewport: green for under 2 cm of slide, and red from 6 cm. The spike on "
        "each is twice as tall as the snap of its step."
    )
    if widgets.button("Footprints", "footprints", on=prints.shown, width=width, tip=tip):
        prints.shown = not prints.shown
    if (snap := prints.snap) is None:
        widgets.colored("Snap is measured too", theme.DIM)
    else:
        widgets.colored(f"Snapping {snap * 100:.1f} cm at most", ImVec4(*snap_color(snap), 1))
    widgets.tooltip("The largest change in an ankle's movement from one tick to the next, in the last steps.")
