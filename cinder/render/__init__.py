"""Draws a render scene with OpenGL 3.3, through moderngl."""

from cinder.render._renderer import Renderer

__all__ = ["Renderer"]
