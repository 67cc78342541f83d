"""The Graph panel's frame: its toolbar, its columns, and its log."""

from functools import partial

from imgui_bundle import imgui

from cinder import Simulation, printable
from cinder_panels import widgets
from cinder_panels.fit.bones import bones_of
from cinder_panels.graph import canvas, edits, forms, inspector, parameters, reasons
from cinder_panels.graph.context import GRAPH, GraphContext
from cinder_panels.graph.mask_picker import MaskPicker
from cinder_panels.graph.transition_timeline import TransitionTimeline
from cinder_panels.graph.tree import TreeEditor
from cinder_panels.panel import Panel
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.notices import Notices
from cinder_panels.state.preview import Preview
from cinder_panels.state.transport import Transport
from cinder_panels.state.viewport import ViewportState
from cinder_panels.state.window import WindowRequests
from cinder_panels.widgets import controls, rows, theme


class GraphPanel(Panel):
    """Edits the player's states, transitions and blend trees while they play."""

    title = "Graph"

    def __init__(
        self,
        doc: OpenDocument,
        sim: Simulation,
        transport: Transport,
        view: ViewportState,
        preview: Preview,
        notices: Notices,
        window: WindowRequests,
    ) -> None:
        self._sim = sim
        self._transport = transport
        self._view = view
        self._window = window
        self.context = GraphContext(doc, sim, preview, notices, window)
        self._canvas = canvas.Canvas()
        self._tree = TreeEditor()
        self._timeline, self._mask = TransitionTimeline(), MaskPicker()
        self._enlarged = False
        self._shows_parameters = False

    def commands(self) -> list[MenuCommand]:
        context, here = self.context, (self.title,)
        some = context.opened is None and (context.state is not None or context.transition is not None)
        delete = partial(canvas.delete_selection, context)
        return [
            MenuCommand("", "Delete", delete, "Delete", some, other_shortcut="Backspace", panels=here),
            MenuCommand("", "Frame the graph", self._canvas.fit, "F", other_shortcut="Ctrl+F", panels=here),
        ]

    def close(self) -> None:
        self._canvas.close()

    def draw(self) -> None:
        if self._transport.rewound and self._transport.plays_another_model:
            widgets.note("At this moment the player had another model. Play on, or go to the latest moment.")
            return
        context = self.context
        context.begin_frame()
        self._window.animating |= context.preview.is_playing
        if self._enlarged:
            imgui.set_next_window_pos(imgui.get_main_viewport().work_pos)
            imgui.set_next_window_size(imgui.get_main_viewport().work_size)
            flags = (
                imgui.WindowFlags_.no_decoration | imgui.WindowFlags_.no_docking | imgui.WindowFlags_.no_move
            )
            imgui.begin("##enlarged graph", flags=flags)
            self._contents(context)
            imgui.end()
        else:
            self._contents(context)
        context.end_frame()

    def _contents(self, context: GraphContext) -> None:
        self._toolbar(context)
        origin, room, em = imgui.get_cursor_pos(), imgui.get_content_region_avail(), widgets.em()
        if room.x < em * 12 or room.y < em * 6:
            widgets.note("Too small to edit in. Enlarge it.")
            return
        side, strip, gap = (
            min(max(room.x * 0.27, em * 15), em * 21, room.x / 2),
            min(room.y * 0.35, em * 9),
            em * 0.5,
        )
        width, strip = room.x - side - gap, int(min(strip, side))
        state, opened = context.state, context.opened
        # The side goes first, so that a name that was being typed is entered before a click selects another.
        imgui.set_cursor_pos((origin.x + width + gap, origin.y))
        if imgui.begin_child("side", (side, room.y)):
            self._side(context)
        imgui.end_child()
        imgui.set_cursor_pos(origin)
        if state is not None and opened is not None:
            if imgui.begin_child("tree", (width, room.y)):
                self._tree.draw(context, state, opened)
            imgui.end_child()
            return
        still = imgui.WindowFlags_.no_scroll_with_mouse | imgui.WindowFlags_.no_scrollbar
        if imgui.begin_child("canvas", (width, room.y - strip - gap), window_flags=still):
            self._canvas.draw(context)
        imgui.end_child()
        imgui.set_cursor_pos((origin.x, origin.y + room.y - strip))
        if imgui.begin_child("log", (width, strip)):
            if context.transition is None:
                _log(context)
            else:
                self._timeline.draw(context, context.transition)
        imgui.end_child()

    def _toolbar(self, context: GraphContext) -> None:
        names = [*(layer.name for layer in context.graph.all_layers), "Add a layer…"]
        picked = controls.choice("layer", f"Layer: {context.layer.name}", names, widgets.em(9))
        if picked == len(names) - 1:
            context.change("Add a layer", edits.with_new_layer)
        if picked is not None:
            context.later(partial(context.show_layer, picked))
            self._shows_parameters = False

        def button(text: str, tip: str, *, on: bool = False) -> bool:
            controls.wrap_for(text)
            return widgets.button(text, f"graph {text.lower()}", tip=tip, on=on)

        if button("Add state", "Or double-click where it should go."):
            canvas.add_state(context)
            self._canvas.fit()
        if button("Arrange", "Lay this layer's states out automatically."):
            context.change_layer("Arrange the states", edits.rearranged)
            self._canvas.fit()
        if button("Fit", "Bring every state into view."):
            self._canvas.fit()
        if button("Clear", "Start again from an empty graph. It can be undone."):
            context.set(GRAPH, edits.EMPTY, "Clear the graph")
            context.later(partial(context.show_layer, 0))
            self._canvas.fit()
        if button("Enlarge", "Fill the window, or go back.", on=self._enlarged):
            self._enlarged = not self._enlarged
        if context.preview.is_running and button(
            "End preview", "Unpin all, and watch the game again.", on=True
        ):
            context.later(context.preview.stop)
        tip = "Go to the Animate workspace, where the character is beside the graph."
        if (self._enlarged or not context.preview.is_seen) and button("Show the character", tip):
            self._enlarged, self._window.wanted_workspace = False, "Animate"
            self._window.show_panel("Preview")

    def _side(self, context: GraphContext) -> None:
        if context.wants_inspector:
            self._shows_parameters = context.wants_inspector = False
        selected = (
            "Transition" if context.transition is not None else "Layer" if context.state is None else "State"
        )
        page = "Parameters" if self._shows_parameters else selected
        self._shows_parameters = (
            widgets.tabs("graph", (selected, "Parameters"), page, controls.room()) != selected
        )
        imgui.spacing()
        if imgui.begin_child("settings"):
            imgui.push_id(f"{context.layer_index} {context.state} {context.transition}")
            (parameters if self._shows_parameters else inspector).draw(context)
            if page == "Layer" and context.layer_index:
                self._mask.draw(context, bones_of(self._view.player.model))
            imgui.pop_id()
        imgui.end_child()


def _log(context: GraphContext) -> None:
    if context.is_broken:
        widgets.note("The game plays the last valid graph until these are fixed:", theme.RED)
    with widgets.small_font(), widgets.colors(button=theme.CLEAR):
        problems = sorted(context.problems, key=lambda each: not each.is_error)
        for index in rows.visible(len(problems)):
            problem = problems[index]
            text, color = f"{controls.WARNING} {problem}", forms.color_of([problem], theme.DIM)
            if widgets.button(
                text, f"problem {index}", width=controls.room(), color=color, align=0, tip=str(problem)
            ):
                context.later(partial(context.show, problem))
    # A preview begins by playing what the game was playing, which is no news.
    changes = [each for each in context.status.changes if each.time or not each.played]
    for change in reversed(changes):
        way = f"{printable(change.source)} {controls.ARROW} {printable(change.target)}"
        color = theme.GREEN if context.status.time - change.time < 1 else theme.DIM
        widgets.note(f"{change.time:.2f} s   {way}: {reasons.cause(context, change)}", color)
    if not changes:
        widgets.note("Each change of state is listed here, with its reason.")
