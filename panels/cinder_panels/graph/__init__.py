"""The Graph panel: the animator's states and trees, edited while they play."""

from cinder_panels.graph.panel import GraphPanel

__all__ = ["GraphPanel"]
