"""The Input panel: the bindings, which are changed by listening."""

from cinder_panels.input.panel import InputPanel

__all__ = ["InputPanel"]
