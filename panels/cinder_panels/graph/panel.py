"""The Graph panel's frame: its toolbar, its picture of the character, and its log."""

import math
from functools import partial

import numpy as np
from imgui_bundle import ImVec2, imgui
from numpy.typing import NDArray

from cinder import printable
from cinder.project import Entity, Player
from cinder.sim import Camera, RenderScene, SkinnedModel
from cinder_panels import widgets
from cinder_panels.graph import canvas, controls, edits, inspector, parameters, reasons
from cinder_panels.graph.context import GRAPH, Session
from cinder_panels.graph.tree import TreeEditor
from cinder_panels.state.editor import Editor
from cinder_panels.widgets import theme

_PICTURE = "graph"


class GraphPanel:
    title = "Graph"

    def __init__(self) -> None:
        self.session: Session | None = None
        self._canvas = canvas.Canvas()
        self._tree = TreeEditor()
        self._enlarged = False
        self._shows_parameters = False
        self._orbit = 0.6
        self._drawn = False

    def update(self, editor: Editor) -> None:
        """Every frame, shown or not. Out of sight, it holds no picture."""
        if not self._drawn:
            editor.renderer.release_picture(_PICTURE)
        self._drawn = False

    def close(self) -> None:
        if self.session:
            self.session.stop_preview()
        self._canvas.close()

    def draw(self, editor: Editor) -> None:
        if editor.transport.rewound and editor.plays_another_model:
            widgets.note("At this moment the player had another model. Play on, or go to the latest moment.")
            return
        if self.session is None or self.session.editor is not editor:
            if self.session:
                self.session.stop_preview()
            self.session = Session(editor)
        session, self._drawn = self.session, True
        session.begin_frame(imgui.get_io().delta_time * editor.view.time_scale)
        editor.view.animating |= bool(session.preview)
        if self._enlarged:
            imgui.set_next_window_pos(imgui.get_main_viewport().work_pos)
            imgui.set_next_window_size(imgui.get_main_viewport().work_size)
            flags = (
                imgui.WindowFlags_.no_decoration | imgui.WindowFlags_.no_docking | imgui.WindowFlags_.no_move
            )
            imgui.begin("##enlarged graph", flags=flags)
            self._contents(session)
            imgui.end()
        else:
            self._contents(session)
        session.end_frame()

    def _contents(self, session: Session) -> None:
        self._toolbar(session)
        origin, room, em = imgui.get_cursor_pos(), imgui.get_content_region_avail(), widgets.em()
        if room.x < em * 12 or room.y < em * 6:
            widgets.note("Too small to edit in. Enlarge it.")
            return
        side, strip, gap = (
            min(max(room.x * 0.27, em * 15), em * 21, room.x / 2),
            min(room.y * 0.27, em * 14),
            em * 0.5,
        )
        width, strip = room.x - side - gap, int(min(strip, side))
        state, opened = session.state, session.opened
        in_tree = state is not None and opened is not None
        # The side goes first, so that a name that was being typed is entered before a click selects another.
        imgui.set_cursor_pos((origin.x + width + gap, origin.y))
        if imgui.begin_child("side", (side, room.y - (strip + gap) * in_tree)):
            self._side(session)
        imgui.end_child()
        imgui.set_cursor_pos(origin)
        if state is not None and opened is not None:
            if imgui.begin_child("tree", (width, room.y)):
                self._tree.draw(session, state, opened)
            imgui.end_child()
            imgui.set_cursor_pos((origin.x + width + gap, origin.y + room.y - strip))
            self._picture(session, ImVec2(int(side), strip))
            return
        still = imgui.WindowFlags_.no_scroll_with_mouse | imgui.WindowFlags_.no_scrollbar
        if imgui.begin_child("canvas", (width, room.y - strip - gap), window_flags=still):
            self._canvas.draw(session)
        imgui.end_child()
        imgui.set_cursor_pos((origin.x, origin.y + room.y - strip))
        self._picture(session, ImVec2(int(strip * 0.8), strip))
        imgui.same_line()
        if imgui.begin_child("log", (width - strip * 0.8 - gap, strip)):
            _log(session)
        imgui.end_child()

    def _toolbar(self, session: Session) -> None:
        names = [*(layer.name for layer in session.graph.all_layers), "Add a layer…"]
        picked = controls.choice("layer", f"Layer: {session.layer.name}", names, widgets.em(9))
        if picked == len(names) - 1:
            session.change("Add a layer", edits.with_new_layer)
        if picked is not None:
            session.later(partial(session.show_layer, picked))
            self._shows_parameters = False

        def button(text: str, tip: str, *, on: bool = False) -> bool:
            controls.wrap_for(text)
            return widgets.button(text, f"graph {text.lower()}", tip=tip, on=on)

        if button("Add state", "Or double-click where it should go."):
            canvas.add_state(session)
            self._canvas.fit()
        if button("Arrange", "Lay this layer's states out automatically."):
            session.change_layer("Arrange the states", edits.rearranged)
            self._canvas.fit()
        if button("Fit", "Bring every state into view."):
            self._canvas.fit()
        if button("Clear", "Start again from an empty graph. It can be undone."):
            session.set(GRAPH, edits.EMPTY, "Clear the graph")
            session.later(partial(session.show_layer, 0))
            self._canvas.fit()
        if button("Enlarge", "Fill the window, or go back.", on=self._enlarged):
            self._enlarged = not self._enlarged
        if preview := session.preview:
            if button("End preview", "Let go of the pins, and watch the game again.", on=True):
                session.later(session.stop_preview)
            if button("Play" if preview.paused else "Pause", "The preview only."):
                preview.paused = not preview.paused

    def _side(self, session: Session) -> None:
        if session.wants_inspector:
            self._shows_parameters = session.wants_inspector = False
        selected = (
            "Transition" if session.transition is not None else "Layer" if session.state is None else "State"
        )
        page = "Parameters" if self._shows_parameters else selected
        self._shows_parameters = (
            widgets.tabs("graph", (selected, "Parameters"), page, controls.room()) != selected
        )
        imgui.spacing()
        if imgui.begin_child("settings"):
            imgui.push_id(f"{session.layer_index} {session.state} {session.transition}")
            (parameters if self._shows_parameters else inspector).draw(session)
            imgui.pop_id()
        imgui.end_child()

    def _picture(self, session: Session, size: ImVec2) -> None:
        editor, pose, origin = session.editor, session.animator.pose(), imgui.get_cursor_screen_pos()
        drawn = editor.scene.models[0]
        if drawn.model.rig is session.animator.rig:
            player = editor.sim.project.document.player
            height, pitch = player.character.height, 0.15
            distance = height * 2.2
            eye = (
                distance * math.sin(self._orbit),
                height * 0.52 + distance * pitch,
                distance * math.cos(self._orbit),
            )
            camera = Camera(position=eye, heading=self._orbit, pitch=pitch, field_of_view_degrees=32)
            posed = SkinnedModel(drawn.model, _standing(player), pose.palette, pose.morphs, drawn.outfit)
            scene = RenderScene(models=(posed,))
            texture = editor.renderer.render(scene, camera, (int(size.x), int(size.y)), picture=_PICTURE)
            imgui.get_window_draw_list().add_image(
                imgui.ImTextureRef(texture), origin, origin + size, (0, 1), (1, 0)
            )
        with widgets.small_font():
            text = "Preview" if session.preview else "Game"
            corner = origin + imgui.calc_text_size(text) + ImVec2(widgets.em(0.8), widgets.em(0.3))
            imgui.get_window_draw_list().add_rect_filled(origin, corner, theme.packed(theme.BACKDROP, 0.8))
            color = theme.EMBER if session.preview else theme.TEXT
            widgets.draw_text(text, origin.x + widgets.em(0.4), origin.y + widgets.em(0.15), color)
        imgui.invisible_button("picture", size)
        widgets.mark("graph picture")
        widgets.tooltip("The character's pose. Drag to go round it. The game's keys still play.")
        if imgui.is_item_active():
            self._orbit -= imgui.get_io().mouse_delta.x / widgets.em(7)


def _standing(player: Player) -> NDArray[np.floating]:
    """The model at its size in the game, over the origin, and facing +Z."""
    placed = Entity(id="model", position=player.offset, angles=(0, -player.facing_degrees, 0))
    return np.asarray(placed.transform * (*[player.scale] * 3, 1))


def _log(session: Session) -> None:
    if session.is_broken:
        widgets.note("The game plays the last sound graph until these are mended:", theme.RED)
    with widgets.small_font(), widgets.colors(button=theme.CLEAR):
        for index, problem in enumerate(sorted(session.problems, key=lambda each: not each.is_error)):
            text, color = f"{controls.WARNING} {problem}", controls.color_of([problem], theme.DIM)
            if widgets.button(
                text, f"problem {index}", width=controls.room(), color=color, align=0, tip=str(problem)
            ):
                session.later(partial(session.show, problem))
    # A preview begins by playing what the game was playing, which is no news.
    changes = [each for each in session.status.changes if each.time or not each.played]
    for change in reversed(changes):
        way = f"{printable(change.source)} {controls.ARROW} {printable(change.target)}"
        color = theme.GREEN if session.status.time - change.time < 1 else theme.DIM
        widgets.note(f"{change.time:.2f} s   {way}: {reasons.cause(session, change)}", color)
    if not changes:
        widgets.note("Each change of state is listed here, with its reason.")
