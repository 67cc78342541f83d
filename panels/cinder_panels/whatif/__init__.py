"""The What if panel."""

from cinder_panels.whatif.markers import draw_markers
from cinder_panels.whatif.panel import WhatIfPanel

__all__ = ["WhatIfPanel", "draw_markers"]
