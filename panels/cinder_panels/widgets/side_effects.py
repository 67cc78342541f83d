"""The box that lists what the last edit changed besides what was asked for."""

from imgui_bundle import imgui

from cinder_panels import widgets
from cinder_panels.state.document import OpenDocument
from cinder_panels.widgets import controls, theme

_MOST_LINES = 5


def draw(doc: OpenDocument, panel: str) -> None:
    """Draws the last edit's side effects, until they are dismissed or another edit is made."""
    effects = doc.side_effects
    if effects is None or effects.document is not doc.current or effects.panel != panel:
        return
    flags = imgui.ChildFlags_.auto_resize_y | imgui.ChildFlags_.always_use_window_padding
    with widgets.colors(child_bg=theme.faded(theme.BLUE, 0.16)):
        is_open = imgui.begin_child("side effects", (0, 0), flags)
    if is_open:
        widgets.note("The last edit also did this:", theme.BLUE)
        for line in effects.lines[:_MOST_LINES]:
            widgets.note(line, theme.TEXT)
        if rest := effects.lines[_MOST_LINES:]:
            widgets.note(f"And {len(rest)} more. Point here to see them.")
            widgets.tooltip("\n".join(rest))
        if widgets.button("OK", "side effects dismiss", tip="Hide this list. The Log keeps it."):
            doc.side_effects = None
        controls.wrap_for("Undo")
        if widgets.button("Undo", "side effects undo", tip="Take the whole edit back."):
            doc.undo()
        if cure := effects.cure:
            controls.wrap_for(cure.text)
            if widgets.button(cure.text, "side effects cure"):
                cure.action()
    imgui.end_child()
