"""The Impacts panel, which answers "why did I hear that, or nothing?"."""

from cinder_panels.impacts.panel import ImpactsPanel

__all__ = ["ImpactsPanel"]
