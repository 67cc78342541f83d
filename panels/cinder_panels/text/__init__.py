"""Wording that the panels and the command line share. Nothing here imports ImGui."""
