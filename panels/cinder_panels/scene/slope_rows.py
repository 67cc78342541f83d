"""The Inspector's rows for stairs and ramps."""

from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from msgspec.structs import replace

from cinder.project import Document, Entity
from cinder_panels import widgets
from cinder_panels.scene import edits
from cinder_panels.scene.slopes import Slope, why_not_climbable
from cinder_panels.state.document import OpenDocument
from cinder_panels.widgets import fields, theme

_ROWS = {
    "rise": ("Rise", (0.1, 6), "%.2f m", "The height from foot to top. The run stays, and the angle follows"),
    "run": ("Run", (0.2, 12), "%.2f m", "The length along the ground. The rise stays, and the angle follows"),
    "angle": ("Angle", (5, 75), "%.1f°", "How steep it is. The rise stays, and the run follows"),
    "width": ("Width", (0.5, 8), "%.2f m", "The distance from side to side"),
}
_ROWS_OF_STAIRS = {
    "steps": ("Steps", (2, 30), "%.0f", "How many steps share the rise and the run"),
    "step_height": ("Step height", (0.05, 0.8), "%.3f m", "The height of one step. The rise follows"),
    "step_depth": ("Step depth", (0.1, 1), "%.3f m", "The depth of one step. The run follows"),
}
_UPRIGHT = 0.9999


def draw_slope(doc: OpenDocument, entity: Entity, slope: Slope, *, is_overridden: bool) -> None:
    """Draws a slider for each measure of stairs or a ramp, and says whether the player can climb it."""
    for name, (label, span, form, help) in (_ROWS | (_ROWS_OF_STAIRS if slope.steps else {})).items():
        path = ("entities", entity.id, "slope", name)
        with widgets.colors(text=theme.BLUE if is_overridden else theme.TEXT):
            width = fields.caption(label, help)
        value = widgets.slider(fields.mark_name(path), getattr(slope, name), span, form, width)
        widgets.tooltip(f"{help}.", "Ctrl+click to type a value.")
        if value is not None:
            change = partial(_reshaped, doc.current, entity, slope.changed(name, value))
            doc.try_edit(f"{label} of {entity.label}", change, path)
    document = doc.current
    if document.scene.transform(entity.id)[1, 1] < _UPRIGHT:
        widgets.note("It is tilted, so these are not measured from the ground. Play to try it.", theme.AMBER)
    elif why := why_not_climbable(slope, document.player.character):
        widgets.note(
            f"{icons.ICON_FA_TRIANGLE_EXCLAMATION}  The player cannot climb this: {why}.", theme.AMBER
        )
        widgets.mark("cannot climb")
    else:
        widgets.note(f"{icons.ICON_FA_CHECK}  The player can climb this.", theme.GREEN)
        widgets.mark("can climb")


def _reshaped(document: Document, entity: Entity, slope: Slope) -> Document:
    return edits.with_entities(document, [replace(entity, shape=slope.shape)])
