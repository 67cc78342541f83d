"""The Manual panel: the pages under docs/, read without a browser or a network."""

from cinder_panels.manual.panel import ManualPanel

__all__ = ["ManualPanel"]
