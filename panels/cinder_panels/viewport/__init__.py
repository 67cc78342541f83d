"""The Viewport panel: the picture of the game, its toolbar, and the pointer's tools."""
