"""Writes a Godot 4 project. `scripts/` is the GDScript that goes into it as it is."""
