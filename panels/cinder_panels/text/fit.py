"""What the panel and the command line both say of a fit."""

from cinder.anim import AnimatorGraph
from cinder.project import Fit

DOUBTFUL = 0.6
"""A guess whose confidence is under this is pointed out."""


def summary(fit: Fit) -> str:
    roles = dict.fromkeys(clip.role.replace("_", " ") for clip in fit.clips)
    return f"{fit.height:g} m tall, with {', '.join(roles) or 'no clips to play'}."


def ground_speeds(graph: AnimatorGraph) -> dict[str, float]:
    """Of each clip in it that has one."""
    leaves = (leaf for state in graph.states for leaf in state.leaves())
    return {leaf.clip: leaf.ground_speed for leaf in leaves if leaf.ground_speed}
