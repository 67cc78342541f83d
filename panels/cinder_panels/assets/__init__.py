"""The Assets panel: imports models, previews them, and puts them in the project."""

from cinder_panels.assets.panel import AssetsPanel

__all__ = ["AssetsPanel"]
