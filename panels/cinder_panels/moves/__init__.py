"""The Moves panel: a character's moves, their timing and settings, and where each would take it."""

from cinder_panels.moves.panel import MovesPanel

__all__ = ["MovesPanel"]
