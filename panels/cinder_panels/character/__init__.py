"""The Character panel: the controller's settings and their presets."""
