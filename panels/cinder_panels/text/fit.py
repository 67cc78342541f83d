"""Descriptions of a fit, for the Fit panel and the command line alike."""

from cinder.anim import AnimatorGraph
from cinder.project import Fit

DOUBTFUL = 0.6
"""A guess whose confidence is under this is pointed out."""


def summary(fit: Fit) -> str:
    """Returns a fitted character's height and the roles of its clips, in words."""
    roles = dict.fromkeys(clip.role.replace("_", " ") for clip in fit.clips)
    return f"{fit.height:g} m tall, with {', '.join(roles) or 'no clips to play'}."


def ground_speeds(graph: AnimatorGraph) -> dict[str, float]:
    """Returns the ground speed in m/s of each clip in a graph that has one."""
    leaves = (leaf for state in graph.states for leaf in state.leaves())
    return {leaf.clip: leaf.ground_speed for leaf in leaves if leaf.ground_speed}
