"""The Preview panel: the player's model by itself, playing whatever is being edited."""

from cinder_panels.preview.panel import PreviewPanel

__all__ = ["PreviewPanel"]
