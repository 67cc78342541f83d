"""The workspaces, the manual, and the hints that keep clear of the character."""

import pytest
from imgui_bundle import imgui

from cinder_app.window.workspaces import WORKSPACES
from cinder_panels import widgets
from cinder_panels.manual import pages


def tabs_beside(title):
    """The titles of the panels that are docked with this one, from left to right."""
    top = widgets.marks[f"panel {title}"][1]
    dock = imgui.internal.find_window_by_name(title).dock_id
    tabs = {
        name[6:]: box for name, box in widgets.marks.items() if name.startswith("panel ") and box[1] == top
    }
    return tuple(
        sorted((t for t in tabs if imgui.internal.find_window_by_name(t).dock_id == dock), key=tabs.get)
    )


def test_each_workspace_is_one_click_away_and_remembers_its_own_docking(open_sandbox, folders):
    ui = open_sandbox(folders=folders)
    usual = widgets.marks["viewport"]
    for workspace in WORKSPACES[:0:-1]:
        ui.click(f"workspace {workspace.name}")
        ui.frames(2)
        assert [tabs_beside(titles[0]) for titles in workspace.tabs.values()] == list(workspace.tabs.values())
        assert ui.editor.window.focused_panel == workspace.tabs["centre"][0]
    left, top, right, bottom = widgets.marks["preview picture"]
    assert min(right - left, bottom - top) > 350
    assert widgets.marks["graph canvas"][2] < left
    ui.move_pointer(left - 12, top + 50)
    ui.frames(5)
    ui.button(True)
    ui.move_pointer(left - 112, top + 50)
    ui.button(False)
    ui.click("panel Timeline")
    ui.choose("View/Panels", "Input")
    ui.press("LeftCtrl", "1")
    assert (widgets.marks["viewport"], "panel Input" in widgets.marks) == (usual, True)
    ui.press("LeftCtrl", "2")

    ui = open_sandbox(folders=folders)
    assert widgets.marks["preview picture"][0] == left - 100
    assert {"timeline tracks", "panel Input"} & set(widgets.marks) == {"timeline tracks"}
    ui.choose("View", "Reset the layout")
    assert widgets.marks["preview picture"][0] == left


def test_f1_opens_the_manual_at_the_focused_panel_and_escape_goes_back(ui):
    manual = ui.sandbox.host.panels["Manual"]
    places = {title: pages.place_of(title) for title in ui.sandbox.host.panels}
    assert [title for title, place in places.items() if place == pages.HOME] == []
    for name, anchor in (place.split("#") for place in places.values() if "#" in place):
        assert anchor in [block.anchor for block in pages.read_page(name) if block.kind == "heading"]
    ui.click("panel Graph")
    ui.press("F1")
    ui.frames(3)
    assert manual.place == "animation.md#the-graph-panel"
    ui.click("manual link #the-preview-panel")
    assert manual.place == "animation.md#the-preview-panel"
    ui.click("manual back")
    assert manual.place == "animation.md#the-graph-panel"
    for name in pages.page_names():
        manual.open(name)
        ui.frames()
    ui.press("Escape")
    assert ("manual page" in widgets.marks, ui.editor.window.focused_panel) == (False, "Graph")


def test_markdown_is_read_into_blocks_and_spans():
    text = "## A `b`!\n\none\ntwo\n\n- x\n  y\n\n| a | b \\| c |\n| --- | --- |\n\n```\n# no heading\n```\n"
    heading, paragraph, item, row, _, code = pages.blocks_of(text)
    assert (heading.anchor, paragraph.text, item.text) == ("a-b", "one two", "x y")
    assert (row.cells, code.text) == (["a", "b | c"], "# no heading\n")
    spans = pages.spans_of("[in](a.md#b) [out](../NOTICES.md) **bold**")
    assert [(each.text, each.link) for each in spans[::2]] == [("in", "a.md#b"), ("out", ""), ("bold", "")]


@pytest.mark.parametrize("size", [(1280, 720), (900, 560)])
def test_no_hint_covers_the_character(open_sandbox, folders, size):
    ui = open_sandbox(size=size, folders=folders)
    for workspace, zoom in (("Play", 1), ("Sound", 1), ("Sound", 0.6)):
        ui.click(f"workspace {workspace}")
        ui.editor.view.follow.zoom = zoom
        ui.wait(0.75)
        left, top, right, bottom = widgets.marks["viewport character"]
        card = imgui.internal.find_window_by_name("##welcome")
        boxes = [box for name, box in widgets.marks.items() if name.startswith("hints ")]
        assert boxes
        for x0, y0, x1, y1 in [*boxes, (*card.pos, *(card.pos + card.size))]:
            assert x1 <= left or right <= x0 or y1 <= top or bottom <= y0
