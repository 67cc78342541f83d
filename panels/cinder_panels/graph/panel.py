"""The Graph panel's frame: its toolbar, its columns, and its log."""

from dataclasses import dataclass
from functools import partial

from imgui_bundle import imgui

from cinder import Simulation, printable
from cinder.platform import FileDropped
from cinder_panels import widgets
from cinder_panels.fit.bones import bones_of
from cinder_panels.fit.clip_files import add_clips
from cinder_panels.graph import actions, canvas, edits, forms, inspector, parameters, reasons
from cinder_panels.graph.arrange import Point
from cinder_panels.graph.context import GraphContext
from cinder_panels.graph.mask_picker import MaskPicker
from cinder_panels.graph.slide_map import SlideMap
from cinder_panels.graph.transition_timeline import TransitionTimeline
from cinder_panels.graph.tree import TreeEditor
from cinder_panels.panel import Panel
from cinder_panels.state.connections import Connections
from cinder_panels.state.document import OpenDocument
from cinder_panels.state.fitting import Fitting
from cinder_panels.state.menu_command import MenuCommand
from cinder_panels.state.notices import Notices
from cinder_panels.state.stand_in import has_same_rig
from cinder_panels.state.transport import Transport
from cinder_panels.state.viewport import ViewportState
from cinder_panels.state.window import WindowRequests
from cinder_panels.widgets import controls, rows, side_effects, theme
from cinder_panels.widgets.clip_picker import ClipList
from cinder_panels.widgets.file_slots import FileSlots

_CLIP_FILES = (".glb", ".gltf", ".vrm", ".fbx", ".bvh", ".cclip")
_MOST_DROPPED = 8


@dataclass(frozen=True)
class _Drop:
    """A file that was dropped on the panel, and the clips that the player had before."""

    file_name: str
    clips_before: frozenset[str]
    place: Point | None


class GraphPanel(Panel):
    """Edits the player's states, transitions and blend trees while they play."""

    title = "Graph"

    def __init__(
        self,
        doc: OpenDocument,
        sim: Simulation,
        transport: Transport,
        view: ViewportState,
        clips: ClipList,
        slides: SlideMap,
        fitting: Fitting,
        notices: Notices,
        window: WindowRequests,
        files: FileSlots,
        connections: Connections,
    ) -> None:
        self._sim = sim
        self._transport = transport
        self._view = view
        self._fitting = fitting
        self._window = window
        self._timeline, self._mask = TransitionTimeline(), MaskPicker()
        self.context = GraphContext(doc, sim, clips, notices, window)
        self.canvas = canvas.Canvas()
        self.tree = TreeEditor(slides, files)
        self._connections = connections
        self._enlarged = False
        self._shows_parameters = False
        self._effects_height = 0.0
        self._dropped: _Drop | None = None

    def commands(self) -> list[MenuCommand]:
        self.context.drop_lost_selection()
        here, pointed = (self.title,), self.canvas.place_at(*imgui.get_mouse_pos())
        return [
            *actions.edit_commands(self.context, pointed),
            MenuCommand(
                "", "Frame all states", self.canvas.frame_all, "F", other_shortcut="Ctrl+F", panels=here
            ),
        ]

    def take_dropped_file(self, event: FileDropped) -> bool:
        """Gives the player the clips of a file, and adds them to the open blend or as new states."""
        path, context = event.path, self.context
        if not widgets.is_within("graph", event.x, event.y) or path.suffix.lower() not in _CLIP_FILES:
            return False
        drop = _Drop(path.name, frozenset(context.clips), self.canvas.place_at(event.x, event.y))
        add_clips(context.doc, self._fitting, path, then=partial(setattr, self, "_dropped", drop))
        context.notices.tell(f"Reading the clips of {printable(path.name)}…")
        return True

    def _add_dropped_clips(self, context: GraphContext, drop: "_Drop") -> None:
        if not has_same_rig(context.doc.current.player, self._sim.project.document.player):
            return  # the game takes the new clips at its next tick
        self._dropped, name = None, printable(drop.file_name)
        new = [clip for clip in context.clips if clip not in drop.clips_before]
        states = [node.state] if (node := context.node) else context.layer.states
        played = {leaf.clip for state in states for leaf in state.leaves()}
        if not new:
            context.notices.tell(
                f"The player already has the clips of {name}. Choose them from a list of clips."
            )
        elif len(new) > _MOST_DROPPED:
            context.notices.tell(
                f"The player now has the {len(new)} clips of {name}. Choose among them in any list of clips."
            )
        elif played.isdisjoint(new):  # or else the fit has given it a role, and said so
            actions.add_clips(context, new, drop.place)

    def draw(self) -> None:
        if self._transport.rewound and self._transport.plays_another_model:
            widgets.note("At this moment the player had another model. Play on, or go to the latest moment.")
            return
        context = self.context
        context.begin_frame(self._connections.unset_parameters)
        self._window.animating |= context.preview.is_playing
        if self._dropped:
            self._add_dropped_clips(context, self._dropped)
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
        low, size = imgui.get_window_pos(), imgui.get_window_size()
        widgets.marks["graph"] = (low.x, low.y, low.x + size.x, low.y + size.y)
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
        # The side goes first, so that a name that was being typed is entered before a click selects another.
        imgui.set_cursor_pos((origin.x + width + gap, origin.y))
        if imgui.begin_child("side", (side, room.y), window_flags=imgui.WindowFlags_.no_scrollbar):
            self._side(context)
        imgui.end_child()
        imgui.set_cursor_pos(origin)
        if node := context.node:
            if imgui.begin_child("tree", (width, room.y)):
                self.tree.draw(context, node)
            imgui.end_child()
            return
        still = imgui.WindowFlags_.no_scroll_with_mouse | imgui.WindowFlags_.no_scrollbar
        if imgui.begin_child("canvas", (width, room.y - strip - gap), window_flags=still):
            self.canvas.draw(context)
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

        if context.opened is None:
            if button(
                "Add state", "Add a state to this layer. You can also double-click where it should go."
            ):
                actions.add_state(context)
                context.later(lambda: context.select_states(context.states, reveal=True))
            if button("Arrange", "Lay this layer's states out automatically."):
                self.canvas.arrange(context)
            if button("Frame all", "Zoom to show every state (F)."):
                self.canvas.frame_all()
        if button("Enlarge", "Make this panel fill the window, or put it back.", on=self._enlarged):
            self._enlarged = not self._enlarged
        if context.preview.is_running and button(
            "End preview", "Release the pinned parameters, and watch the game again.", on=True
        ):
            context.later(context.preview.stop)
        tip = "Go to the Animate workspace, where the character is beside the graph."
        if (self._enlarged or not context.preview.is_seen) and button("Show the character", tip):
            self._enlarged, self._window.wanted_workspace = False, "Animate"
            self._window.show_panel("Preview")

    def _side(self, context: GraphContext) -> None:
        if context.wants_inspector:
            self._shows_parameters = context.wants_inspector = False
        if context.wants_parameters:
            self._shows_parameters, context.wants_parameters = True, False
        selected = "Transition" if context.transition is not None else "State" if context.states else "Layer"
        page = "Parameters" if self._shows_parameters else selected
        self._shows_parameters = (
            widgets.tabs("graph", (selected, "Parameters"), page, controls.room()) != selected
        )
        imgui.spacing()
        if imgui.begin_child("settings", (0, -self._effects_height)):
            imgui.push_id(f"{context.layer_index} {context.state} {context.transition}")
            if self._shows_parameters:
                parameters.draw(context, self._connections)
            else:
                inspector.draw(context)
            if page == "Layer" and context.layer_index:
                self._mask.draw(context, bones_of(self._view.player.model))
            imgui.pop_id()
        imgui.end_child()
        top = imgui.get_cursor_pos_y()
        side_effects.draw(context.doc, self.title)
        self._effects_height = imgui.get_cursor_pos_y() - top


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
        widgets.note("As the graph plays, each transition is listed here with its cause.")
