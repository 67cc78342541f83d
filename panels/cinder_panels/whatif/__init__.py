"""The What if panel."""

from cinder_panels.whatif.panel import WhatIfPanel

__all__ = ["WhatIfPanel"]
