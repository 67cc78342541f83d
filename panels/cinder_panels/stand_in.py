"""Keeps the game going while the document's graph has a mistake in it."""

from msgspec.structs import replace

from cinder import CinderError, Simulation
from cinder.anim import AnimatorGraph, State, check_graph
from cinder.project import Document, Project

_AT_REST = AnimatorGraph(states=(State("at rest"),))


def _with_graph(document: Document, graph: AnimatorGraph) -> Document:
    return replace(document, player=replace(document.player, animator=graph))


def open_simulation(project: Project) -> tuple[Simulation, str | None]:
    """With the mistake, if there is one. The player then stands at rest until it is mended."""
    try:
        return Simulation(project), None
    except CinderError as error:
        # Whatever is wrong with anything but the graph is raised again here.
        return Simulation(Project(project.folder, _with_graph(project.document, _AT_REST))), str(error)


def playable(document: Document, sim: Simulation) -> tuple[Document, str | None]:
    """The document, or else the same with the graph that is playing, and the mistake in its own."""
    player, playing = document.player, sim.project.document.player
    # Only the simulation can judge a graph against a model that it has yet to load.
    if player.animator != playing.animator and (player.model, player.clips) == (playing.model, playing.clips):
        for problem in check_graph(player.animator, sim.animator.rig):
            if problem.is_error:
                return _with_graph(document, playing.animator), str(problem)
    return document, None
