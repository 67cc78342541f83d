"""The What if panel."""

from cinder_panels.whatif.panel import WhatIfPanel
from cinder_panels.whatif.pins import draw_pins

__all__ = ["WhatIfPanel", "draw_pins"]
