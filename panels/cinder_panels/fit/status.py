"""What each of the fit's panels says when there is nothing to correct, or a change was refused."""

from imgui_bundle import imgui

from cinder_panels import widgets
from cinder_panels.state.fitting import Fitting
from cinder_panels.widgets import controls, theme

BY_HAND = (
    "This player was not set up by fitting. Fit it to find its size, bones and clips."
    " That replaces its graph and speeds, and can be undone."
)


def draw_problem(fitting: Fitting, panel: str) -> None:
    """Draws why the last request to fit was refused, until that is dismissed."""
    if fitting.problem:
        is_dismissed = controls.icon(controls.NO, f"{panel} dismiss", "Dismiss this message.")
        imgui.same_line()
        widgets.note(fitting.problem, theme.RED)
        if is_dismissed:
            fitting.problem = ""
