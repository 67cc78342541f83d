"""Writes a model as a GLB file."""
