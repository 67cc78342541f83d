"""The Graph panel's canvas with no window around it, whose own cost would hide how the canvas's grows."""

from collections.abc import Callable

from msgspec.structs import replace

from cinder import Simulation
from cinder.anim import AnimatorGraph
from cinder.project import Project, set_value


def opening_the_graph(project: Project, graph: AnimatorGraph) -> Callable[[], None]:
    """Returns the work of checking a graph that has no positions, arranging it, and drawing five frames."""
    from imgui_bundle import imgui

    from cinder_panels.graph.canvas import Canvas
    from cinder_panels.graph.context import GraphContext
    from cinder_panels.state.clip_measures import ClipMeasures
    from cinder_panels.state.document import OpenDocument
    from cinder_panels.state.notices import Log, Notices
    from cinder_panels.state.preview import Preview
    from cinder_panels.state.window import WindowRequests
    from cinder_panels.widgets.clip_picker import ClipList

    edited = replace(project, document=set_value(project.document, "player.animator", graph))
    notices = Notices(Log(), lambda: None)

    def work() -> None:
        gui, canvas, io = imgui.create_context(), Canvas(), imgui.get_io()
        io.set_ini_filename(None)
        io.display_size = imgui.ImVec2(1000, 600)
        io.backend_flags |= imgui.BackendFlags_.renderer_has_textures
        with Simulation(project, workers=0) as sim:
            doc = OpenDocument(edited, project.document, notices)
            measures, preview = ClipMeasures(doc, sim, project.load_player), Preview(doc, sim)
            context = GraphContext(
                doc, sim, ClipList(sim, measures, preview, lambda _: None), notices, WindowRequests()
            )
            for _ in range(5):
                imgui.new_frame()
                imgui.set_next_window_size(io.display_size)
                imgui.begin("Graph")
                context.begin_frame()
                canvas.draw(context)
                imgui.end()
                imgui.render()
            preview.close()
        imgui.destroy_context(gui)

    return work
