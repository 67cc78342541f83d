"""How the parts of the editor's state follow time, and what outlives a project."""

import pytest

from cinder.models import load_model
from cinder_app.window import panel_list, sandbox
from cinder_app.window.panel_host import PanelEntry
from cinder_panels import widgets
from cinder_panels.panel import Panel
from cinder_panels.state.menu_command import MenuCommand

JUMP = ("player", "character", "jump_height")


class Observer:
    def __init__(self):
        self.seen = []

    def after_tick(self, sim):
        self.seen.append(("tick", sim.ticks))

    def after_jump(self, timeline):
        self.seen.append(("jump", timeline.sim.ticks))


def test_an_observer_hears_of_every_tick_and_every_jump(ui):
    transport, observer = ui.editor.transport, Observer()
    ui.wait(0.5)
    now = ui.editor.sim.ticks
    transport.observers.append(observer)
    transport.step({}, {})
    transport.seek(10)
    transport.watching = True
    transport.step({}, {})
    transport.record()
    transport.step({}, {})
    assert observer.seen == [("tick", now + 1), ("jump", 10), ("tick", 11), ("jump", 0), ("tick", 1)]


def test_a_rewind_leaves_nothing_of_the_future_in_the_plots_the_footprints_or_the_camera(ui):
    editor = ui.editor
    ui.click("panel Fit")
    ui.wait(1)
    tick, speeds, camera = editor.sim.ticks, list(editor.motion.speeds), editor.view.camera.position
    ui.hold("W", seconds=2)
    assert editor.footprints.prints
    editor.transport.paused = True
    editor.transport.seek(tick)
    ui.frames()
    assert (list(editor.motion.speeds), list(editor.footprints.prints)) == (speeds, [])
    assert editor.view.camera.position == pytest.approx(camera, abs=0.02)


def test_a_panel_gets_its_hooks_called_and_is_made_anew_for_each_project(open_sandbox, monkeypatch):
    made = []

    class JumpPanel(Panel):
        title = "Jump"

        def __init__(self, doc):
            self.doc, self.updates, self.closed = doc, 0, False
            made.append(self)

        def draw(self):
            if widgets.button("Higher", "higher"):
                self.doc.edit(JUMP, 3.0, "Higher")

        def update(self):
            self.updates += 1

        def commands(self):
            return [MenuCommand("Edit", "Undo the jump", self.doc.undo, "F4")]

        def close(self):
            self.closed = True

    def with_one_more(editor, services):
        return [*panel_list.create_panels(editor, services), PanelEntry(JumpPanel(editor.doc), "left")]

    monkeypatch.setattr(sandbox, "create_panels", with_one_more)
    ui = open_sandbox(size=(1600, 900))
    assert made[0].updates == 2
    ui.editor.window.show_panel("Jump")
    ui.frames(3)
    ui.click("higher")
    assert ui.editor.doc.current.player.character.jump_height == 3
    ui.press("F4")
    assert ui.editor.doc.history.redo_label == "Higher"
    ui.press("LeftCtrl", "N")
    assert [(each.closed, each.doc is ui.editor.doc) for each in made] == [(True, False), (False, True)]


def test_opened_models_and_the_log_outlive_the_project(ui):
    project = ui.editor.doc.project
    model = load_model(project.path_of(project.document.player.model))
    ui.sandbox.host.panels["Assets"].show(model)
    ui.editor.notices.tell("Before")
    ui.press("LeftCtrl", "N")
    assert ui.editor.doc.current.name == "Untitled"
    assert ui.sandbox.host.panels["Assets"].library.preview().model is model
    assert [each.text for each in ui.editor.notices.log.entries] == ["Before", 'Opened "Untitled".']


@pytest.mark.parametrize("keys", [("LeftCtrl", "LeftShift", "Z"), ("LeftCtrl", "Y")])
def test_redo_has_two_shortcuts(ui, keys):
    ui.editor.doc.edit(JUMP, 3.0, "Higher")
    ui.editor.doc.undo()
    ui.press(*keys)
    assert ui.editor.doc.current.player.character.jump_height == 3
