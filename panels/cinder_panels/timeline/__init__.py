"""The Timeline panel."""

from cinder_panels.timeline.banner import draw_banner
from cinder_panels.timeline.panel import TimelinePanel

__all__ = ["TimelinePanel", "draw_banner"]
