"""Marks, over the viewport's picture, where the ghost's scene differs from the one that is drawn."""

import numpy as np
from imgui_bundle import ImVec2, imgui

from cinder import printable
from cinder.project import Document
from cinder_panels import widgets
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.transport import Transport
from cinder_panels.state.viewport import ViewportState
from cinder_panels.widgets import theme


def draw_markers(
    doc: OpenDocument, transport: Transport, view: ViewportState, origin: ImVec2, size: tuple[int, int]
) -> None:
    """Draws a labelled marker for each entity that differs in the ghost's document."""
    loop = transport.loop
    if not (loop and loop.changed_entities):
        return
    canvas, em = imgui.get_window_draw_list(), widgets.em()
    matrix, blue = view.camera.view_projection(size[0] / size[1]), theme.packed(theme.GHOST)

    def on_screen(document: Document, id: str) -> ImVec2 | None:
        if id not in document.scene:
            return None
        x, y, _, depth = (matrix @ document.scene.transform(id)[:, 3]).tolist()
        return origin + ImVec2(1 + x / depth, 1 - y / depth) * ImVec2(*size) / 2 if depth > 0.1 else None

    before, after = transport.sim.project.document, doc.playable
    with widgets.small_font():
        for id in loop.changed_entities:
            old, new = on_screen(before, id), on_screen(after, id)
            at = new if id in after.scene else old
            if at is None:
                continue
            if old is not None:
                canvas.add_line(old, at, blue, em * 0.12)
            canvas.add_circle_filled(at, em * 0.3, blue)
            _plate(_what_became_of(id, before, after), at - ImVec2(0, em * 1.6))
            widgets.marks[f"marker of {id}"] = (at.x, at.y, at.x, at.y)


def _what_became_of(id: str, before: Document, after: Document) -> str:
    label = widgets.elided(
        printable((after if id in after.scene else before).scene[id].label), widgets.em(10)
    )
    if id not in before.scene or id not in after.scene:
        return f"{label} is {'added' if id in after.scene else 'removed'}"
    is_still = np.allclose(before.scene.transform(id), after.scene.transform(id))
    return f"{label} is {'changed' if is_still else 'moved'}"


def _plate(text: str, top: ImVec2) -> None:
    em = widgets.em()
    half = imgui.calc_text_size(text).x / 2 + em * 0.5
    corners = top - ImVec2(half, em * 0.2), top + ImVec2(half, em * 1.2)
    imgui.get_window_draw_list().add_rect_filled(*corners, theme.packed(theme.BACKDROP, 0.78), em * 0.4)
    widgets.draw_text(text, top.x, top.y, theme.GHOST, 0.5)
